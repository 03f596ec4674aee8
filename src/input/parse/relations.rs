//! Reads a rule that is a chain of comparisons, such as `1 <= l_i < r_i <= N`.

use super::binding::Comparison;
use super::expression::{self, Operand};
use super::names::Names;
use super::spelling::{ELLIPSIS, Piece, group_length};
use crate::input::error::Mistake;
use crate::input::expr::Expr;
use crate::input::spec::{InputSpec, Property, Relation, Test};

/// Each sign, its relation, and whether that has the sides the other way round.
const SIGNS: [(&str, Relation, bool); 6] = [
    ("<=", Relation::AtMost, false),
    (">=", Relation::AtMost, true),
    ("!=", Relation::Unequal, false),
    ("<", Relation::Less, false),
    (">", Relation::Less, true),
    ("=", Relation::Equal, false),
];

/// A chain's members, each with the sign after it.
type Links<'a> = Vec<(Piece<'a>, Option<(Relation, bool)>)>;

/// Drops a remark on which indices a rule is for, such as `(1 <= i <= N)` or `if i != j`.
pub fn without_quantifier(line: Piece) -> Piece {
    let is_about_indexes = |text: &str| {
        text.split(|letter: char| !letter.is_alphanumeric() && !"_{".contains(letter))
            .any(|word| matches!(word, "i" | "j"))
    };
    let is_quantifier = |at: &usize| {
        let rest = line.text[*at..].trim_end_matches('.');
        let is_remark = group_length(rest) == Some(rest.len())
            && rest.starts_with('(')
            && rest.ends_with(')')
            && rest.contains(['<', '=']);
        (is_remark || [" for ", " if "].iter().any(|word| rest.starts_with(word)))
            && is_about_indexes(rest)
    };
    let end = line.text.char_indices().map(|(at, _)| at).skip(1).find(is_quantifier);
    let line = line.slice(0, end.unwrap_or(line.text.len())).trim();
    match line.split(",")[..] {
        [first, _, ..]
            if ["If ", "For "].iter().any(|word| first.text.starts_with(word))
                && is_about_indexes(first.text) =>
        {
            let rest = line.from(line.text.find(',').map_or(0, |at| at + 1)).trim();
            rest.from(if rest.text.starts_with("then ") { 5 } else { 0 })
        }
        _ => line,
    }
}

fn links(chain: Piece) -> Links {
    let (mut links, mut start) = (Vec::new(), 0);
    for (at, _) in chain.top_level() {
        if let Some((sign, relation, is_reversed)) =
            SIGNS.iter().find(|sign| at >= start && chain.text[at..].starts_with(sign.0))
        {
            links.push((chain.slice(start, at).trim(), Some((*relation, *is_reversed))));
            start = at + sign.len();
        }
    }
    links.push((chain.from(start).trim(), None));
    links
}

/// A member's expressions, where a comma within a number separates thousands.
fn members(list: Piece) -> Vec<Piece> {
    let is_number =
        list.text.chars().all(|letter| letter.is_ascii_digit() || ",-".contains(letter));
    if is_number && list.text.split(',').skip(1).all(|group| group.len() == 3) {
        return vec![list];
    }
    // An ellipsis may stand alone, or have no comma after it, as in `A_1, ... A_N`.
    let mut members = list.split(",");
    members.retain(|member| member.text != ELLIPSIS.to_string());
    for member in members.iter_mut().filter(|member| member.text.starts_with(ELLIPSIS)) {
        *member = member.from(ELLIPSIS.len_utf8()).trim();
    }
    if members.is_empty() { vec![list] } else { members }
}

/// Splits `1 <= N <= 9, 1 <= M <= 9` in two, but not `1 <= N, M <= 9`.
fn chains(line: Piece) -> Vec<Links> {
    let mut chains = Vec::new();
    for sentence in line.split(";").into_iter().flat_map(|part| part.split(" and ")) {
        let mut chain = Vec::new();
        for (list, sign) in links(sentence) {
            let is_constant =
                |member: &Piece| !member.text.contains(|c: char| c.is_alphabetic() && c != 'e');
            match members(list)[..] {
                [end, start]
                    if !chain.is_empty()
                        && sign.is_some_and(|(relation, _)| {
                            relation == Relation::Unequal
                                || is_constant(&end)
                                || is_constant(&start)
                        }) =>
                {
                    chain.push((end, None));
                    chains.push(std::mem::replace(&mut chain, vec![(start, sign)]));
                }
                _ => chain.push((list, sign)),
            }
        }
        chains.push(chain);
    }
    chains
}

