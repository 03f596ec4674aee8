//! Arithmetic over the variables of a spec, as used in counts and bounds.

/// A variable's place in its spec. Variables are numbered in the order that they are read.
pub type Id = usize;

/// No value is further from zero than this, so sums and differences of values never overflow.
pub const MAX_VALUE: i128 = 10_i128.pow(36);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    /// Rounds down.
    Div,
    /// Never negative.
    Mod,
    Pow,
    Min,
    Max,
    Gcd,
}

impl Op {
    /// Saturates at `MAX_VALUE`. `None` for a division by zero or a negative power.
    fn apply(self, a: i128, b: i128) -> Option<i128> {
        let value = match self {
            Self::Add => a.saturating_add(b),
            Self::Sub => a.saturating_sub(b),
            Self::Mul => a.saturating_mul(b),
            Self::Div => a.checked_div_euclid(b)?,
            Self::Mod => a.checked_rem_euclid(b)?,
            Self::Pow => a.saturating_pow(u32::try_from(b.min(1 << 20)).ok()?),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Gcd => gcd(a, b),
        };
        Some(value.clamp(-MAX_VALUE, MAX_VALUE))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Number(i128),
    /// Digits, and how many of them follow the point.
    Decimal(i128, u32),
    /// A number's latest value, a string's length, or the current index of a repeat.
    Var(Id),
    /// One element of a row, such as `A_1` or `r_{i-1}`.
    Item(Id, Box<Expr>),
    /// `|x|`: a number's magnitude or a string's length.
    Abs(Box<Expr>),
    Binary(Op, Box<Expr>, Box<Expr>),
}

/// Where an expression gets its variables from. `None` stands for one that has no value yet.
pub trait Values {
    fn get(&self, id: Id) -> Option<i128>;

    fn item(&self, _id: Id, _index: i128) -> Option<i128> {
        None
    }
}

impl<F: Fn(Id) -> Option<i128>> Values for F {
    fn get(&self, id: Id) -> Option<i128> {
        self(id)
    }
}

impl Expr {
    pub fn binary(op: Op, left: Self, right: Self) -> Self {
        Self::Binary(op, Box::new(left), Box::new(right))
    }

    pub fn length(id: Id) -> Self {
        Self::Abs(Box::new(Self::Var(id)))
    }

    /// A constant, in units of `places` decimal places.
    pub fn fixed(value: i128, places: u32) -> Self {
        if places == 0 { Self::Number(value) } else { Self::Decimal(value, places) }
    }

    /// Adds a constant, merging it with one that is already there.
    pub fn plus(self, offset: i128) -> Self {
        match self {
            Self::Number(value) => Self::Number(value.saturating_add(offset)),
            Self::Binary(op @ (Op::Add | Op::Sub), left, right) => match *right {
                Self::Number(value) if op == Op::Add => left.plus(offset.saturating_add(value)),
                Self::Number(value) => left.plus(offset.saturating_sub(value)),
                right => Self::binary(op, *left, right).append(offset),
            },
            other => other.append(offset),
        }
    }

    fn append(self, offset: i128) -> Self {
        match offset {
            0 => self,
            1.. => Self::binary(Op::Add, self, Self::Number(offset)),
            _ => Self::binary(Op::Sub, self, Self::Number(offset.saturating_neg())),
        }
    }

    pub fn minus(self, other: Self) -> Self {
        match other {
            Self::Number(value) => self.plus(-value),
            other => Self::binary(Op::Sub, self, other),
        }
    }

    pub fn eval(&self, values: &impl Values) -> Option<i128> {
        match self {
            Self::Number(value) => Some(*value),
            Self::Decimal(digits, places) => Some(digits / 10_i128.pow(*places)),
            Self::Var(id) => values.get(*id),
            Self::Item(id, index) => values.item(*id, index.eval(values)?),
            Self::Abs(inner) => Some(inner.eval(values)?.abs()),
            Self::Binary(op, left, right) => op.apply(left.eval(values)?, right.eval(values)?),
        }
    }

    pub fn constant(&self) -> Option<i128> {
        self.eval(&|_| None)
    }

    /// Calls `visit` on this expression and all that are inside it.
    pub fn visit(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match self {
            Self::Item(_, inner) | Self::Abs(inner) => inner.visit(visit),
            Self::Binary(_, left, right) => {
                left.visit(visit);
                right.visit(visit);
            }
            _ => {}
        }
    }

