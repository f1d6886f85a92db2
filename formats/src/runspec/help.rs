//! The text of `--help`.

use std::fmt::Write;

use super::model::{Arg, Command, Kind, Runnable};
use super::value::{Constraint, Value};

/// A longer left column gets a line to itself.
const WIDEST_COLUMN: usize = 30;

impl Runnable {
    pub(super) fn help(&self, command: &Command) -> String {
        let title = self.title(command);
        let mut help = format!("Usage: {title}{}\n", usage(command));
        if !command.description.is_empty() {
            let _ = write!(help, "\n{}\n", command.description.trim_end());
        }
        let mut rows = Vec::new();
        for child in &command.commands {
            rows.push((child.name().to_owned(), child.description.clone()));
        }
        let heading =
            if command.requires_command { "Commands (one is required)" } else { "Commands" };
        section(&mut help, heading, &rows);

        let (mut own, mut inherited) = (Vec::new(), Vec::new());
        for arg in &command.args {
            if arg.depth == command.path.len() { &mut own } else { &mut inherited }.push(row(arg));
        }
        own.push(("-h, --help".to_owned(), "Show this help".to_owned()));
        section(&mut help, "Arguments", &own);
        section(&mut help, "Inherited arguments", &inherited);

        rows.clear();
        for group in &command.groups {
            rows.push((group.name.clone(), group.describe()));
        }
        section(&mut help, "Groups", &rows);
        let _ = match command.autonomy_reason.as_str() {
            "" => write!(help, "\nAutonomy: {}\n", command.autonomy),
            reason => write!(help, "\nAutonomy: {} ({reason})\n", command.autonomy),
        };
        section(&mut help, "Examples", &command.examples);
        if !command.commands.is_empty() {
            let _ = write!(help, "\nRun `{title} <command> --help` for help on a command.\n");
        }
        help.pop();
        help
    }
}

fn usage(command: &Command) -> String {
    let (mut named, mut rest, mut optional) = (String::new(), String::new(), false);
    for arg in &command.args {
        match arg.kind {
            Kind::Rest => rest = format!(" [-- <{}>...]", arg.name),
            Kind::Password => {}
            _ if arg.position.is_some() => {}
            _ if !arg.must_be_given() => optional = true,
            Kind::Flag => named += &format!(" {}", arg.long),
            kind => named += &format!(" {} <{}>", arg.long, kind.name()),
        }
    }
    if optional {
        named.push_str(" [options]");
    }
    for &slot in &command.slots {
        let arg = &command.args[slot];
        let (open, close) = if arg.must_be_given() { ('<', '>') } else { ('[', ']') };
        let _ = write!(named, " {open}{}{close}", arg.name);
    }
    if !command.commands.is_empty() {
        named.push_str(if command.requires_command { " <command>" } else { " [command]" });
    }
    named + &rest
}

fn row(arg: &Arg) -> (String, String) {
    let name = match (arg.kind, &arg.short) {
        (Kind::Rest, _) => format!("-- <{}>...", arg.name),
        _ if arg.position.is_some() => format!("<{}>, {}", arg.name, arg.long),
        (_, Some(short)) => [short, ", ", &arg.long].concat(),
        (_, None) => ["    ", &arg.long].concat(),
    };
    let description = arg.description.trim_end();
    let opening = if description.is_empty() { "(" } else { " (" };
    (name, [description, opening, &arg.traits(), ")"].concat())
}

fn section(help: &mut String, heading: &str, rows: &[(String, String)]) {
    if rows.is_empty() {
        return;
    }
    let mut width = 0;
    for (left, _) in rows {
        width = width.max(left.chars().count().min(WIDEST_COLUMN));
    }
    let margin = ["\n", &" ".repeat(width + 4)].concat();
    let _ = write!(help, "\n{heading}:\n");
    for (left, right) in rows {
        help.push_str("  ");
        help.push_str(left);
        if !right.is_empty() {
            let used = left.chars().count();
            help.push_str(if used > width { &margin } else { &margin[used + 3..] });
            if right.as_bytes().contains(&b'\n') {
                help.push_str(&right.trim_end().replace('\n', &margin));
            } else {
                help.push_str(right);
            }
        }
        help.push('\n');
    }
}

impl Arg {
    /// The type, the default or that it is required, and all else that bears on its value.
    pub(super) fn traits(&self) -> String {
        let mut text = self.kind.name().to_owned();
        let mut add = |label: &str, detail: &str| {
            text.push_str(label);
            text.push_str(detail);
        };
        match &self.default {
            None if self.required => add("; required", ""),
            None => {}
            Some(Value::List(items)) if items.is_empty() => {}
            Some(Value::Text(default)) if default.is_empty() => add("; default: ", "empty"),
            Some(default) => add("; default: ", &default.to_string()),
        }
        for constraint in
            [Constraint::Choice, Constraint::Range, Constraint::Length, Constraint::Pattern]
        {
            let demand = self.demand(constraint);
            if !demand.is_empty() {
                add("; ", &demand);
            }
        }
        if self.multiple {
            add("; repeatable", "");
        }
        if let Some(delimiter) = &self.delimiter {
            add(", or separated by ", &format!("`{delimiter}`"));
        }
        if self.kind == Kind::Password {
            add("; only from env: ", &self.variables.join(", "));
        } else if self.variables.len() > 1 {
            add("; env: ", &self.variables[1..].join(", "));
        }
        if let Some(note) = &self.deprecated {
            add("; deprecated: ", note);
        }
        text
    }
}
