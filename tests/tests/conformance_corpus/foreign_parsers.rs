//! TAP and JUnit reports on awkward text, read back by npm's tap-parser and Python's expat.

use serde_json::{Value, json};
use specmill::Program;
use specmill::conformance::{Case, Suite};
use specmill::report::{Format, Report};

const TEXTS: &[&str] = &[
    "plain",
    "a # SKIP b",
    "# TODO",
    "back\\# slash\\",
    "\"double\" 'single' `back`: - [x] &a *b",
    "one\nok 99 - two\r\n  ...\n  ---\nBail out!\n1..0",
    "\0\x07\x08\x0c\x1b[31m\x7f\u{85}\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}",
    "<a b=\"c\">&amp;]]><!-- --></testcase>",
    "opens {",
    "  größe 銀行 🦀\t ",
    "time=5ms # time=5ms",
];
const ENDINGS: [&str; 5] = ["pass", "fail", "skip", "known", "error"];

/// Each text as the description, reason, expectation and answer of a case that ends each way.
fn report() -> Report {
    let (mut cases, mut known) = (Vec::new(), String::new());
    for (number, text) in TEXTS.iter().enumerate() {
        for ending in ENDINGS {
            let id = format!("{ending}-{number}");
            cases.push(
                json!({"id": id, "about": text, "group": text, "in": text, "out": {*text: text}}),
            );
        }
        known += &format!("known-{number} # {}\n", text.replace('\n', " "));
    }
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).to_str().unwrap().to_owned()
    };
    let suite = Suite::cases(&write("cases.json", json!(cases).to_string()), "/id", "/in");
    let suite = suite.expected("/out").description("/about").group("/group");
    let implementation = |case: &Case| match case.id().split('-').next().unwrap() {
        "pass" => json!({case.text(): case.text()}),
        "skip" => json!({"skip": case.text()}),
        "error" => std::panic::resume_unwind(Box::new(case.text().to_owned())),
        _ => json!([case.text()]),
    };
    suite.known_failures(&write("known.txt", known)).run(implementation).unwrap()
}

#[test]
fn tap_parser_finds_each_case_as_it_ended() {
    let parser = Program::new("../target/ci/tap/node_modules/.bin/tap-parser")
        .args(["--strict", "--json=0"]);
    let events: Vec<Value> =
        serde_json::from_str(parser.run().stdin(report().render(Format::Tap)).exits(1).stdout())
            .unwrap();
    let of_kind = |kind: &str| {
        Vec::from_iter(events.iter().filter(|event| event[0] == kind).map(|event| &event[1]))
    };
    assert!(
        of_kind("extra").is_empty() && of_kind("bailout").is_empty() && of_kind("child").is_empty()
    );
    assert_eq!(of_kind("complete")[0]["fail"], TEXTS.len() * 3);

    let points = of_kind("assert");
    assert_eq!(points.len(), TEXTS.len() * ENDINGS.len());
    for (index, point) in points.iter().enumerate() {
        let (text, ending) = (TEXTS[index / ENDINGS.len()], ENDINGS[index % ENDINGS.len()]);
        let flags = [&point["ok"], &point["skip"], &point["todo"]]
            .map(|flag| !flag.is_null() && *flag != false);
        assert_eq!(
            flags,
            [matches!(ending, "pass" | "skip"), ending == "skip", ending == "known"],
            "{point}"
        );
        assert_eq!(point["buffered"], false);
        if !text.contains(char::is_control) && !text.ends_with('{') {
            assert!(point["name"].as_str().unwrap().ends_with(text), "{point}");
        }
        if matches!(ending, "fail" | "known") {
            assert_eq!(
                [&point["diag"]["expected"], &point["diag"]["actual"]],
                [&json!({text: text}), &json!([text])]
            );
        }
    }
}

#[test]
fn expat_finds_each_case_as_it_ended() {
    let script = "import json, sys, xml.etree.ElementTree as xml\n\
        cases = xml.parse(sys.stdin.buffer).iter('testcase')\n\
        print(json.dumps([[case.get('name'), ''.join(part.tag for part in case)] for case in cases]))";
    let output = Program::new("python3")
        .args(["-c", script])
        .run()
        .stdin(report().render(Format::Junit))
        .succeeds();
    let cases: Vec<(String, String)> = serde_json::from_str(output.stdout()).unwrap();
    assert_eq!(cases.len(), TEXTS.len() * ENDINGS.len());
    for (index, (name, element)) in cases.iter().enumerate() {
        assert_eq!(element, ["", "failure", "skipped", "skipped", "error"][index % ENDINGS.len()]);
        let text = TEXTS[index / ENDINGS.len()];
        assert!(text.contains(char::is_control) || name.ends_with(text), "{name}");
    }
}
