use std::fs;

use specmill::effects::{Effects, Resolver};
use tempfile::TempDir;

use crate::Tape;

fn programs() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("report@v2")).unwrap();
    for (name, source) in [
        ("greet@v1.py", "\u{feff}print('é')\r\n"),
        ("greet@v1.5", "later"),
        ("llm@v1.py", "real"),
        ("report@v2/program.lua", "report"),
        ("twice@v1.py", ""),
        ("twice@v1.js", ""),
    ] {
        fs::write(folder.path().join(name), source).unwrap();
    }
    folder
}

#[test]
fn an_override_comes_before_a_file_and_a_marker_models_an_edit() {
    let folder = programs();
    let resolver = Resolver::new(&folder).source("llm@v1", "def chat(): return 'hi'");
    let effects = Effects::new().resolver(&resolver);

    let before = effects.load("greet@v1").unwrap();
    resolver.marker("greet@v1", "edited");
    assert_ne!(effects.load("greet@v1").unwrap().marker, before.marker);

    assert_eq!(before.source, "print('é')\n");
    assert_eq!(effects.load("shared:llm@v1").unwrap().source, "def chat(): return 'hi'");
    assert_eq!(effects.load("report@v2").unwrap().source, "report");
    assert_eq!(effects.load("greet@v1.5").unwrap().source, "later");
}

#[test]
fn what_cannot_be_loaded_is_a_typed_error() {
    let folder = programs();
    let effects = Effects::new().resolver(&Resolver::new(folder.path().join("report@v2")));
    assert_eq!(effects.load("../llm@v1").unwrap_err().kind(), "module_spec");
    effects.resolver(&Resolver::new(&folder));
    for (spec, kind) in [
        ("greet@v9", "module_not_found"),
        ("greet", "module_spec"),
        ("twice@v1", "module_ambiguous"),
    ] {
        assert_eq!(effects.load(spec).unwrap_err().kind(), kind);
    }
}

#[test]
fn a_replay_needs_no_files() {
    let program = |effects: &Effects| assert_eq!(effects.load("llm@v1").unwrap().source, "real");
    let folder = programs();
    let tape = Tape::of(|effects| program(&effects.resolver(&Resolver::new(&folder))));
    drop(folder);
    tape.replay(program);
}
