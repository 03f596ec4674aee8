//! Promises about the cells of a grid, in the story's words for them.

use super::cursor::Cursor;
use super::glossary::letter_of;
use super::tokens::Token;
use crate::statement::tree::{Claim, Math, Noun, Subject, Trait};

const CELLS: &str = "cell|cells|square|squares|tile|tiles";

impl Cursor<'_> {
    /// The letter that `black squares` or `start` stands for.
    pub fn glossed_letter(&mut self) -> Option<u8> {
        self.attempt(|cursor| {
            let word = cursor.take(Token::is_english)?;
            let letter = cursor.vocabulary.glossary.letter(&word.key)?;
            cursor.eat(CELLS);
            (cursor.is_at_boundary() || cursor.sees("in|on")).then_some(letter)
        })
    }

    /// `the squares (1, 1) and (H, W) are empty`, `all cells on the border are "#"`.
    pub fn cell_promise(&mut self) -> Option<Vec<Claim>> {
        let subject = Subject {
            noun: Noun::Strings,
            is_everywhere: true,
            place: self.place(),
            ..Subject::default()
        };
        let is_border = self.eat(&format!("*all|the|every|each outermost|border|boundary {CELLS}"))
            || self.eat(&format!(
                "*all|the|every|each {CELLS} on the perimeter|border|boundary|edge ?of_the_grid"
            ));
        let mut cells = Vec::new();
        while !is_border && (cells.is_empty() || self.eat("and")) {
            (self.eat(&format!("?the {CELLS}")) || !cells.is_empty()).then_some(())?;
            let Math::Tuple(members, false) = self.math()? else { return None };
            cells.push(<[Math; 2]>::try_from(members).ok()?);
        }
        let is_denied = self.choose(&[
            ("is|are not", true),
            ("does|do not contain|have", true),
            ("is|are", false),
        ])?;
        self.eat("a|an");
        let letter = self
            .take(|token| letter_of(token).is_some())
            .and_then(letter_of)
            .or_else(|| self.glossed_letter())?;
        let letters: Vec<u8> =
            (b'!'..=b'~').filter(|other| (*other == letter) != is_denied).collect();
        let traits = cells
            .into_iter()
            .map(|cell| Trait::Cell(cell, letters.clone()))
            .chain(is_border.then(|| Trait::Border(letters.clone())));
        let traits = traits.map(|found| (found, subject.place)).collect();
        Some(vec![Claim::Is(subject, traits)])
    }
}
