//! The edits of strings.

use super::cells::Cell;
use super::edit::{Constants, Editor};
use crate::input::expr::Expr;

/// Every change of one letter is tried only if there are this few.
const MAX_LETTER_EDITS: usize = 600;
/// The same for every removal and insertion, in a string of this length.
const MAX_RESIZED: usize = 12;

impl<'a> Editor<'a> {
    /// A string that is not empty, with its alphabet and a place in it.
    fn any_letter(&mut self) -> Option<(Cell, &'a [u8], usize)> {
        let cell = *self.cells.texts.get(self.random.below(self.cells.texts.len().max(1)))?;
        let alphabet = self.source.validator.alphabet(cell.id).filter(|it| !it.is_empty())?;
        let length = Some(self.value(cell) as usize).filter(|&length| length > 0)?;
        let anywhere = self.random.below(length);
        Some((
            cell,
            alphabet,
            self.random.pick(&[0, length - 1, anywhere, anywhere, anywhere, anywhere]),
        ))
    }

    /// A lone string with each letter left out, and with a letter put in at each place. Those put in
    /// begin or end a range, as `0` and `9` do.
    fn resizings(&self) -> Vec<(Cell, Vec<u8>)> {
        let [cell] = self.cells.texts[..] else { return Vec::new() };
        let text = &self.document.texts[cell.id][cell.at];
        if text.len() > MAX_RESIZED || (cell.length_at.is_none() && cell.low == cell.high) {
            return Vec::new();
        }
        let alphabet = self.source.validator.alphabet(cell.id).unwrap_or_default();
        let ranges = alphabet.chunk_by(|a, b| a.checked_add(1) == Some(*b));
        let ends = ranges.flat_map(|range| [range[0], range[range.len() - 1]]);
        let without = (0..text.len()).map(|at| [&text[..at], &text[at + 1..]].concat());
        let with = ends.flat_map(|letter| {
            (0..=text.len()).map(move |at| [&text[..at], &[letter], &text[at..]].concat())
        });
        without.chain(with).map(|text| (cell, text)).collect()
    }

    pub fn nth_letter(&mut self, nth: usize) -> Option<()> {
        let mut resizings = self.resizings();
        let Some(nth) = nth.checked_sub(resizings.len()) else {
            let (cell, text) = resizings.swap_remove(nth);
            return self.replace_text(cell, text);
        };
        let letters = self.cells.texts.iter().flat_map(|&cell| {
            let alphabet = self.source.validator.alphabet(cell.id).unwrap_or_default();
            (0..self.value(cell) as usize)
                .flat_map(move |at| alphabet.iter().map(move |&it| (cell, at, it)))
        });
        let mut others =
            letters.filter(|&(cell, at, it)| self.document.texts[cell.id][cell.at][at] != it);
        others.clone().nth(MAX_LETTER_EDITS).is_none().then_some(())?;
        let (cell, at, letter) = others.nth(nth)?;
        self.document.texts[cell.id][cell.at][at] = letter;
        Some(())
    }

    pub fn change_text(&mut self) -> Option<()> {
        let (cell, alphabet, at) = self.any_letter()?;
        let text = &mut self.document.texts[cell.id][cell.at];
        let other = self.random.below(text.len());
        let (letter, part) = (text[at], at.min(other)..=at.max(other));
        match self.random.below(10) {
            0..5 => text[at] = self.random.pick(alphabet),
            5 | 6 => text[other] = letter,
            7 => text.swap(at, other),
            8 => text[part].reverse(),
            _ => text[part].fill(letter),
        }
        Some(())
    }

    /// Writes a piece of one string over a part of another, or of itself.
    pub fn tie_texts(&mut self) -> Option<()> {
        let ((from, _, start), (to, ..)) = (self.any_letter()?, self.any_letter()?);
        let mut piece = self.document.texts[from.id][from.at].clone();
        match self.random.below(6) {
            0 => piece.reverse(),
            1 => piece.rotate_left(start),
            2 => drop(piece.drain(..start)),
            3 => self.random.shuffle(&mut piece),
            _ => {}
        }
        self.write_word(to, &piece)
    }

    pub fn put_word(&mut self, constants: &Constants) -> Option<()> {
        let (cell, alphabet, _) = self.any_letter()?;
        let fits = |word: &&[u8]| !word.is_empty() && word.iter().all(|it| alphabet.contains(it));
        let words: Vec<&[u8]> = constants.words.iter().map(Vec::as_slice).filter(fits).collect();
        let mut word = self.any(&words)?.to_vec();
        // A string that is little but these words, as a program that looks for "ab" needs "aabb".
        if self.random.percent(50) {
            let length = self.value(cell) as usize;
            while word.len() < length {
                let other = [self.random.pick(alphabet)];
                word.extend(if self.random.percent(20) { &other[..] } else { self.any(&words)? });
            }
            self.document.texts[cell.id][cell.at].copy_from_slice(&word[..length]);
            return Some(());
        }
        if self.random.percent(30) {
            word.extend(self.any(&words)?);
        }
        self.write_word(cell, &word)
    }

    /// Makes the word the whole string if its length allows, or else writes it over a part.
    fn write_word(&mut self, cell: Cell, word: &[u8]) -> Option<()> {
        let can_be_whole = match cell.length_at {
            Some(_) => self.document.len(cell.id) <= 2,
            None => cell.allows(word.len() as i128),
        };
        if can_be_whole && self.random.percent(40) {
            return self.replace_text(cell, word.to_vec());
        }
        let text = &mut self.document.texts[cell.id][cell.at];
        let last = text.len().saturating_sub(word.len());
        let anywhere = self.random.below(last + 1);
        let start = self.random.pick(&[0, last, anywhere]);
        text[start..].iter_mut().zip(word).for_each(|(old, new)| *old = *new);
        Some(())
    }

    pub fn resize_text(&mut self) -> Option<()> {
        let (cell, alphabet, at) = self.any_letter()?;
        let mut text = self.document.texts[cell.id][cell.at].clone();
        match self.random.below(6) {
            0 | 1 => drop(text.remove(at)),
            2 => text.insert(at, text[at]),
            3 => text.insert(at, self.random.pick(alphabet)),
            4 => text.push(self.random.pick(alphabet)),
            _ => text.extend_from_within(at..),
        }
        self.replace_text(cell, text)
    }

    /// The number that gives the string's length follows it.
    fn replace_text(&mut self, cell: Cell, text: Vec<u8>) -> Option<()> {
        let validator = &self.source.validator;
        let count = validator.bounds.of[cell.id].count.as_ref().and_then(Expr::linear);
        if let (Some((size, 1, offset)), Some(at)) = (count, cell.length_at)
            && validator.spec.is_number(size)
        {
            self.document.numbers[size][at] = text.len() as i128 - offset;
        }
        self.document.texts[cell.id][cell.at] = text;
        Some(())
    }
}
