//! Masks a JSON value by the names in it. A mask has the type of what it hides, so that a typed
//! boundary can still decode it.

use serde_json::{Map, Value};

use super::known::Known;
use super::names::{self, Class};
use super::{MASK, Rules, UUID_MASK};
use crate::effects::canonical;
use crate::effects::wildcard::matches_glob;

/// JSON within a string within JSON is parsed this deep. Below that, it is searched as free text.
const MAX_STRING_LEVELS: usize = 4;
/// A smaller number is a count or an index, whatever its name.
const SMALLEST_SECRET: u64 = 1000;

pub(super) struct Walk<'a> {
    rules: &'a Rules,
    learnt: &'a mut Known,
    pub(super) secrets: bool,
    /// Whether the program made the value. Then it is only compared, and never decoded.
    is_input: bool,
    /// How many values were masked, counting those that were masks already.
    hits: usize,
    string_levels: usize,
}

impl<'a> Walk<'a> {
    pub(super) fn new(
        rules: &'a Rules,
        learnt: &'a mut Known,
        secrets: bool,
        is_input: bool,
    ) -> Self {
        Self { rules, learnt, secrets, is_input, hits: 0, string_levels: 0 }
    }

    pub(super) fn classify(&self, name: &str) -> Class {
        if self.is_input && listed(&self.rules.volatile, name) {
            Class::Volatile
        } else if !self.secrets || self.is_revealed(name) {
            Class::Plain
        } else if listed(&self.rules.redacted, name) {
            Class::Secret
        } else {
            names::classify(name)
        }
    }

    pub(super) fn is_revealed(&self, name: &str) -> bool {
        listed(&self.rules.revealed, name)
    }

    /// Masks `value`, which stands under a name of this class.
    pub(super) fn value(&mut self, value: &mut Value, class: Class) {
        if super::edit_text(value, &mut |text| self.text(text, class)) {
            return;
        }
        match value {
            Value::Number(number) => {
                let is_secret = class == Class::Secret && number.as_u64() >= Some(SMALLEST_SECRET);
                if is_secret {
                    self.learn(&number.to_string());
                }
                if is_secret || class == Class::Volatile {
                    *value = 0.into();
                }
                self.hits += usize::from(matches!(class, Class::Secret | Class::Volatile));
            }
            Value::Array(items) => self.array(items, class),
            Value::Object(map) => self.object(map, class),
            _ => {}
        }
    }

    fn array(&mut self, items: &mut [Value], class: Class) {
        if holds_secret_bytes(items, class) {
            self.hits += 1;
            return items.fill(0.into());
        }
        let is_pair = items.len() == 2;
        let mut next = class;
        for item in items {
            // `["Authorization", "…"]`, and `["--token", "…"]` in a longer list.
            let names_next = match item.as_str() {
                Some(name) if class == Class::Plain && (is_pair || name.starts_with("--")) => {
                    self.classify_label(name)
                }
                _ => class,
            };
            self.value(item, next);
            next = names_next;
        }
    }

    /// The class of a string that may be a name: it has no blank, and no value of its own.
    pub(super) fn classify_label(&self, label: &str) -> Class {
        let is_name = label.len() <= 80 && !label.contains([' ', '=', ':', '\n', '?']);
        if is_name { self.classify(label.trim_start_matches('-')) } else { Class::Plain }
    }

    fn object(&mut self, map: &mut Map<String, Value>, class: Class) {
        if self.is_input && !self.rules.volatile.is_empty() {
            let members = map.len();
            map.retain(|name, _| !listed(&self.rules.volatile, name));
            self.hits += members - map.len();
        }
        let is_inside_secret =
            matches!(class, Class::Secret | Class::SecretText) && !is_credential_reference(map);
        let labelled = self.label_of(map);
        for (name, value) in map.iter_mut() {
            let class = match self.classify(name) {
                Class::Plain if labelled != Class::Plain && name.eq_ignore_ascii_case("value") => {
                    labelled
                }
                Class::Plain | Class::Doubtful
                    if is_inside_secret && !names::describes(name) && !self.is_revealed(name) =>
                {
                    Class::SecretText
                }
                class => class,
            };
            if class != Class::Plain && name.eq_ignore_ascii_case("set-cookie") {
                self.set_cookie(value);
            } else {
                self.value(value, class);
            }
        }
        super::edit_names(map, &mut |name| self.free_text(name));
    }

