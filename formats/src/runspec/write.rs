//! Writes TOML: strings, and the part of a spec that one command's tests need.

use std::fmt::Write;

use super::document::{Data, Item};
use super::load;
use super::model::Runnable;
use super::spec::{Includes, Spec};
use super::value::Value;
use crate::source::{Source, SpecError};

/// A TOML string that holds `text`, whatever is in it.
pub fn string(text: &str) -> String {
    // JSON's escapes are all TOML's too, and DEL is the one control that JSON leaves bare.
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007f")
}

/// A TOML key, in quotes only if it needs them.
pub fn key(name: &str) -> String {
    let is_bare = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
    if !name.is_empty() && name.bytes().all(is_bare) { name.to_owned() } else { string(name) }
}

impl Spec {
    /// A spec of one file that parses one command as the whole spec does. It has the nodes on the
    /// way to that command and the names of those below it, and no prose.
    pub fn excerpt(&self, runnable: &Runnable, path: &[String]) -> Result<String, SpecError> {
        let mut text = String::new();
        if let Some(config) = &self.config {
            write_node(&mut text, "config", config);
        }
        let (mut node, mut header) = (self.node(&runnable.name)?, key(&runnable.name));
        let mut command = &runnable.root;
        write_node(&mut text, &header, node);
        for name in path {
            let rank = command.ranks[name];
            command = &command.commands[rank];
            node = &node.get("commands").expect("a command's path").entries()[rank];
            let _ = write!(header, ".commands.{}", key(name));
            write_node(&mut text, &header, node);
        }
        let _ = writeln!(text, "[{header}.commands]");
        for child in node.get("commands").map_or(&[][..], Item::entries) {
            let _ = write!(text, "{}={{", key(&child.key));
            if let Some(marks) = child.get("meta").and_then(|meta| meta.get("clap")) {
                text.push_str("meta.");
                write_entry(&mut text, marks);
            }
            text.push_str("}\n");
        }
        Ok(text)
    }
}

impl Runnable {
    /// Reads what [`Spec::excerpt`] wrote. A group there may name an arg that was left out.
    pub fn from_excerpt(file: &str, excerpt: &str) -> Result<Self, SpecError> {
        let spec = Spec::parse(Source::new(file, excerpt), Includes::Embedded(&[]))?;
        load::runnable(&spec, &spec.nodes[0], false)
    }
}

fn write_node(text: &mut String, header: &str, node: &Item) {
    let _ = writeln!(text, "[{header}]");
    for entry in node.entries() {
        match entry.key.as_str() {
            "require-command" | "logging" | "meta" => write_entry(text, entry),
            "args" | "shared-args" | "groups" => {
                for definition in entry.entries() {
                    let mut definition = definition.clone();
                    if let Data::Table(keys) = &mut definition.data {
                        keys.retain(|key| key.key != "description");
                    }
                    let _ = write!(text, "{}.", entry.key);
                    write_entry(text, &definition);
                    text.push('\n');
                }
            }
            _ => continue,
        }
        text.push('\n');
    }
}

fn write_entry(text: &mut String, entry: &Item) {
    let _ = write!(text, "{}=", key(&entry.key));
    write_value(text, entry);
}

fn write_value(text: &mut String, item: &Item) {
    match &item.data {
        Data::Text(value) => text.push_str(&string(value)),
        Data::Integer(value) => text.push_str(&value.to_string()),
        Data::Float(value) => text.push_str(&Value::Float(*value).to_string()),
        Data::Bool(value) => text.push_str(&value.to_string()),
        Data::Other => text.push_str("00:00:00"),
        Data::List(items) | Data::Table(items) => {
            let is_list = matches!(item.data, Data::List(_));
            text.push(if is_list { '[' } else { '{' });
            for (index, item) in items.iter().enumerate() {
                if index > 0 {
                    text.push(',');
                }
                if is_list { write_value(text, item) } else { write_entry(text, item) }
            }
            text.push(if is_list { ']' } else { '}' });
        }
    }
}
