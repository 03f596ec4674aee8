//! Puts together the lines that prose describes one by one.

use super::clause::Content;
use super::locators::{CASE, Locator};
use super::rivals::{self, GAP, downwards};
use crate::statement::tree::{Block, Entry, Item, Layout, Part, Place, Word};

/// Prose that describes more lines, or nests deeper, is not read further.
const MAX_LINES: usize = 100;
const MAX_LEVELS: usize = 4;

/// The whole input, or a part of it that repeats.
#[derive(Clone, Default)]
pub struct Level {
    noun: String,
    /// `None` for up to the end of the input.
    count: Option<String>,
    pub entries: Vec<Entry>,
}

#[derive(Clone)]
pub struct Outline {
    /// The open parts, from the whole input inwards.
    levels: Vec<Level>,
    /// Where the next values go.
    next: Option<(Locator, Place)>,
    /// The count of lines that are announced and not yet described, and whether "each" was said.
    announced: Option<(String, bool, Place)>,
    /// The values of the last line have no names, so a later sentence may describe them again.
    pub is_unnamed: bool,
    /// The count of tests.
    pub tests: Option<String>,
    /// There are said to be several tests.
    pub is_multiple: bool,
    pub closing: Option<Vec<String>>,
    /// Where lines were announced that nothing described.
    pub gaps: Vec<Place>,
}

impl Default for Outline {
    fn default() -> Self {
        let (next, announced, is_unnamed, tests, is_multiple, closing, gaps) = Default::default();
        Self {
            levels: vec![Level::default()],
            next,
            announced,
            is_unnamed,
            tests,
            is_multiple,
            closing,
            gaps,
        }
    }
}

pub fn block(body: Vec<Entry>, count: Option<String>, place: Place) -> Entry {
    Entry::Block(Block { body, from: "1".into(), to: count, place })
}

impl Outline {
    pub fn entries(&mut self) -> &mut Vec<Entry> {
        let top = self.levels.len() - 1;
        &mut self.levels[top].entries
    }

    pub fn is_waiting(&self) -> bool {
        self.next.is_some() || self.announced.is_some() || self.levels[0].entries.is_empty()
    }

    /// Whether the values that come next are in a line that repeats.
    pub fn is_repeated(&self) -> bool {
        self.announced.is_some()
            || self.levels.len() > 1
            || matches!(self.next, Some((Locator::EachLine | Locator::Line { of: Some(_), .. }, _)))
    }

    pub fn locate(&mut self, locator: Locator, place: Place) {
        match locator {
            Locator::Tests { count } => self.tests = Some(count),
            Locator::Vague if self.next.is_some() || self.announced.is_some() => {}
            // "The tests follow. Each of the next t lines ..." announces them twice.
            Locator::Lines { count, .. }
                if self.levels.last().is_some_and(|top| {
                    top.entries.is_empty() && top.count.as_ref() == Some(&count)
                }) =>
            {
                self.next = Some((Locator::Vague, place));
            }
            Locator::Lines { count, is_each } => {
                if self.announced.as_ref().is_none_or(|(known, ..)| *known != count)
                    && count.parse::<u8>().is_err()
                {
                    self.fill_gap();
                }
                (self.announced, self.next) = (Some((count, is_each, place)), None);
            }
            Locator::EachLine if self.announced.is_some() => {
                self.announced.iter_mut().for_each(|(_, is_each, _)| *is_each = true)
            }
            Locator::EachTest => {
                self.open_tests();
                self.next = self
                    .next
                    .take()
                    .or(self.entries().is_empty().then_some((Locator::Vague, place)));
            }
            Locator::Line { is_first, ref of } => {
                if !is_first {
                    self.fill_gap();
                }
                if of.as_deref() == Some(CASE) {
                    self.open_tests();
                }
                self.next = Some((locator, place));
            }
            _ => self.next = Some((locator, place)),
        }
    }

