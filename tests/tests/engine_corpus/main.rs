//! Programs that we did not write: Python, C, the shell, Node, bc and rm.
#![cfg(all(feature = "corpus", target_os = "linux"))]

use specmill::Program;
use specmill_tests::transcript::{Check, check};
use specmill_tests::{assert_mentions, sh};

const GREETING: &str = "Name: <Ada>\nHello, Ada!";

fn python(script: &str) -> Program {
    Program::new("python3").args(["-c", script]).env_remove("PYTHONUNBUFFERED")
}

fn node(script: &str) -> Program {
    Program::new("node").args(["-e", script])
}

fn passes_on_pipes_and_a_terminal(program: Program, transcript: &str) {
    check(&program, transcript).passes();
    check(&program.terminal(), transcript).passes();
}

#[test]
fn python_input() {
    passes_on_pipes_and_a_terminal(python("print(f'Hello, {input(\"Name: \")}!')"), GREETING);
    passes_on_pipes_and_a_terminal(
        python("import readline; print(f'Hello, {input(\"Name: \")}!')"),
        GREETING,
    );
    let unflushed = python(
        "import sys; print('Name: ', end=''); print(f'Hello, {sys.stdin.readline().strip()}!')",
    );
    assert_mentions(&check(&unflushed, GREETING).fails(), &["prompt unprinted"]);
    assert_mentions(
        &check(&python("input('Name: '); print('Hello, Ada!'); input()"), GREETING).fails(),
        &["one read too many"],
    );
}

#[test]
fn python_getpass_and_a_long_line() {
    let length = python("import getpass; print(len(getpass.getpass()))").terminal();
    check(&length, "Password: <hunter2>\n7").passes();
    for script in ["print(len(input('> ')))", "import readline; print(len(input('> ')))"] {
        passes_on_pipes_and_a_terminal(
            python(script),
            &format!("> <{}>\n10000", "x".repeat(10_000)),
        );
    }
}

#[test]
fn python_whose_prompt_comes_from_a_timer() {
    let prompt = "lambda *_: print('Name: ', end='', flush=True)";
    for timer in [
        format!(
            "signal.signal(signal.SIGALRM, {prompt}); signal.setitimer(signal.ITIMER_REAL, 0.1)"
        ),
        format!("threading.Timer(0.1, {prompt}).start()"),
    ] {
        let script = format!(
            "import signal, sys, threading; {timer}; print(f'Hello, {{sys.stdin.readline().strip()}}!')"
        );
        check(&python(&script), GREETING).passes();
    }
}

#[test]
fn python_that_waits_with_select_and_asyncio() {
    for wait in [
        "select.select([0], [], [])",
        "loop = asyncio.new_event_loop(); loop.add_reader(0, loop.stop); loop.run_forever()",
    ] {
        let script = |flush| {
            format!(
                "import asyncio, select; print('Name: ', end='', flush={flush}); {wait}; print(f'Hello, {{input()}}!')"
            )
        };
        check(&python(&script("True")), GREETING).passes();
        assert_mentions(&check(&python(&script("False")), GREETING).fails(), &["prompt unprinted"]);
    }
}

#[test]
fn c_scanf_flushes_only_on_a_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let source = r#"#include <stdio.h>
        int main(void) { int a, b; printf("a: "); scanf("%d", &a); printf("b: "); scanf("%d", &b); printf("%d\n", a + b); }"#;
    std::fs::write(folder.path().join("add.c"), source).unwrap();
    let compiler = Program::new("cc").args(["-o", "add", "add.c"]).current_dir(&folder);
    let add = Program::new("./add").current_dir(&folder).build(compiler);
    let transcript = "a: <1>\nb: <2>\n3";
    assert_mentions(&check(&add, transcript).fails(), &["prompt unprinted", "`terminal`"]);
    Check { stream: true, ..check(&add, transcript) }.passes();
    check(&add.terminal(), transcript).passes();
}

#[test]
fn shell_read() {
    passes_on_pipes_and_a_terminal(
        sh(r#"printf 'Name: '; read name; echo "Hello, $name!""#),
        GREETING,
    );
    for options in ["-p", "-ep"] {
        let bash = Program::new("bash")
            .args(["-c", &format!(r#"read {options} 'Name: ' name; echo "Hello, $name!""#)]);
        check(&bash.terminal(), GREETING).passes();
    }
}

#[test]
fn an_interactive_shell_with_job_control() {
    let bash = Program::new("bash")
        .args(["--norc", "-i"])
        .env("PS1", "% ")
        .env("HISTFILE", "/dev/null")
        .terminal();
    check(&bash, "% <head -n 1>\n<line>\nline\n% <exit>\nexit").passes();
}

#[test]
fn node_readline() {
    let asks = "const rl = require('readline').createInterface({ input: process.stdin, output: process.stdout });";
    let greets = |end| {
        node(&format!(
            "{asks} rl.question('Name: ', name => {{ console.log(`Hello, ${{name}}!`); {end} }});"
        ))
    };
    passes_on_pipes_and_a_terminal(greets("rl.close(); process.stdin.destroy()"), GREETING);
    check(&greets("rl.close()").terminal(), GREETING).passes();
    // Node may go on reading a pipe after `close`, as it does under a shell.
    check(&greets("rl.close()"), &format!("{GREETING}\n@eof")).passes();
    assert_mentions(&check(&greets(""), GREETING).fails(), &["one read too many"]);
    let late = node(&format!(
        "{asks} setTimeout(() => rl.question('Name: ', () => process.exit()), 100);"
    ));
    check(&late, "Name: <Ada>").passes();
}

#[test]
fn bc() {
    passes_on_pipes_and_a_terminal(
        Program::new("bc").arg("-q"),
        "<2 + 3>\n5\n<2 ^ 10>\n1024\n<quit>",
    );
    check(&Program::new("bc"), "<1 + 1>\n2\n@eof").passes();
}

#[test]
fn rm_prompts_on_stderr() {
    let folder = tempfile::tempdir().unwrap();
    let (file, transcript) = (folder.path().join("a"), "rm: remove regular empty file 'a'? <y>");
    let rm = Program::new("rm").args(["-i", "a"]).env("LC_ALL", "C").current_dir(&folder);
    std::fs::write(&file, "").unwrap();
    assert_mentions(
        &check(&rm, transcript).fails(),
        &["sent its prompt to stderr", "merge_stderr"],
    );
    assert!(file.exists());
    Check { merge_stderr: true, ..check(&rm, transcript) }.passes();
    assert!(!file.exists());
}
