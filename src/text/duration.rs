//! Lengths of time, such as `50ms`, `1.5s`, `2min` and `1h`.

use std::time::Duration;

use nom::Parser;
use nom::character::complete::{alpha0, space0};
use nom::combinator::all_consuming;
use nom::number::complete::double;
use nom::sequence::separated_pair;

pub const MILLISECOND: Duration = Duration::from_millis(1);
pub const SECOND: Duration = Duration::from_secs(1);

/// Parses a number with an optional unit. `bare` is the default unit; if it is `None`, a unit is
/// required.
pub fn parse(text: &str, bare: Option<Duration>) -> Option<Duration> {
    let mut parts = all_consuming(separated_pair(double::<_, ()>, space0, alpha0));
    let (_, (count, unit)) = parts.parse(text.trim()).ok()?;
    let unit = match unit.to_ascii_lowercase().as_str() {
        "" => bare?,
        "ms" => MILLISECOND,
        "s" | "sec" => SECOND,
        "m" | "min" => 60 * SECOND,
        "h" => 3600 * SECOND,
        _ => return None,
    };
    let milliseconds = (count * unit.as_millis() as f64).round();
    (count >= 0.0 && milliseconds.is_finite()).then(|| Duration::from_millis(milliseconds as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_explicit_unit_overrides_the_default() {
        for (text, milliseconds) in
            [("0.05", 50), ("50ms", 50), ("1.5 S", 1500), ("2min", 120_000), ("1h", 3_600_000)]
        {
            assert_eq!(
                parse(text, Some(SECOND)),
                Some(Duration::from_millis(milliseconds)),
                "{text}"
            );
        }
        for text in ["", "s", "-1s", "1d", "nan", "inf s", "1s2"] {
            assert_eq!(parse(text, Some(SECOND)), None, "{text}");
        }
        assert_eq!(
            [parse("7", Some(MILLISECOND)), parse("7", None)],
            [Some(7 * MILLISECOND), None]
        );
    }
}
