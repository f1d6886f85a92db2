//! Which names, and which values, look like secrets.

/// What a name says of its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Plain,
    /// A secret only if the value looks like one: `key` is as often the key of a map.
    Doubtful,
    /// Its text is secret, but not its numbers: `access_tokens` and `prompt_tokens` share a form.
    SecretText,
    Secret,
    /// Not secret, but different in each run.
    Volatile,
}

const SECRET_ENDINGS: &[&str] = &[
    "accesskey",
    "apikey",
    "authorization",
    "cookie",
    "credential",
    "passcode",
    "passphrase",
    "passwd",
    "password",
    "privatekey",
    "secret",
    "secretkey",
    "token",
];
/// Last words that speak about a secret, as in `token_type`.
const DESCRIBING: &[&str] = &[
    "at",
    "changed",
    "count",
    "created",
    "date",
    "endpoint",
    "expiration",
    "expires",
    "expiry",
    "file",
    "id",
    "ids",
    "in",
    "kind",
    "length",
    "limit",
    "name",
    "names",
    "path",
    "ref",
    "scope",
    "scopes",
    "time",
    "ttl",
    "type",
    "updated",
    "uri",
    "url",
    "usage",
];
/// Words before `key` that make it an index.
const INDEXING: &[&str] = &[
    "cache",
    "column",
    "dedup",
    "foreign",
    "group",
    "issue",
    "lookup",
    "map",
    "message",
    "object",
    "parent",
    "partition",
    "primary",
    "project",
    "public",
    "range",
    "routing",
    "row",
    "shard",
    "sort",
    "unique",
];

pub(super) fn classify(name: &str) -> Class {
    if !may_be_secret(name.as_bytes()) || name == "PWD" {
        return Class::Plain;
    }
    let words = words(name);
    let words: Vec<&str> = words.split_ascii_whitespace().collect();
    let is_secret = |word: &str| {
        SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending))
            || matches!(word, "bearer" | "jwt" | "pwd")
    };
    let has_secret = words.iter().any(|word| is_secret(word.strip_suffix('s').unwrap_or(word)))
        || words.windows(2).any(|pair| matches!(pair, ["access" | "api" | "private", "key"]));
    match words[..] {
        ["max" | "min" | "num", ..] => Class::Plain,
        [.., "secret" | "token", "id"] => Class::Doubtful,
        [.., last] if DESCRIBING.contains(&last) => Class::Plain,
        ["key" | "keys" | "tokens"] => Class::Doubtful,
        [.., last] if is_secret(last) => Class::Secret,
        [.., "access" | "api" | "private" | "secret", "key"] => Class::Secret,
        _ if has_secret => Class::SecretText,
        [.., before, "key" | "keys"] if INDEXING.contains(&before) => Class::Plain,
        [.., "auth" | "key" | "keys" | "pass"] | [.., "auth", "header"] => Class::SecretText,
        [.., last] if is_compound_key(last) => Class::Doubtful,
        _ => Class::Plain,
    }
}

/// `appkey` and `SSHKey`, in which nothing parts the words.
fn is_compound_key(word: &str) -> bool {
    word.strip_suffix("key").is_some_and(|start| {
        !INDEXING.contains(&start)
            && !matches!(start, "don" | "hoc" | "hot" | "joc" | "mon" | "pub" | "tur" | "whis")
    })
}

/// Whether a member of a secret object only describes it, as `type` does.
pub(super) fn describes(name: &str) -> bool {
    words(name).split_ascii_whitespace().next_back().is_some_and(|last| DESCRIBING.contains(&last))
}

/// A quick test that nearly all names fail, since every member of every call comes here.
fn may_be_secret(mut name: &[u8]) -> bool {
    while let [a, b, c, ..] = *name {
        if let b"aut" | b"bea" | b"coo" | b"cre" | b"jwt" | b"key" | b"pas" | b"pwd" | b"sec"
        | b"tok" = &[a | 32, b | 32, c | 32]
        {
            return true;
        }
        let [_, rest @ ..] = name else { break };
        name = rest;
    }
    false
}

/// The words of `snake_case`, `kebab-case` or `camelCase`, in lower case with blanks between.
fn words(name: &str) -> String {
    let mut words = String::with_capacity(name.len() + 4);
    let mut previous = b' ';
    for byte in name.bytes() {
        if previous.is_ascii_lowercase() && byte.is_ascii_uppercase() {
            words.push(' ');
        }
        words.push(if byte.is_ascii_alphabetic() { (byte | 32) as char } else { ' ' });
        previous = byte;
    }
    words
}

/// Whether a value looks like a credential, and not like a word, a path or a name.
pub(super) fn looks_secret(value: &str) -> bool {
    let generated = |run: &str| {
        let digits = run.bytes().filter(u8::is_ascii_digit).count();
        (run.len() >= 8 && digits > 0 && digits < run.len()) || run.len() >= 20
    };
    let lower = value.to_ascii_lowercase();
    value.starts_with("-----BEGIN ")
        || (!value.contains(char::is_whitespace)
            && value.len() >= 8
            && (value.split(|character: char| !character.is_ascii_alphanumeric()).any(generated)
                || ["sk-", "sk_"].iter().any(|prefix| lower.starts_with(prefix))
                || lower.contains("secret")))
}

/// Whether a value under a doubtful name is kept: a word, a number, a path, or a sentence.
pub(super) fn is_ordinary(value: &str) -> bool {
    let is_mixed = |run: &str| {
        run.len() >= 6 && run.contains(char::is_alphabetic) && run.contains(char::is_numeric)
    };
    let is_password = value.len() >= 6
        && !value.contains(char::is_whitespace)
        && (value.contains(['!', '$', '%', '^', '&', '*', '+', '=', '~'])
            || value.split(|character: char| !character.is_ascii_alphanumeric()).any(is_mixed));
    !is_password && !looks_secret(value)
}

/// Whether a secret is distinct enough to be searched for in other text. A password that is a
/// short plain word would take ordinary text with it.
pub(super) fn is_distinct(secret: &str) -> bool {
    secret.len() >= 12
        || (secret.len() >= 6 && !secret.bytes().all(|byte| byte.is_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_secrets_are_known_in_any_style() {
        let secret = "Authorization proxy-authorization Set-Cookie x-api-key apiKey APIKey apikey \
            AWS_SECRET_ACCESS_KEY accessToken client_secret password2 db_pass SecretString \
            private_key_pem OPENAI_KEY credentials auth_header refresh_tokens user[password]";
        for name in secret.split_whitespace() {
            assert!(matches!(classify(name), Class::Secret | Class::SecretText), "{name}");
        }
    }

    #[test]
    fn look_alikes_are_plain() {
        let plain = "max_tokens token_type tokenizer keyboard monkey author secretary sort_key \
            key_id passed seconds PWD password_file keywords token_expiration sortkey";
        for name in plain.split_whitespace() {
            assert!(classify(name) == Class::Plain, "{name}");
        }
    }

    #[test]
    fn keys_of_maps_do_not_look_secret() {
        for value in ["mode", "user:42", "PROJ-1234", "reports/2024/q1.csv", "user_profile_42"] {
            assert!(is_ordinary(value), "{value}");
        }
        for value in
            ["AIzaSyD4x9", "sk-live-abc", "my-secret-value", "0f8fad5b-d9cb", "hunter2", "pa$$word"]
        {
            assert!(!is_ordinary(value), "{value}");
        }
    }
}
