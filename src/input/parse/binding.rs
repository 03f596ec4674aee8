//! Ties the names in a comparison to variables, and its `i` and `j` to repeats.

use super::expression::{self, Operand};
use super::names::{Names, Term};
use super::words::subscripts;
use crate::input::expr::{Expr, Id};
use crate::input::print::INDEX_LETTERS;
use crate::input::spec::{InputSpec, Property, Relation, Test};

/// One comparison may stand for this many, when its names have several variables each.
const MAX_READINGS: usize = 4096;

pub struct Comparison<'a> {
    pub sides: [&'a Expr; 2],
    pub relation: Relation,
    pub operands: &'a [Operand],
    /// Subscripts say nothing, as in `A_1 < A_2 < ... < A_N`.
    pub whole_rows: bool,
}

/// `i+1` as its letter and offset.
fn offset_from_letter(subscript: &str) -> Option<(char, i128)> {
    let letter = subscript.chars().next().filter(|letter| "ijk".contains(*letter))?;
    match &subscript[1..] {
        "" => Some((letter, 0)),
        offset => offset
            .parse::<i32>()
            .ok()
            .filter(|_| offset.starts_with(['+', '-']))
            .map(|by| (letter, by.into())),
    }
}

impl Comparison<'_> {
    /// A test for each way to pick variables that are known together.
    pub fn tests(&self, spec: &InputSpec, names: &Names) -> Result<Vec<Test>, String> {
        let mut terms: Vec<(usize, &Term)> = Vec::new();
        for at in self.sides.iter().flat_map(|side| side.ids()) {
            if let Operand::Term(term) = &self.operands[at] {
                terms.push((at, term));
            }
        }
        let readings =
            terms.iter().fold(1_usize, |all, (_, term)| all.saturating_mul(term.candidates.len()));
        if readings > MAX_READINGS {
            return Err("these names stand for too many values".into());
        }
        let (mut tests, mut cause) = (Vec::new(), String::new());
        for mut reading in 0..readings {
            let mut picks = Vec::new();
            for &(at, term) in &terms {
                picks.push((at, term.candidates[reading % term.candidates.len()], term));
                reading /= term.candidates.len();
            }
            // `x_i <= y_i` pairs `x_1` with `y_1`, and `x_2` with `y_2`.
            let shared = picks.iter().filter(|(.., term)| term.candidates.len() > 1);
            let suffixes: Vec<&str> =
                shared.map(|pick| names.suffix(pick.1)).filter(|s| !s.is_empty()).collect();
            if suffixes.windows(2).all(|two| two[0] == two[1]) {
                match self.bind(spec, names, &picks) {
                    Ok(more) => tests.extend(more),
                    Err(why) => cause = why,
                }
            }
        }
        match (tests.is_empty(), cause.is_empty()) {
            (true, true) => Err("these names have no subscript in common".into()),
            (true, false) => Err(cause),
            _ => Ok(tests),
        }
    }

    /// The rule about a whole row, if this compares a row's elements with each other.
    fn as_property(&self, spec: &InputSpec, picks: &[(usize, Id, &Term)]) -> Option<Vec<Test>> {
        let is = |id, properties: &[Property]| {
            Some(properties.iter().map(|&property| Test::Is(vec![id], property)).collect())
        };
        match (self.sides, self.relation, picks) {
            ([Expr::Var(_), Expr::Number(0)], Relation::Equal, [(_, id, term)])
                if term.index == "i,i" =>
            {
                is(spec.matrix_of(*id).and(Some(*id))?, &[Property::ZeroDiagonal])
            }
            ([Expr::Var(_), Expr::Var(_)], relation, [(_, id, left), (_, same, right)])
                if id == same =>
            {
                spec.row_of(*id)?;
                let last =
                    |term: &Term| subscripts(&term.index).last().map(|last| last.to_string());
                let rises = match (last(left)?, last(right)?) {
                    (left, right) if self.whole_rows => {
                        match (left.parse::<i64>(), right.parse::<i64>()) {
                            (Ok(left), Ok(right)) => left < right,
                            (left, _) => left.is_ok(),
                        }
                    }
                    (left, right) => {
                        match (offset_from_letter(&left)?, offset_from_letter(&right)?) {
                            ((a, 0), (b, 0)) if a != b => a < b,
                            ((a, x), (b, y))
                                if a == b
                                    && (x - y).abs() == 1
                                    && relation != Relation::Unequal =>
                            {
                                x < y
                            }
                            _ => return None,
                        }
                    }
                };
                let order = if rises { Property::Sorted } else { Property::NonIncreasing };
                match relation {
                    Relation::Less => is(*id, &[order, Property::Distinct]),
                    Relation::AtMost => is(*id, &[order]),
                    Relation::Unequal => is(*id, &[Property::Distinct]),
                    Relation::Equal if left.index.chars().eq(right.index.chars().rev()) => {
                        is(spec.matrix_of(*id).and(Some(*id))?, &[Property::Symmetric])
                    }
                    Relation::Equal => None,
                }
            }
            _ => None,
        }
    }

    fn bind(
        &self,
        spec: &InputSpec,
        names: &Names,
        picks: &[(usize, Id, &Term)],
    ) -> Result<Vec<Test>, String> {
        if let Some(tests) = self.as_property(spec, picks) {
            return Ok(tests);
        }
        // Each letter's repeat, and the greatest offset that it has: `A_{i+1}` is then the latest.
        let mut letters: Vec<(char, Id, i128)> = Vec::new();
        for &(_, id, term) in picks.iter().filter(|_| !self.whole_rows) {
            for (subscript, repeat) in subscripts(&term.index).into_iter().zip(spec.subscripts(id))
            {
                letters
                    .extend(offset_from_letter(subscript).map(|(letter, by)| (letter, repeat, by)));
            }
        }
        let last =
            picks.iter().map(|pick| pick.1).max().ok_or("this compares no value of the layout")?;
        let index = |letter: char, offset: i128| {
            let uses = || letters.iter().filter(|used| used.0 == letter);
            let by_place = || {
                let place = INDEX_LETTERS.iter().position(|known| known.starts_with(letter))?;
                spec.subscripts(last).get(place).copied()
            };
            let repeat = uses().map(|used| used.1).max().or_else(by_place);
            let repeat = repeat.ok_or(format!("`{letter}` is not a subscript of anything here"))?;
            Ok::<_, String>(
                Expr::Var(repeat).plus(offset - uses().map(|used| used.2).max().unwrap_or(0)),
            )
        };
        let element = |id: Id, term: &Term| {
            let (written, repeats) = (subscripts(&term.index), spec.subscripts(id));
            let Some(&row) = repeats.last().filter(|_| !self.whole_rows && !term.index.is_empty())
            else {
                return Ok(Expr::Var(id));
            };
            let Some((subscript, outer)) = written.get(..repeats.len()).and_then(<[_]>::split_last)
            else {
                return Ok(Expr::Var(id));
            };
            if outer.iter().any(|outer| !matches!(offset_from_letter(outer), Some((_, 0)))) {
                return Err(format!(
                    "only the last subscript in `{}` may be other than a letter",
                    term.index
                ));
            }
            let place = match offset_from_letter(subscript) {
                Some((letter, offset)) => index(letter, offset)?,
                None => fixed_subscript(spec, names, subscript, row)?,
            };
            Ok(if place == Expr::Var(row) {
                Expr::Var(id)
            } else {
                Expr::Item(id, Box::new(place))
            })
        };
        let mut cause = None;
        let [left, right] = self.sides.map(|side| {
            side.replace(&mut |part| {
                let Expr::Var(at) = part else { return None };
                let bound = match (&self.operands[*at], picks.iter().find(|pick| pick.0 == *at)) {
                    (Operand::Index(letter), _) => index(*letter, 0),
                    (_, pick) => {
                        pick.map_or(Ok(Expr::Number(0)), |&(_, id, term)| element(id, term))
                    }
                };
                Some(bound.unwrap_or_else(|why| {
                    cause = Some(why);
                    Expr::Number(0)
                }))
            })
        });
        cause.map_or(Ok(()), Err)?;
        let owner = spec.owner([&left, &right]).ok_or("this compares no value of the layout")?;
        let is_hidden = |part: &Expr| matches!(part, Expr::Var(id) if !spec.sees(owner, *id));
        if left.any(is_hidden) || right.any(is_hidden) {
            return Err("these values are in different ranges, so they can't be compared".into());
        }
        Ok(vec![Test::Compare(left, self.relation, right)])
    }
}

/// A subscript such as `1` or `N-1`, which is known before `row` begins.
fn fixed_subscript(spec: &InputSpec, names: &Names, text: &str, row: Id) -> Result<Expr, String> {
    let mut operands = Vec::new();
    let expr = expression::parse(text, names, &mut operands).map_err(|(_, cause)| cause)?;
    let resolve = |operand: &Operand| match operand {
        Operand::Term(term) => term.candidates.iter().copied().find(|&id| spec.sees(row, id)),
        Operand::Index(_) => None,
    };
    let ids: Option<Vec<Id>> = operands.iter().map(resolve).collect();
    let ids =
        ids.ok_or(format!("the subscript `{text}` must be `i`, `i-1`, or known before its row"))?;
    Ok(expr.renumbered(&ids))
}