    /// Lines that were announced and never described are taken to have one value each.
    fn fill_gap(&mut self) {
        let line = |place: Place| {
            Entry::Line(vec![Item::Word(Word::new(&format!("{GAP}{}", place.line), place))])
        };
        if let Some((Locator::Line { .. }, place)) = self.next.take() {
            self.entries().push(line(place));
            self.gaps.push(place);
        }
        // "Each test consists of two lines" only sums up the lines that are described next.
        if let Some((count, _, place)) = self.announced.take()
            && !self.entries().is_empty()
        {
            self.entries().push(block(vec![line(place)], Some(count), place));
            self.gaps.push(place);
        }
    }

    /// The last value of the last line, if that is not repeated.
    fn last_count(&mut self) -> Option<String> {
        let Entry::Line(items) = self.entries().last()? else { return None };
        let Item::Word(word) = items.last()? else { return None };
        Some(format!("{}{}", word.name, word.index))
    }

    /// The value on the last line, if it is the only one there.
    pub fn size(&mut self) -> Option<String> {
        let is_alone = matches!(self.entries().last()?, Entry::Line(items) if items.len() == 1);
        self.last_count().filter(|count| is_alone && self.tests.as_ref() != Some(count))
    }

    /// The made-up names of the last line's values, which from now on count as named.
    pub fn take_unnamed(&mut self, count: usize) -> Option<Vec<String>> {
        (self.is_unnamed
            && self.announced.is_none()
            && !matches!(self.next, Some((Locator::Line { .. }, _))))
        .then_some(())?;
        let last = Layout { main: vec![self.entries().last()?.clone()], ..Layout::default() };
        let names: Vec<String> =
            last.words().into_iter().map(|(word, _)| word.name.clone()).collect();
        (names.len() == count).then(|| {
            (self.is_unnamed, self.next) = (false, None);
            names
        })
    }

    pub fn open_tests(&mut self) {
        if self.levels.len() > 1 {
            return;
        }
        let announced = self
            .announced
            .as_ref()
            .map(|(count, ..)| count.clone())
            .filter(|count| count.parse::<u8>().is_err());
        let is_alone = matches!(&self.entries()[..], [Entry::Line(items)] if items.len() == 1)
            && (self.is_multiple || announced.is_some());
        let count =
            self.tests.clone().or_else(|| self.last_count().filter(|_| is_alone)).or(announced);
        if count.is_some() {
            self.announced = None;
            self.levels.push(Level { noun: CASE.into(), count, entries: Vec::new() });
        }
    }

    /// A "first line" after other lines is the first of a part that repeats.
    fn open_part(&mut self, noun: Option<String>) {
        let announced = self
            .announced
            .take()
            .map(|(count, ..)| count.trim_start_matches(['2', '3', '*', ' ']).to_owned());
        let top = &self.levels[self.levels.len() - 1];
        if top.entries.is_empty() || self.levels.len() >= MAX_LEVELS {
            return;
        }
        let tests = self.tests.clone().filter(|_| self.levels.len() == 1);
        if let Some(count) =
            tests.or(announced.filter(|count| !count.is_empty())).or_else(|| self.last_count())
        {
            self.levels.push(Level {
                noun: noun.unwrap_or_default(),
                count: Some(count),
                entries: Vec::new(),
            });
        }
    }

