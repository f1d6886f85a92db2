//! Every compile error of the macros, with its exact wording and place.

use std::fs;
use std::path::Path;

#[test]
fn compile_errors() {
    // trybuild compiles the cases in a package of its own, which is where they look for `specs/`.
    let package = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("../tests/trybuild")
        .join(env!("CARGO_PKG_NAME"));
    let _ = fs::remove_dir_all(package.join("specs"));
    copy(Path::new("specs"), &package);
    trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
}

fn copy(folder: &Path, package: &Path) {
    fs::create_dir_all(package.join(folder)).unwrap();
    for item in fs::read_dir(folder).unwrap() {
        let path = item.unwrap().path();
        if path.is_dir() {
            copy(&path, package);
        } else {
            fs::copy(&path, package.join(&path)).unwrap();
        }
    }
}
