//! Guesses the rules about letters, rows and graphs: those that every sample keeps.

use std::collections::BTreeSet;

use crate::input::bounds::Bounds;
use crate::input::document::Document;
use crate::input::expr::Id;
use crate::input::property::{BRACKETS, first_out_of_order, first_repeat, text_has};
use crate::input::spec::{INTEGER, InputSpec, Kind, Origin, Property, Rule, Test};
use crate::input::validate::Validator;

/// A pattern that random values would show more often than this may be chance.
const MAX_CHANCE: f64 = 0.03;

fn origin(chance: f64) -> Origin {
    if chance <= MAX_CHANCE { Origin::Shown } else { Origin::Chance }
}

/// A column, cut into one slice for each time that the repeat `row` is read.
fn rows<'a, T>(
    documents: &'a [Document],
    row: Id,
    column: impl Fn(&'a Document) -> &'a [T],
) -> Vec<&'a [T]> {
    let mut rows = Vec::new();
    for document in documents {
        let mut rest = column(document);
        rows.extend(
            document.numbers[row].iter().filter_map(|&count| rest.split_off(..count as usize)),
        );
    }
    rows
}

/// The letters of a string that has no rule about them, and more if `is_free`.
pub fn of_text(spec: &InputSpec, documents: &[Document], id: Id, is_free: bool) -> Vec<Rule> {
    let texts: Vec<&[u8]> =
        documents.iter().flat_map(|document| &document.texts[id]).map(Vec::as_slice).collect();
    let words: BTreeSet<&[u8]> = texts.iter().copied().collect();
    let letters: Vec<u8> =
        BTreeSet::from_iter(words.iter().copied().flatten().copied()).into_iter().collect();
    let shown = |test| Rule { test, origin: Origin::Shown };
    if letters.is_empty() {
        let letters = if spec.has(id, Property::Balanced) {
            BRACKETS[0].to_vec()
        } else {
            (b'a'..=b'z').collect()
        };
        return vec![Rule { test: Test::Alphabet(id, letters), origin: Origin::Magnitude }];
    }
    let is_keyword = |word: &&[u8]| word.len() <= 12 && word.iter().all(u8::is_ascii_alphabetic);
    let is_vocabulary = words.len() <= 6
        && texts.len() >= 2 * words.len()
        && letters.len() > 4
        && words.iter().all(is_keyword);
    if is_free && is_vocabulary && words.iter().any(|word| word.len() > 1) {
        return vec![shown(Test::Words(
            id,
            words.iter().map(|word| String::from_utf8_lossy(word).into()).collect(),
        ))];
    }
    // A few letters are likely all that there are. More are likely a part of the alphabet.
    let is_lowercase = letters.iter().all(u8::is_ascii_lowercase) && letters.starts_with(b"abc");
    let origin = if letters.len() > 4 || is_lowercase { Origin::Magnitude } else { Origin::Shown };
    let mut rules = vec![Rule { test: Test::Alphabet(id, letters.clone()), origin }];
    if !is_free {
        return rules;
    }
    let all = |property| texts.iter().all(|text| text_has(text, property));
    let is_long_number = all(Property::Numeral) && letters.len() > 2;
    for (property, holds) in
        [(Property::Balanced, all(Property::Balanced)), (Property::Numeral, is_long_number)]
    {
        rules.extend(holds.then(|| shown(Test::Is(vec![id], property))));
    }
    let groups: Vec<Vec<u8>> = match spec.row_of(id) {
        Some(row) => rows(documents, row, |document| &document.texts[id])
            .iter()
            .map(|row| row.concat())
            .collect(),
        None => texts.iter().map(|text| text.to_vec()).collect(),
    };
    // Different strings that all have the same letters, as many times each, are likely meant to.
    let times = |group: &[u8], letter: u8| group.iter().filter(|&&other| other == letter).count();
    let is_shuffled = letters.len() > 2
        && groups.iter().any(|group| *group != groups[0])
        && groups
            .iter()
            .all(|group| letters.iter().all(|&it| times(group, it) == times(&groups[0], it)));
    if is_shuffled {
        rules[0].origin = Origin::Shown;
        rules.extend(letters.iter().map(|&it| shown(Test::Has(id, it, times(&groups[0], it)))));
        return rules;
    }
    // A start or a goal stands out from the letters around it.
    let is_mark = |letter: u8| {
        letters.len() <= 6 && (spec.row_of(id).is_some() || !letter.is_ascii_alphanumeric())
    };
    for &letter in letters.iter().filter(|&&letter| is_mark(letter) && letters.len() > 2) {
        if groups.iter().all(|group| group.len() >= 2 && times(group, letter) == 1) {
            rules.push(shown(Test::Has(id, letter, 1)));
        }
    }
    rules
}

