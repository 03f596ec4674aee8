//! Other layouts that the same words may stand for. The samples decide among them.

use super::locators::CASE;
use crate::statement::tree::{Block, Entry, Item, Layout, Part, Place, Row, Word};

/// Begins the name of the one value that a line is given if nothing describes it.
pub const GAP: &str = "line";
/// Only so many such lines are tried with other contents, and with so many counts each.
const MAX_GAPS: usize = 2;
const MAX_COUNTS: usize = 3;

/// The same values with each round of a row on a line of its own, and if asked, each other value.
pub fn downwards(entries: &[Entry], parts_values: bool) -> Vec<Entry> {
    let own_line = |item: &Item| match item {
        Item::Row(Row { words, from, to: to @ Some(_), is_joined: false }) => {
            let body = vec![Entry::Line(words.iter().cloned().map(Item::Word).collect())];
            Entry::Block(Block { body, from: from.clone(), to: to.clone(), place: words[0].place })
        }
        _ => Entry::Line(vec![item.clone()]),
    };
    let each = |entry: &Entry| match entry {
        Entry::Line(items) if parts_values || items.len() == 1 => {
            items.iter().map(own_line).collect()
        }
        _ => vec![entry.clone()],
    };
    entries.iter().flat_map(each).collect()
}

/// The layout, and before it, if it `is_open`, those of tests that go on to the end of the input.
/// A closing line is as it is said to be, or else has a zero for each value of a test's first line.
pub fn with_open_end(layout: Layout, is_open: bool, closing: Option<&[String]>) -> Vec<Layout> {
    if layout.main.is_empty() || !is_open || layout.parts.iter().any(|part| part.name == CASE) {
        return Vec::from_iter(Some(layout).filter(|layout| !layout.main.is_empty()));
    }
    let test = match &layout.main[..] {
        [Entry::Block(Block { to: None, body, .. })] => body.clone(),
        all => all.to_vec(),
    };
    let width = if let Some(Entry::Line(items)) = test.first() { items.len() } else { 1 };
    let (said, zeros) = (closing.unwrap_or_default().to_vec(), vec!["0".to_owned(); width]);
    let closings = match &said[..] {
        [] => vec![said],
        [only] if only == "0" && width > 1 => vec![zeros, said],
        _ => vec![said, zeros],
    };
    let open = |closing: Vec<String>| {
        let (mut open, place) = (layout.clone(), Place::default());
        let row = Row {
            words: vec![Word::new(CASE, place)],
            from: "1".into(),
            to: None,
            is_joined: false,
        };
        open.main = vec![Entry::Line(vec![Item::Row(row)])];
        open.main.extend(
            (!closing.is_empty())
                .then(|| Entry::Line(closing.into_iter().map(Item::Literal).collect())),
        );
        open.parts.push(Part { name: CASE.into(), place, kinds: vec![test.clone()] });
        open
    };
    closings.into_iter().map(open).chain([layout.clone()]).collect()
}

/// The layout as that of one test, after a line with the `count` of tests that nothing described.
pub fn as_counted_tests(layout: &Layout, count: Word) -> Option<Layout> {
    layout.parts.iter().all(|part| part.name != CASE).then_some(())?;
    let (line, place) = (|word| Entry::Line(vec![Item::Word(word)]), count.place);
    let body = vec![line(Word::new(CASE, place))];
    let tests = Block { body, from: "1".into(), to: Some(count.name.clone()), place };
    let mut parts = layout.parts.clone();
    parts.push(Part { name: CASE.into(), place, kinds: vec![layout.main.clone()] });
    Some(Layout { main: vec![line(count), Entry::Block(tests)], parts, is_guessed: true })
}

/// Calls `change` on each line, with whether it repeats.
fn each_line(layout: &mut Layout, change: &mut impl FnMut(&mut Vec<Item>, bool)) {
    fn visit(entries: &mut [Entry], repeats: bool, change: &mut impl FnMut(&mut Vec<Item>, bool)) {
        for entry in entries {
            match entry {
                Entry::Line(items) => change(items, repeats),
                Entry::Block(block) => visit(&mut block.body, true, change),
                Entry::Dots(_) => {}
            }
        }
    }
    visit(&mut layout.main, false, change);
    layout
        .parts
        .iter_mut()
        .flat_map(|part| &mut part.kinds)
        .for_each(|kind| visit(kind, false, change));
}

/// With `c_1 c_2 c_3` as one string, since spaces within a formula are not shown.
pub fn joined(layout: &Layout) -> Option<Layout> {
    let (mut layout, mut is_changed) = (layout.clone(), false);
    let continues = |a: &Item, b: &Item| matches!((a, b), (Item::Word(a), Item::Word(b)) if a.name == b.name && a.index.parse::<u8>().is_ok());
    each_line(&mut layout, &mut |items, _| {
        let join = |run: &[Item]| match run {
            [Item::Word(first), _, ..] => {
                is_changed = true;
                let (words, to) =
                    (vec![first.with_index(String::new())], Some(run.len().to_string()));
                Item::Row(Row { words, from: "1".into(), to, is_joined: true })
            }
            _ => run[0].clone(),
        };
        *items = items.chunk_by(continues).map(join).collect();
    });
    is_changed.then_some(layout)
}

/// With a few values, or a row as long as an earlier value says, on each line that is not described.
pub fn with_gaps_filled(layout: &Layout, is_free: &dyn Fn(&str) -> bool) -> Vec<Layout> {
    let (mut gaps, mut counts) = (Vec::new(), Vec::new());
    each_line(&mut layout.clone(), &mut |items, repeats| match &items[..] {
        [Item::Word(word)] if word.name.starts_with(GAP) => {
            gaps.push((word.clone(), repeats, counts.clone()))
        }
        _ if !repeats => counts.extend(items.iter().filter_map(|item| match item {
            Item::Word(word) => Some(format!("{}{}", word.name, word.index)),
            _ => None,
        })),
        _ => {}
    });
    let mut names = "uvwxyzabcdefgh".chars().map(String::from).filter(|name| is_free(name));
    let mut layouts = vec![Layout { is_guessed: true, ..layout.clone() }];
    for (gap, repeats, counts) in gaps.into_iter().take(MAX_GAPS) {
        let words: Vec<Word> =
            names.by_ref().take(4).map(|name| Word::new(&name, gap.place)).collect();
        let Some(first) = words.first() else { break };
        let row = |count: &String| {
            vec![Item::Row(Row {
                words: vec![first.clone()],
                from: "1".into(),
                to: Some(count.clone()),
                is_joined: false,
            })]
        };
        let mut lines: Vec<Vec<Item>> = (1..=words.len())
            .map(|width| words[..width].iter().cloned().map(Item::Word).collect())
            .collect();
        // Lines that repeat mostly hold two or three values, and a lone line a row.
        let at = if repeats { lines.len().min(3) } else { 1 };
        lines.splice(at..at, counts.iter().rev().take(MAX_COUNTS).map(row));
        let filled = |layout: &Layout, line: &Vec<Item>| {
            let mut layout = layout.clone();
            each_line(&mut layout, &mut |items, _| {
                if matches!(&items[..], [Item::Word(word)] if word.name == gap.name) {
                    items.clone_from(line);
                }
            });
            layout
        };
        layouts = layouts
            .iter()
            .flat_map(|layout| lines.iter().map(|line| filled(layout, line)))
            .collect();
    }
    layouts.split_off(1)
}
