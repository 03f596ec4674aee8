//! Numbers in an output, for comparing within a tolerance.

use crate::model::Tolerance;

/// A finite decimal number. `nan`, `inf` and hexadecimal are text.
pub fn parse(token: &[u8]) -> Option<f64> {
    std::str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

pub fn is_within(tolerance: Tolerance, answer: f64, output: f64) -> bool {
    let bound = tolerance.absolute.max(tolerance.relative * answer.abs());
    // In binary, 1.1 - 1.0 is a little over 0.1. Rounding must not fail an output on the bound.
    let rounding = (answer.abs().max(output.abs()) * f64::EPSILON).min(bound * 1e-3);
    (answer - output).abs() <= bound + rounding
}