/// Whether a row is in order, distinct or a permutation.
pub fn of_row(spec: &InputSpec, documents: &[Document], id: Id) -> Vec<Rule> {
    let Some(row) = spec.row_of(id) else { return Vec::new() };
    let is = |property, chance| Rule { test: Test::Is(vec![id], property), origin: origin(chance) };
    if spec.kind(id) == Kind::Text {
        let rows = rows(documents, row, |document| &document.texts[id]);
        let is_grid = rows.iter().all(|row| row.iter().all(|text| text.len() == row[0].len()));
        let is_distinct = rows.iter().all(|row| first_repeat(*row).is_none());
        return Vec::from_iter((is_distinct && !is_grid).then(|| is(Property::Distinct, 1.0)));
    }
    let rows = rows(documents, row, |document| &document.numbers[id]);
    let values = || rows.iter().copied().flatten().copied();
    let (Some(least), Some(greatest)) = (values().min(), values().max()) else { return Vec::new() };
    let chance = |of_next: &dyn Fn(&[i128], usize) -> f64| -> f64 {
        rows.iter().flat_map(|row| (1..row.len()).map(|at| of_next(row, at))).product()
    };
    let is_distinct =
        rows.iter().any(|row| row.len() > 1) && rows.iter().all(|row| first_repeat(*row).is_none());
    let mut rules = Vec::new();
    for order in [Property::Sorted, Property::NonIncreasing] {
        let chance =
            chance(&|row, at| if row[at] == row[at - 1] { 1.0 } else { 1.0 / (at + 1) as f64 });
        let is_rising = is_distinct && order == Property::Sorted;
        // Authors like to write things in order. Only a row that always rises is often meant to.
        let doubt = match (spec.inside(row).len() > 1, is_rising) {
            (false, true) => 0.2,
            (false, false) => 100.0,
            (true, _) => 1000.0,
        };
        let is_worth_keeping = chance * doubt <= MAX_CHANCE || (is_rising && chance < 0.5);
        if is_worth_keeping && rows.iter().all(|row| first_out_of_order(row, order).is_none()) {
            rules.push(is(order, chance * doubt));
        }
    }
    if !is_distinct {
        return rules;
    }
    if let Some(&Rule { origin, .. }) = rules.first() {
        rules.push(Rule { test: Test::Is(vec![id], Property::Distinct), origin });
        return rules;
    }
    let is_permutation = |row: &&[i128]| row.iter().all(|&value| value - least < row.len() as i128);
    if (0..=1).contains(&least) && spec.kind(id) == INTEGER && rows.iter().all(is_permutation) {
        return vec![is(
            Property::Permutation,
            chance(&|row, at| 1.0 - at as f64 / row.len() as f64) / 4.0,
        )];
    }
    let width = |row: &[i128]| (row.iter().max().unwrap_or(&greatest) - least + 1) as f64;
    let widths: Vec<f64> = rows.iter().map(|row| width(row)).collect();
    let chance = rows
        .iter()
        .zip(widths)
        .flat_map(|(row, width)| (1..row.len()).map(move |at| 1.0 - at as f64 / width));
    // Authors also like values that differ, as random ones often would not.
    vec![is(Property::Distinct, 10.0 * chance.product::<f64>())]
}

/// The rules about graphs, pairs and matrices. They need the bounds, so `spec` must have those.
pub fn of_groups(spec: &InputSpec, documents: &[Document], is_free: &[bool]) -> Vec<Rule> {
    let bounds = Bounds::new(spec);
    let mut candidates = InputSpec {
        rules: spec.rules.iter().filter(|rule| rule.origin != Origin::Chance).cloned().collect(),
        ..spec.clone()
    };
    let known = candidates.rules.len();
    for id in spec.ids().filter(|&id| is_free[id] && spec.kind(id) == INTEGER) {
        let count: usize = documents.iter().map(|document| document.len(id)).sum();
        let mut propose = |ids: &[Id], property, is_sure: bool| {
            candidates.add_rule(
                Test::Is(ids.to_vec(), property),
                if is_sure { Origin::Shown } else { Origin::Chance },
            );
        };
        if spec.matrix_of(id).is_some() && count >= 9 {
            propose(&[id], Property::Symmetric, true);
            propose(&[id], Property::ZeroDiagonal, true);
        }
        let begins_line = spec.row_of(id).is_some_and(|row| {
            row + 1 == id && spec.inside(row).len() > 1 && spec.scope(id + 1) == Some(row)
        });
        if !begins_line || !is_free[id + 1] || spec.kind(id + 1) != INTEGER || count < 2 {
            continue;
        }
        let ends = [id, id + 1];
        if bounds.begins_edge(spec, id)
            && bounds.of[id].upper.iter().all(|bound| !bound.mentions(id - 1))
        {
            // Intervals and queries look like edges, but edges come first and outnumber the vertices.
            let is_first = !(0..id - 1).any(|other| bounds.begins_edge(spec, other));
            let is_n_minus_one = bounds.of[id - 1]
                .count
                .as_ref()
                .and_then(|count| count.linear())
                .is_some_and(|(.., offset)| offset == -1);
            propose(&ends, Property::Tree, is_n_minus_one || count >= 30);
            propose(&ends, Property::Simple, is_first);
            propose(&ends, Property::Connected, is_first);
            propose(&ends, Property::Acyclic, count >= 30);
        }
        // Lines of just two values are mostly points or edges, which about half of all problems keep apart.
        let is_pair = spec.inside(id - 1).len() == 2;
        propose(&ends, Property::Distinct, count >= if is_pair { 6 } else { 200 });
    }
    let validator = Validator::new(candidates);
    let mut kept = vec![true; validator.spec.rules.len()];
    for document in documents {
        kept.iter_mut()
            .zip(validator.broken_rules(document))
            .for_each(|(kept, broken)| *kept &= !broken);
    }
    let rules: Vec<Rule> = validator
        .spec
        .rules
        .into_iter()
        .zip(kept)
        .skip(known)
        .filter(|(_, kept)| *kept)
        .map(|(rule, _)| rule)
        .collect();
    let is_implied = |rule: &Rule| {
        let sure = |property| {
            rules.contains(&Rule {
                test: Test::Is(rule.test.ids(), property),
                origin: Origin::Shown,
            })
        };
        match rule.test {
            Test::Is(_, Property::Simple | Property::Connected | Property::Acyclic) => {
                sure(Property::Tree)
            }
            Test::Is(_, Property::Distinct) => sure(Property::Tree) || sure(Property::Simple),
            // With a count of its own, a tree is just a sparse graph.
            Test::Is(_, Property::Tree) => rule.origin == Origin::Chance,
            _ => false,
        }
    };
    rules.iter().filter(|rule| !is_implied(rule)).cloned().collect()
}
