//! Folds the ranges within a layout line, such as `A_1 A_2 ... A_N`, into rows.

use super::words::{Direction, Token, tokens};
use crate::input::Mistake;
use crate::statement::grammar::spelling::Piece;
use crate::statement::tree::{Item, Row, Word};

pub fn items(line: Piece) -> Result<Vec<Item>, Mistake> {
    let tokens = tokens(line)?;
    // Each item, and whether it touches the one before.
    let mut items: Vec<(Item, bool)> = Vec::new();
    let mut rest = &tokens[..];
    while let [(token, touches), after @ ..] = rest {
        rest = after;
        let item = match token {
            Token::Word(word) => Item::Word(word.clone()),
            Token::Literal(word) => Item::Literal(word.clone()),
            Token::Glue(_) if matches!(items.last(), Some((Item::Row(_), _))) => {
                return Err(line.mistake("a row can't be followed by a mark such as `/`"));
            }
            Token::Glue(mark) => Item::Glue(*mark),
            Token::Ellipsis(place) => {
                // `a_1 ... a_i ... a_N` is one range.
                if let [(Token::Word(word), _), (Token::Ellipsis(_), _), after @ ..] = rest
                    && word.index.ends_with(['i', 'j', 'k'])
                {
                    rest = after;
                }
                let cause = "this `...` needs the first element before it and the last after it, as in `A_1 ... A_N`";
                Item::Row(
                    fold(&mut items, &mut rest, *touches).ok_or_else(|| place.mistake(cause))?,
                )
            }
        };
        items.push((item, *touches));
    }
    Ok(join_touching(items))
}

/// Takes the words on each side of an ellipsis that belong to its range.
fn fold(
    before: &mut Vec<(Item, bool)>,
    after: &mut &[(Token, bool)],
    touches: bool,
) -> Option<Row> {
    let mut left: Vec<(&Word, bool)> = Vec::new();
    for (item, touches) in before.iter().rev() {
        let Item::Word(word) = item else { break };
        left.push((word, *touches));
    }
    let mut right: Vec<&Word> = Vec::new();
    for (at, (token, _)) in after.iter().enumerate() {
        let Token::Word(word) = token else { break };
        // In `a_1 ... a_N a_{N+1} ... a_M`, the word before the second ellipsis is left to it.
        let is_taken = at > 0 && matches!(after.get(at + 1), Some((Token::Ellipsis(_), _)));
        let is_another = right.first().is_some_and(|last| !last.may_go_on_to(word));
        if is_taken || is_another || !left.iter().any(|(first, _)| first.index_of(word).is_some()) {
            break;
        }
        right.push(word);
    }
    let is_open = after.is_empty();
    let nearest = left.first()?.0;
    let in_range = |word: &Word| match is_open {
        true => word.name == nearest.name,
        false => !word.index.is_empty() && right.iter().any(|last| word.index_of(last).is_some()),
    };
    left.truncate(left.iter().take_while(|(word, _)| in_range(word)).count());
    left.reverse();

    let mut spans = Vec::new();
    for (at, (first, _)) in left.iter().enumerate() {
        if left[..at].iter().all(|(earlier, _)| earlier.name != first.name) {
            spans.push(match right.iter().rev().find(|last| first.index_of(last).is_some()) {
                Some(last) => first.span(last, Direction::Across)?,
                None => first.open(Direction::Across),
            });
        }
    }
    let (from, to) = spans.first().map(|span| (span.from.clone(), span.to.clone()))?;
    let is_joined = spans.len() == 1
        && match &left[..] {
            [_, (_, second_touches), ..] => *second_touches,
            _ => touches && after.first().is_some_and(|(_, touches)| *touches),
        };
    let words = spans.into_iter().map(|span| span.rest).collect();
    *after = &after[right.len()..];
    before.truncate(before.len() - left.len());
    Some(Row { words, from, to: (!is_open).then_some(to), is_joined })
}

/// Makes a string of touching elements with no ellipsis, such as `c_1c_2c_3`.
fn join_touching(items: Vec<(Item, bool)>) -> Vec<Item> {
    let continues = |a: &(Item, bool), b: &(Item, bool)| matches!((a, b), ((Item::Word(a), _), (Item::Word(b), true)) if a.name == b.name);
    let mut joined = Vec::new();
    for run in items.chunk_by(continues) {
        if let [(Item::Word(first), _), .., (Item::Word(last), _)] = run
            && let Some(span) = first.span(last, Direction::Across)
        {
            let to = Some(run.len().to_string());
            joined.push(Item::Row(Row {
                words: vec![span.rest],
                from: "1".into(),
                to,
                is_joined: true,
            }));
        } else {
            joined.extend(run.iter().map(|(item, _)| item.clone()));
        }
    }
    joined
}
