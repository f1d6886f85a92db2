//! Roman numerals.

use std::path::PathBuf;

/// Converts Roman numerals.
#[derive(clap::Parser)]
#[command(name = "roman")]
pub enum Cli {
    /// Write a number as a numeral
    Encode {
        /// From 1 to 3999
        #[arg(value_parser = clap::value_parser!(u16).range(1..=3999))]
        number: u16,
        /// Use lower case
        #[arg(short, long)]
        lower: bool,
    },
    /// Add up the numerals in a file
    Sum {
        /// One numeral a line
        file: PathBuf,
    },
    /// Ask for a numeral until it is a valid one
    Ask,
}

const LETTERS: [&str; 13] = ["M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"];
const VALUES: [u16; 13] = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];

/// The numeral of a number.
#[must_use]
pub fn encode(mut number: u16) -> String {
    let mut numeral = String::new();
    for (letters, value) in LETTERS.into_iter().zip(VALUES) {
        numeral += &letters.repeat(usize::from(number / value));
        number %= value;
    }
    numeral
}

/// The number of a numeral.
///
/// # Errors
///
/// If the text is not a numeral in its standard form.
pub fn decode(text: &str) -> Result<u16, String> {
    let text = text.trim();
    let number = (1..=3999).find(|&number| encode(number).eq_ignore_ascii_case(text));
    number.ok_or_else(|| format!("`{text}` is not a numeral"))
}