    /// Replaces each outermost part for which `replace` gives something.
    pub fn replace(&self, replace: &mut impl FnMut(&Self) -> Option<Self>) -> Self {
        replace(self).unwrap_or_else(|| match self {
            Self::Item(id, index) => Self::Item(*id, Box::new(index.replace(replace))),
            Self::Abs(inner) => Self::Abs(Box::new(inner.replace(replace))),
            Self::Binary(op, left, right) => {
                Self::binary(*op, left.replace(replace), right.replace(replace))
            }
            leaf => leaf.clone(),
        })
    }

    pub fn substitute(&self, id: Id, value: &Self) -> Self {
        self.replace(&mut |part| (*part == Self::Var(id)).then(|| value.clone()))
    }

    /// Turns each `Var(n)` into `Var(ids[n])`.
    pub fn renumbered(&self, ids: &[Id]) -> Self {
        self.replace(&mut |part| {
            if let Self::Var(at) = part { Some(Self::Var(ids[*at])) } else { None }
        })
    }

    /// The variables in it, in order and each once.
    pub fn ids(&self) -> Vec<Id> {
        let mut ids = Vec::new();
        self.visit(&mut |part| {
            if let Self::Var(id) | Self::Item(id, _) = part {
                ids.push(*id);
            }
        });
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// The variables that it takes as numbers: all but those written `|S|`.
    pub fn bare_ids(&self) -> Vec<Id> {
        let is_length = |part: &Self| matches!(part, Self::Abs(inner) if matches!(**inner, Self::Var(_) | Self::Item(..)));
        self.replace(&mut |part| is_length(part).then_some(Self::Number(0))).ids()
    }

    pub fn has(&self, op: Op) -> bool {
        self.any(|part| matches!(part, Self::Binary(other, ..) if *other == op))
    }

    /// Whether an integer is at most this just when it is at most the unrounded value.
    pub fn rounds_harmlessly(&self) -> bool {
        match self {
            Self::Binary(Op::Min | Op::Max, left, right) => {
                left.rounds_harmlessly() && right.rounds_harmlessly()
            }
            Self::Binary(Op::Div | Op::Sub | Op::Add, left, right) if !right.has(Op::Div) => {
                left.rounds_harmlessly()
            }
            Self::Binary(Op::Add, left, right) => !left.has(Op::Div) && right.rounds_harmlessly(),
            _ => !self.has(Op::Div),
        }
    }

    pub fn any(&self, test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.visit(&mut |part| found |= test(part));
        found
    }

    pub fn mentions(&self, id: Id) -> bool {
        self.any(|part| matches!(part, Self::Var(other) | Self::Item(other, _) if *other == id))
    }

    pub fn size(&self) -> usize {
        let mut size = 0;
        self.visit(&mut |_| size += 1);
        size
    }

    /// The variable, slope and offset, if this is `slope * variable + offset` with a positive slope.
    pub fn linear(&self) -> Option<(Id, i128, i128)> {
        let [id] = self.ids()[..] else { return None };
        let at = |value| self.eval(&|_| Some(value));
        let (offset, slope) = (at(0)?, at(1)? - at(0)?);
        let is_straight = |x: i128| at(x) == Some(slope.saturating_mul(x).saturating_add(offset));
        (slope > 0 && is_straight(2) && is_straight(1_000_003)).then_some((id, slope, offset))
    }
}

pub fn gcd(mut a: i128, mut b: i128) -> i128 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a.abs()
}

/// Writes a value that is held in units of `places` decimal places.
pub fn format_fixed(value: i128, places: u32) -> String {
    if places == 0 {
        return value.to_string();
    }
    let (sign, unit) = (if value < 0 { "-" } else { "" }, 10_i128.pow(places));
    let width = places as usize;
    format!("{sign}{}.{:0width$}", value.abs() / unit, value.abs() % unit)
}

/// A decimal has at most this many places.
pub const MAX_PLACES: u32 = 18;

/// Reads `-12` or `3.50` as its digits and the number of places.
pub fn parse_fixed(word: &[u8]) -> Option<(i128, u32)> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let point = digits.iter().position(|&byte| byte == b'.');
    let places = point.map_or(0, |at| digits.len() - at - 1);
    let is_bare_point = point.is_some_and(|at| at == 0 || places == 0);
    if digits.is_empty() || digits.len() > 36 || is_bare_point || places > MAX_PLACES as usize {
        return None;
    }
    let mut value = 0;
    for (at, byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => value = value * 10 + i128::from(byte - b'0'),
            _ if Some(at) == point => {}
            _ => return None,
        }
    }
    Some((if digits.len() < word.len() { -value } else { value }, places as u32))
}
