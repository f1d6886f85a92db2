use fastrand::Rng;
use serde_json::json;

use super::*;
use crate::exact::{Expected, Form};

fn try_parse(text: &str) -> Result<IoSpec, SpecError> {
    parse(&Source::new("t.io", text), &Commands::new())
}

#[track_caller]
fn parsed(text: &str) -> IoSpec {
    try_parse(text).unwrap()
}

fn data(text: &str) -> serde_json::Value {
    parsed(text).to_json()[0]["data"].clone()
}

#[test]
fn the_points_on_which_the_manual_is_followed() {
    assert_eq!(data("@input a;b;"), json!([["In", "a"], ["In", "b"]]));
    assert_eq!(data("@input a;b;;"), json!([["In", "a"], ["In", "b"], ["In", ""]]));
    assert_eq!(data("a\n...\nb"), json!([["OutEllipsis", "a\n...\nb"]]));
    assert_eq!(data("  indented"), json!([["Out", "  indented"]]));
    assert_eq!(parsed("@build-error\n    a\n\n    b\n\nnext").cases[0].message, "a\n\nb");
    let nested = parsed("@runtime-error\n    x: <0>\n\n    @error\n        boom\n");
    assert_eq!(nested, parsed("@runtime-error\n    x: <0>\n@error\n    boom"));
    assert_eq!(nested.cases[0].message, "boom");
}

#[test]
fn a_case_has_its_comment_line_and_priority() {
    let spec = parsed("# header\n\n# asks\n# twice\nA: <1>\n# next\nB: $int\n");
    let summary = |case: &Case| (case.comment.clone(), case.lineno, case.priority(), case.title());
    assert_eq!(summary(&spec.cases[0]), ("asks\ntwice".into(), 5, 0, "asks".into()));
    assert_eq!(summary(&spec.cases[1]), ("next".into(), 7, 1, "next".into()));
    assert_eq!((spec.has_errors(), spec.is_simple(), spec.is_expanded()), (false, true, false));
    let spec = parsed("@timeout-error\n");
    assert_eq!((spec.has_errors(), spec.is_simple(), spec.is_expanded()), (true, false, false));
}

#[test]
fn definitions_are_kept_and_never_run() {
    let text = "@import math\n\n@command\ndef cpf(x):\n    a = 1\n\n    return a\n\nId: $cpf\n";
    assert_eq!(
        try_parse(text).unwrap_err().message(),
        "`$cpf` is defined in Python, which is never run"
    );
    let commands = Commands::new().with("cpf", |_, _| "123".into());
    let spec = parse(&Source::new("t.io", text), &commands).unwrap();
    assert_eq!((spec.commands(), spec.source().as_str()), (vec!["cpf"], text));
    assert_eq!(spec.expand_with(0, 0, &commands).unwrap().cases[0].source(), "Id: <123>\n");
}

#[test]
fn settings_and_steps_are_read() {
    let text = "@env A='b c'\n@file a.txt\n    one\n\n      two\n@step add\n@args add \"x\\ny\" C:\\dir\n\
                @status failure\n@step\n@stdout json [1]\n";
    let case = &parsed(text).cases[0];
    let inline = |expected: Expected| Contents::Inline(expected);
    assert_eq!(
        case.settings,
        [
            Setting::Env("A".into(), "b c".into()),
            Setting::File("a.txt".into(), inline("one\n\n  two\n".into()))
        ]
    );
    let args = Setting::Args(vec!["add".into(), "x\ny".into(), "C:\\dir".into()]);
    assert_eq!(case.steps[0].settings, [args, Setting::Status(Exit::Failure)]);
    assert_eq!(case.steps[1].settings, [Setting::Stdout(inline(json!([1]).into()))]);
}