pub fn tests(line: Piece, spec: &InputSpec, names: &Names) -> Result<Vec<Test>, Mistake> {
    let line = line.slice(0, line.text.trim_end_matches(['.', ',']).len());
    let mut tests = Vec::new();
    for mut chain in chains(line) {
        if let [(only, _)] = chain[..] {
            return Err(only.mistake("expected a comparison"));
        }
        if let Some(test) = distinct_tuples(&chain, names) {
            tests.push(test);
            continue;
        }
        let whole_rows = chain.iter().any(|(list, _)| list.text.contains(ELLIPSIS));
        chain.retain(|(list, _)| list.text != ELLIPSIS.to_string());
        let (mut operands, mut lists) = (Vec::new(), Vec::new());
        for (list, _) in &chain {
            let mut parsed = Vec::new();
            for member in members(*list) {
                let (is_sum, member) = summed(member);
                let expr = expression::parse(member.text, names, &mut operands);
                parsed.push((is_sum, expr.map_err(|(at, cause)| member.from(at).mistake(cause))?));
            }
            lists.push(parsed);
        }
        for ((place, sign), pair) in chain.iter().zip(lists.windows(2)) {
            let Some((relation, is_reversed)) = *sign else { continue };
            let [lesser, greater] =
                if is_reversed { [&pair[1], &pair[0]] } else { [&pair[0], &pair[1]] };
            for (left, right) in
                lesser.iter().flat_map(|left| greater.iter().map(move |right| (left, right)))
            {
                let comparison = Comparison {
                    sides: [&left.1, &right.1],
                    relation,
                    operands: &operands,
                    whole_rows,
                };
                for test in comparison.tests(spec, names).map_err(|cause| place.mistake(cause))? {
                    tests.extend(
                        with_sum(test, [left.0, right.0]).map_err(|cause| place.mistake(cause))?,
                    );
                }
            }
            if tests.len() > MAX_RULES {
                return Err(place.mistake(too_many_rules()));
            }
        }
    }
    Ok(tests)
}

pub const MAX_RULES: usize = 2000;

pub fn too_many_rules() -> String {
    format!("a spec may have {MAX_RULES} rules")
}

fn with_sum(test: Test, is_sum: [bool; 2]) -> Result<Option<Test>, &'static str> {
    match (test, is_sum) {
        (test, [false, false]) => Ok(Some(test)),
        (Test::Compare(left, relation, right), [true, false]) if relation != Relation::Unequal => {
            Ok(Some(Test::Sum(left, relation, right)))
        }
        (Test::Compare(left, Relation::Equal, right), [false, true]) => {
            Ok(Some(Test::Sum(right, Relation::Equal, left)))
        }
        // In `1 <= sum of N <= 10^5`, the bounds of `N` say as much as the left side does.
        (Test::Compare(Expr::Number(0 | 1), Relation::AtMost, _), [false, true]) => Ok(None),
        _ => Err("a sum can only be at most something, or equal to it"),
    }
}

/// Whether a member is a sum such as `the sum of N over all tests`, and what is added up.
fn summed(member: Piece) -> (bool, Piece) {
    let lower = member.text.to_ascii_lowercase();
    let openers = [
        "it is guaranteed that the sum of ",
        "the sum of ",
        "the total of ",
        "sum of ",
        "total ",
        "sum ",
    ];
    let Some(opener) = openers.iter().find(|opener| lower.starts_with(**opener)) else {
        return (false, member);
    };
    let mut rest = member.from(opener.len()).trim();
    // The limits of `\sum_{i=1}^{N}`.
    while rest.text.starts_with(['_', '^']) && rest.text.len() > 1 {
        let single = rest.text[1..].chars().next().map_or(0, char::len_utf8);
        rest = rest.from(1 + group_length(&rest.text[1..]).unwrap_or(single)).trim();
    }
    let end = [" over ", " across ", " in ", " for "]
        .iter()
        .filter_map(|word| rest.text.find(word))
        .min();
    (true, rest.slice(0, end.unwrap_or(rest.text.len())))
}

/// `(x_i, y_i) != (x_j, y_j)`. In braces, the pairs are the edges of a simple graph.
fn distinct_tuples(chain: &Links, names: &Names) -> Option<Test> {
    let [(left, Some((Relation::Unequal, _))), (right, _)] = chain[..] else { return None };
    let ids = |tuple: Piece, letter: &str| -> Option<Vec<_>> {
        (tuple.text.starts_with(['(', '{']) && group_length(tuple.text) == Some(tuple.text.len()))
            .then_some(())?;
        let id = |member: &Piece| {
            let mut operands = Vec::new();
            let Expr::Var(0) = expression::parse(member.text, names, &mut operands).ok()? else {
                return None;
            };
            let Operand::Term(term) = &operands[0] else { return None };
            (term.index == letter).then_some(term.candidates[0])
        };
        tuple.slice(1, tuple.text.len() - 1).split(",").iter().map(id).collect()
    };
    let first = ids(left, "i")?;
    let is_graph = left.text.starts_with('{') && first.len() == 2;
    let property = if is_graph { Property::Simple } else { Property::Distinct };
    (first == ids(right, "j")?).then_some(Test::Is(first, property))
}
