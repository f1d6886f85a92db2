//! `specmill completions`.

use specmill::Program;

#[test]
fn each_shell_gets_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let output = Program::cargo_bin("specmill").args(["completions", shell]).run().succeeds();
        output.assert_stdout_contains("conformance").assert_stdout_contains("fail-fast");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn bash_completes_a_command() {
    let script = r#"eval "$("$0" completions bash)"
        COMP_WORDS=(specmill iospec rec) COMP_CWORD=2; _specmill specmill rec iospec; echo "${COMPREPLY[@]}""#;
    let bash = Program::new("bash")
        .args(["-c", script])
        .arg(std::env::var("CARGO_BIN_EXE_specmill").unwrap());
    bash.run().succeeds().assert_stdout("record\n");
}
