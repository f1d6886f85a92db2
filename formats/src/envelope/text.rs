//! The protocol's rules for names, and for text that is safe to show.

use std::net::Ipv6Addr;
use std::ops::RangeInclusive;

/// How many bytes a text may have.
pub(super) type Room = RangeInclusive<usize>;

pub(super) const MESSAGE: Room = 1..=4096;
pub(super) const DETAIL_KEY: Room = 1..=64;
pub(super) const VALUE: Room = 0..=1024;

pub(super) const NAME_RULE: &str = "must match `[a-z][a-z0-9-]*`";
pub(super) const TYPE_RULE: &str = "must be a type and its version, as `app.result/1`";

fn spelt(text: &str, first: fn(u8) -> bool, rest: fn(u8) -> bool) -> bool {
    let bytes = text.as_bytes();
    let mut at = 1;
    while at < bytes.len() && rest(bytes[at]) {
        at += 1;
    }
    at == bytes.len() && first(bytes[0])
}

fn lower(byte: u8) -> bool {
    byte.is_ascii_lowercase()
}

pub(super) fn is_name(text: &str) -> bool {
    spelt(text, lower, |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

pub(super) fn is_command(text: &str) -> bool {
    text.len() <= 512 && text.split(' ').all(is_name)
}

pub(super) fn is_type(text: &str) -> bool {
    let Some((name, version)) = text.split_once('/') else { return false };
    text.len() <= 128
        && spelt(name, lower, |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-'))
        && spelt(version, |byte| matches!(byte, b'1'..=b'9'), |byte| byte.is_ascii_digit())
}

pub(super) fn is_fault_code(text: &str) -> bool {
    let rest = |byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'-');
    text.len() <= 64 && spelt(text, |byte| byte.is_ascii_uppercase(), rest)
}

pub(super) fn is_diagnostic_code(text: &str) -> bool {
    let [b'R', b'C', b'L', b'I', digits @ ..] = text.as_bytes() else { return false };
    digits.len() == 4 && digits != b"0000" && digits.iter().all(u8::is_ascii_digit)
}

pub(super) fn is_message_key(text: &str) -> bool {
    let rest = |byte| matches!(byte, b'A'..=b'Z' | b'a'..=b'z' | b'0'..=b'9' | b'.' | b'_' | b'-');
    text.len() <= 128 && spelt(text, |byte| byte.is_ascii_alphabetic(), rest)
}

pub(super) fn is_request_id(text: &str) -> bool {
    let allowed = |character: char| match character {
        '!'..='~' => true,
        '\u{fdd0}'..='\u{fdef}' => false,
        _ => {
            !is_control(character)
                && !character.is_whitespace()
                && character as u32 & 0xfffe != 0xfffe
        }
    };
    matches!(text.len(), 1..=128) && text.chars().all(allowed)
}

pub(super) fn is_blank(text: &str) -> bool {
    text.trim_start().is_empty()
}

fn is_control(character: char) -> bool {
    matches!(character,
        '\0'..='\u{1f}' | '\u{7f}'..='\u{9f}' | '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2060}'
        | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// Why a text is not safe to show, if it is not.
pub(super) fn danger(text: &str, room: Room) -> Option<String> {
    let (bytes, length) = (text.as_bytes(), text.len());
    if !room.contains(&length) {
        let (least, most) = room.into_inner();
        return Some(format!("has {length} bytes, and must have {least} to {most}"));
    }
    let mut at = 0;
    while at < length {
        let technical: &[&str] = match bytes[at] {
            b'E' => &["Exception"],
            b'/' => &["/home/", "/Users/", "/root/", "/tmp/"],
            b'\\' => &["\\\\"],
            b':' if at > 0 && bytes[at - 1].is_ascii_alphabetic() => &[":/", ":\\"],
            b' '..=b'~' | 0x80..0xc0 => {
                at += 1;
                continue;
            }
            _ => match text[at..].chars().next() {
                Some(control) if is_control(control) => {
                    return Some(format!("holds the control character U+{:04X}", control as u32));
                }
                _ => &[],
            },
        };
        for part in technical {
            if bytes[at..].starts_with(part.as_bytes()) {
                return Some(format!(
                    "holds `{part}`, which may give away a path or a stack trace"
                ));
            }
        }
        at += 1;
    }
    None
}

pub(super) fn is_help_uri(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_at_checked(8) else { return false };
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let (host, port) = match authority.rsplit_once(':') {
        Some(parts) if !authority.ends_with(']') => parts,
        _ => (authority, ""),
    };
    let in_host = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~%!$&'()*+,;=".contains(&byte);
    let is_host = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(address) => address.parse::<Ipv6Addr>().is_ok(),
        None => !host.is_empty() && host.bytes().all(in_host),
    };
    scheme.eq_ignore_ascii_case("https://")
        && text.len() <= 2048
        && text.bytes().all(|byte| byte.is_ascii_graphic())
        && is_host
        && (port.is_empty() || (!port.starts_with('+') && port.parse::<u16>().is_ok()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_help_address_needs_https_and_a_host_alone() {
        for good in
            ["HTTPS://a.test", "https://a.test:8443/x@y?z", "https://[::1]:1/", "https://a#@"]
        {
            assert!(is_help_uri(good), "{good}");
        }
        for bad in
            ["https://", "https:///x", "https://:1", "https://@a", "https://a:x", "https://é"]
        {
            assert!(!is_help_uri(bad), "{bad}");
        }
    }

    #[test]
    fn technical_text_is_named() {
        for bad in
            ["an Exception", "in /tmp/x", "C:\\x", "https://x", "a\\\\b", "é\u{202e}", "\x7f"]
        {
            assert!(danger(bad, VALUE).is_some(), "{bad}");
        }
        for good in ["", "exception", "/tmp", "1:/2", "é:/", "a\\b", "\u{ad}\u{200d}😀"] {
            assert_eq!(danger(good, VALUE), None, "{good}");
        }
    }
}
