//! Reading specs: includes, faults, files as people save them, and limits.

use std::fs;

use specmill::runspec::{ErrorKind, ParseHarness};
use specmill_tests::assert_mentions;

/// Reads the first of these files, in a folder `spec`.
fn read(files: &[(&str, &[u8])]) -> Result<ParseHarness, String> {
    let root = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = root.path().join("spec é").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    ParseHarness::try_from_path(&root.path().join("spec é").join(files[0].0))
        .map_err(|it| it.to_string())
}

fn fault(spec: &str) -> String {
    ParseHarness::try_from_toml(spec).unwrap_err().to_string()
}

#[test]
fn includes_and_shared_args_join_the_node() {
    let harness = read(&[
        ("a.toml", b"[config.shared-args]\nsize = 1\nzone = 'n'\n[app.commands.go]\ninclude = 'parts/go.toml'"),
        ("parts/go.toml", b"shared-args.size = { default = 2, range = [1, 3] }\ninclude = '../args.toml'"),
        ("args.toml", b"args = { small = { use = 'size' }, big = { use = 'size', default = 3 }, at = { use = 'zone' } }"),
    ]);
    let args = harness.unwrap().expect_ok("go");
    assert_eq!((args.get("small"), args.get("big"), args.get("at")), (2, 3, "n"));
}

#[test]
fn a_faulty_include_is_named_at_its_line() {
    let other: [(&str, &[u8]); 4] = [
        ("b.toml", b"description = 'b'"),
        ("cycle.toml", b"include = './cycle.toml'"),
        ("broken.toml", b"\nargs.x = { type = 'nope' }"),
        ("../out.toml", b""),
    ];
    for (keys, parts) in [
        ("include = 'gone.toml'", ["there is no file", "a.toml:2:1"]),
        ("include = 'b.toml'\ndescription = 'a'", ["set here and in", "a.toml:3:1"]),
        ("include = 'cycle.toml'", ["cycle", "cycle.toml:1:1"]),
        ("include = 'broken.toml'", ["no type `nope`", "broken.toml:2:12"]),
        ("include = '../out.toml'", ["outside", "a.toml:2:1"]),
        ("include = '/b.toml'", ["relative", "a.toml:2:1"]),
        ("include = 'C:b.toml'", ["relative", "a.toml:2:1"]),
        ("include = 'b.txt'", ["`.toml`", "a.toml:2:1"]),
        ("args.x.include = 'b.toml'", ["an arg cannot include", "a.toml:2:8"]),
        ("[config]\ninclude = 'b.toml'", ["`[config]` cannot", "a.toml:3:1"]),
        ("args.x.use = 'y'", ["define `y`", "a.toml:2:8"]),
        ("shared-args.x.use = 'y'", ["cannot `use` another", "a.toml:2:15"]),
    ] {
        let root = format!("[app]\n{keys}");
        assert_mentions(
            &read(&[&[("a.toml", root.as_bytes())], &other[..]].concat()).unwrap_err(),
            &parts,
        );
    }
}

#[cfg(unix)]
#[test]
fn an_include_cannot_leave_by_a_link() {
    let (inside, outside) = (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
    fs::write(inside.path().join("a.toml"), "[app]\ninclude = 'b.toml'").unwrap();
    std::os::unix::fs::symlink(outside.path(), inside.path().join("b.toml")).unwrap();
    let error = ParseHarness::try_from_path(&inside.path().join("a.toml")).unwrap_err();
    assert_mentions(error.message(), &["outside the folder"]);
}

/// A chain of this many included files, each of which is included `fan` times.
fn chain(length: usize, fan: usize) -> Result<ParseHarness, String> {
    let body =
        |next| (0..fan).map(|at| format!("commands.c{at}.include = '{next}.toml'\n")).collect();
    let mut files: Vec<(String, String)> =
        (0..length).map(|at| (format!("{at}.toml"), body(at + 1))).collect();
    files[0].1.insert_str(0, "[app]\n");
    files.push((format!("{length}.toml"), String::new()));
    read(&files.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).collect::<Vec<_>>())
}

