//! A greeter with a choice of faults. It takes its streams as arguments, so the same code runs in
//! a process and in memory.

use std::io::{self, BufRead, Write};

use specmill::Program;

/// The greeter with this fault, or `right`: in a process, and in memory.
pub fn both_ways(fault: &str) -> [Program; 2] {
    let in_memory = Program::function(|console| {
        let (mut input, mut output, mut errors) =
            (console.stdin(), console.stdout(), console.stderr());
        greet(&console.args()[0], &mut input, &mut output, &mut errors).unwrap_or(1)
    });
    [Program::cargo_bin("actor").arg(fault), in_memory.arg(fault)]
}

/// When it is right, it prints `Name: `, reads a line, and prints `Hello, <that line>!`.
pub fn greet(
    fault: &str,
    input: &mut dyn BufRead,
    output: &mut dyn Write,
    errors: &mut dyn Write,
) -> io::Result<i32> {
    let mut name = String::new();
    match fault {
        "unflushed" => write!(output, "Name: ")?,
        "late-prompt" => {}
        "prompt-on-stderr" => write!(errors, "Name: ")?,
        "wrong-prompt" => prompt(output, "Who: ")?,
        "prompt-without-its-blank" => prompt(output, "Name:")?,
        "prompt-with-a-line-break" => prompt(output, "Name: \n")?,
        "split-character" => "Nämë: "
            .bytes()
            .try_for_each(|byte| output.write_all(&[byte]).and_then(|()| output.flush()))?,
        "megabytes" => prompt(output, &("0123456789 0123456789\n".repeat(200_000) + "Name: "))?,
        "noisy" => {
            errors.write_all(&vec![b'x'; 1 << 20]).and_then(|()| prompt(output, "Name: "))?
        }
        _ => prompt(output, "Name: ")?,
    }
    if fault == "never-reads" {
        name.push_str("Ada");
    } else {
        input.read_line(&mut name)?;
    }
    if fault == "late-prompt" {
        prompt(output, "Name: ")?;
    }
    let name = name.trim_end_matches('\n');
    match fault {
        "wrong-answer" | "wrong-then-hangs" => writeln!(output, "Hello, !")?,
        "invisible" => writeln!(output, "Hello,\u{a0}{name}!")?,
        "counts" => writeln!(output, "{} bytes", name.len())?,
        "silent" => {}
        _ => writeln!(output, "Hello, {name}!")?,
    }
    match fault {
        "reads-again" => drop(input.read_line(&mut String::new())?),
        "reads-to-the-end" => {
            let lines = input.lines().count();
            writeln!(output, "{lines} more")?;
        }
        "extra-line" => writeln!(output, "Bye")?,
        "extra-line-and-status" => return writeln!(output, "Bye").map(|()| 3),
        "wrong-status" => return writeln!(errors, "disk on fire").map(|()| 3),
        "panics" => panic!("out of greetings"),
        "hangs" | "wrong-then-hangs" => loop {
            std::thread::park_timeout(std::time::Duration::from_secs(3600));
        },
        "endless" => loop {
            output.write_all(&[b'y'; 1 << 16])?;
        },
        "endless-on-stderr" => loop {
            errors.write_all(&[b'y'; 1 << 16])?;
        },
        _ => {}
    }
    Ok(0)
}

fn prompt(output: &mut dyn Write, text: &str) -> io::Result<()> {
    output.write_all(text.as_bytes())?;
    output.flush()
}
