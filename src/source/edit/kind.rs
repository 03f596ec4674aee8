//! The kinds of edit, and how often each is the one that mends a program.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// `<` for `<=`.
    Boundary,
    /// Any other change of a comparison.
    Comparison,
    /// An arithmetic, logical or assigning operator.
    Operator,
    /// `a + b % m` for `(a + b) % m`.
    Brackets,
    OffByOne,
    /// Where a loop starts, or which way it goes.
    LoopRange,
    /// A number or a truth value.
    Constant,
    /// A bound, an infinity or a modulus that is too small or mistyped.
    Magnitude,
    Text,
    Name,
    /// A name for a number, or `i` for `a[i]`.
    Operand,
    /// Two arguments, operands or subscripts.
    Swap,
    /// `min` for `max`, or `break` for `continue`.
    Counterpart,
    Modulus,
    /// A missing `abs`, `max(0, …)`, `sorted` and the like.
    MissingCall,
    /// A call, a term or a clause too many.
    Surplus,
    Negation,
    /// A clause that a condition lacks.
    MissingClause,
    /// `elif` for `if`.
    Branching,
    Removal,
    /// A statement in or out of a block.
    Move,
    MissingStatement,
    WiderType,
}

impl Kind {
    /// About how many fixes in 100 are of this kind. The shares are a model's estimate from 760
    /// fixes of Python submissions in ConDefects, with `WiderType` added for the other languages.
    pub(super) fn share(self) -> f64 {
        match self {
            Self::OffByOne => 20.0,
            Self::Name => 9.0,
            Self::Boundary | Self::WiderType => 8.0,
            Self::Magnitude => 5.0,
            Self::Comparison | Self::Operator | Self::Modulus | Self::MissingCall => 4.0,
            Self::Text | Self::Removal | Self::MissingClause => 3.0,
            Self::Counterpart | Self::Operand | Self::Constant => 2.5,
            Self::LoopRange | Self::Surplus | Self::MissingStatement => 2.0,
            Self::Swap | Self::Move | Self::Branching => 1.2,
            Self::Brackets | Self::Negation => 0.7,
        }
    }
}