#[test]
fn each_limit_is_refused_at_once() {
    assert_eq!(chain(8, 1).unwrap().command_paths().len(), 8);
    assert_mentions(&chain(9, 1).unwrap_err(), &["deeper than 8"]);
    assert_mentions(&chain(8, 20).unwrap_err(), &["10000 includes"]);
    assert_mentions(&fault(&format!("[app]\n#{}", "x".repeat(17 << 20))), &["16 MiB"]);
    assert_mentions(&fault(&format!("[app{}]", ".commands.c".repeat(33))), &["limit of 32"]);
    assert_mentions(&fault(&format!("[app]\nx = {}", "[".repeat(100_000))), &["invalid TOML"]);
    assert_mentions(&fault(&format!("[app{}]", ".x".repeat(100_000))), &["invalid TOML"]);
    let lines = |count, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    assert_mentions(
        &fault(&format!("[app.args]\n{}", lines(1001, |at| format!("a{at} = 1\n")))),
        &["1000 args"],
    );
    assert_mentions(
        &fault(&lines(20_001, |at| format!("[app.commands.c{at}]\n"))),
        &["20000 commands"],
    );
}

#[test]
fn many_args_are_found_as_a_few_are() {
    let mut spec =
        "[config.logging]\n[app]\ngroups.g = { exclusive = true, args = ['a_0', 'a-1'] }\n"
            .to_owned();
    spec.extend(
        (0..40).map(|at| format!("args.a-{at} = {{ default = false, short = '-{at}' }}\n")),
    );
    let harness = ParseHarness::from_toml(&(spec + "args.more.type = 'rest'"));
    let args = harness.expect_ok(["--a-7", "--a_8", "-9", "--debug"]);
    assert!(["a-7", "a-8", "a-9", "debug"].iter().all(|name| args.get(name)));
    harness.expect_error(["-0", "-1"], ErrorKind::Group);
    harness.expect_error("--more", ErrorKind::UnknownArg);
    assert!(harness.smoke().len() > 80);
}

#[test]
fn a_huge_command_line_gives_a_short_message() {
    let harness = ParseHarness::from_toml(
        "[app.args]\nn = { type = 'int', multiple = true, delimiter = ',' }",
    );
    let unknown = harness.expect_error(vec!["x".repeat(300); 20_000], ErrorKind::UnknownArg);
    let bad = harness.parse(["--n", &"x,".repeat(20_000)]).unwrap_err();
    assert!(unknown.to_string().len() < 30_000 && bad.to_string().len() < 30_000);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "[app]\ndescription = '''\nЗапуск\n起動'''\nargs.\"größe\" = { default = \"\"\"a\nb\"\"\" }\n";
    let seen = |text: &str| {
        let harness = read(&[("a.toml", text.as_bytes())]).unwrap();
        (
            harness.expect_exit("-h", 0, "起動"),
            harness.expect_ok([]).get::<String>("größe"),
            harness.smoke(),
        )
    };
    for saved in [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        clean.trim_end().to_owned(),
        format!("\n\t{}  \n\n", clean.replace("]\n", "] \t\n")),
    ] {
        assert_eq!(seen(&saved), seen(clean), "{saved:?}");
    }
    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_mentions(&read(&[("a.toml", &utf16)]).unwrap_err(), &["not UTF-8"]);
    assert_mentions(&fault("[app]\ndescription = “curly”"), &["invalid TOML", ":2:15"]);
    assert_mentions(&fault(""), &["has no runnables"]);
}

#[test]
fn what_cannot_work_as_written_is_a_fault() {
    for (args, cause) in [
        ("a = { short = '-x' }\nb = { short = '-x' }", "both spelt `-x`"),
        ("a = { short = '-h' }", "asks for help"),
        ("a = { short = 'a' }", "with its dash"),
        ("a = { position = 1 }\nb = { position = 1 }", "position 1"),
        ("a = { type = 'rest' }\nb = { type = 'rest' }", "`rest`"),
        ("a-b = 1\na_b = 1", "differ only"),
        ("a = { type = 'choice' }", "no options"),
        ("a = { options = [1] }", "list of strings"),
        ("a = { type = 'integer' }", "no type `integer`"),
        ("a = { default = 0, range = [1, 2] }", "from 1 to 2"),
        ("a = { default = 1, range = [2, 1] }", "lower first"),
        ("a = { type = 'int', pattern = '1' }", "not enforced"),
        ("a = { pattern = '(x)\\1' }", "back-reference"),
        ("a = { min_length = 1 }", "write `min-length`"),
        ("a = { requried = false }", "write `required`"),
        ("a = { delimiter = ',' }", "multiple = true"),
        ("runspec-a = 1", "keeps for itself"),
        ("a = 1\n[app.groups]\ng = { exclusive = true, args = ['a', 'b'] }", "names `b`"),
    ] {
        assert_mentions(&fault(&format!("[app.args]\n{args}")), &[cause, "--> (inline spec):"]);
    }
}
