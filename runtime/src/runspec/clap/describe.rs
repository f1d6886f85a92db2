//! The type and limits of a clap arg. A value parser is opaque, so they are found by asking it.

use std::any::TypeId;
use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;

use clap::{Arg, Command};
use specmill_formats::runspec::Kind;

use super::facts;

/// Texts of the forms that value parsers commonly want.
const CANDIDATES: &[&str] = &[
    "sample",
    "1",
    "0",
    "0.5",
    "true",
    "a",
    "key=value",
    "key=1",
    "1s",
    "1K",
    "1.0.0",
    "127.0.0.1",
    "127.0.0.1:80",
    "::1",
    "https://example.com/",
    "user@example.com",
    "2000-01-01",
    "2000-01-01T00:00:00Z",
    "00000000-0000-4000-8000-000000000000",
    "{}",
    ".",
];

/// An arg's value parser, apart from all else about the arg.
struct Probe(Command);

impl Probe {
    fn new(arg: &Arg) -> Self {
        let value = Arg::new("value").long("value").ignore_case(arg.is_ignore_case_set());
        let value = value.value_parser(arg.get_value_parser().clone());
        Self(Command::new("probe").no_binary_name(true).arg(value))
    }

    fn read(&mut self, text: &str) -> Result<(), clap::Error> {
        super::parse(&mut self.0, &[format!("--value={text}")]).map(drop)
    }

    fn accepts(&mut self, text: &str) -> bool {
        self.read(text).is_ok()
    }

    /// The furthest number towards `limit` that is accepted, given one that is.
    fn edge(&mut self, accepted: i64, limit: i64) -> i64 {
        let (mut inside, mut outside) = (i128::from(accepted), i128::from(limit));
        if self.accepts(&limit.to_string()) {
            return limit;
        }
        while (outside - inside).abs() > 1 {
            let middle = inside.midpoint(outside);
            *(if self.accepts(&middle.to_string()) { &mut inside } else { &mut outside }) = middle;
        }
        i64::try_from(inside).unwrap_or(accepted)
    }
}

/// A value that the arg's parser accepts. A hidden default may be a secret, so it is not used.
pub(super) fn sample(arg: &Arg) -> Option<String> {
    let mut probe = Probe::new(arg);
    let mut candidates = facts::options(arg);
    if !arg.is_hide_default_value_set() {
        candidates.extend(
            facts::defaults(arg).into_iter().filter(|it| !it.is_empty() && !it.starts_with('-')),
        );
    }
    candidates.extend(CANDIDATES.iter().map(|&text| text.to_owned()));
    candidates.into_iter().find(|text| probe.accepts(text)).or_else(|| {
        // A refusal often states the range, as in `1 is not in 1024..=2048`.
        let refusal = facts::message(&probe.read("1").err()?);
        let numbers = refusal.split(|it: char| !it.is_ascii_digit() && it != '-');
        numbers.filter(|it| !it.is_empty()).find(|text| probe.accepts(text)).map(str::to_owned)
    })
}

/// The possible values, unless they are only hints and anything else is accepted too.
pub(super) fn closed_options(arg: &Arg) -> Vec<String> {
    let options = facts::options(arg);
    if options.is_empty() || Probe::new(arg).accepts("no-such-choice") {
        Vec::new()
    } else {
        options
    }
}

/// Whether clap might require an arg that is not itself marked as required.
pub(super) fn may_be_implied(command: &Command) -> bool {
    let mut required = command.get_arguments().filter(|arg| arg.is_required_set());
    required.next().is_some() && !super::relations::implied(command).is_empty()
}

/// What a spec can say of an arg's values.
pub(super) struct Values {
    pub(super) kind: Kind,
    pub(super) range: Option<(i64, i64)>,
    /// Whether the parser refuses some of what that allows.
    pub(super) is_choosy: bool,
}

pub(super) fn values(arg: &Arg) -> Values {
    let plain = |kind| Values { kind, range: None, is_choosy: false };
    let id = arg.get_value_parser().type_id();
    let is = |types: &[TypeId]| types.iter().any(|known| id == *known);
    if facts::is_flag(arg) {
        return plain(Kind::Flag);
    }
    let mut probe = Probe::new(arg);
    let is_closed = !closed_options(arg).is_empty();
    if is_closed && !arg.is_last_set() {
        let is_bool = is(&[TypeId::of::<bool>()]) && probe.accepts("true");
        return plain(if is_bool { Kind::Bool } else { Kind::Choice });
    }
    // The sample may be a default that is too large for an `int`, as `u64::MAX` is.
    let number = sample(arg).and_then(|text| text.parse::<i64>().ok());
    let number = number.or_else(|| probe.accepts("1").then_some(1));
    if let Some(number) = number
        .filter(|_| range_of_type(arg).is_some() && !arg.is_last_set() && !probe.accepts("1.5"))
    {
        let range = (probe.edge(number, i64::MIN), probe.edge(number, i64::MAX));
        let is_choosy = ![1, 2, 3, 7, 99]
            .iter()
            .all(|it| probe.accepts(&it.clamp(&range.0, &range.1).to_string()));
        return Values {
            kind: Kind::Int,
            range: Some(range).filter(|it| *it != (i64::MIN, i64::MAX)),
            is_choosy,
        };
    }
    let is_float = is(&[TypeId::of::<f32>(), TypeId::of::<f64>()])
        && sample(arg).is_some_and(|text| text.parse::<f64>().is_ok())
        && !probe.accepts("neither");
    let (kind, typical): (_, &[&str]) = match () {
        () if arg.is_last_set() => (Kind::Rest, &["sample"]),
        () if is_float => (Kind::Float, &["1", "99"]),
        () if is(&[TypeId::of::<PathBuf>()]) => (Kind::Path, &["specmill-sample"]),
        () if is(&[TypeId::of::<String>(), TypeId::of::<OsString>()]) => {
            (Kind::Str, &["sample", "samplesamp"])
        }
        () => return Values { kind: Kind::Str, range: None, is_choosy: true },
    };
    Values { kind, range: None, is_choosy: !typical.iter().all(|text| probe.accepts(text)) }
}

/// The range of an integer arg, if that is narrower than its type's.
pub(super) fn narrowed_range(arg: &Arg) -> Option<(i64, i64)> {
    values(arg).range.filter(|&range| Some(range) != range_of_type(arg))
}

/// The least and greatest value of an integer arg's type, as far as an `int` reaches.
fn range_of_type(arg: &Arg) -> Option<(i64, i64)> {
    macro_rules! range {
        ($type:ty, $low:expr, $high:expr) => {
            (TypeId::of::<$type>(), i64::try_from($low).ok(), i64::try_from($high).ok())
        };
    }
    macro_rules! ranges {
        ($($integer:ty)*) => { [$(
            range!($integer, <$integer>::MIN, <$integer>::MAX),
            range!(NonZero<$integer>, NonZero::<$integer>::MIN.get(), <$integer>::MAX),
        )*] };
    }
    let ranges = ranges!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
    let (_, low, high) = ranges.into_iter().find(|it| arg.get_value_parser().type_id() == it.0)?;
    Some((low.unwrap_or(i64::MIN), high.unwrap_or(i64::MAX)))
}
