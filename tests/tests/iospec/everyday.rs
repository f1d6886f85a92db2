//! Cases with arguments, files, a status and exact text.

use specmill::{Placeholder, iospec};

iospec! {
    bin = "notes",

    lists_notes {
        args = ["list"],
        files = { "notes.txt": "milk\neggs\n" },
        stdout = "
            1. milk
            2. eggs
        ",
    },

    refuses_a_missing_list {
        args = ["list"],
        env = { "NOTES_FILE": "gone.txt" },
        status = 1,
        stderr = "error: no gone.txt; [..]\n",
    },
}

iospec! {
    bin = "notes",

    keeps_a_list {
        steps = [
            { args = ["init"], stdout = "made [CWD][..]notes.txt\n" },
            { args = ["add", "milk"] },
            { args = ["add"] }: "Note: <eggs>",
            { args = ["list", "--json"], stdout = json({ "notes": ["milk", "e[..]"] }) },
        ],
        files_after = { "notes.txt": "milk\neggs\n", "notes.bak": absent },
    },

    adds_to_a_fixture {
        args = ["add", "tea"],
        files = "tests/iospec/fixtures/two_notes",
        files_after = "tests/iospec/fixtures/three_notes",
    },
}

iospec! {
    bin = "notes",
    placeholders = { "TIME": Placeholder::shape("##:##"), "ME": env!("CARGO_PKG_NAME") },

    hides_the_time { args = ["say", "[ME] at 09:41"], stdout = "[ME] at [TIME]" },
}

iospec! {
    name = settings,
    bin = "notes",
    env = { "SHARED": "suite" },

    inherit_the_environment { args = ["var", "CARGO_PKG_NAME"], stdout = "specmill-tests\n" },
    take_the_suites_variables { args = ["var", "SHARED"], stdout = "suite\n" },
    override_a_variable { args = ["var", "SHARED"], env = { "SHARED": "a b=c" }, stdout = "a b=c\n" },
    remove_a_variable { args = ["var", "SHARED"], env = { "SHARED": None }, stdout = "(unset)\n" },
    #[cfg(unix)]
    clear_what_is_inherited { args = ["var", "PATH"], env_clear = true, stdout = "(unset)\n" },
    clear_nothing_that_is_named { args = ["var", "SHARED"], env_clear = true, stdout = "suite\n" },
    start_in_the_package_root { args = ["pwd"], stdout = "[ROOT]\n" },
    start_in_an_empty_folder { args = ["pwd"], files = {}, stdout = "[CWD]\n", files_after = {} },
    give_stdin { args = ["cat"], stdin = "a\n\nb", stdout = "a\n\nb" },
    give_stdin_to_a_transcript { args = ["cat"], stdin = "a\nb\n" }: "a\n...",
    give_bytes { args = ["cat"], stdin = b"\xff\0\r\n", stdout = b"\xff\0\r\n" },
    read_files {
        args = ["cat"],
        stdin = file("tests/iospec/fixtures/two_notes/notes.txt"),
        stdout = bytes(file("tests/iospec/fixtures/two_notes/notes.txt")),
    },
    keep_awkward_arguments { args = ["say", "'a' \"b\"\n\\ @c\t"], stdout = "'a' \"b\"\n\\ @c\t" },
    accept_any_refusal { args = ["say", "--end", "7"], status = failure },
    name_a_panic { args = ["say", "--end", "panic"], status = 101 },
    #[cfg(unix)]
    name_a_signal { args = ["say", "--end", "abort"], status = SIGABRT },
    leave_stderr_unchecked { args = ["say", "--err", "noise"] },
    merge_stderr { args = ["say", "a", "--err", "b"], merge_stderr = true, stdout = "ab" },
    keep_text_verbatim {
        args = ["say", "<FILE> [ARGS]... $HOME\n\n# {\"a\\\\b\"}\n"],
        stdout = r#"
            <FILE> [ARGS]... $HOME

            # {"a\\b"}
        "#,
    },
    skip_lines { args = ["--help"], stdout = "Keeps notes[..]\n...\n  -V, --version[..]\n" },
    compare_json { args = ["say", r#"{"b": 1.0, "a": [-1]}"#], stdout = json(r#"{"a":[-1],"b":1}"#) },
    meet_their_needs { args = ["say"], needs_env = "CARGO_PKG_NAME" },
    need_a_program { needs_program = "no-such-program", stdout = "never" },
    need_a_variable { needs_env = ["NO_SUCH_VARIABLE"], stdout = "never" },
}

iospec! {
    name = wrong,
    bin = "notes",

    #[should_panic(expected = "stdout should be empty")]
    unexpected_output { args = ["say", "\n"] },

    #[should_panic(expected = "stdout differs only by a line break at its end")]
    a_last_line_break { args = ["say", "a\n"], stdout = "a" },

    #[should_panic(expected = "stdout differs")]
    a_blank_at_the_end_of_a_line { args = ["say", "a \n"], stdout = "a\n" },

    #[should_panic(expected = "stdout differs")]
    a_wildcard_across_lines { args = ["say", "a\nb"], stdout = "a[..]b" },

    #[should_panic(expected = "stdout differs")]
    dots_inside_a_line { args = ["say", "[ARGS] x"], stdout = "[ARGS]..." },

    #[should_panic(expected = "stderr should be empty")]
    a_warning { args = ["say", "--err", "warning"], stderr = "" },

    #[should_panic(expected = "stderr:\n   | the cause")]
    stderr_is_shown_on_any_failure { args = ["say", "a", "--err", "the cause"], stdout = "b" },

    #[should_panic(expected = "exited with status 3; expected status 2")]
    another_status { args = ["say", "--end", "3"], status = 2 },

    #[should_panic(expected = "a crash is not a refusal")]
    a_panic { args = ["say", "--end", "panic"], status = failure },

    #[should_panic(expected = "deadline of 50 ms")]
    a_hang { args = ["say", "--end", "hang"], timeout_ms = 50 },

    #[should_panic(expected = "stdout differs as JSON")]
    other_json { args = ["say", "[1, 2]"], stdout = json([2, 1]) },

    #[should_panic(expected = "stdout differs at byte 1")]
    other_bytes { args = ["say", "a\r\n"], stdout = b"a\n" },
}

iospec! {
    name = merged,
    bin = "notes",
    merge_stderr = true,

    #[should_panic(expected = "`stderr` cannot be checked")]
    stderr_is_not_taken_to_be_empty { args = ["say", "--err", "x"], stdout = "x", stderr = "" },
}
