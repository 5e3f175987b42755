//! Amounts of a resource, such as `1.5Gi` or `100m`.

const BILLION: u128 = 1_000_000_000;

/// The server rounds a container's amounts up to these.
pub fn in_thousandths(billionths: u128) -> u128 {
    billionths.div_ceil(BILLION / 1000)
}

/// An amount in billionths, the server's own precision. `None` if it is negative, finer than that, huge or no amount.
pub fn parse(text: &str) -> Option<u128> {
    let digits = text
        .find(|c: char| !c.is_ascii_digit() && c != '.')
        .unwrap_or(text.len());
    let (number, suffix) = text.split_at(digits);
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let scaled = format!("{whole}{fraction}")
        .parse::<u128>()
        .ok()?
        .checked_mul(unit(suffix)?)?;
    let divisor = 10_u128.checked_pow(fraction.len().try_into().ok()?)?;
    scaled.is_multiple_of(divisor).then_some(scaled / divisor)
}

fn unit(suffix: &str) -> Option<u128> {
    let power = |among: [&str; 6]| {
        (1..)
            .zip(among)
            .find_map(|(power, own)| (own == suffix).then_some(power))
    };
    match suffix {
        "" => Some(BILLION),
        "m" => Some(BILLION / 1000),
        _ if suffix.ends_with('i') => Some(BILLION * 1024_u128.pow(power(["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"])?)),
        _ => Some(BILLION * 1000_u128.pow(power(["k", "M", "G", "T", "P", "E"])?)),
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
        for text in ["", "Gi", "-1", "1GB", "1.2.3", "999999999999999999999999Ei"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
