//! Inline transcripts and `.io` files that hold, and that do not.

use std::io::{BufRead, Write};

use specmill::iospec::{Commands, Random};
use specmill::{Console, Program, iospec};

use crate::notes;

iospec! {
    bin = "notes",
    args = ["greet"],

    greets_by_name: "
        Name: <Ada>
        Hello, Ada!
    ",

    greets_anyone: "
        Name: $name
        Hello, ...!
    ",

    takes_another_word { args = ["--word", "Hej"] }: "
        Name: <Sven>
        Hej, Sven!
    ",
}

iospec!(bin = "notes", file = "tests/iospec/specs/dialogues.io");

iospec! {
    name = wrong_programs,
    bin = "notes",

    #[should_panic(expected = "expected: Hello, Bo!\n  actual: Hello, Ada!")]
    other_output { args = ["greet"] }: "Name: <Ada>\nHello, Bo!",

    #[cfg(target_os = "linux")]
    #[should_panic(expected = "waiting for input with its prompt unprinted")]
    unflushed_prompt { args = ["greet", "--unflushed"] }: "Name: <Ada>\nHello, Ada!",

    #[cfg(target_os = "linux")]
    #[should_panic(expected = "one read too many")]
    reads_to_the_end { args = ["cat"] }: "<a>\na",

    #[should_panic(expected = "input left unread: <b>")]
    leaves_input { args = ["greet"] }: "Name: <a>\nHello, a!\n<b>",

    #[should_panic(expected = "exited with status 3; expected status 0")]
    fails_at_the_end { args = ["say", "hi", "--end", "3"] }: "hi",

    #[should_panic(expected = "a line break after the prompt")]
    breaks_the_prompts_line { args = ["say", "Name: \n"] }: "Name: <a>",

    #[should_panic(expected = "a line of only `...` needs a line")]
    has_no_line_for_a_wildcard { args = ["say", "a\nb"] }: "a\n...\nb",

    #[should_panic(expected = "at the end of a line is an input")]
    prints_what_looks_like_an_input { args = ["say", "Usage: a <FILE>"] }: "Usage: a <FILE>",

    #[should_panic(expected = "was still running with input left unread: <a>")]
    hangs_before_it_reads { args = ["say", "--end", "hang"], timeout_ms = 200 }: "
        @timeout-error
            <a>
    ",

    #[should_panic(expected = "expected a runtime error")]
    does_not_fail { args = ["say"] }: "@runtime-error",

    #[should_panic(expected = "the error's message is not in stderr")]
    fails_otherwise { args = ["say", "--err", "disk full", "--end", "1"] }: "
        @runtime-error
        @error
            no ... file
    ",

    #[should_panic(expected = "expected it to be running at the deadline")]
    does_not_hang { args = ["say"] }: "@timeout-error",

    #[should_panic(expected = "should fail to build, and does not")]
    builds: "@build-error\n    oops",

    #[should_panic(expected = "no reference program")]
    inputs_alone_are_not_green { args = ["greet"] }: "@input Ada",

    #[should_panic(expected = "generated inputs: $int(7, 7) = <7>\nhelp: SPECMILL_SEED=")]
    generated_inputs_are_shown { args = ["greet"] }: "Name: $int(7, 7)\nBye",

    #[should_panic(expected = "the output differs")]
    an_empty_transcript_expects_no_output { args = ["say", "x"] }: "",

    #[should_panic(expected = "the output differs")]
    an_escaped_ellipsis_is_no_wildcard { args = ["say", "wait"] }: r"wa\...",
}

fn rewritten(console: &mut Console) -> i32 {
    write!(console.stdout(), "Name: ").unwrap();
    console.stdout().flush().unwrap();
    let name = console.stdin().lines().next().unwrap().unwrap();
    writeln!(console.stdout(), "Hello, {}!", name.trim()).unwrap();
    0
}

iospec! {
    program = Program::function(rewritten),
    reference = notes().arg("greet"),

    agrees_on_names: "@input $fullname",
    agrees_on_dollars: "@plain $5",
}

iospec! {
    program = Program::function(rewritten),
    reference = notes().arg("greet"),

    #[should_panic(expected = "what the reference did")]
    differs_on_padding: "@input\n    @quoted \" Ada \"",
}

iospec! {
    name = statuses_of_a_reference,
    program = notes().args(["say", "--end", "panic"]),
    reference = notes().args(["say", "--end", "2"]),

    #[should_panic(expected = "expected status 2")]
    a_crash_is_not_its_refusal: "@input",
}

iospec! {
    name = a_reference_that_hangs,
    program = notes().args(["say", "--end", "hang"]),
    reference = notes().args(["say", "--end", "hang"]),
    timeout_ms = 100,

    #[should_panic(expected = "this is the reference")]
    checks_nothing: "@input",
}

fn even(_args: &str, random: &mut Random) -> String {
    (2 * random.int(1..=50)).to_string()
}

iospec! {
    bin = "notes",
    commands = { "even": even, "twice": |args, _| args.repeat(2) },

    divides_an_even_number { args = ["divide"] }: "
        a: $even
        b: <2>
        ... / 2 = ...
    ",

    passes_arguments_to_a_command { args = ["greet"] }: "Name: $twice(bo)\nHello, bobo!",
}

iospec! {
    name = commands_from_an_expression,
    program = notes().arg("greet"),
    commands = Commands::new().with("me", |_, _| "Ada".into()),

    are_drawn: "Name: $me\nHello, Ada!",

    #[should_panic(expected = "unknown input command `$you`")]
    are_looked_up_when_the_test_runs: "Name: $you\n...",
}

iospec! {
    name = a_failed_build,
    program = notes().build(notes().args(["say", "--err", "main.c:3: expected `;`", "--end", "1"])),

    is_what_a_block_expects: "
        @build-error
            main.c:...: expected
    ",

    #[should_panic(expected = "the error's message is not in the build's output")]
    has_its_own_message: "@build-error\n    undefined symbol",

    #[should_panic(expected = "the build step exited with status 1")]
    fails_any_other_case: "@runtime-error",
}

#[cfg(unix)]
iospec! {
    name = on_a_terminal,
    program = notes().args(["greet"]).terminal(),
    greets: "Name: <Ada>\nHello, Ada!",
}

iospec! {
    name = any_name,
    program = notes().args(["say", "ok"]),
    match: "ok",
    r#type: "ok",
    self: "ok",
    größe: "ok",
    "2 factors": "ok",
    "a-b": "ok",
    "a.b": "ok",
    args: "ok",
}

macro_rules! greeting {
    ($name:ident, $program:expr, $transcript:literal) => {
        iospec!(program = $program, $name: $transcript);
    };
}
greeting!(another_macro_can_write_a_case, notes().arg("greet"), "Name: <x>\nHello, x!");

/// A generated test or module does not hide what an option names.
mod beside_its_names {
    use specmill::{Program, iospec};

    fn greet() -> Program {
        crate::notes().arg("greet")
    }

    mod dialogues {
        pub(super) use crate::notes;
    }

    iospec! { program = greet(), greet: "Name: <Ada>\nHello, Ada!" }
    iospec!(program = dialogues::notes(), file = "tests/iospec/specs/dialogues.io");
    #[cfg(unix)]
    iospec! { name = specmill_tests, program = specmill_tests::sh("echo hi"), runs: "hi" }
}

mod beside_another_test_macro {
    #[expect(unused_imports)]
    use tokio::test;

    specmill::iospec! { bin = "notes", says { args = ["say", "hi"] }: "hi" }
    specmill::iospec!(bin = "notes", file = "tests/iospec/specs/cmd/*.io");
}
