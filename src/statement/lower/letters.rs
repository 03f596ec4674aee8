//! Turns what is said of a string's letters into tests.

use super::lowering::Lowering;
use super::subjects::{About, Named};
use crate::input::expr::{Expr, Id};
use crate::input::spec::{
    Amount, Counted, INTEGER, Kind, Property, Relation, Repeat, Spot, Test, Until,
};
use crate::statement::grammar::{subscript, subscripts};
use crate::statement::tree::{Choice, Math, Position, Sign, Trait};

impl Lowering<'_> {
    /// Whether the layout gives a string its length, as in `c_1c_2...c_N`.
    fn has_length(&self, id: Id) -> bool {
        self.spec.rules.iter().any(|rule| matches!(&rule.test, Test::Compare(left, Relation::Equal, _) if *left == Expr::length(id)))
    }

    pub fn of_text(&mut self, about: &About, found: &Trait) -> Result<Vec<Test>, String> {
        let mut tests = Vec::new();
        for (id, index) in &about.named.all {
            let is_each =
                !index.is_empty() && !about.named.of_letters && self.spec.row_of(*id).is_some();
            let is_text = matches!(self.spec.kind(*id), Kind::Text | Kind::Unknown);
            tests.extend(match found {
                // Digits that a number is said to consist of say no more than its bounds do.
                Trait::Letters(letters)
                    if !is_text && letters.len() == 10 && self.setting.is_statement =>
                {
                    continue;
                }
                Trait::Letters(letters) => Some(Test::Alphabet(
                    *id,
                    (0..=u8::MAX).filter(|letter| letters.contains(letter)).collect(),
                )),
                Trait::OneLetter if about.named.of_letters || self.has_length(*id) => None,
                Trait::OneLetter => {
                    Some(Test::Compare(Expr::length(*id), Relation::Equal, Expr::Number(1)))
                }
                Trait::NoLeadingZero
                    if !is_text || self.spec.kind(*id) == Kind::Unknown && self.is_bounded(*id) =>
                {
                    continue;
                }
                Trait::NoLeadingZero => Some(Test::Is(vec![*id], Property::Numeral)),
                Trait::Has(letters, sign, times) => {
                    Some(self.letter_count(*id, letters, (*sign, times), is_each)?)
                }
                _ => return Err("this can't be said of a string".into()),
            });
            self.set_kind(&[(*id, String::new())], Kind::Text);
        }
        Ok(tests)
    }

    /// With `is_each`, the count is that of each row of a grid.
    pub fn letter_count(
        &mut self,
        id: Id,
        letters: &[u8],
        (sign, times): (Sign, &Math),
        is_each: bool,
    ) -> Result<Test, String> {
        let (amount, bound) = self.amount(sign, times, self.spec.row_of(id).unwrap_or(id))?;
        let constant = bound.constant().and_then(|times| usize::try_from(times).ok());
        Ok(match (letters, amount, constant) {
            ([_, ..], Amount::AtLeast, Some(times)) => {
                Test::HasAtLeast(id, letters.to_vec(), times, is_each)
            }
            _ if is_each && self.setting.is_statement => {
                return Err("a row of a grid can only have `at least` so many of a letter".into());
            }
            ([letter], Amount::Exactly, Some(times)) => Test::Has(id, *letter, times),
            ([letter], ..) => Test::Count(Counted::Letter(id, *letter), amount, bound),
            _ => {
                return Err(
                    "several letters can only be counted together as `at least` a number".into()
                );
            }
        })
    }

    pub fn one_of(&mut self, named: &Named, choices: &[Choice]) -> Vec<Test> {
        let number = |choice: &Choice| {
            choice.text.parse::<i64>().ok().filter(|_| !choice.is_quoted).map(i128::from)
        };
        let numbers: Option<Vec<i128>> = choices.iter().map(number).collect();
        let are_letters = choices.iter().all(|choice| choice.text.len() == 1);
        let letters = || {
            (0..=u8::MAX)
                .filter(|letter| choices.iter().any(|choice| choice.text.as_bytes() == [*letter]))
                .collect()
        };
        let mut tests = Vec::new();
        for id in &named.ids() {
            let is_text = self.spec.kind(*id) == Kind::Text;
            let is_long = is_text && (!self.setting.is_statement || self.has_length(*id));
            let as_numbers = || {
                choices
                    .iter()
                    .map(|choice| choice.text.parse().ok())
                    .collect::<Option<_>>()
                    .filter(|_| self.spec.is_number(*id))
            };
            let (test, kind) = match numbers.clone().filter(|_| !is_text).or_else(as_numbers) {
                _ if are_letters && (is_long || named.of_letters && !self.spec.is_number(*id)) => {
                    (Test::Alphabet(*id, letters()), Kind::Text)
                }
                Some(numbers) => (Test::Among(*id, numbers), INTEGER),
                None => (
                    Test::Words(*id, choices.iter().map(|choice| choice.text.clone()).collect()),
                    Kind::Text,
                ),
            };
            self.set_kind(&[(*id, String::new())], kind);
            tests.push(test);
        }
        tests
    }

    /// The tests of a trait that gives the letters of some places only, as in `S_{1,1} is "."`.
    pub fn at_spots(&mut self, about: &About, found: &Trait) -> Result<Option<Vec<Test>>, String> {
        let (position, letters) = match found {
            Trait::At(position, letters) => (Some(*position), letters.clone()),
            Trait::Letters(letters) => (about.subject.letter, letters.clone()),
            Trait::OneOf(choices) if choices.iter().all(|choice| choice.text.len() == 1) => (
                about.subject.letter,
                choices.iter().flat_map(|choice| choice.text.bytes()).collect(),
            ),
            _ => return Ok(None),
        };
        let letters: Vec<u8> = (0..=u8::MAX).filter(|letter| letters.contains(letter)).collect();
        let mut spots = Vec::new();
        for (id, index) in &about.named.all {
            match self.spec.kind(*id) {
                Kind::Text => spots.push(self.spot(*id, index, position)?),
                _ if position.is_some() => return Err("only a string has letters".into()),
                _ => return Ok(None),
            }
        }
        // `S_1` and `S_2` are all of a string of two letters.
        let is_whole = |spot: &Spot| {
            let listed = spots.iter().filter(|other| other.id == spot.id).count() as i128;
            let length =
                Test::Compare(Expr::length(spot.id), Relation::Equal, Expr::Number(listed));
            spot.row.is_none()
                && (spot.place.is_none() || self.spec.rules.iter().any(|rule| rule.test == length))
        };
        let test = |spot: &Spot| Test::LettersAt(spot.clone(), letters.clone());
        let is_partial = position.is_some() || !spots.iter().all(is_whole);
        Ok(is_partial.then(|| spots.iter().map(test).collect()))
    }

    /// The tests of one `cell` of a grid, or of all those round its edge.
    pub fn in_grid(
        &mut self,
        about: &About,
        cell: Option<&[Math; 2]>,
        letters: &[u8],
    ) -> Result<Vec<Test>, String> {
        let is_grid =
            |id: &Id| self.spec.kind(*id) == Kind::Text && self.spec.subscripts(*id).len() == 1;
        let id = about.named.ids().into_iter().rfind(is_grid).ok_or("there is no grid")?;
        let whole = self.spot(id, "", None)?;
        let rows = self.spec.repeats().into_iter().find(|it| Some(it.id) == self.spec.row_of(id));
        let Some(Repeat { first, until: Until::Index(last), .. }) = rows.cloned() else {
            return Err("the grid has no last row".into());
        };
        let spots = match cell {
            Some([row, place]) => {
                vec![(Some(self.known_before(row, id)?), Some(self.known_before(place, id)?))]
            }
            None => vec![
                (Some(first), None),
                (Some(last), None),
                (None, Some(Expr::Number(whole.first))),
                (None, Some(Expr::length(id).plus(whole.first - 1))),
            ],
        };
        let test = |(row, place)| Test::LettersAt(Spot { row, place, ..whole }, letters.to_vec());
        Ok(spots.into_iter().map(test).collect())
    }

    fn spot(&mut self, id: Id, index: &str, position: Option<Position>) -> Result<Spot, String> {
        let (row, depth) = (self.spec.row_of(id), self.spec.subscripts(id).len());
        let starts = self
            .spec
            .repeats()
            .into_iter()
            .find(|it| Some(it.id) == row)
            .and_then(|it| it.first.constant());
        let first = i128::from(starts != Some(0));
        let mut spot = Spot { id, row: None, place: None, first, is_excepted: false };
        let mut parts = if index.is_empty() { Vec::new() } else { subscripts(index) };
        // `S_{HW}` has two subscripts with no comma between them.
        if depth == 1
            && index.len() == 2
            && index.bytes().all(|it| it.is_ascii_alphanumeric())
            && position.is_none()
            && self.has_length(id)
        {
            parts = vec![&index[..1], &index[1..]];
        }
        if depth > 1 && position.is_none() || position.is_none() && parts.len() != depth + 1 {
            return Ok(spot);
        }
        let names = self.setting.names;
        let is_free =
            |part: &str| matches!(part.as_bytes(), [letter] if names.is_index(*letter as char));
        if let Some(part) = parts.first().filter(|part| depth == 1 && !is_free(part)) {
            spot.row = Some(self.known_before(&subscript(part)?, id)?);
        }
        spot.place = match (position, row, &parts[..]) {
            (Some(Position::After(before)), ..) => Some(Expr::Number(first + before as i128)),
            (Some(Position::Before(after)), ..) => {
                Some(Expr::length(id).plus(first - 1 - after as i128))
            }
            (_, Some(row), [one, same]) if one == same && is_free(one) => Some(Expr::Var(row)),
            (.., [.., last]) if !is_free(last) => Some(self.known_before(&subscript(last)?, id)?),
            _ => None,
        };
        self.narrow_spot(&mut spot, parts.last().copied().unwrap_or_default())?;
        Ok(spot)
    }

    /// Applies a condition such as `j != i` or `j = 1`, where `j` is the `letter` of a place.
    fn narrow_spot(&mut self, spot: &mut Spot, letter: &str) -> Result<(), String> {
        for chain in self.conditions.clone() {
            let is_letter = |math: &Math| matches!(math, Math::Name(word) if word.name == letter && word.index.is_empty());
            let other = match (&chain.lists.concat()[..], &chain.signs[..]) {
                ([Math::Number(0 | 1), ..], [Sign::AT_MOST, Sign::AT_MOST | Sign::LESS]) => {
                    continue;
                }
                ([own, other] | [other, own], [Sign::EQUAL | Sign::UNEQUAL])
                    if is_letter(own) && spot.row.is_none() && spot.place.is_none() =>
                {
                    other.clone()
                }
                _ => {
                    return Err("a letter's place can only be equal or unequal to something".into());
                }
            };
            spot.is_excepted = chain.signs == [Sign::UNEQUAL];
            spot.place = Some(match (&other, self.spec.row_of(spot.id)) {
                (Math::Name(word), Some(row)) if word.name == "i" => Expr::Var(row),
                _ => self.known_before(&other, spot.id)?,
            });
        }
        Ok(())
    }
}
