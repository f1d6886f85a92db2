//! The tree, the runner and its verdicts.

use std::time::Duration;

use serde_json::json;
use specmill::Outcome;
use specmill::iospec::{self, Atom, Case, IoSpec, Kind, Runner, Verdict};
use specmill_tests::{assert_mentions, failure_of};

use crate::{judged, notes};

#[test]
fn a_spec_is_parsed_expanded_and_graded() {
    let spec = iospec::parse("Name: $name\nHello, ...!\n").unwrap();
    let ten = spec.expand(10, 0).unwrap();
    assert_eq!(Runner::new(notes().arg("greet")).grade(&ten), 1.0);

    assert_eq!((ten.cases.len(), ten.is_expanded(), spec.is_expanded()), (10, true, false));
}

#[test]
fn a_spec_is_built_in_code_and_read_back() {
    let atoms = vec![
        Atom::Out("Name: ".into()),
        Atom::In("<Ada>".into()),
        Atom::Out("Hello, <Ada>!".into()),
    ];
    let spec = IoSpec::from(vec![Case::new(Kind::Standard, atoms)]);
    Runner::new(notes().arg("greet")).assert(&spec);
    assert_eq!(iospec::parse_reader(spec.source().as_bytes()).as_ref(), Ok(&spec));
    let data = json!([["Out", "Name: "], ["In", "<Ada>"], ["Out", "Hello, <Ada>!"]]);
    assert_eq!(spec.to_json(), json!([{ "type": "standard", "data": data }]));
}

#[test]
fn each_run_gets_its_verdict() {
    use Verdict::{Ok, PresentationError, RuntimeError, TimeoutError, WrongAnswer};
    for (spec, verdict) in [
        ("@args greet\nName: <Ada>\nHello, Ada!  ", Ok),
        ("@args greet\nname:<Ada>\nHÉLLO,Ada!", PresentationError),
        ("@args say A\n@stdout \"a\\n\"", PresentationError),
        ("@args say A --err x\n@stdout \"a\"\n@stderr \"y\"", WrongAnswer),
        ("@args greet\nNAME: <Ada>\nHello, Bo!", WrongAnswer),
        ("@args greet\nNAME: <Ada>\nHello, Ada!\n<more>", WrongAnswer),
        ("@args say\n@runtime-error", WrongAnswer),
        ("@args say A --end 1\na", RuntimeError),
        ("@args divide\nx: <1>\ny: <0>\nwrong before it crashes", RuntimeError),
        ("@args say --end abort\n@runtime-error", Ok),
        ("@args say a --end hang\n@timeout_ms 100\nb", TimeoutError),
        ("@args say --end hang\n@timeout_ms 100\n@runtime-error", TimeoutError),
    ] {
        let judgement = judged(spec);
        assert_eq!(judgement.verdict, Some(verdict), "{spec}\n{judgement:?}");
        assert_eq!(judgement.outcome.is_failure(), verdict != Ok);
    }
}

#[test]
fn a_spec_has_its_lowest_grade() {
    let grade =
        |spec| Runner::new(notes().args(["say", "hi"])).grade(&iospec::parse(spec).unwrap());
    assert_eq!(
        [grade("hi\n\nHI"), grade("HI\n\nho"), grade("hi\n\n@ignore\nho"), grade("")],
        [0.5, 0.0, 1.0, 0.0]
    );
}

#[test]
fn what_is_not_checked_does_not_pass() {
    assert!(
        matches!(judged("@ignore later\nx").outcome, Outcome::Skip(reason) if reason == "later")
    );
    let unmet = judged("@needs_program no-such-program\n@args say");
    assert_eq!((unmet.verdict, unmet.outcome.is_failure()), (None, true));
    let nothing = failure_of(|| Runner::new(notes()).assert(&iospec::parse("@ignore\nx").unwrap()));
    assert_mentions(&nothing, &["no case to run"]);
}

#[test]
fn what_is_recorded_passes() {
    let runner = Runner::new(notes()).timeout(Duration::from_secs(2));
    for (inputs, recorded) in [
        ("@args divide\n@input 6;$int(3, 3)", "a: <6>\nb: <3>\n6 / 3 = 2\n"),
        (
            "@args divide\n@input x;unread",
            "@runtime-error\n    a: <x>\n@error\n    error: invalid digit found in string\n",
        ),
        ("@args cat\n@input a;b\n@eof", "<a>\n<b>\n@eof\na\nb\n"),
        ("@args cat\n@stream\n@input a", "<a>\na\n"),
        ("@args say \"$x <y>...\\n\\n@z\"\n@input", "\\$x \\<y>\\...\n|\n|@z\n"),
        ("@args say\n@input", "|\n"),
        ("@args pwd\n@file a\n@input", "...\n"),
        ("@args say x --end 2\n@status 2\n@input", "x\n"),
    ] {
        let case = runner.record(&iospec::parse(inputs).unwrap().cases[0]).unwrap();
        assert!(case.source().ends_with(&format!("\n{recorded}")), "{}", case.source());
        runner.assert(&iospec::parse(&case.source()).unwrap());
    }
}

#[test]
fn a_recorded_panic_passes_with_or_without_a_backtrace() {
    let runner = |backtrace| Runner::new(notes().arg("divide").env("RUST_BACKTRACE", backtrace));
    let case = runner("1").record(&iospec::parse("@input 1;0").unwrap().cases[0]).unwrap();
    assert!(case.message.ends_with("attempt to divide by zero"), "{}", case.message);
    runner("0").assert(&vec![case].into());
}

#[test]
fn the_seed_that_a_failure_gives_repeats_it() {
    let case = &iospec::parse("Name: $str(9)\nBye").unwrap().cases[0];
    let failure = |seed| {
        Runner::new(notes().arg("greet"))
            .seed(seed)
            .check(case)
            .outcome
            .failure()
            .unwrap()
            .to_string()
    };
    assert_eq!(failure(5), failure(5));
    assert_ne!(failure(5).replace("seed 5", ""), failure(6).replace("seed 6", ""));
}

#[test]
fn the_failure_of_a_huge_output_is_a_screenful() {
    let failure =
        judged("@args say \"a line\\n\" --times 1000000\n@stdout\n    ...\n    the end\n").outcome;
    let text = failure.failure().unwrap().to_string();
    assert!(text.starts_with("stdout differs") && text.lines().count() < 30, "{text}");
}

#[test]
fn a_spec_past_a_limit_is_refused() {
    for (text, limit) in [
        ("x".repeat((16 << 20) + 1), "16 MiB"),
        ("a\n\n".repeat(100_001), "100000 cases"),
        ("@step\n".repeat(100_001), "100000 steps"),
        (format!("@input {}", ";".repeat(100_001)), "100000 inputs"),
        ("x: $ascii(1000001)".to_owned(), "1000000"),
        (format!("@stdout json {}", "[".repeat(100_000)), "256"),
    ] {
        assert_mentions(iospec::parse(&text).unwrap_err().message(), &[limit]);
    }
    let too_many = iospec::parse("$int").unwrap().expand(usize::MAX, 0).unwrap_err();
    assert_mentions(too_many.message(), &["100000 cases"]);
}
