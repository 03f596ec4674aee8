//! Folds the ranges of layout lines, such as `u_1 v_1`, `:`, `u_M v_M`, into blocks.

use super::words::{Direction, Span};
use crate::input::Mistake;
use crate::statement::tree::{Block, Entry, Item, OUTER_INDEX, Place, Row, Word};

/// The most lines that one round of a block may have.
const MAX_PERIOD: usize = 8;

pub fn fold(mut entries: Vec<Entry>) -> Result<Vec<Entry>, Mistake> {
    entries.dedup_by(|a, b| matches!((a, b), (Entry::Dots(_), Entry::Dots(_))));
    // `S_1`, `:`, `S_i`, `:`, `S_N` is one range.
    let is_typical = |three: &[Entry]| {
        matches!(three, [Entry::Dots(_), middle, Entry::Dots(_)]
            if first_word(middle).is_some_and(|word| word.index.starts_with(['i', 'j', 'k'])))
    };
    while let Some(at) = entries.windows(3).position(is_typical) {
        entries.drain(at..at + 2);
    }
    // Shorter periods go first, since they may lie inside longer ones.
    for period in 1..=MAX_PERIOD {
        let mut at = 0;
        while at < entries.len() {
            at = fold_at(&mut entries, at, period).unwrap_or(at) + 1;
        }
    }
    fold_open_end(&mut entries);
    if let Some(Entry::Dots(place)) = entries.iter().find(|entry| matches!(entry, Entry::Dots(_))) {
        return Err(place.mistake(
            "the lines above and below must be the first and last of a range, as in `u_1 v_1` and `u_M v_M`",
        ));
    }
    Ok(fold_listed_rows(entries))
}

fn first_word(entry: &Entry) -> Option<&Word> {
    let Entry::Line(items) = entry else { return None };
    items.iter().find_map(|item| match item {
        Item::Word(word) => Some(word),
        Item::Row(row) => row.words.first(),
        _ => None,
    })
}

/// Folds the range whose dots are at `dots`, and gives the place of the block.
fn fold_at(entries: &mut Vec<Entry>, dots: usize, period: usize) -> Option<usize> {
    let Entry::Dots(place) = entries[dots] else { return None };
    let between = |first: usize, last: usize| {
        merge(entries.get(first..first + period)?, entries.get(last..last + period)?, place)
    };
    let (mut first, mut last) = (dots.checked_sub(period)?, dots + 1);
    let mut block = between(first, last)?;
    while let Some(longer) = first.checked_sub(period).and_then(|earlier| between(earlier, last)) {
        (block, first) = (longer, first - period);
    }
    let number = |block: &Block| block.to.as_ref().and_then(|to| to.parse::<i64>().ok());
    while let Some(longer) = between(first, last + period)
        && (first_word(&entries[last]).zip(first_word(&entries[last + period])))
            .is_none_or(|(word, next)| word.may_go_on_to(next))
        && !matches!(entries.get(last + 2 * period), Some(Entry::Dots(_)))
        && number(&longer).is_none_or(|to| number(&block).is_some_and(|before| before < to))
    {
        (block, last) = (longer, last + period);
    }
    entries.splice(first..last + period, [Entry::Block(block)]);
    Some(first)
}

/// Dots on the last line repeat the line above to the end of the input.
fn fold_open_end(entries: &mut Vec<Entry>) {
    let [.., Entry::Line(items), Entry::Dots(place)] = &entries[..] else { return };
    let (mut items, place, mut from) = (items.clone(), *place, String::new());
    for item in &mut items {
        let words = match item {
            Item::Word(word) => std::slice::from_mut(word),
            Item::Row(row) => &mut row.words[..],
            _ => continue,
        };
        for word in words {
            Span { rest: *word, from, .. } = word.open(Direction::Down);
        }
    }
    if from.parse::<i64>().is_err() {
        return;
    }
    let mut block = Block { body: vec![Entry::Line(items)], from, to: None, place };
    let (last, mut first) = (entries.len() - 2, entries.len() - 2);
    while let Some(longer) =
        first.checked_sub(1).and_then(|at| merge(&entries[at..=at], &entries[last..=last], place))
    {
        (block, first) = (Block { to: None, ..longer }, first - 1);
    }
    entries.splice(first.., [Entry::Block(block)]);
}

