//! Ties the names in a comparison to variables, and its `i` and `j` to repeats.

use super::expression::{Operand, Operands};
use super::indexes;
use super::names::{Names, Term};
use crate::input::INDEX_LETTERS;
use crate::input::expr::{Expr, Id};
use crate::input::spec::{InputSpec, Property, Relation, Test};
use crate::statement::grammar::{subscript, subscripts};

/// One comparison may stand for this many, when its names have several variables each.
const MAX_READINGS: usize = 4096;

pub struct Comparison<'a> {
    pub sides: [&'a Expr; 2],
    pub relation: Relation,
    /// It is claimed only where all of these hold.
    pub conditions: &'a [([Expr; 2], Relation)],
    pub operands: &'a [Operand],
    /// Subscripts say nothing, as in `A_1 < A_2 < ... < A_N`.
    pub whole_rows: bool,
}

/// An operand's number, the variable that is picked for it, and its name.
type Pick<'a> = (usize, Id, &'a Term);

/// `i+1` as its letter and offset.
fn offset_from_letter(subscript: &str, names: &Names) -> Option<(char, i128)> {
    let letter = subscript.chars().next().filter(|&letter| names.is_index(letter))?;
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
        let conditions = self.conditions.iter().flat_map(|(sides, _)| sides);
        for at in self.sides.into_iter().chain(conditions).flat_map(Expr::ids) {
            if let Operand::Term(term) = &self.operands[at]
                && terms.iter().all(|(seen, _)| *seen != at)
            {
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
    fn as_property(&self, spec: &InputSpec, names: &Names, picks: &[Pick]) -> Option<Vec<Test>> {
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
                            (Err(_), Err(_)) => {
                                left.starts_with(&format!("{right}-"))
                                    || right.starts_with(&format!("{left}+"))
                                    || left
                                        .rsplit_once('-')
                                        .zip(right.rsplit_once('-'))
                                        .is_some_and(|(a, b)| a.1 > b.1)
                            }
                            (left, _) => left.is_ok(),
                        }
                    }
                    (left, right) => {
                        match (
                            offset_from_letter(&left, names)?,
                            offset_from_letter(&right, names)?,
                        ) {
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

    fn bind(&self, spec: &InputSpec, names: &Names, picks: &[Pick]) -> Result<Vec<Test>, String> {
        let binder = Binder::new(self, spec, names, picks)?;
        let own: Vec<Pick> = picks
            .iter()
            .copied()
            .filter(|pick| self.sides.iter().any(|side| side.mentions(pick.0)))
            .collect();
        let property = self.as_property(spec, names, &own);
        let sides = binder.sides(self.sides);
        // A condition that relates `i` and `j` only says that the elements are different ones.
        let is_of_pairs =
            own.iter().filter_map(|pick| pick.2.index.chars().last()).any(|letter| letter == 'j');
        let conditions = match (&property, &sides) {
            (Some(_), _) if is_of_pairs || self.whole_rows => Vec::new(),
            (_, Ok(sides)) => binder.conditions(sides)?,
            _ => Vec::new(),
        };
        if let Some(tests) = property.filter(|_| conditions.is_empty()) {
            return Ok(tests);
        }
        if binder.mixes_rounds(&own) {
            return Err("any two elements can only be said to be unequal, or in order".into());
        }
        let [left, right] = sides?;
        let is_empty = left == right && self.relation != Relation::Equal;
        let test = Test::Compare(left, self.relation, right);
        let test = if conditions.is_empty() { test } else { Test::If(conditions, Box::new(test)) };
        let owner = spec.last_needed(&test).ok_or("this compares no value of the layout")?;
        let is_hidden = |part: &Expr| matches!(part, Expr::Var(id) if !spec.sees(owner, *id));
        match () {
            () if test.sides().iter().any(|side| side.any(is_hidden)) => {
                Err("these values are in different ranges, so they can't be compared".into())
            }
            () if is_empty => Err("the letters of a string can't be compared".into()),
            () => Ok(vec![test]),
        }
    }
}

/// One reading of a comparison, in which each name has one variable.
struct Binder<'a> {
    comparison: &'a Comparison<'a>,
    spec: &'a InputSpec,
    names: &'a Names,
    picks: &'a [Pick<'a>],
    /// Each use of a letter, with its repeat and its offset. The greatest offset is the latest round.
    letters: Vec<(char, Id, i128)>,
    last: Id,
}

impl<'a> Binder<'a> {
    fn new(
        comparison: &'a Comparison,
        spec: &'a InputSpec,
        names: &'a Names,
        picks: &'a [Pick],
    ) -> Result<Self, String> {
        let mut letters = Vec::new();
        for &(_, id, term) in picks.iter().filter(|_| !comparison.whole_rows) {
            for (subscript, repeat) in subscripts(&term.index).into_iter().zip(spec.subscripts(id))
            {
                letters.extend(
                    offset_from_letter(subscript, names).map(|(letter, by)| (letter, repeat, by)),
                );
            }
        }
        let last =
            picks.iter().map(|pick| pick.1).max().ok_or("this compares no value of the layout")?;
        Ok(Self { comparison, spec, names, picks, letters, last })
    }

    /// Whether different letters run over one repeat, as in `A_i + A_j`.
    fn mixes_rounds(&self, picks: &[Pick]) -> bool {
        let last = |&(_, id, term): &Pick| {
            let (subscript, repeat) =
                subscripts(&term.index).into_iter().zip(self.spec.subscripts(id)).next_back()?;
            Some((repeat, offset_from_letter(subscript, self.names)?.0))
        };
        let uses: Vec<(Id, char)> = picks.iter().filter_map(last).collect();
        !self.comparison.whole_rows
            && uses.iter().any(|a| uses.iter().any(|b| a.0 == b.0 && a.1 != b.1))
    }

    fn index(&self, letter: char, offset: i128) -> Result<Expr, String> {
        let uses = || self.letters.iter().filter(|used| used.0 == letter);
        let by_place = || {
            let place = INDEX_LETTERS.iter().position(|known| known.starts_with(letter))?;
            self.spec.subscripts(self.last).get(place).copied()
        };
        let repeat = uses().map(|used| used.1).max().or_else(by_place);
        let repeat = repeat.ok_or(format!("`{letter}` is not a subscript of anything here"))?;
        Ok(Expr::Var(repeat).plus(offset - uses().map(|used| used.2).max().unwrap_or(0)))
    }

    fn element(&self, id: Id, term: &Term) -> Result<Expr, String> {
        let (written, repeats) = (subscripts(&term.index), self.spec.subscripts(id));
        let is_whole = self.comparison.whole_rows || term.index.is_empty();
        let Some(((subscript, outer), &row)) = written
            .get(..repeats.len())
            .and_then(<[_]>::split_last)
            .zip(repeats.last())
            .filter(|_| !is_whole)
        else {
            return Ok(Expr::Var(id));
        };
        if outer.iter().any(|outer| !matches!(offset_from_letter(outer, self.names), Some((_, 0))))
        {
            return Err(format!(
                "only the last subscript in `{}` may be other than a letter",
                term.index
            ));
        }
        let place = match offset_from_letter(subscript, self.names) {
            Some((letter, offset)) => self.index(letter, offset)?,
            None => fixed_subscript(self.spec, self.names, subscript, row.max(self.last))?,
        };
        Ok(if place == Expr::Var(row) { Expr::Var(id) } else { Expr::Item(id, Box::new(place)) })
    }

    fn sides(&self, sides: [&Expr; 2]) -> Result<[Expr; 2], String> {
        let mut cause = None;
        let bound = sides.map(|side| {
            side.replace(&mut |part| {
                let Expr::Var(at) = part else { return None };
                let bound = match (
                    &self.comparison.operands[*at],
                    self.picks.iter().find(|pick| pick.0 == *at),
                ) {
                    (Operand::Index(letter), _) => self.index(*letter, 0),
                    (_, pick) => {
                        pick.map_or(Ok(Expr::Number(0)), |&(_, id, term)| self.element(id, term))
                    }
                };
                Some(bound.unwrap_or_else(|why| {
                    cause = Some(why);
                    Expr::Number(0)
                }))
            })
        });
        cause.map_or(Ok(bound), Err)
    }

    /// The conditions that leave some element out.
    fn conditions(&self, compared: &[Expr; 2]) -> Result<Vec<Test>, String> {
        let mut tests = Vec::new();
        for ([left, right], relation) in self.comparison.conditions {
            // A letter that subscripts nothing here is about another part of the sentence.
            let is_foreign = |at: &usize| matches!(self.comparison.operands[*at], Operand::Index(letter) if self.index(letter, 0).is_err());
            if left.ids().iter().chain(&right.ids()).any(is_foreign) {
                continue;
            }
            let sides = self.sides([left, right])?;
            if !indexes::always_holds(self.spec, &sides, *relation, compared) {
                let [left, right] = sides;
                tests.push(Test::Compare(left, *relation, right));
            }
        }
        Ok(tests)
    }
}

/// A subscript such as `1`, `N-1` or `s_i`, which is known when `user` is read.
fn fixed_subscript(spec: &InputSpec, names: &Names, text: &str, user: Id) -> Result<Expr, String> {
    let mut operands = Operands::new(names);
    let expr = operands.expr(&subscript(text)?).map_err(|mistake| mistake.cause)?;
    let resolve = |operand: &Operand| match operand {
        Operand::Term(term) => {
            term.candidates.iter().copied().find(|&id| id != user && spec.sees(user, id))
        }
        Operand::Index(_) => None,
    };
    let ids: Option<Vec<Id>> = operands.all.iter().map(resolve).collect();
    let ids = ids.ok_or(format!(
        "the subscript `{text}` must be `i`, `i-1`, or a value that is read before it"
    ))?;
    Ok(expr.renumbered(&ids))
}
