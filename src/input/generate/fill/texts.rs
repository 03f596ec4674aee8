//! Fills in a string.

use super::Filler;
use crate::input::expr::{Id, Values};
use crate::input::generate::strings;
use crate::input::spec::{Amount, Counted, Property, Test};

impl Filler<'_> {
    pub(super) fn text(&mut self, id: Id, length: i128) -> Option<Vec<u8>> {
        let length = self.affordable(length)?;
        if let Some((template, _)) =
            self.hints.template.filter(|_| self.kept(id) == Some(length as i128))
        {
            return Some(template.texts[id][self.document.len(id)].clone());
        }
        let tests = self.validator.tests(id);
        let has = |property| {
            tests.clone().any(|test| matches!(test, Test::Is(_, other) if *other == property))
        };
        let alphabet = self.validator.alphabet(id)?;
        if has(Property::Balanced) {
            return length
                .is_multiple_of(2)
                .then(|| strings::brackets(self.random, length, alphabet))?;
        }
        if has(Property::Unrepeated) {
            let mut letters = alphabet.to_vec();
            let few =
                if self.random.percent(50) { letters.len() } else { letters.len().min(length + 1) };
            self.random.shuffle(&mut letters[..few]);
            return letters.get(..length).map(<[u8]>::to_vec);
        }
        let marks = self.marks(id);
        if self.plans[id].palette.is_empty() || self.is_retry || self.spec.row_of(id).is_none() {
            let plain: Vec<u8> = alphabet
                .iter()
                .copied()
                .filter(|letter| marks.iter().all(|mark| mark.0 != *letter))
                .collect();
            let plain = if plain.is_empty() { alphabet.to_vec() } else { plain };
            self.plans[id].palette =
                if self.is_retry { plain } else { strings::palette(self.random, &plain) };
        }
        let earlier = self.last_text.replace(id).and_then(|last| self.document.texts[last].last());
        let is_usable = |earlier: &&Vec<u8>| {
            marks.is_empty()
                && !earlier.is_empty()
                && earlier.iter().all(|letter| alphabet.contains(letter))
        };
        let chance = if self.spec.row_of(id).is_some() { 15 } else { 40 };
        let mut text = match earlier.filter(is_usable) {
            Some(earlier) if !self.is_retry && self.random.percent(chance) => {
                strings::piece_of(self.random, length, earlier, alphabet)
            }
            _ => strings::text(self.random, length, &self.plans[id].palette),
        };
        for test in tests.clone() {
            strings::top_up(self.random, std::slice::from_mut(&mut text), test, Some(alphabet))?;
        }
        self.mend_spots(id, &mut text, alphabet)?;
        if (has(Property::Numeral) || has(Property::NumeralOrZero) && length > 1)
            && *text.first()? == b'0'
        {
            text[0] = *alphabet.last()?;
        }
        if self.spec.row_of(id).is_none() {
            strings::place_marks(self.random, std::slice::from_mut(&mut text), &marks)?;
        }
        Some(text)
    }

    /// The letters of a string or a grid that are counted, and how many of each to place.
    pub(super) fn marks(&mut self, id: Id) -> Vec<(u8, usize)> {
        let mark = |test: &Test| match *test {
            Test::Has(owner, letter, times) if owner == id => Some((letter, times)),
            Test::Count(Counted::Letter(owner, letter), amount, ref bound) if owner == id => {
                let bound = bound.eval(&self.env)?;
                let cells = self.env.get(id)?
                    * self
                        .spec
                        .row_of(id)
                        .and_then(|row| self.document.numbers[row].last().copied())
                        .unwrap_or(1);
                let times = match amount {
                    Amount::Exactly => bound,
                    Amount::AtMost => self.random.between(0, bound.min(cells)),
                    Amount::AtLeast => self.random.between(bound, cells),
                };
                Some((letter, usize::try_from(times).ok()?))
            }
            _ => None,
        };
        self.validator.tests(self.spec.row_of(id).unwrap_or(id)).filter_map(mark).collect()
    }

    /// Whether a string is unlike each earlier one that it must differ from.
    pub(super) fn differs(&self, id: Id, text: &Vec<u8>) -> bool {
        let is_same = |test: &Test| matches!(test, Test::Differ(earlier, _) if self.document.texts[*earlier].last() == Some(text));
        !self.validator.tests(id).any(is_same)
    }

    /// Changes the letters that their places do not allow.
    fn mend_spots(&mut self, id: Id, text: &mut [u8], alphabet: &[u8]) -> Option<()> {
        for test in self.validator.tests(id) {
            let Test::LettersAt(spot, letters) = test else { continue };
            let allowed: Vec<u8> =
                letters.iter().copied().filter(|letter| alphabet.contains(letter)).collect();
            let is_meant = spot.offsets(self.spec, &self.env);
            for (at, letter) in text.iter_mut().enumerate() {
                if is_meant(at) && !letters.contains(letter) {
                    *letter = *allowed.get(self.random.below(allowed.len().max(1)))?;
                }
            }
        }
        Some(())
    }
}
