//! The table of results, printed a row at a time.

use std::time::Duration;

/// The results of one group.
pub struct Table;

impl Table {
    pub fn start(group: &str) -> Self {
        println!(
            "\n### {group}\n\n| Measured | specmill | Beside | Ratio | Target |\n|---|--:|---|--:|---|"
        );
        Self
    }

    /// Starts a row with our time. Each comparison on it prints a line.
    pub fn row(&mut self, what: &str, ours: Duration) -> Row {
        Row { head: format!("{what} | {}", shown(ours)), ours }
    }

    /// A figure that is not a time, with its target and whether that holds.
    pub fn figure(&mut self, what: &str, figure: &str, target: Option<(&str, bool)>) {
        let target = target.map_or(String::new(), |(target, holds)| verdict(target, holds));
        println!("| {what} | {figure} | | | {target} |");
    }
}

fn verdict(target: &str, holds: bool) -> String {
    format!("{target}: {}", if holds { "holds" } else { "**missed**" })
}

pub struct Row {
    head: String,
    ours: Duration,
}

impl Row {
    /// Our time should be at most `factor` times the other.
    pub fn within(&mut self, factor: f64, name: &str, other: Duration) -> &mut Self {
        let ratio = self.ours.div_duration_f64(other);
        let target = verdict(&format!("at most {factor}x"), ratio <= factor);
        self.line(name, other, &format!("{ratio:.2}x"), &target)
    }

    /// We should be at least `factor` times faster than the other.
    pub fn faster_than(&mut self, factor: f64, name: &str, other: Duration) -> &mut Self {
        let ratio = other.div_duration_f64(self.ours);
        let target = verdict(&format!("{factor}x faster"), ratio >= factor);
        self.line(name, other, &format!("{ratio:.2}x faster"), &target)
    }

    /// A comparison with no target.
    pub fn beside(&mut self, name: &str, other: Duration) -> &mut Self {
        self.line(name, other, &format!("{:.2}x", self.ours.div_duration_f64(other)), "")
    }

    fn line(&mut self, name: &str, other: Duration, ratio: &str, target: &str) -> &mut Self {
        let head = std::mem::replace(&mut self.head, " |".to_owned());
        println!("| {head} | {name}, {} | {ratio} | {target} |", shown(other));
        self
    }
}

fn shown(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds >= 1.0 => format!("{seconds:.2} s"),
        seconds if seconds >= 0.01 => format!("{:.1} ms", seconds * 1e3),
        seconds if seconds >= 0.0005 => format!("{:.2} ms", seconds * 1e3),
        seconds => format!("{:.1} µs", seconds * 1e6),
    }
}
