//! Nests the events of a TOML parser into tables. The `toml` crate would lose the order of
//! declaration, unless a feature were turned on for the program under test too.

use std::collections::HashMap;

use toml_parser::decoder::ScalarKind;
use toml_parser::parser::{self, Event, EventKind, RecursionGuard, ValidateWhitespace};
use toml_parser::{Expected, ParseError, Raw, Source};

use super::document::{At, Data, Item};

const DEEPEST: u32 = 80;
const ROOT: usize = 0;

/// An offset, and what is wrong there.
type Result<T> = std::result::Result<T, (usize, String)>;

/// How a value came to be, which decides what may still be added to it.
#[derive(Clone, Copy, PartialEq)]
enum Made {
    /// A table that only longer headers have named.
    InPassing,
    ByHeader,
    ByDottedKey,
    /// A list of `[[tables]]`, with the node of its last.
    Tables(usize),
    /// A value after `=`.
    Whole,
}

struct Node {
    /// Without its children, until the end.
    item: Item,
    parent: usize,
    depth: u32,
    made: Made,
}

struct Builder<'a> {
    text: &'a str,
    file: usize,
    /// Those that are yet to be read, the next one last.
    events: Vec<Event>,
    nodes: Vec<Node>,
    /// The node of each key, by its table's node and its text.
    keys: HashMap<String, usize>,
}

/// The top-level entries of a file, with those of each table in the order in which they first appear.
pub(super) fn parse(text: &str, file: usize) -> Result<Vec<Item>> {
    if text.starts_with('\u{feff}') {
        return Err((0, "there is a second byte-order mark".to_owned()));
    }
    let (source, mut events, mut error) = (Source::new(text), Vec::new(), None);
    let mut validated = ValidateWhitespace::new(&mut events, source);
    let receiver = &mut RecursionGuard::new(&mut validated, DEEPEST);
    parser::parse_document(&source.lex().into_vec(), receiver, &mut error);
    check(error)?;
    events.reverse();

    let item = Item { key: String::new(), at: At::default(), data: Data::Table(Vec::new()) };
    let nodes = vec![Node { item, parent: ROOT, depth: 0, made: Made::ByHeader }];
    let mut builder = Builder { text, file, events, nodes, keys: HashMap::new() };
    let mut table = ROOT;
    while let Some(event) = builder.next() {
        match event.kind() {
            EventKind::SimpleKey => builder.assignment(table, event)?,
            opener => table = builder.header(opener == EventKind::ArrayTableOpen)?,
        }
    }
    Ok(builder.finish())
}