    /// The class that `{"name": "API_TOKEN", "value": …}` gives to its value.
    fn label_of(&self, map: &Map<String, Value>) -> Class {
        if map.len() < 2 || !(map.contains_key("value") || map.contains_key("Value")) {
            return Class::Plain;
        }
        let labels = ["name", "Name", "key", "Key", "header"];
        let label = labels.iter().find_map(|member| map.get(*member)?.as_str());
        label.map_or(Class::Plain, |label| self.classify_label(label))
    }

    /// Keeps a cookie's name and attributes, which the program needs in order to send it back.
    fn set_cookie(&mut self, value: &mut Value) {
        match value {
            Value::Array(cookies) => cookies.iter_mut().for_each(|cookie| self.set_cookie(cookie)),
            Value::String(cookie) if !cookie.contains([',', '\n']) && cookie.contains('=') => {
                let end = cookie.find(';').unwrap_or(cookie.len());
                let start = cookie[..end].find('=').map_or(0, |equals| equals + 1);
                if let Some(mask) = self.secret(&cookie[start..end], Class::Secret) {
                    cookie.replace_range(start..end, &mask);
                }
            }
            _ => self.value(value, Class::Secret),
        }
    }

    /// A string with its secrets masked, if it has any.
    pub(super) fn text(&mut self, text: &str, class: Class) -> Option<String> {
        if class != Class::Plain
            && let Some(mask) = self.secret(text, class)
        {
            return Some(if !self.is_input && is_uuid(text) { UUID_MASK.to_owned() } else { mask });
        }
        if self.string_levels < MAX_STRING_LEVELS
            && matches!(text.as_bytes(), [b'{' | b'[' | b'"' | b' ' | b'\n', ..])
            && let Ok(mut inner) = canonical::parse(text)
        {
            // It is rewritten even if it held masks alone, so that a replay spells it the same.
            let hits = self.hits;
            self.string_levels += 1;
            self.value(&mut inner, Class::Plain);
            self.string_levels -= 1;
            return (self.hits > hits).then(|| canonical::text(&inner));
        }
        self.free_text(text)
    }

    /// The mask for a value of this class, if it needs one. An empty value is no secret, and often
    /// means "none".
    pub(super) fn secret(&mut self, value: &str, class: Class) -> Option<String> {
        let is_mask = matches!(value, MASK | UUID_MASK);
        let is_plain = class == Class::Doubtful && !is_mask && names::is_ordinary(value);
        if value.is_empty() || is_plain {
            return None;
        }
        if class != Class::Volatile {
            self.learn(value);
            // The token of `Bearer …`, and each value of `a=…; b=…`, may turn up alone.
            if let Some((scheme, token)) = value.split_once(' ')
                && ["basic", "bearer", "token"].contains(&&*scheme.to_ascii_lowercase())
            {
                self.learn(token);
            }
            for (_, part) in value.split(';').filter_map(|pair| pair.split_once('=')) {
                if names::looks_secret(part) {
                    self.learn(part);
                }
            }
        }
        self.hits += 1;
        Some(MASK.to_owned())
    }

    pub(super) fn learn(&mut self, secret: &str) {
        if names::is_distinct(secret) && !secret.contains(MASK) && secret != UUID_MASK {
            self.learnt.add(secret);
        }
    }
}

/// Under a name that may also list counts or ids, only bytes that look random are a secret, or
/// the zeros that stand for them.
fn holds_secret_bytes(items: &[Value], class: Class) -> bool {
    let is_random = |bytes: Vec<u8>| !bytes.is_ascii() || bytes.iter().all(|&byte| byte == 0);
    match class {
        Class::Secret => items.len() >= 8 && super::as_bytes(items).is_some(),
        Class::SecretText | Class::Doubtful => {
            items.len() >= 16 && super::as_bytes(items).is_some_and(is_random)
        }
        Class::Plain | Class::Volatile => false,
    }
}

fn is_uuid(text: &str) -> bool {
    let fits = |(byte, form): (u8, u8)| byte == form || (form == b'0' && byte.is_ascii_hexdigit());
    text.len() == UUID_MASK.len() && text.bytes().zip(UUID_MASK.bytes()).all(fits)
}

fn listed(globs: &[String], name: &str) -> bool {
    !globs.is_empty() && globs.iter().any(|glob| matches_glob(glob, &name.to_lowercase()))
}

/// `{"ref": …, "header": …, "prefix": …}` names a credential for the handler to look up.
fn is_credential_reference(map: &Map<String, Value>) -> bool {
    map.contains_key("ref") && map.keys().all(|name| matches!(&**name, "ref" | "header" | "prefix"))
}