#[test]
fn each_mistake_has_its_place_and_cause() {
    for (text, line, column, message) in [
        ("ok\né <a", 2, 3, "this input is not closed with `>`"),
        ("x: <a> b", 1, 8, "text follows an input"),
        ("cost $5", 1, 6, "this is not an input command"),
        ("\nx: $itn", 2, 4, "unknown input command `$itn`"),
        ("x: $int(5, 1)", 1, 4, "`$int(5, 1)` is wrong: its first bound is above its second"),
        ("@stauts 1", 1, 1, "unknown block `@stauts`"),
        ("a\n@status 1", 2, 1, "`@status` follows an exchange"),
        ("@status SIGFOO", 1, 9, "expected a status"),
        ("@eof\n<a>", 2, 1, "`@eof` has ended the input"),
        ("@input\n\ta", 2, 1, "the lines of this block are indented by 4 spaces"),
        ("@timeout-error\n    @error", 2, 5, "`@error` does not follow a `@runtime-error`"),
        (
            "@stdout \"a\"\nb",
            1,
            1,
            "`stdout` cannot be used with a transcript, which is stdout too",
        ),
        ("@stdin \"a\"\n<b>", 1, 1, "`stdin` cannot be used with a transcript that has inputs"),
        ("@status 1\n@status 2", 2, 1, "`status` is given twice"),
        ("@status 1\n@step", 1, 1, "`status` belongs to one run, and this case has steps"),
        ("@step\na\n# b\n@step", 4, 1, "a comment has ended the case above"),
        ("a\n@step", 2, 1, "this step follows an exchange that is in no step"),
        ("@file ../a", 1, 7, "expected the name of a file in the scratch folder"),
        (
            "@stdout bytes\n    00\n    f",
            3,
            5,
            "expected pairs of hexadecimal digits, such as `00 ff`",
        ),
        ("@args 'a", 1, 7, "this quote is not closed"),
    ] {
        let error = try_parse(text).unwrap_err();
        let place = error.place().unwrap();
        assert_eq!(
            (error.message(), place.line, place.column),
            (message, line, column),
            "{text:?}"
        );
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean =
        "# one\n@args a\nName: <x>\n\n@input\n    a\n@eof\n\n@runtime-error\n@error\n    boom\n";
    let padded = clean.replace('\n', " \t\n");
    for saved in
        [&clean.replace('\n', "\r\n"), &format!("\u{feff}{clean}"), clean.trim_end(), &padded]
    {
        assert_eq!(parsed(saved), parsed(clean), "{saved:?}");
    }
}

const AWKWARD: &[&str] = &[
    "a",
    "é",
    " ",
    "    ",
    "\t",
    "\n",
    "\r",
    "\\",
    ".",
    "...",
    "<",
    ">",
    "$",
    "$int",
    "|",
    "#",
    "@",
    ";",
    "\"",
    "'",
    "\0",
    "\u{feff}",
    "\u{a0}",
    "@eof",
    "@quoted ",
    "@no_newline",
    "@error",
    "file",
    "json",
];

fn text(random: &mut Rng) -> String {
    (0..random.usize(..6)).map(|_| AWKWARD[random.usize(..AWKWARD.len())]).collect()
}

fn any_run(random: &mut Rng) -> Case {
    let kinds =
        [Kind::Standard, Kind::Standard, Kind::Input, Kind::TimeoutError, Kind::RuntimeError];
    let kind = random.choice(kinds).unwrap();
    let mut atoms: Vec<Atom> = (0..random.usize(..5))
        .map(|_| match random.usize(if kind == Kind::Input { 2..5 } else { 0..5 }) {
            0 => Atom::Out(text(random)),
            1 => Atom::OutEllipsis(vec![text(random), text(random), text(random)]),
            2 => Atom::Command { name: "int".into(), args: random.bool().then(|| "1, 2".into()) },
            _ => Atom::In(text(random)),
        })
        .collect();
    atoms.extend(random.bool().then_some(Atom::Eof));
    let mut case = Case::new(kind, atoms);
    if kind == Kind::RuntimeError {
        case.message = text(random);
    }
    let form = random.choice([Form::Text, Form::Text, Form::Bytes]).unwrap();
    let contents = Contents::Inline(Expected {
        form,
        contents: text(random).repeat(random.usize(1..9)).into(),
    });
    case.settings = vec![
        Setting::Args(vec![text(random), text(random)]),
        Setting::Env("A".into(), text(random)),
        Setting::FileAfter(format!("a{}b", text(random)), Some(contents)),
    ];
    case
}

#[test]
fn any_tree_survives_printing_and_json() {
    let mut random = Rng::with_seed(3);
    for _ in 0..2_000 {
        let mut stepped =
            Case { steps: vec![any_run(&mut random), any_run(&mut random)], ..Case::default() };
        stepped.comment = "two\n\n  steps".into();
        let mut bare = any_run(&mut random);
        bare.settings.truncate(usize::from(bare.atoms.is_empty()));
        let spec = IoSpec::from(vec![any_run(&mut random), bare, stepped]);
        let source = spec.source();
        assert_eq!(try_parse(&source).as_ref(), Ok(&spec), "{source}");
        assert_eq!(IoSpec::from_json(&spec.to_json()), Ok(spec));
    }
}

#[test]
fn any_text_is_refused_or_survives_printing() {
    let mut random = Rng::with_seed(4);
    let starts = [
        "",
        "",
        "",
        "    ",
        "    ",
        "@input ",
        "@plain",
        "@step",
        "@stderr",
        "@args ",
        "@runtime-error",
        "@build-error",
        "@error",
        "# ",
        "@command\ndef f",
        "@import ",
        "@ignore ",
    ];
    for _ in 0..20_000 {
        let mut source = String::new();
        for _ in 0..random.usize(..5) {
            source += starts[random.usize(..starts.len())];
            source += &if random.bool() { text(&mut random) + "\n" } else { "\n".into() };
        }
        if let Ok(spec) = try_parse(&source) {
            assert_eq!(try_parse(&spec.source()), Ok(spec), "{source:?}");
        }
    }
}

fn values(command: &str) -> Vec<String> {
    let spec = parsed(&format!("@input {command}")).expand(300, 0).unwrap();
    let value = |case: &Case| match &case.atoms[0] {
        Atom::In(value) => value.clone(),
        other => panic!("{other} was not drawn"),
    };
    spec.cases.iter().map(value).collect()
}

#[test]
fn numbers_fill_their_range_and_keep_to_it() {
    for (command, low, high) in [
        ("$int(3)", 0, 3),
        ("$int(-3)", -3, 0),
        ("$int(-1..1)", -1, 1),
        ("$int(7, 7)", 7, 7),
        ("$digit", 0, 9),
    ] {
        let numbers: Vec<i64> =
            values(command).iter().map(|value| value.parse().unwrap()).collect();
        assert_eq!(
            (numbers.iter().min(), numbers.iter().max()),
            (Some(&low), Some(&high)),
            "{command}"
        );
    }
    for (command, low, high) in
        [("$float(1.5..2.5)", 1.5, 2.5), ("$smallfloat", 0.0, 1.0), ("$float", -1e6, 1e6)]
    {
        assert!(
            values(command).iter().all(|value| (low..=high).contains(&value.parse().unwrap())),
            "{command}"
        );
    }
    assert_eq!(values("$int(-9223372036854775808, 9223372036854775807)").len(), 300);
}

#[test]
fn texts_have_their_shape() {
    let all = |command, holds: fn(&str) -> bool| {
        let values = values(command);
        assert!(values.iter().all(|value| holds(value)), "{command}: {values:?}");
    };
    all("$name", |value| value.chars().all(char::is_alphabetic));
    all("$lastname(1)", |value| value.len() == 1);
    all("$fullname(7)", |value| value.len() <= 7 && value.contains(' '));
    all("$email(8)", |value| value.len() <= 8 && value.contains('@'));
    all("$fake(email)", |value| value.contains("@example."));
    all("$ascii(5)", |value| value.len() == 5 && !value.contains(char::is_control));
    all("$str(5)", |value| value.chars().count() == 5 && !value.contains(char::is_control));
    all("$paragraph", |value| value.ends_with('.') && !value.contains('\n'));
    all("$text", |value| value.contains('\n'));
    all("$text(20)", |value| (1..=20).contains(&value.len()));
}

#[test]
fn expanding_copies_only_cases_with_commands() {
    let spec = parsed("a\n\nb $int\n\nc $int").expand(8, 0).unwrap();
    let firsts: String = spec.cases.iter().map(|case| case.atoms[0].to_string()).collect();
    assert_eq!((firsts.as_str(), spec.is_expanded()), ("ab b b b c c c ", true));
    assert_eq!(parsed("a").expand(8, 0), Ok(parsed("a")));
}

#[test]
fn values_depend_on_the_seed_and_not_on_outputs_or_place() {
    let drawn = |text: &str, seed| {
        parsed(text).expand(0, seed).unwrap().cases.pop().unwrap().atoms.remove(1)
    };
    assert_eq!(drawn("A: $int\nx", 0), drawn("first\n\nB: $int\ny", 0));
    assert_ne!(drawn("A: $int", 0), drawn("A: $int", 1));
    assert_ne!(drawn("A: $int", 0), drawn("A: $int\n\nA: $int", 0));
}

#[test]
fn faulty_json_names_its_case() {
    let error = IoSpec::from_json(&json!([{"type": "input", "data": [["Out", "a"]]}])).unwrap_err();
    assert_eq!(error.message(), "case 1: `@input` cannot hold `a`");
}