    /// Adds a line's values, unless they only describe it again. `is_new`: some name is new.
    pub fn add(&mut self, content: &Content, is_new: bool, is_continued: bool) -> bool {
        let (mut items, next) = (content.items.clone(), self.next.take());
        let place =
            items.iter().flat_map(Item::words).next().map(|word| word.place).unwrap_or_default();
        match next {
            _ if self.entries().len() >= MAX_LINES => return false,
            Some((Locator::Line { is_first: true, of }, _)) => self.open_part(of),
            Some((Locator::Line { .. }, _)) => self.open_tests_for(&items),
            _ if self.announced.is_some() => {
                let (count, is_each, _) = self.announced.take().unwrap_or_default();
                // In "the next n lines contain n integers", each line has one.
                let is_series =
                    matches!(&items[..], [Item::Word(a), Item::Word(b)] if a.name == b.name);
                if count == items.len().to_string()
                    && !is_each
                    && (items.len() > 2 || is_series)
                    && !content.is_unnamed
                {
                    self.entries().extend(downwards(&[Entry::Line(items)], true));
                    return true;
                }
                if let [Item::Row(row)] = &items[..]
                    && row.to.as_ref() == Some(&count)
                    && !row.is_joined
                    && (!is_each || content.is_column)
                {
                    items = row.words.iter().cloned().map(Item::Word).collect();
                }
                self.entries().push(block(vec![Entry::Line(items)], Some(count), place));
                self.is_unnamed = content.is_unnamed;
                return true;
            }
            // "Each of them" is the test that has just begun.
            Some((Locator::EachLine, _)) if self.levels.len() > 1 && self.entries().is_empty() => {}
            Some((Locator::EachLine, _))
                if !matches!(self.entries().last(), Some(Entry::Block(_))) =>
            {
                let count = self
                    .tests
                    .clone()
                    .filter(|_| self.levels.len() == 1)
                    .or_else(|| self.last_count());
                self.entries().push(block(vec![Entry::Line(items)], count, place));
                self.is_unnamed = content.is_unnamed;
                return true;
            }
            _ if self.entries().is_empty() => {}
            _ if self.amend(content, is_continued) => return true,
            Some((Locator::EachLine, _)) => return false,
            _ if content.is_unnamed && self.tests.is_none() || !is_new => return false,
            _ => self.open_tests_for(&items),
        }
        let line = vec![Entry::Line(items)];
        self.entries().extend(if content.is_column { downwards(&line, true) } else { line });
        self.is_unnamed = content.is_unnamed;
        true
    }

    /// What follows the count of tests is a test, unless that count is its length.
    fn open_tests_for(&mut self, items: &[Item]) {
        let is_counted = |item: &Item| matches!(item, Item::Row(row) if row.to == self.tests);
        if self.tests.is_some()
            && !items.iter().any(is_counted)
            && matches!(self.entries()[..], [Entry::Line(_)])
        {
            self.open_tests();
        }
    }

    /// Lengthens the last line, or gives its values their names.
    fn amend(&mut self, content: &Content, is_continued: bool) -> bool {
        let is_unnamed = self.is_unnamed;
        let last = match self.entries().last_mut() {
            Some(Entry::Block(block)) => block.body.last_mut(),
            last => last,
        };
        let Some(Entry::Line(items)) = last else { return false };
        if is_continued {
            items.extend(content.items.iter().cloned());
        } else if is_unnamed
            && !content.is_unnamed
            && items.len() <= content.items.len()
            && matches!(items[0], Item::Row(_)) == matches!(content.items[0], Item::Row(_))
        {
            items.clone_from(&content.items);
            self.is_unnamed = false;
        } else {
            return false;
        }
        true
    }

    /// The layout, and where there may be tests up to the end of the input, its rival.
    pub fn finish(&mut self, mut parts: Vec<Part>) -> Vec<Layout> {
        self.fill_gap();
        let mut levels = self.levels.clone();
        while let Some(level) = levels.pop() {
            let Some(outer) = levels.last_mut() else {
                let layout = Layout { main: level.entries, parts, is_guessed: false };
                let is_open = (self.is_multiple || self.closing.is_some()) && self.tests.is_none();
                return rivals::with_open_end(layout, is_open, self.closing.as_deref());
            };
            let name = if level.noun == CASE || self.tests == level.count {
                CASE.into()
            } else {
                "part".repeat(parts.len() + 1)
            };
            if !level.entries.is_empty() {
                let place = Place::default();
                outer.entries.push(block(
                    vec![Entry::Line(vec![Item::Word(Word::new(&name, place))])],
                    level.count,
                    place,
                ));
                parts.push(Part { name, place, kinds: vec![level.entries] });
            }
        }
        Vec::new()
    }
}
