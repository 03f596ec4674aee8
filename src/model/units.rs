//! Times, sizes and counts, as people type and read them.

use std::time::Duration;

pub const MIB: u64 = 1 << 20;
const MAX_TIME: Duration = Duration::from_secs(30 * 24 * 3600);
const MAX_SIZE: u64 = 1 << 42;

/// Splits `1.5 s` into its number and the scale of its unit.
fn quantity(text: &str, scale: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let text = text.trim();
    let number = text.trim_end_matches(|c: char| c.is_alphabetic() || c == '%');
    let value: f64 = number.trim().parse().ok()?;
    let value = value * scale(&text[number.len()..].to_lowercase())?;
    (value.is_finite() && value >= 0.0).then_some(value)
}

/// A bare number is seconds.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let seconds = quantity(text, |unit| match unit {
        "ms" => Some(1e-3),
        "" | "s" | "sec" | "second" | "seconds" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        _ => None,
    });
    seconds
        .ok_or_else(|| format!("`{text}` is not a time; write it like 2, 1.5s, 500ms or 10min"))
        .and_then(time_from_seconds)
}

pub fn time_from_seconds(seconds: f64) -> Result<Duration, String> {
    Duration::try_from_secs_f64(seconds)
        .ok()
        .filter(|time| (Duration::from_millis(1)..=MAX_TIME).contains(time))
        .ok_or_else(|| "a time must be from 1 ms to 30 days".into())
}

/// A bare number is MiB. Every unit is a power of 1024, as on online judges.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let mebibytes = quantity(text, |unit| match unit {
        "b" => Some(1.0 / MIB as f64),
        "k" | "kb" | "kib" => Some(1.0 / 1024.0),
        "" | "m" | "mb" | "mib" => Some(1.0),
        "g" | "gb" | "gib" => Some(1024.0),
        _ => None,
    });
    mebibytes
        .ok_or_else(|| format!("`{text}` is not a size; write it like 256, 64M, 512K or 1G"))
        .and_then(size_from_mebibytes)
}

pub fn size_from_mebibytes(mebibytes: f64) -> Result<u64, String> {
    Some((mebibytes * MIB as f64) as u64)
        .filter(|bytes| (1..=MAX_SIZE).contains(bytes))
        .ok_or_else(|| "a size must be from 1 byte to 4096 GiB; a bare number is MiB".into())
}

/// Reads `10%` or `10` as 0.1.
pub fn parse_percent(text: &str) -> Result<f64, String> {
    quantity(text, |unit| matches!(unit, "" | "%").then_some(0.01))
        .ok_or_else(|| format!("`{text}` is not a percentage; write it like 10%"))
}

/// Three significant digits, without an exponent.
pub fn figure(value: f64) -> String {
    match value {
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        _ => count(value.round() as u64),
    }
}

fn scaled(mut value: f64, step: f64, units: [&str; 4]) -> (String, &str) {
    let mut unit = 0;
    while value >= 999.5 && unit < 3 {
        value /= step;
        unit += 1;
    }
    (figure(value), units[unit])
}

fn rounded((number, unit): (String, &str)) -> String {
    let short = number.trim_end_matches('0').trim_end_matches('.');
    format!("{} {unit}", if number.contains('.') { short } else { &number })
}

const TIME_UNITS: [&str; 4] = ["ns", "µs", "ms", "s"];

/// A measured time, such as `1.20 ms`.
pub fn time(nanoseconds: u64) -> String {
    let (number, unit) = scaled(nanoseconds as f64, 1000.0, TIME_UNITS);
    if nanoseconds < 1000 { format!("{nanoseconds} ns") } else { format!("{number} {unit}") }
}

/// A chosen time, such as `2 s`.
pub fn span(duration: Duration) -> String {
    rounded(scaled(duration.as_nanos() as f64, 1000.0, TIME_UNITS))
}

pub fn size(bytes: u64) -> String {
    rounded(scaled(bytes as f64, 1024.0, ["B", "KiB", "MiB", "GiB"]))
}

/// `65,536`
pub fn count(number: impl TryInto<u64>) -> String {
    let mut digits = number.try_into().unwrap_or(u64::MAX).to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    digits
}

/// `1 case`, `2 cases`
pub fn counted(number: impl TryInto<u64>, noun: &str) -> String {
    let number = count(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

pub fn nanos(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}

/// Stores a `Duration` as whole nanoseconds.
pub mod nanoseconds {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u64(super::nanos(*time))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        u64::deserialize(from).map(Duration::from_nanos)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_people_type() {
        for (text, ms) in [("2", 2000), ("1.5s", 1500), ("500 MS", 500), ("2min", 120_000)] {
            assert_eq!(parse_time(text), Ok(Duration::from_millis(ms)));
        }
        for (text, kib) in [("64", 65536), ("64M", 65536), ("65536 KiB", 65536), ("1gb", 1 << 20)] {
            assert_eq!(parse_size(text), Ok(kib * 1024));
        }
        assert_eq!(parse_percent("50%"), Ok(0.5));
    }

    #[test]
    fn refuses_what_is_no_limit() {
        for text in ["", "0", "-1", "nan", "inf", "1e400", "1e30", "s", "1,5", "2 parsecs"] {
            assert!(parse_time(text).is_err() && parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn writes_three_digits() {
        let times = [7, 1200, 999_700, 45_600_000, 1_234_000_000_000].map(time);
        assert_eq!(times, ["7 ns", "1.20 µs", "1.00 ms", "45.6 ms", "1,234 s"]);
        assert_eq!([size(20), size(100 * MIB), size(1536)], ["20 B", "100 MiB", "1.5 KiB"]);
        assert_eq!([count(999), count(1000), count(1_234_567)], ["999", "1,000", "1,234,567"]);
    }
}
