//! What it means when a checker gives points for a case.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Marking {
    /// Nothing says. Up to 1 they are a share of the case, and above that a score with no ceiling.
    #[default]
    Unstated,
    /// The case is worth none, so even 0 is all of them.
    Worthless,
    /// They are out of this many. Fewer make the output wrong, with that share as its credit.
    OutOf(f64),
    /// The same, but an output with fewer is still accepted.
    AcceptedOutOf(f64),
    /// They have no ceiling, and are themselves the credit.
    Unbounded { required: bool },
    /// The case is passed or failed, whatever the points.
    Ignored,
    /// The checker is at fault if it gives any.
    Forbidden,
}

impl Marking {
    /// Whether it follows Kattis's `2025-09`, where a rejected output must be given no score.
    pub fn is_strict(self) -> bool {
        matches!(
            self,
            Self::AcceptedOutOf(_) | Self::Unbounded { required: true } | Self::Forbidden
        )
    }
}
