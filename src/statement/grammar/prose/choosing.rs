//! Tells the phrases that introduce a line's values from those that only explain them.

use super::clause::{Clause, unindexed};
use super::locators::TESTS;
use super::values::{Group, Sort};
use crate::input::spec::Kind;
use crate::statement::grammar::cursor::Cursor;
use crate::statement::tree::{Measure, Trait, Word};

use super::scan::Scanner;

/// After one of these, values may be introduced.
const INTRODUCERS: &str = "contains|contain|containing|of|by|as|given|follow|follows|:|-|with|is|are|has|have|then|be|holds|gives|come|comes|go|goes";
/// These describe the last values even from far away.
const MODIFIERS: &str = "consisting|consists|consist|composed|containing_only|contains_only|of_length|with_length|whose_length|\
    its_length|not_exceeding|without_leading|of_lowercase";
/// So do these, if the values are strings.
const LENGTHS: &str = "of|with|has|have ?a length";
/// And these, if the values are a row.
const ORDERS: &str =
    "sorted|in_increasing|in_ascending|in_non|in_strictly|in_decreasing|in_descending";

impl Scanner<'_> {
    /// Takes values, or words that describe the last ones.
    pub fn values(&mut self, cursor: &mut Cursor, clause: &mut Clause, is_supposed: bool) -> bool {
        let is_row =
            |group: &Group| group.is_plural && (group.names.len() < 2 || group.range.is_some());
        let is_described = |group: &&mut Group| {
            cursor.sees(MODIFIERS)
                || cursor.sees(LENGTHS) && group.sort == Sort::Strings
                || cursor.sees(ORDERS) && is_row(group)
        };
        if let Some(group) = clause.groups.last_mut().filter(is_described)
            && describe(cursor, group)
        {
            return true;
        }
        let is_text =
            |found: &Trait| matches!(found, Trait::Letters(_) | Trait::Bound(Measure::Length, ..));
        let is_open =
            clause.locator.is_some() && clause.groups.is_empty() && clause.loose.is_empty();
        if is_open && cursor.sees(LENGTHS) {
            // In "n lines of length m", each line is a string.
            let mut group = Group {
                sort: Sort::Strings,
                at: cursor.at,
                traits: vec![Trait::Kind(Kind::Text)],
                ..Group::default()
            };
            if describe(cursor, &mut group) && group.traits.iter().any(is_text) {
                clause.groups.push(group);
                return true;
            }
        }
        let follows = |words| cursor.before().is_none_or(|last| last.is(words));
        let is_followed = cursor.at >= 2
            && cursor.tokens[cursor.at - 2].is("followed|and|,")
            && follows("by|then");
        let may_begin = match clause.groups.last() {
            None => !is_supposed && (clause.locator.is_some() || follows(INTRODUCERS)),
            Some(last) => {
                is_followed
                    || follows("and|,|:|-")
                    || (last.names.is_empty()
                        && (follows("of|containing")
                            || cursor.peek().is_some_and(|next| next.is_name)))
            }
        };
        let start = cursor.at;
        let Some(mut group) = may_begin.then(|| cursor.group()).flatten() else { return false };
        let is_restated = clause.groups.last().is_some_and(|last| last.names.is_empty())
            && (group.range.is_some()
                || cursor.tokens[start - 1].is(":|-|of|containing")
                || cursor.tokens[start - 1].is(",")
                    && cursor.tokens[start].is("values|numbers|integers"));
        if is_restated && (group.count.is_some() || !group.names.is_empty()) {
            restate(clause, &mut group);
        } else if !self.is_wanted(cursor, clause, &group, is_followed) {
            cursor.at = start;
            return false;
        }
        clause.is_continued |= is_followed && clause.groups.is_empty() && clause.locator.is_none();
        // As in "the number t of test cases".
        clause.counts_tests |=
            cursor.tokens[start..cursor.at].iter().any(|token| token.is("number"))
                && cursor.sees(&format!("of {TESTS}"));
        describe(cursor, &mut group);
        clause.groups.push(group);
        true
    }

    /// Whether a group that was just read adds values, and does not explain others.
    fn is_wanted(
        &self,
        cursor: &Cursor,
        clause: &Clause,
        group: &Group,
        is_followed: bool,
    ) -> bool {
        let start = group.at;
        let is_own =
            |word: &Word| {
                clause.groups.iter().flat_map(|group| &group.names).any(|own| {
                    unindexed(own).name == unindexed(word).name && own.index == word.index
                })
            };
        let is_new = group.names.iter().any(|word| !self.is_declared(word) && !is_own(word));
        let is_bare = group.names.is_empty() && group.count.is_none() && group.width.is_none();
        let is_indefinite = cursor.tokens[start].is("a|an|one|single")
            || group.sort == Sort::Strings && !group.is_plural;
        let before = &cursor.tokens[..start];
        let is_joined = before.last().is_some_and(|last| last.is("and"));
        let is_introduced =
            before.last().is_some_and(|last| {
                last.is(INTRODUCERS)
                    || last.is("line|lines|only|represents|features|includes|provides")
            }) && !before.iter().rev().take(2).any(|token| token.is("number|length"));
        match clause.groups.last() {
            None if group.names.is_empty() && clause.loose.iter().any(|loose| loose.is_bounded) => {
                is_followed || is_joined && !is_bare
            }
            None if clause.locator.is_some() => {
                !is_bare
                    || is_introduced
                        && (!cursor.sees("of") || is_indefinite || group.sort != Sort::Numbers)
            }
            None => {
                is_new || (self.outline.is_waiting() || is_followed) && (!is_bare || is_indefinite)
            }
            Some(_) => {
                is_new
                    || is_followed
                    || (group.names.is_empty()
                        && cursor.tokens[start - 1].is("and")
                        && cursor.tokens[start].is("a|an|one|two|three")
                        && clause.loose.is_empty())
            }
        }
    }
}

/// Reads the traits that follow a group.
pub fn describe(cursor: &mut Cursor, group: &mut Group) -> bool {
    let start = cursor.at;
    // In `n and a string s`, what follows is another value.
    let is_another = cursor.sees("?, and|then|followed")
        && !cursor.sees("?, and its|has|consists|contains|whose");
    let is_text = group.sort != Sort::Numbers;
    let traits = if is_another { Vec::new() } else { cursor.traits(&mut Measure::Value) };
    let is_noun = |found: &Trait| {
        matches!(found, Trait::Kind(_))
            || (!is_text
                && matches!(
                    found,
                    Trait::Letters(_) | Trait::OneLetter | Trait::Bound(Measure::Length, ..)
                )
                && cursor.tokens[start].is("of|,"))
    };
    let is_graph =
        |found: &Trait| matches!(found, Trait::Property(property) if property.is_of_graph());
    if traits.is_empty()
        || traits.iter().any(|(found, _)| is_graph(found))
        || traits.iter().all(|(found, _)| is_noun(found))
    {
        cursor.at = start;
        return false;
    }
    group.traits.extend(traits.into_iter().map(|(found, _)| found));
    true
}

/// In `three integers: the integer a, ...` the later group says more of the earlier.
fn restate(clause: &mut Clause, group: &mut Group) {
    let Some(earlier) = clause.groups.pop() else { return };
    let is_fuller = earlier.count.is_some() && (group.count.is_none() || group.names.is_empty());
    if is_fuller {
        (group.count, group.is_plural, group.width) =
            (earlier.count, earlier.is_plural, earlier.width);
    }
    if earlier.sort == group.sort {
        group.traits.extend(earlier.traits);
    }
    group.at = earlier.at;
}
