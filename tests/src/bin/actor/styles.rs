//! Ways of asking that an engine could mistake for a fault.

use std::io::{self, Write};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use tokio::io::AsyncBufReadExt;

pub fn prompt(flushes: bool) -> io::Result<()> {
    print!("Name: ");
    if flushes { io::stdout().flush() } else { Ok(()) }
}

pub fn read() -> io::Result<String> {
    io::stdin().lines().next().unwrap_or(Ok(String::new()))
}

pub fn greet(name: &str) -> io::Result<()> {
    writeln!(io::stdout(), "Hello, {name}!")
}

/// A thread reads from the start, and goes on reading until the program ends.
pub fn reader_thread(flushes: bool) -> io::Result<()> {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || io::stdin().lines().try_for_each(|line| sender.send(line)));
    prompt(flushes)?;
    greet(&lines.recv().map_err(io::Error::other)??)
}

/// The read starts well before the prompt is printed.
pub fn prompt_from_a_thread() -> io::Result<()> {
    let prompter = thread::spawn(|| {
        thread::sleep(Duration::from_millis(20));
        prompt(true)
    });
    let name = read()?;
    prompter.join().unwrap()?;
    greet(&name)
}

#[tokio::main(flavor = "current_thread")]
pub async fn tokio(flushes: bool) -> io::Result<()> {
    prompt(flushes)?;
    let name = tokio::io::BufReader::new(tokio::io::stdin()).lines().next_line().await?;
    greet(&name.unwrap_or_default())
}

pub fn busy() -> io::Result<()> {
    pausing(|| {
        let start = Instant::now();
        while start.elapsed() < Duration::from_millis(15) {}
    })
}

/// Each pause outlasts the engine's wait for a program that is not seen to read.
pub fn sleepy() -> io::Result<()> {
    pausing(|| thread::sleep(Duration::from_millis(250)))
}

fn pausing(pause: fn()) -> io::Result<()> {
    pause();
    prompt(true)?;
    pause();
    let name = read()?;
    pause();
    greet(&name)
}

/// Its stdin is buffered, so it would swallow both names if they were sent together.
pub fn two_names(reads_both: bool) -> io::Result<()> {
    prompt(true)?;
    let first = read()?;
    if reads_both {
        read()?;
    }
    greet(&first)
}
