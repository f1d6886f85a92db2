//! The input commands that every spec has.

use super::random::Random;

pub(super) const NAMES: &[&str] = &[
    "int",
    "float",
    "digit",
    "smallfloat",
    "name",
    "firstname",
    "lastname",
    "fullname",
    "email",
    "ascii",
    "str",
    "paragraph",
    "text",
    "fake",
];

/// The most characters that a command makes.
const LONGEST: usize = 1_000_000;
const DEFAULT_BOUND: i32 = 1_000_000;

const FIRST_NAMES: &str = "Ada Bo Carla Dmitri Elena Farid Grace Hana Ivo Jun Kofi Lena Mateo Nadia \
                           Omar Priya Quinn Rosa Sven Tariq Uma Vera Wei Ximena Yusuf Zoe";
const LAST_NAMES: &str = "Abe Baker Costa Dubois Eze Fischer Garcia Haddad Ito Jensen Kim Li Moreau \
                          Novak Okafor Patel Quist Rossi Silva Tran Ueda Varga Wang Young";
const WORDS: &str = "a after again bird bridge carries cloud early every field finds garden green in \
                     keeps lamp market morning near old quiet river road small stone the under window";
const DOMAINS: &[&str] = &["example.com", "example.org", "example.net"];
/// Letters and signs that are printable, and of one to four bytes in UTF-8.
const SCRIPTS: &[(u32, u32)] = &[
    (0x21, 0x7e),
    (0xc0, 0x17f),
    (0x3b1, 0x3c9),
    (0x410, 0x44f),
    (0x4e00, 0x9fa5),
    (0x1f600, 0x1f64f),
];

/// Draws a value. `None` if there is no such command, and an error if its arguments are wrong.
pub(super) fn draw(name: &str, args: &str, random: &mut Random) -> Option<Result<String, String>> {
    let args = args.trim();
    Some(match name {
        "digit" | "smallfloat" if !args.is_empty() => Err("it takes no arguments".to_owned()),
        "digit" => int("9", random),
        "smallfloat" => float("1", random),
        "int" => int(args, random),
        "float" => float(args, random),
        "name" | "firstname" => cap(args, 1).map(|cap| word(FIRST_NAMES, cap, random)),
        "lastname" => cap(args, 1).map(|cap| word(LAST_NAMES, cap, random)),
        "fullname" => cap(args, 1).map(|cap| full_name(cap, random)),
        "email" => cap(args, "a@b.io".len()).map(|cap| email(cap, random)),
        "ascii" => characters(args, &[(0x20, 0x7e)], random),
        "str" => characters(args, SCRIPTS, random),
        "paragraph" => cap(args, 1).map(|cap| prose(1, cap, random)),
        "text" => cap(args, 1).map(|cap| prose(random.int(2..=4), cap, random)),
        "fake" => {
            let kind = args.trim_matches(['"', '\'']);
            draw(kind, "", random).filter(|_| kind != "fake").unwrap_or_else(|| {
                Err(format!("`{kind}` is not a command; write a kind such as `$fake(email)`"))
            })
        }
        _ => return None,
    })
}

/// The ends of `(a, b)`, `(a..b)`, `(n)` or `(-n)`.
fn bounds<T: std::str::FromStr + PartialOrd + From<i32>>(
    args: &str,
    what: &str,
) -> Result<(T, T), String> {
    let number = |text: &str| {
        text.trim().parse::<T>().map_err(|_| format!("`{}` is not {what}", text.trim()))
    };
    let (low, high) = match args.split_once(',').or_else(|| args.split_once("..")) {
        Some((low, high)) => (number(low)?, number(high)?),
        None if args.is_empty() => ((-DEFAULT_BOUND).into(), DEFAULT_BOUND.into()),
        None if args.starts_with('-') => (number(args)?, 0.into()),
        None => (0.into(), number(args)?),
    };
    if low <= high {
        Ok((low, high))
    } else {
        Err("its first bound is above its second".to_owned())
    }
}

fn int(args: &str, random: &mut Random) -> Result<String, String> {
    let (low, high) = bounds(args, "a whole number of 64 bits")?;
    Ok(random.int(low..=high).to_string())
}

fn float(args: &str, random: &mut Random) -> Result<String, String> {
    let (low, high): (f64, f64) = bounds(args, "a number")?;
    if !(low.is_finite() && high.is_finite()) {
        return Err("its bounds must be finite".to_owned());
    }
    let share = random.fraction();
    let text = (low * (1.0 - share) + high * share).clamp(low, high).to_string();
    Ok(if text.contains('.') { text } else { text + ".0" })
}

fn cap(args: &str, least: usize) -> Result<usize, String> {
    match args.parse() {
        _ if args.is_empty() => Ok(LONGEST),
        Ok(length) if (least..=LONGEST).contains(&length) => Ok(length),
        _ => Err(format!("its length must be a number from {least} to {LONGEST}")),
    }
}

/// One of `words` that fits, or else the start of one.
fn word(words: &str, cap: usize, random: &mut Random) -> String {
    let mut words: Vec<&str> = words.split(' ').collect();
    if words.iter().any(|word| word.len() <= cap) {
        words.retain(|word| word.len() <= cap);
    }
    cut(random.pick(&words), cap)
}

fn cut(text: &str, cap: usize) -> String {
    text[..text.len().min(cap)].trim_ascii_end().to_owned()
}

fn full_name(cap: usize, random: &mut Random) -> String {
    let first = word(FIRST_NAMES, (cap / 2).max(1), random);
    cut(&format!("{first} {}", word(LAST_NAMES, cap.saturating_sub(first.len() + 1), random)), cap)
}

fn email(cap: usize, random: &mut Random) -> String {
    let domain =
        Some(random.pick(DOMAINS)).filter(|domain| domain.len() + 2 <= cap).unwrap_or("b.io");
    format!("{}@{domain}", word(FIRST_NAMES, cap - domain.len() - 1, random).to_ascii_lowercase())
}

fn characters(args: &str, ranges: &[(u32, u32)], random: &mut Random) -> Result<String, String> {
    let length = if args.is_empty() { random.int(1..=20) as usize } else { cap(args, 0)? };
    let mut text = String::new();
    for _ in 0..length {
        let (first, last) = random.pick(ranges);
        text.push(char::from_u32(random.int(first.into()..=last.into()) as u32).unwrap_or('?'));
    }
    Ok(text)
}

fn prose(paragraphs: i64, cap: usize, random: &mut Random) -> String {
    let mut text = String::new();
    for _ in 0..paragraphs {
        for _ in 0..random.int(2..=4) {
            let start = text.len();
            for _ in 0..random.int(3..=8) {
                text = text + &word(WORDS, LONGEST, random) + " ";
            }
            text[start..=start].make_ascii_uppercase();
            text.insert(text.len() - 1, '.');
        }
        text.pop();
        text.push('\n');
    }
    cut(&text, cap)
}
