//! The `roman` command.

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use roman::{Cli, decode, encode};

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> Result<(), Box<dyn Error>> {
    match cli {
        Cli::Encode { number, lower: false } => println!("{}", encode(number)),
        Cli::Encode { number, lower: true } => println!("{}", encode(number).to_lowercase()),
        Cli::Sum { file } => {
            let text = std::fs::read_to_string(file)?;
            let numbers = text.lines().map(|line| decode(line).map(u64::from));
            println!("{}", numbers.sum::<Result<u64, _>>()?);
        }
        Cli::Ask => loop {
            print!("Numeral: ");
            io::stdout().flush()?;
            let answer = io::stdin().lines().next().ok_or("there was no answer")??;
            match decode(&answer) {
                Ok(number) => break println!("That is {number}."),
                Err(error) => println!("{error}; try again."),
            }
        },
    }
    Ok(())
}
