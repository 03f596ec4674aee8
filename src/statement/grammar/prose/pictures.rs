//! Puts together a statement's pictures of its format: the whole input, and then its parts.

use super::locators::Locator;
use super::outline::Outline;
use crate::statement::grammar::format;
use crate::statement::tree::{Entry, Item, Layout, Part, Place, Word};

const MAX_PARTS: usize = 8;

pub struct Pictures {
    pub outline: Outline,
    parts: Vec<Part>,
    /// Where a picture could not be folded.
    pub fault: Option<Place>,
}

pub fn names(lines: &[Entry]) -> Vec<String> {
    let layout = Layout { main: lines.to_vec(), ..Layout::default() };
    layout
        .words()
        .into_iter()
        .flat_map(|(word, _)| [word.name.clone(), format!("{}{}", word.name, word.index)])
        .collect()
}

/// A name such as `query` that is alone on a repeated line, and that no part defines yet.
pub fn placeholder<'a>(entries: &'a [Entry], parts: &[Part]) -> Option<&'a Word> {
    entries.iter().find_map(|entry| {
        let Entry::Block(block) = entry else { return None };
        let [Entry::Line(items)] = &block.body[..] else { return None };
        let [Item::Word(word)] = &items[..] else { return None };
        (word.name.len() > 1
            && parts.iter().all(|part| !part.name.eq_ignore_ascii_case(&word.name)))
        .then_some(word)
    })
}

fn begins_kind(entry: &Entry) -> bool {
    matches!(entry, Entry::Line(items) if matches!(items.first(), Some(Item::Literal(_))))
}

impl Pictures {
    /// Of the prose before the first picture, only a count of tests is kept.
    pub fn after(prose: &Outline) -> Self {
        let mut outline = prose.clone();
        outline.open_tests();
        if !outline.entries().is_empty() || outline.tests.is_none() {
            outline = Outline::default();
            outline.is_multiple = prose.is_multiple;
        }
        Self { outline, parts: Vec::new(), fault: None }
    }

    /// After a picture of nothing but `T`, "each test case" begins a part.
    pub fn announce(&mut self, locator: &Locator) {
        if matches!(&self.outline.entries()[..], [Entry::Line(items)] if items.len() == 1) {
            self.outline.is_multiple = true;
            self.outline.locate(locator.clone(), Place::default());
            self.outline.open_tests();
        }
    }

    /// `is_choice`: each line is said to be one of several formats.
    pub fn add(&mut self, lines: Vec<Entry>, is_choice: bool) {
        let inner = self
            .parts
            .iter()
            .flat_map(|part| &part.kinds)
            .find_map(|kind| placeholder(kind, &self.parts));
        let open = placeholder(self.outline.entries(), &self.parts).or(inner).cloned();
        let is_kinds = lines.first().is_some_and(begins_kind);
        let is_split =
            |_: &Entry, next: &Entry| !(is_kinds && begins_kind(next) || is_choice && !is_kinds);
        let is_first = self.outline.entries().is_empty();
        let folded: Result<Vec<_>, _> = lines
            .chunk_by(|a, b| is_first || is_split(a, b))
            .map(|kind| format::fold(kind.to_vec()))
            .collect();
        let has_room = self.parts.len() < MAX_PARTS;
        match (folded, open, self.parts.last_mut()) {
            (Err(mistake), ..) => self.fault = Some(Place { line: mistake.line, column: 1 }),
            (Ok(kinds), Some(word), _) if has_room => {
                self.parts.push(Part { name: word.name, place: word.place, kinds })
            }
            (Ok(kinds), _, Some(part)) if is_kinds && part.kinds.len() < MAX_PARTS * 4 => {
                part.kinds.extend(kinds)
            }
            (Ok(kinds), _, None) if is_first => self.outline.entries().extend(kinds.concat()),
            // A later picture that defines nothing is an example.
            _ => {}
        }
    }

    pub fn finish(mut self) -> Vec<Layout> {
        if self.fault.is_some() { Vec::new() } else { self.outline.finish(self.parts) }
    }
}
