//! Amounts of a resource, such as `1.5Gi` or `100m`.

const BILLION: u128 = 1_000_000_000;

/// The server rounds a container's amounts up to these.
pub fn in_thousandths(billionths: u128) -> u128 {
    billionths.div_ceil(BILLION / 1000)
}

/// Whether a server can read it.
pub fn is_valid(text: &str) -> bool {
    !text.is_empty() && Written::read(text.strip_prefix(['+', '-']).unwrap_or(text)).is_some()
}

/// An amount in billionths, the server's own precision. `None` if it is negative, finer than that, huge or no amount.
pub fn parse(text: &str) -> Option<u128> {
    let Written { whole, fraction, unit } = Written::read(text)?;
    let digits: u128 = format!("{whole}{fraction}").parse().ok()?;
    let (digits, power) = match unit {
        Unit::PowerOf1024(power) => (digits.checked_mul(1024_u128.pow(power))?, 0),
        Unit::PowerOfTen(power) => (digits, power),
    };
    let shift = power.checked_add(9 - i64::try_from(fraction.len()).ok()?)?;
    let factor = 10_u128.checked_pow(shift.unsigned_abs().try_into().ok()?)?;
    if shift < 0 {
        digits.is_multiple_of(factor).then_some(digits / factor)
    } else {
        digits.checked_mul(factor)
    }
}

/// The parts of an amount with no sign.
struct Written<'t> {
    whole: &'t str,
    fraction: &'t str,
    unit: Unit,
}

enum Unit {
    PowerOfTen(i64),
    PowerOf1024(u32),
}

impl<'t> Written<'t> {
    fn read(text: &'t str) -> Option<Self> {
        let suffix = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let number = text.strip_suffix(suffix)?;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let unit = Unit::read(suffix)?;
        (!fraction.contains('.')).then_some(Self { whole, fraction, unit })
    }
}

impl Unit {
    fn read(suffix: &str) -> Option<Self> {
        let mut decimal = (-3..).zip(["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]);
        if let Some((thousands, _)) = decimal.find(|(_, own)| *own == suffix) {
            return Some(Self::PowerOfTen(3 * thousands));
        }
        let mut binary = (1..).zip(["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]);
        if let Some((power, _)) = binary.find(|(_, own)| *own == suffix) {
            return Some(Self::PowerOf1024(power));
        }
        suffix.strip_prefix(['e', 'E'])?.parse().ok().map(Self::PowerOfTen)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_amount_has_many_spellings() {
        assert_eq!(parse("1.5Gi"), Some(1536 * 1024 * 1024 * BILLION));
        assert_eq!(parse("0.1"), Some(BILLION / 10));
        assert_eq!(parse("100m"), Some(BILLION / 10));
        assert_eq!(parse("2k"), Some(2000 * BILLION));
        assert_eq!(parse("2e3"), Some(2000 * BILLION));
        assert_eq!(parse("0.5u"), Some(500));
        for text in ["", "Gi", "-1", "1GB", "1.2.3", "999999999999999999999999Ei"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
