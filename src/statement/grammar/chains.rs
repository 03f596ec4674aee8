//! Chains of comparisons, such as `1 <= l_i < r_i <= N` and `1 <= N, M <= 9, K != 0`.

use super::cursor::Cursor;
use super::tokens::{Shape, Token};
use crate::input::spec::Relation;
use crate::statement::tree::{Chain, Math, Place, Sign};

/// Says that a sum is taken over all the tests, which it is in any case.
pub const OVER_TESTS: [&str; 2] = [
    "over|across|in|for|among|of|on|from|within|through *all|of|the|given|each|every|one|a|an|single|whole|entire \
     test-cases|test-case|tests|test|cases|queries|input|inputs|datasets|data-sets|sets|lines *data|file|files|of_input_data",
    "in|for|of|within *the|each|one|a|an|single|any input|test|file ?file",
];

/// The expressions between two signs, each with the token after it.
struct List {
    members: Vec<(Math, usize)>,
    is_elided: bool,
    place: Place,
}

impl Cursor<'_> {
    pub fn sign(&mut self) -> Option<Sign> {
        let Shape::Sign(sign) = self.peek()?.shape else { return None };
        self.at += 1;
        Some(sign)
    }

    /// An expression, or `the sum of` one.
    pub fn member(&mut self) -> Option<Math> {
        let summed = self.attempt(|cursor| {
            cursor.eat("?the");
            cursor.take(|token| token.is("sum|total") || token.text == "sum")?;
            // The limits of `\sum_{i=1}^{N}`.
            while cursor.take(|token| token.key == "_" || token.key == "^").is_some() {
                let is_group = cursor.mark("{");
                cursor.take(|_| !is_group);
                while is_group && cursor.take(|token| token.key != "}").is_some() {}
                cursor.mark("}");
            }
            let is_worded = cursor.eat("?sum of ?all");
            (is_worded || !cursor.sees("-")).then_some(())?;
            let term = cursor.operand()?;
            while OVER_TESTS.iter().any(|pattern| cursor.eat(pattern)) {}
            Some(Math::Sum(Box::new(term)))
        });
        let length = |cursor: &mut Self| {
            cursor.need("?the length of")?;
            Some(Math::Abs(Box::new(cursor.math()?)))
        };
        summed.or_else(|| self.attempt(length)).or_else(|| self.operand())
    }

    fn list(&mut self) -> Option<List> {
        let mut list = List { members: Vec::new(), is_elided: false, place: self.place() };
        loop {
            let next = self.attempt(|cursor| {
                let has_comma = list.members.is_empty() || cursor.mark(",");
                let is_elided = cursor.eat("… ?,");
                (has_comma || is_elided).then_some(())?;
                let is_alone = is_elided && cursor.peek().is_some_and(Token::is_sign);
                Some((is_elided, if is_alone { None } else { Some(cursor.member()?) }))
            });
            let Some((is_elided, member)) = next else { break };
            list.is_elided |= is_elided;
            let Some(member) = member else { break };
            list.members.push((member, self.at));
        }
        (list.is_elided || !list.members.is_empty()).then_some(list)
    }

    /// One chain, or several with only commas between them.
    pub fn chains(&mut self) -> Option<Vec<Chain>> {
        self.attempt(|cursor| {
            let (mut lists, mut signs) = (vec![cursor.list()?], Vec::new());
            while let Some((sign, list)) =
                cursor.attempt(|cursor| Some((cursor.sign()?, cursor.list()?)))
            {
                signs.push(sign);
                lists.push(list);
            }
            if signs.is_empty() {
                return cursor.fail(|| "expected a comparison".into());
            }
            let is_summed = lists
                .iter()
                .flat_map(|list| &list.members)
                .any(|(member, _)| matches!(member, Math::Sum(_)));
            while is_summed && OVER_TESTS.iter().any(|pattern| cursor.eat(pattern)) {}
            // In `n <= 9, n is even`, the last `n` begins another clause.
            let last = lists.last_mut()?;
            let goes_on = !cursor.is_at_boundary()
                || cursor.sees("and") && cursor.ahead(2).is_some_and(|token| token.is("are"));
            if goes_on && last.members.len() > 1 {
                last.members.truncate(1);
                cursor.at = last.members[0].1;
            }
            Some(split(lists, &signs))
        })
    }
}

fn is_constant(math: &Math) -> bool {
    math.names().is_empty()
}

/// Parts `1 <= N <= 9, 1 <= M <= 9` at its comma, but not `1 <= N, M <= 9`.
fn split(lists: Vec<List>, signs: &[Sign]) -> Vec<Chain> {
    let (mut chains, mut chain) = (Vec::new(), Chain { place: lists[0].place, ..Chain::default() });
    for (at, list) in lists.iter().enumerate() {
        let mut members: Vec<Math> =
            list.members.iter().map(|(member, _)| member.clone()).collect();
        if let Some(cut) = signs
            .get(at)
            .and_then(|&next| cut(&chain, &members, next, &lists[at + 1..]))
            .filter(|_| !list.is_elided)
        {
            chain.lists.push(members.drain(..cut).collect());
            chains.push(std::mem::replace(
                &mut chain,
                Chain { place: list.place, ..Chain::default() },
            ));
        }
        chain.is_elided |= list.is_elided;
        // An ellipsis that stands alone is left out, with the sign after it.
        if !members.is_empty() {
            chain.lists.push(members);
            chain.signs.extend(signs.get(at));
        }
    }
    chains.push(chain);
    chains
}

/// How many of a list's members end the chain before it, if the rest begin another.
fn cut(chain: &Chain, members: &[Math], next: Sign, later: &[List]) -> Option<usize> {
    let (previous, [first, rest @ ..]) = (chain.signs.last()?, members) else { return None };
    let last = rest.last()?;
    if is_constant(last)
        && !is_constant(first)
        && chain.signs.len() == 1
        && is_constant(&chain.lists[0][0])
    {
        return Some(members.len() - 1);
    }
    let is_order = |sign: &Sign| matches!(sign.relation, Relation::Less | Relation::AtMost);
    let turns = !is_order(&next) || !is_order(previous) || next.is_reversed != previous.is_reversed;
    let earlier = chain.names();
    let is_repeated = rest.iter().flat_map(Math::names).any(|word| {
        let known = earlier
            .iter()
            .copied()
            .chain(first.names().into_iter().filter(|_| chain.signs.len() > 1));
        { known }.any(|known| (&known.name, &known.index) == (&word.name, &word.index))
    });
    let is_plain = |math: &Math| matches!(math, Math::Name(_) | Math::Abs(_));
    let goes_on = later.len() > 1 && later[0].members.len() == 1;
    let is_complete = chain.signs.len() > 1 && (goes_on || !is_plain(first) || !is_plain(last));
    (turns || is_constant(first) || is_constant(last) || is_repeated || is_complete).then_some(1)
}
