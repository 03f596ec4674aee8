//! Kinds of query that prose gives as `"1 l r"`, or as the items of a list.

use super::clause::unindexed;
use super::outline::block;
use super::pictures::placeholder;
use super::rivals::GAP;
use crate::statement::grammar::conditions::QUERIES;
use crate::statement::grammar::cursor::Cursor;
use crate::statement::grammar::spelling::Line;
use crate::statement::grammar::tokens::{Shape, Token, tokens};
use crate::statement::tree::{Entry, Item, Layout, Part, Word};

const QUERY: &str = "query";
const MAX_KINDS: usize = 16;

impl Cursor<'_> {
    /// A line that is shown as it looks. Only one that begins an item of a list needs no quotes.
    pub fn shown_line(&mut self, is_item: bool) -> Option<Vec<Item>> {
        let first = self.peek()?;
        if first.shape == Shape::Quoted && first.text.contains(' ') {
            let mut inside = tokens(Line::new(first.place.line, &first.text).piece()).ok()?;
            self.vocabulary.mark(&mut inside);
            inside.iter_mut().for_each(|token| token.place = first.place);
            let items = self
                .shown(&inside)
                .filter(|items| items.iter().any(|item| matches!(item, Item::Word(_))))?;
            self.at += 1;
            return Some(items);
        }
        // "A query `2`: ..." shows a kind with no values.
        if is_item
            && first.shape == Shape::Quoted
            && self.before().is_some_and(|last| last.is(QUERIES))
            && self.ahead(1)?.key == ":"
        {
            self.at += 1;
            return Some(vec![Item::Literal(first.text.clone())]);
        }
        let is_keyword =
            first.text.len() > 2 && first.text.bytes().all(|letter| letter.is_ascii_uppercase());
        (is_item
            && self.at == 0
            && (matches!(first.shape, Shape::Number | Shape::Quoted)
                || first.is("+|?|!")
                || is_keyword))
            .then_some(())?;
        let end = 1 + self.tokens[1..]
            .iter()
            .take_while(|token| token.is_name || token.key == "a")
            .count();
        self.tokens.get(end).is_none_or(|next| next.is(":|-|,|.|;")).then_some(())?;
        let items = self.shown(&self.tokens[..end])?;
        self.at = end;
        Some(items)
    }

    fn shown(&self, tokens: &[Token]) -> Option<Vec<Item>> {
        let item = |(at, token): (usize, &Token)| {
            let is_keyword = at == 0
                && token.index.is_empty()
                && token.text.starts_with(char::is_uppercase)
                && !self.vocabulary.names.contains(&token.text);
            match token.shape {
                Shape::Word
                    if !is_keyword && (token.is_name || at > 0 && token.text.len() <= 5) =>
                {
                    Some(Item::Word(unindexed(&token.word())))
                }
                _ if at == 0 && !token.text.contains(' ') => {
                    Some(Item::Literal(token.text.clone()))
                }
                _ => None,
            }
        };
        tokens.iter().enumerate().map(item).collect()
    }
}

#[derive(Default)]
pub struct Kinds(Vec<Vec<Item>>);

impl Kinds {
    pub fn add(&mut self, items: Vec<Item>) {
        let is_same = |known: &Vec<Item>| matches!((known.first(), items.first()), (Some(Item::Literal(a)), Some(Item::Literal(b))) if a == b);
        if self.0.len() < MAX_KINDS && !self.0.iter().any(is_same) {
            self.0.push(items);
        }
    }

    /// The layout with these kinds in the place of its queries, or of its last repeated line.
    pub fn within(&self, layout: &Layout) -> Option<Layout> {
        (self.0.len() > 1 && self.0.iter().any(|kind| kind.len() > 1)).then_some(())?;
        let mut layout = layout.clone();
        let kinds = self.0.iter().map(|items| vec![Entry::Line(items.clone())]).collect();
        let named = placeholder(&layout.main, &layout.parts)
            .filter(|word| !word.name.starts_with(GAP))
            .cloned();
        if let Some(word) = named {
            layout.parts.push(Part { name: word.name, place: word.place, kinds });
            return Some(layout);
        }
        let entries = layout.parts.last_mut().map_or(&mut layout.main, |part| &mut part.kinds[0]);
        let last = entries.iter_mut().rfind(|entry| matches!(entry, Entry::Block(_)))?;
        let Entry::Block(old) = last else { return None };
        let place = old.place;
        *last = block(
            vec![Entry::Line(vec![Item::Word(Word::new(QUERY, place))])],
            old.to.take(),
            place,
        );
        layout.parts.push(Part { name: QUERY.into(), place, kinds });
        Some(layout)
    }
}