/// The rows of a small matrix may all be listed, with no dots.
fn fold_listed_rows(entries: Vec<Entry>) -> Vec<Entry> {
    fn between(first: &Entry, last: &Entry, rounds: usize) -> Option<Block> {
        matches!(first, Entry::Line(items) if matches!(items[..], [Item::Row(_)])).then_some(())?;
        let block = merge(
            std::slice::from_ref(first),
            std::slice::from_ref(last),
            first_word(first)?.place,
        )?;
        let length =
            block.to.as_ref()?.parse::<usize>().ok()?.checked_sub(block.from.parse().ok()?)?;
        (length == rounds - 1).then_some(block)
    }
    let mut folded = Vec::new();
    for run in entries.chunk_by(|a, b| between(a, b, 2).is_some()) {
        match between(&run[0], &run[run.len() - 1], run.len()).filter(|_| run.len() > 1) {
            Some(block) => folded.push(Entry::Block(block)),
            None => folded.extend_from_slice(run),
        }
    }
    folded
}

/// The block of which these are the first round and the last.
fn merge(first: &[Entry], last: &[Entry], place: Place) -> Option<Block> {
    let mut ends = None;
    let body = merge_entries(first, last, &mut ends)?;
    ends.map(|(from, to)| Block { body, from, to: Some(to), place })
}

/// The first index and the last, once some word has shown them.
type Ends = Option<(String, String)>;

fn merge_entries(first: &[Entry], last: &[Entry], ends: &mut Ends) -> Option<Vec<Entry>> {
    let merge_pair = |pair: (&Entry, &Entry)| match pair {
        (Entry::Line(first), Entry::Line(last)) if first.len() == last.len() => {
            let items = first.iter().zip(last).map(|(first, last)| merge_items(first, last, ends));
            items.collect::<Option<_>>().map(Entry::Line)
        }
        // The first rows of a triangle are listed in full.
        (Entry::Line(first), Entry::Line(last)) => match (&first[..], &last[..]) {
            ([Item::Word(from), .., Item::Word(to)], [last @ Item::Row(like)]) => {
                let Span { rest, from, to } = from.span(to, Direction::Across)?;
                let row = Row { words: vec![rest], from, to: Some(to), is_joined: like.is_joined };
                Some(Entry::Line(vec![merge_items(&Item::Row(row), last, ends)?]))
            }
            _ => None,
        },
        (Entry::Block(first), Entry::Block(last)) => {
            let body = merge_entries(&first.body, &last.body, ends)?;
            Some(Entry::Block(Block { body, ..first.clone() }))
        }
        _ => None,
    };
    (first.len() == last.len()).then(|| first.iter().zip(last).map(merge_pair).collect())?
}

fn merge_items(first: &Item, last: &Item, ends: &mut Ends) -> Option<Item> {
    let mut merge_words = |first: &Word, last: &Word| {
        let span = first.span(last, Direction::Down)?;
        ends.get_or_insert((span.from, span.to));
        Some(span.rest)
    };
    // The first or last row of a triangle has one element.
    let as_row = |item: &Item, like: &Row| match item {
        Item::Row(row) => Some(row.clone()),
        Item::Word(word) if word.index.contains(',') => {
            let Span { rest, from, to } = word.open(Direction::Across);
            Some(Row { words: vec![rest], from, to: Some(to), is_joined: like.is_joined })
        }
        _ => None,
    };
    match (first, last) {
        (Item::Word(first), Item::Word(last)) => merge_words(first, last).map(Item::Word),
        (Item::Literal(a), Item::Literal(b)) if a == b => Some(first.clone()),
        (Item::Glue(a), Item::Glue(b)) if a == b => Some(first.clone()),
        (Item::Row(like), _) | (_, Item::Row(like)) => {
            let (first, last) = (as_row(first, like)?, as_row(last, like)?);
            (first.words.len() == last.words.len()).then_some(())?;
            let words = first.words.iter().zip(&last.words).map(|(a, b)| merge_words(a, b));
            let words = words.collect::<Option<_>>()?;
            let start: Option<i64> = ends.as_ref()?.0.parse().ok();
            // An end that is a number at first and then something else moves with the line.
            let end = |first: &String, last: Option<&String>| match (first.parse::<i64>(), start) {
                (Ok(number), Some(start))
                    if last.is_some_and(|last| last.parse() != Ok(number)) =>
                {
                    format!("{OUTER_INDEX}{:+}", number.saturating_sub(start))
                }
                _ => first.clone(),
            };
            let from = end(&first.from, Some(&last.from));
            let to = first.to.as_ref().map(|to| end(to, last.to.as_ref()));
            Some(Item::Row(Row { words, from, to, is_joined: first.is_joined }))
        }
        _ => None,
    }
}
