//! The language of sums as an adapter, a command and a test harness.
//! An input that is one of the words in `misbehave` makes the first two do that.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{self, ExitCode};
use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};
use specmill::conformance::{Harness, Suite};
use specmill_tests::sums;

fn main() -> ExitCode {
    if std::env::var_os("SUMS_HARNESS").is_some() {
        return harness();
    }
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => serve(),
        ["slow-start"] => {
            thread::sleep(Duration::from_millis(1200));
            serve();
        }
        [key] => {
            let mut input = Vec::new();
            io::stdin().read_to_end(&mut input).unwrap();
            return check(key, &input, None);
        }
        [key, path] => return check(key, &fs::read(path).unwrap(), None),
        [key, path, query] => return check(key, &fs::read(path).unwrap(), Some(query)),
        _ => panic!("no such mode: {args:?}"),
    }
    ExitCode::SUCCESS
}

fn harness() -> ExitCode {
    let manifest = Suite::manifest("tests/conformance/fixtures/suite/manifest.json");
    let valid = Suite::files("tests/conformance/fixtures/valid/**/*.sums").expected("{stem}.json");
    Harness::new()
        .suite("", manifest, sums::implementation)
        .suite("valid", valid, sums::total)
        .run()
}

fn check(key: &str, input: &[u8], query: Option<&str>) -> ExitCode {
    misbehave(String::from_utf8_lossy(input).trim());
    let answer = sums::observe(input, query);
    if answer["parse"] == "error" || answer[key] == "error" {
        answer["errors"].as_array().unwrap().iter().for_each(|error| eprintln!("{error}"));
        return ExitCode::from(3);
    }
    println!("{}", answer[key]);
    ExitCode::SUCCESS
}

fn serve() {
    let mut last = Value::Null;
    for line in io::stdin().lines() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let path = Path::new(request["path"].as_str().unwrap());
        let input = fs::read(path).unwrap();
        let mut answer = sums::observe(&input, request["input"]["query"].as_str());
        (answer["pid"], answer["request"]) = (process::id().into(), request.clone());
        answer["files"] = fs::read_dir(path.parent().unwrap()).unwrap().count().into();
        if input == b"litter\n" {
            fs::write(path.with_extension("cache"), "").unwrap();
        }
        let word = String::from_utf8_lossy(&input);
        misbehave(word.trim());
        match word.trim() {
            "decline" => println!("{}", json!({"skip": "not today"})),
            "unfinished" => print!("{answer}"),
            "windows" => print!("\u{feff}{answer}\r\n"),
            "repeat" => println!("{}", json!({"id": last, "parse": "error"})),
            _ => println!("{answer}"),
        }
        io::stdout().flush().unwrap();
        if let Some(afterwards) = word.trim().strip_prefix("then-") {
            thread::sleep(Duration::from_millis(20));
            misbehave(afterwards);
        }
        last = request["id"].clone();
    }
    if let Some(path) = std::env::var_os("SUMS_FAREWELL") {
        fs::write(path, "done").unwrap();
    }
}

fn misbehave(word: &str) {
    match word {
        "panic" => panic!("out of fingers"),
        "abort" => process::abort(),
        "exit" => process::exit(0),
        "not-found" => process::exit(127),
        "hang" => thread::sleep(Duration::from_secs(600)),
        "chatter" => println!("loading"),
        "number" => println!("7"),
        "object" => println!("{}", json!({"parse": "error"})),
        "noisy" => eprintln!("{}the end", "a warning\n".repeat(50_000)),
        _ => {}
    }
}