fn check(error: Option<ParseError>) -> Result<()> {
    let Some(error) = error else { return Ok(()) };
    let mut message = error.description().to_owned();
    for (index, expected) in error.expected().unwrap_or_default().iter().enumerate() {
        message += if index == 0 { ", expected " } else { ", " };
        message += &match expected {
            Expected::Literal("\n") => "a line break".to_owned(),
            Expected::Literal(text) => format!("`{text}`"),
            Expected::Description(text) => (*text).to_owned(),
            _ => "something else".to_owned(),
        };
    }
    Err((error.unexpected().or(error.context()).map_or(0, |span| span.start()), message))
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Option<Event> {
        use EventKind::{Comment, KeySep, Newline, ValueSep, Whitespace};
        loop {
            let event = self.events.pop()?;
            if !matches!(event.kind(), Comment | KeySep | Newline | ValueSep | Whitespace) {
                return Some(event);
            }
        }
    }

    fn demand(&mut self) -> Result<Event> {
        self.next().ok_or_else(|| (self.text.len(), "the file ends too soon".to_owned()))
    }

    fn raw(&self, event: Event) -> Raw<'a> {
        let span = event.span();
        Raw::new_unchecked(&self.text[span.start()..span.end()], event.encoding(), span)
    }

    /// Reads a header after its opening bracket, and gives the table that it opens.
    fn header(&mut self, is_in_list: bool) -> Result<usize> {
        let first = self.demand()?;
        let (node, at, is_new) = self.key(ROOT, first, Made::InPassing)?;
        match self.nodes[node].made {
            Made::InPassing if !is_in_list => {
                (self.nodes[node].made, self.nodes[node].item.at.offset) = (Made::ByHeader, at);
                return Ok(node);
            }
            _ if is_new => self.nodes[node].item.data = Data::List(Vec::new()),
            Made::Tables(_) if is_in_list => {}
            _ => return Err(self.twice(node, at)),
        }
        let table = self.add(node, self.nodes[node].item.key.clone(), at, Made::ByHeader)?;
        self.nodes[node].made = Made::Tables(table);
        Ok(table)
    }

    fn assignment(&mut self, table: usize, first: Event) -> Result<()> {
        let (node, at, is_new) = self.key(table, first, Made::ByDottedKey)?;
        if !is_new {
            return Err(self.twice(node, at));
        }
        let value = self.demand()?;
        self.value(node, value)
    }

    /// Follows a dotted key and takes the mark after it. What is missing is made `how`. Gives the
    /// node of its last part, that part's offset, and whether the node is new.
    fn key(
        &mut self,
        mut table: usize,
        mut part: Event,
        how: Made,
    ) -> Result<(usize, usize, bool)> {
        loop {
            let (mut key, mut error, at) = (String::new(), None, part.span().start());
            self.raw(part).decode_key(&mut key, &mut error);
            check(error)?;
            let new = self.nodes.len();
            let node = *self.keys.entry(format!("{table} {key}")).or_insert(new);
            if node == new {
                self.add(table, key, at, how)?;
            }
            part = self.demand()?;
            if part.kind() != EventKind::SimpleKey {
                return Ok((node, at, node == new));
            }
            table = match (self.nodes[node].made, how) {
                (Made::Tables(last), Made::InPassing) => last,
                (Made::ByHeader, Made::InPassing) | (Made::ByDottedKey, _) => node,
                (Made::InPassing, _) => {
                    self.nodes[node].made = how;
                    node
                }
                _ => return Err(self.twice(node, at)),
            };
        }
    }

    fn value(&mut self, node: usize, first: Event) -> Result<()> {
        self.nodes[node].made = Made::Whole;
        match first.kind() {
            EventKind::Scalar => {
                self.nodes[node].item.data = self.scalar(first)?;
                return Ok(());
            }
            EventKind::ArrayOpen => self.nodes[node].item.data = Data::List(Vec::new()),
            _ => {}
        }
        loop {
            let event = self.demand()?;
            match event.kind() {
                EventKind::ArrayClose | EventKind::InlineTableClose => return Ok(()),
                EventKind::SimpleKey => self.assignment(node, event)?,
                _ => {
                    let key = self.nodes[node].item.key.clone();
                    let item = self.add(node, key, event.span().start(), Made::Whole)?;
                    self.value(item, event)?;
                }
            }
        }
    }

    fn scalar(&self, event: Event) -> Result<Data> {
        let (mut text, mut error) = (String::new(), None);
        let kind = self.raw(event).decode_scalar(&mut text, &mut error);
        check(error)?;
        Ok(match kind {
            ScalarKind::String => Data::Text(text),
            ScalarKind::Boolean(value) => Data::Bool(value),
            ScalarKind::Float => text.parse().map_or(Data::Other, Data::Float),
            ScalarKind::Integer(_) if text.is_empty() || !text.is_ascii() => {
                return Err((event.span().start(), "this is not a number".to_owned()));
            }
            ScalarKind::Integer(radix) => {
                i64::from_str_radix(&text, radix.value()).map_or(Data::Other, Data::Integer)
            }
            ScalarKind::DateTime => match text.parse::<toml_datetime::Datetime>() {
                Ok(_) => Data::Other,
                Err(error) => return Err((event.span().start(), error.to_string())),
            },
        })
    }

    /// Adds an empty table.
    fn add(&mut self, parent: usize, key: String, offset: usize, made: Made) -> Result<usize> {
        let depth = self.nodes[parent].depth + 1;
        if depth > DEEPEST {
            return Err((offset, format!("this nests past the limit of {DEEPEST} levels")));
        }
        let item = Item { key, at: At { file: self.file, offset }, data: Data::Table(Vec::new()) };
        self.nodes.push(Node { item, parent, depth, made });
        Ok(self.nodes.len() - 1)
    }

    fn twice(&self, node: usize, at: usize) -> (usize, String) {
        (at, format!("`{}` is already defined", self.nodes[node].item.key))
    }

    /// Moves each node into its parent. Children come after their parent, so it starts at the end.
    fn finish(mut self) -> Vec<Item> {
        while let Some(Node { mut item, parent, .. }) = self.nodes.pop() {
            if let Data::List(children) | Data::Table(children) = &mut item.data {
                children.reverse();
                if self.nodes.is_empty() {
                    return std::mem::take(children);
                }
            }
            if let Data::List(siblings) | Data::Table(siblings) = &mut self.nodes[parent].item.data
            {
                siblings.push(item);
            }
        }
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use toml::Value;

    use super::*;

    fn as_value(data: Data) -> Value {
        match data {
            Data::Text(text) => text.into(),
            Data::Integer(number) => number.into(),
            Data::Float(number) => number.into(),
            Data::Bool(value) => value.into(),
            Data::List(items) => {
                items.into_iter().map(|item| as_value(item.data)).collect::<Vec<_>>().into()
            }
            Data::Table(items) => Value::Table(
                items.into_iter().map(|item| (item.key, as_value(item.data))).collect(),
            ),
            Data::Other => Value::Datetime("2027-01-02".parse().unwrap()),
        }
    }

    #[test]
    fn entries_keep_the_order_in_which_they_first_appear() {
        let top = parse("[z.b.c]\n[a]\n[z.a]\n[z.b]\nb = 1\n", 0).unwrap();
        let keys = |items: &[Item]| items.iter().map(|item| item.key.clone()).collect::<String>();
        assert_eq!([keys(&top), keys(top[0].entries())], ["za", "ba"]);
        assert_eq!(top[0].entries()[0].at.offset, 21);
    }

    #[test]
    fn random_documents_read_as_the_toml_crate_reads_them() {
        let mut random = fastrand::Rng::with_seed(3);
        let values = [
            "1",
            "0x1f",
            "-2.5e3",
            "true",
            "'a'",
            "\"\\u00e9\"",
            "2027-01-02",
            "2027-13-02",
            "[]",
            "{}",
            "[1, [2], { a = 3 }]",
            "{ a.b = 1, a.c = 2 }",
            "{ a = {}, a.b = 1 }",
            "{ b = 1, b = 2 }",
        ];
        let mut accepted = 0;
        for _ in 0..20_000 {
            let mut text = String::new();
            for _ in 0..random.usize(1..5) {
                let parts = (0..random.usize(1..4)).map(|_| random.choice(["a", "b", "'a'"]));
                let key = parts.flatten().collect::<Vec<_>>().join(".");
                text += &match random.u8(..4) {
                    0 => format!("[{key}]\n"),
                    1 => format!("[[{key}]] # list\n"),
                    _ => format!("{key} = {}\n", random.choice(values).unwrap()),
                };
            }
            let ours = parse(&text, 0).ok().map(|items| as_value(Data::Table(items)));
            // Unlike Python, that crate lets a dotted key reach into a list of tables.
            if ours.is_some() || !text.contains("[[") {
                assert_eq!(ours, text.parse().ok().map(Value::Table), "{text}");
            }
            accepted += usize::from(ours.is_some());
        }
        assert!((5_000..15_000).contains(&accepted), "{accepted}");
    }
}
