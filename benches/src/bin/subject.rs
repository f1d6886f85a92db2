//! The small program that benchmarks test.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["greet", prompts] => greet(prompts.parse().unwrap()),
        ["unflushed"] => write!(io::stdout(), "Name: ")
            .and_then(|()| io::stdin().read_line(&mut String::new()))
            .map(drop),
        ["echo", text] => writeln!(io::stdout(), "{text}"),
        ["copy", from, to] => std::fs::copy(from, to).map(drop),
        ["print", path] => io::copy(&mut std::fs::File::open(path)?, &mut io::stdout()).map(drop),
        ["adapter", length] => adapter(length),
        _ => Err(io::Error::other(format!("no such mode: {args:?}"))),
    }
}

fn greet(prompts: usize) -> io::Result<()> {
    for _ in 0..prompts {
        print!("Name: ");
        io::stdout().flush()?;
        let mut name = String::new();
        io::stdin().read_line(&mut name)?;
        println!("Hello, {}!", name.trim_end());
    }
    Ok(())
}

/// Gives every case the same answer.
fn adapter(length: &str) -> io::Result<()> {
    for line in io::stdin().lines() {
        line?;
        println!("{{\"length\": {length}}}");
    }
    Ok(())
}
