//! A small everyday CLI, with subcommands that let a test choose what it does.

use std::error::Error;
use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs, thread};

use clap::Parser;

const NOTES: &str = "notes.txt";

/// Keeps notes in the current folder
#[derive(Parser)]
#[command(name = "notes", version = "1.2.0")]
enum Command {
    /// Start an empty list
    Init,
    /// Add notes, or ask for one
    Add {
        #[arg(value_name = "TEXT")]
        texts: Vec<String>,
    },
    /// Show the notes in $NOTES_FILE, or in notes.txt
    List {
        /// As JSON
        #[arg(long)]
        json: bool,
    },
    /// Ask for a name, and greet it
    Greet {
        #[arg(long, default_value = "Hello")]
        word: String,
        #[arg(long, hide = true)]
        unflushed: bool,
    },
    /// Ask for two numbers, and divide them
    Divide,
    /// Copy stdin to stdout
    #[command(hide = true)]
    Cat,
    /// Print the value of a variable
    #[command(hide = true)]
    Var { name: String },
    /// Print the working folder
    #[command(hide = true)]
    Pwd,
    /// Print exactly this, and end as told
    #[command(hide = true)]
    Say {
        #[arg(default_value = "")]
        text: String,
        #[arg(long, default_value = "")]
        err: String,
        #[arg(long, default_value_t = 1)]
        times: usize,
        /// A status, `abort`, `panic` or `hang`
        #[arg(long, default_value = "0")]
        end: String,
    },
}

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn ask(prompt: &str, flushes: bool) -> Result<String> {
    print!("{prompt}");
    if flushes {
        io::stdout().flush()?;
    }
    Ok(io::stdin().lock().lines().next().ok_or("no answer")??)
}

fn run(command: Command) -> Result<u8> {
    let path = PathBuf::from(env::var_os("NOTES_FILE").unwrap_or(NOTES.into()));
    let notes = || {
        fs::read_to_string(&path).map_err(|_| format!("no {}; run `notes init`", path.display()))
    };
    match command {
        Command::Init => {
            fs::write(&path, "")?;
            println!("made {}", std::path::absolute(&path)?.display());
        }
        Command::Add { mut texts } => {
            let notes = notes()?;
            if texts.is_empty() {
                texts.push(ask("Note: ", true)?);
            }
            fs::write(&path, notes + &texts.join("\n") + "\n")?;
        }
        Command::List { json: true } => {
            println!("{}", serde_json::json!({ "notes": notes()?.lines().collect::<Vec<_>>() }));
        }
        Command::List { json: false } => {
            notes()?.lines().zip(1..).for_each(|(note, number)| println!("{number}. {note}"));
        }
        Command::Greet { word, unflushed } => println!("{word}, {}!", ask("Name: ", !unflushed)?),
        Command::Divide => {
            let (a, b): (i64, i64) = (ask("a: ", true)?.parse()?, ask("b: ", true)?.parse()?);
            println!("{a} / {b} = {}", a / b);
        }
        Command::Cat => {
            let mut all = Vec::new();
            io::stdin().read_to_end(&mut all)?;
            io::stdout().write_all(&all)?;
        }
        Command::Var { name } => println!("{}", env::var(name).unwrap_or("(unset)".into())),
        Command::Pwd => println!("{}", env::current_dir()?.display()),
        Command::Say { text, err, times, end } => {
            io::stdout().write_all(text.repeat(times).as_bytes())?;
            io::stdout().flush()?;
            eprint!("{err}");
            match end.as_str() {
                "abort" => std::process::abort(),
                "panic" => panic!("as told"),
                "hang" => loop {
                    thread::park();
                },
                status => return Ok(status.parse()?),
            }
        }
    }
    Ok(0)
}

fn main() -> ExitCode {
    ExitCode::from(run(Command::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        1
    }))
}
