//! Exact decimals of any length.

use super::{Json, Kind};

/// Past this, lining two numbers up would take memory out of all proportion to their text.
const MAX_EXPONENT: i64 = 100_000;

/// An exact decimal. Equal numbers are equal however they were spelt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal {
    negative: bool,
    /// Least significant first, with no zero at either end.
    digits: Vec<u8>,
    exponent: i64,
}

impl Decimal {
    /// Reads `-12.50`, `+.5` or `1E+3`.
    pub fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let mut exponent = i64::from(exponent.parse::<i32>().ok()?);
        let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        if exponent.abs() > MAX_EXPONENT || whole.len() + fraction.len() == 0 {
            return None;
        }
        exponent -= fraction.len() as i64;
        let mut digits = Vec::new();
        for byte in format!("{whole}{fraction}").trim_start_matches('0').bytes().rev() {
            match byte {
                b'0' if digits.is_empty() => exponent += 1,
                b'0'..=b'9' => digits.push(byte - b'0'),
                _ => return None,
            }
        }
        let zero = digits.is_empty();
        let negative = !zero && text.starts_with('-');
        Some(Self { negative, digits, exponent: if zero { 0 } else { exponent } })
    }

    /// Reads a number, or a string that holds one.
    pub fn from_json(json: &Json) -> Option<Self> {
        match &json.kind {
            Kind::Number(text) | Kind::String(text) => Self::parse(text),
            _ => None,
        }
    }

    /// Whether this is below zero.
    pub fn is_negative(&self) -> bool {
        self.negative
    }

    /// Whether the two differ by no more than `tolerance`.
    pub fn is_within(&self, other: &Self, tolerance: &Self) -> bool {
        !self.exceeds(other, tolerance) && !other.exceeds(self, tolerance)
    }

    /// Whether `other + margin - self` is negative, which the last carry of the sum tells.
    fn exceeds(&self, other: &Self, margin: &Self) -> bool {
        let lowest = self.exponent.min(other.exponent).min(margin.exponent);
        let mut carry = 0;
        for power in lowest..self.top().max(other.top()).max(margin.top()) {
            carry += other.digit(power) + margin.digit(power) - self.digit(power);
            carry = carry.div_euclid(10);
        }
        carry < 0
    }

    fn top(&self) -> i64 {
        self.exponent + self.digits.len() as i64
    }

    /// The digit of a power of ten, with the number's sign.
    fn digit(&self, power: i64) -> i32 {
        let index = usize::try_from(power - self.exponent).unwrap_or(usize::MAX);
        let digit = i32::from(self.digits.get(index).copied().unwrap_or(0));
        if self.negative { -digit } else { digit }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decimal(text: &str) -> Decimal {
        Decimal::parse(text).unwrap()
    }

    #[test]
    fn spelling_does_not_matter_and_every_digit_does() {
        for (left, right) in [("1000.00", "1E+3"), ("-0.0", "0"), ("+.5", "00.50"), ("5.", "5")] {
            assert_eq!(decimal(left), decimal(right));
        }
        assert_ne!(decimal("9007199254740993"), decimal("9007199254740992"));
        assert_ne!(decimal("0.1"), decimal("0.1000000000000000000000000000000000000001"));
        assert_ne!(decimal("1"), decimal("-1"));
    }

    #[test]
    fn other_text_is_no_decimal() {
        for text in ["", "-", ".", "1,000", "NaN", "1.2.3", "1e", "--1", " 1", "1e999999999"] {
            assert_eq!(Decimal::parse(text), None, "{text}");
        }
    }

    #[test]
    fn tolerance_agrees_with_whole_numbers() {
        let mut random = fastrand::Rng::with_seed(2);
        let cents = |cents: i32| decimal(&format!("{cents}e-2"));
        for _ in 0..5000 {
            let (left, tolerance) = (random.i32(-1100..1100), random.i32(0..20));
            let right = left + random.i32(-25..25);
            let within = cents(left).is_within(&cents(right), &cents(tolerance));
            assert_eq!(within, (left - right).abs() <= tolerance, "{left} {right} {tolerance}");
        }
    }
}
