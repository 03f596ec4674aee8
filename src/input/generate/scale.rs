//! How large each input is, and how far it goes beyond the samples.

use crate::input::expr::MAX_VALUE;
use crate::input::guess::Step;

/// The most values, or letters, that an input is given when the spec would allow more.
pub(super) const MAX_ROOM: i128 = 2_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    /// Counts and lengths go about this far above their least.
    pub(super) size: i128,
    /// Other values stay about this close to zero.
    pub(super) magnitude: i128,
    pub(super) step: Step,
}

impl Scale {
    pub(in crate::input) const ENUMERATING: Self = Self { size: 1, magnitude: 1, step: Step::Size };
    pub const LARGEST: Self = Self { size: MAX_VALUE, magnitude: MAX_VALUE, step: Step::Far };

    pub fn new(size: i128, magnitude: i128) -> Self {
        Self { size, magnitude, step: Step::Shown }
    }

    /// For a search that may stop at any time. Tiny inputs come first and stay the most common, since
    /// they are quick and find most bugs.
    pub fn searching(index: u64) -> Self {
        const SIZES: [i128; 20] =
            [4, 6, 3, 8, 5, 12, 4, 7, 20, 5, 2, 10, 6, 50, 4, 8, 15, 5, 7, 25];
        const MAGNITUDES: [i128; 7] = [3, MAX_VALUE, 10, 5, MAX_VALUE, 30, 1000];
        const LATE_STEPS: [Step; 6] = [
            Step::Magnitude,
            Step::Pattern,
            Step::Magnitude,
            Step::Size,
            Step::Magnitude,
            Step::Far,
        ];
        let step = match index {
            0..24 => Step::Shown,
            24..64 => Step::Size,
            64..128 => Step::Pattern,
            128..200 => Step::Magnitude,
            _ => LATE_STEPS[(index / 7 % 6) as usize],
        };
        let (size, magnitude) = match index {
            0..24 => (1 + i128::from(index) / 5, 2 + i128::from(index) / 3),
            200.. if index % 200 == 175 => (3000, MAX_VALUE),
            200.. if index % 40 == 19 => (200, MAGNITUDES[(index % 7) as usize]),
            _ => (SIZES[(index % 20) as usize], MAGNITUDES[(index % 7) as usize]),
        };
        Self { size, magnitude, step }
    }

    /// Between the tiny inputs and the largest.
    pub fn medium(index: u64) -> Self {
        const SIZES: [i128; 7] = [8, 40, 100, 400, 20, 60, 1000];
        const MAGNITUDES: [i128; 4] = [100, MAX_VALUE, MAX_VALUE, 300];
        let (size, magnitude) = (SIZES[(index % 7) as usize], MAGNITUDES[(index % 4) as usize]);
        Self { size, magnitude, step: Step::Wide }
    }

    /// For the inputs that a search edits, which need a few values and room for them to change.
    pub fn editing(index: u64) -> Self {
        Self { size: 2 + i128::from(index % 6), ..Self::searching(24 + 3 * index) }
    }

    /// For inputs that any program gets through quickly: small ones, or with `is_wide` larger values too.
    pub fn sampling(index: u64, is_wide: bool) -> Self {
        const SIZES: [i128; 7] = [3, 4, 2, 5, 3, 6, 8];
        const MAGNITUDES: [i128; 5] = [3, 10, 5, 30, 4];
        const WIDE: [i128; 5] = [4, MAX_VALUE, 12, 1000, 100];
        let (size, magnitudes) =
            (SIZES[(index % 7) as usize], if is_wide { WIDE } else { MAGNITUDES });
        let size = if is_wide && index % 11 == 10 { 4 * size } else { size };
        let step = if index.is_multiple_of(3) { Step::Size } else { Step::Shown };
        Self { size, magnitude: magnitudes[(index % 5) as usize], step }
    }

    /// For a set of `count` cases, from tiny ones to the largest.
    pub fn spread(index: u64, count: u64) -> Self {
        const SIZES: [i128; 10] = [2, 3, 5, 6, 8, 12, 30, 100, 1000, MAX_VALUE];
        const STEPS: [Step; 5] =
            [Step::Shown, Step::Size, Step::Size, Step::Pattern, Step::Magnitude];
        let tenth = (u128::from(index) * 10 / u128::from(count.max(index + 1))) as usize;
        let tenth = if count > 1 && index + 1 == count { 9 } else { tenth };
        let magnitude = if tenth < 8 && index.is_multiple_of(2) { 10 } else { MAX_VALUE };
        Self { size: SIZES[tenth], magnitude, step: STEPS[tenth / 2] }
    }

    /// Whether any brute force should cope with its sizes and values.
    pub fn is_tiny(self) -> bool {
        self.size <= 8 && self.magnitude <= 30
    }

    /// The next scale down, for when a reference can't cope with this one.
    pub fn smaller(self) -> Self {
        match self.size {
            31.. => Self { size: (self.size / 10).clamp(12, 1000), ..self },
            _ if self.magnitude > 10 => Self { magnitude: 10, ..self },
            _ => Self { size: (self.size / 2).max(1), ..self },
        }
    }

    pub fn is_largest(self) -> bool {
        self.size == MAX_VALUE
    }

    /// Whether sizes are mostly to be as great as this scale allows.
    pub(super) fn is_filled(self) -> bool {
        self.is_largest() || self.step == Step::Wide
    }

    /// About how many values an input may have.
    pub(super) fn room(self) -> i128 {
        self.size.saturating_mul(30).clamp(600, MAX_ROOM)
    }
}
