//! Lets the samples decide among the readings of a statement. None that rejects a sample is used.

use std::collections::BTreeSet;

use super::lower::{self, Builder, Lowered, Names, Setting};
use super::spec_file::MAX_RESPACED;
use super::tree::{Force, Tree};
use super::wording::Wording;
use super::{aligned, grammar};
use crate::input::InputSpec;
use crate::input::expr::{Expr, Id, Op, parse_fixed};
use crate::input::read::{has_lines, read as read_input};
use crate::input::spec::{Kind, Node, Origin, Relation, Test};
use crate::input::validate::Validator;
use crate::model::text;

/// Reads a statement as a spec that every sample keeps. Its `remarks` have what was not read.
/// `None` if no layout is read and there is no sample.
pub fn read_statement(wording: Wording, samples: &[&[u8]]) -> Option<InputSpec> {
    let cleaned: Vec<_> = samples.iter().map(|sample| text::clean(sample)).collect();
    let samples: Vec<&[u8]> = cleaned.iter().map(|sample| &**sample).collect();
    let tree = grammar::statement(wording);
    let built = tree.layouts.iter().flat_map(|layout| {
        let rows = Builder::build(layout, None).map_or(0, |builder| builder.rows.min(MAX_RESPACED));
        let spacings = [None].into_iter().chain((0..rows).map(Some));
        spacings.filter_map(move |respaced| Builder::build(layout, respaced).ok())
    });
    let by_lines =
        |builder: &Builder| samples.iter().all(|sample| has_lines(&builder.spec, sample));
    let fit = |builder: Builder| Fit::new(builder.spec, builder.names, &tree, &samples)?.spec();
    built.filter(by_lines).find_map(fit).or_else(|| {
        let (spec, names) = aligned::layout(&tree, &samples)?;
        Fit::new(spec, names, &tree, &samples).and_then(Fit::spec).or_else(|| {
            let mut spec = InputSpec::infer(&samples)?;
            spec.remarks.unread = sentences(
                &tree,
                tree.claims
                    .iter()
                    .filter(|stated| stated.force == Force::Promise)
                    .map(|stated| stated.place.line)
                    .chain(tree.bounded.iter().copied())
                    .chain(tree.tests.filter(|_| !has_tests(&spec))),
            );
            Some(spec)
        })
    })
}

/// One layout, and the claims that are to be kept on it.
struct Fit<'a> {
    layout: InputSpec,
    names: Names,
    tree: &'a Tree,
    samples: &'a [&'a [u8]],
    /// For each variable, the most decimal places that it has in the samples.
    places: Vec<u32>,
}

impl<'a> Fit<'a> {
    fn new(
        mut layout: InputSpec,
        mut names: Names,
        tree: &'a Tree,
        samples: &'a [&'a [u8]],
    ) -> Option<Self> {
        let documents: Vec<_> = samples
            .iter()
            .map(|sample| Some(read_input(&layout, sample).ok()?.document))
            .collect::<Option<_>>()?;
        let mut places = vec![0; layout.variables.len()];
        for id in layout.ids().filter(|&id| layout.kind(id) == Kind::Unknown).collect::<Vec<_>>() {
            let mut words = documents.iter().flat_map(|document| &document.texts[id]);
            match words.try_fold(0, |most, word| Some(most.max(parse_fixed(word)?.1))) {
                None => layout.variables[id].kind = Kind::Text,
                Some(most) => places[id] = most,
            }
        }
        for (word, known) in &tree.synonyms {
            if let Some(&id) =
                names.find(known, "").as_ref().and_then(|term| term.candidates.last())
            {
                names.add(word, id, layout.row_of(id).is_some());
            }
        }
        lower::name_lengths(&mut names, &tree.claims);
        Some(Self { layout, names, tree, samples, places })
    }

    fn lowered(&self, rivals: &BTreeSet<usize>) -> (InputSpec, Vec<Lowered>) {
        let (mut spec, tree) = (self.layout.clone(), self.tree);
        let setting =
            Setting { names: &self.names, is_statement: true, is_directed: tree.is_directed };
        let all = lower::claims(&mut spec, setting, &tree.claims, |at| rivals.contains(&at));
        for (variable, &shown) in spec.variables.iter_mut().zip(&self.places) {
            if let Kind::Number { places } = &mut variable.kind {
                *places = shown.max(*places);
            }
        }
        (spec, all)
    }

    /// The tests that some sample breaks. `None` if one breaks the layout itself.
    fn broken(&self, mut spec: InputSpec, all: &[Lowered]) -> Option<Vec<Test>> {
        let own = spec.rules.len();
        all.iter()
            .flat_map(|lowered| &lowered.tests)
            .for_each(|test| spec.add_rule(test.clone(), Origin::Declared));
        let validator = Validator::new(spec.completed(self.samples).ok()?);
        let mut broken = BTreeSet::new();
        for sample in self.samples {
            let flags = validator.broken_rules(&read_input(&validator.spec, sample).ok()?.document);
            broken.extend((0..flags.len()).filter(|&rule| flags[rule]));
        }
        broken
            .first()
            .is_none_or(|&first| first >= own)
            .then(|| broken.iter().map(|&rule| validator.spec.rules[rule].test.clone()).collect())
    }

    fn spec(self) -> Option<InputSpec> {
        let is_broken = |lowered: &Lowered, broken: &[Test]| {
            lowered.tests.iter().any(|test| broken.contains(test))
        };
        let (mut spec, mut all) = self.lowered(&BTreeSet::new());
        let mut broken = self.broken(spec.clone(), &all)?;
        let mut rivals: BTreeSet<usize> =
            (0..all.len()).filter(|&at| is_broken(&all[at], &broken)).collect();
        if !rivals.is_empty() {
            let (other, others) = self.lowered(&rivals);
            let still_broken = self.broken(other, &others)?;
            rivals.retain(|&at| !is_broken(&others[at], &still_broken));
            (spec, all) = self.lowered(&rivals);
            broken.extend(still_broken);
        }
        let mut unread = Vec::from_iter(self.tree.tests.filter(|_| !has_tests(&spec)));
        let mut bounded = self.tree.bounded.clone();
        let tests: Vec<Test> = all
            .iter()
            .flat_map(|lowered| &lowered.tests)
            .filter(|test| !broken.contains(test))
            .cloned()
            .collect();
        for (lowered, stated) in all.into_iter().zip(&self.tree.claims) {
            let is_whole = lowered.mistakes.is_empty() && !is_broken(&lowered, &broken);
            unread
                .extend((!is_whole && stated.force == Force::Promise).then_some(stated.place.line));
            if !lowered.tests.is_empty() && (is_whole || stated.force == Force::Promise) {
                bounded.retain(|&line| line != stated.place.line);
                spec.remarks.add_doubts(lowered.doubts);
                let words = self.tree.sentences.get(stated.place.line);
                for test in lowered
                    .tests
                    .into_iter()
                    .filter(|test| !broken.contains(test) && !is_looser(test, &tests))
                {
                    spec.remarks.sources.extend(words.map(|words| (test.clone(), words.clone())));
                    lower::add_rule(&mut spec, test);
                }
            }
        }
        spec.remarks.unread = sentences(self.tree, unread.into_iter().chain(bounded));
        add_least_lengths(&mut spec);
        let validator = Validator::new(spec.completed(self.samples).ok()?);
        self.samples.iter().all(|sample| validator.read(sample).is_ok()).then_some(validator.spec)
    }
}

fn sentences(tree: &Tree, lines: impl Iterator<Item = usize>) -> Vec<String> {
    let lines: BTreeSet<usize> = lines.chain(tree.unread.iter().copied()).collect();
    lines.into_iter().filter_map(|line| tree.sentences.get(line).cloned()).collect()
}

/// Whether the input is a part that repeats, or is nothing but repeated lines and their count.
fn has_tests(spec: &InputSpec) -> bool {
    match &spec.layout[..] {
        [Node::Repeat(_)]
        | [Node::Value(_), Node::Newline, Node::Repeat(_)]
        | [Node::Value(_), Node::Newline, Node::Repeat(_), Node::Newline] => true,
        nodes => {
            nodes.iter().any(|node| matches!(node, Node::Repeat(it) if !spec.is_indexed(it.id)))
        }
    }
}

/// Whether another of the tests is a tighter constant bound, as `2 <= n` is than "positive".
fn is_looser(test: &Test, tests: &[Test]) -> bool {
    let limit = |test: &Test| match test {
        Test::Compare(
            Expr::Number(low),
            relation @ (Relation::Less | Relation::AtMost),
            subject,
        ) => Some((subject.clone(), false, (-low, *relation == Relation::AtMost))),
        Test::Compare(
            subject,
            relation @ (Relation::Less | Relation::AtMost),
            Expr::Number(high),
        ) => Some((subject.clone(), true, (*high, *relation == Relation::AtMost))),
        _ => None,
    };
    limit(test).is_some_and(|own| {
        tests
            .iter()
            .filter_map(limit)
            .any(|other| (&other.0, other.1) == (&own.0, own.1) && other.2 < own.2)
    })
}

/// A string that is only said to be "at most" so long has a letter.
fn add_least_lengths(spec: &mut InputSpec) {
    let is_open = |spec: &InputSpec, id: Id| {
        let has = |is_upper: bool| {
            spec.rules.iter().any(|rule| match &rule.test {
                Test::Compare(left, ..) if left.has(Op::Mod) => false,
                Test::Compare(left, relation, right) | Test::Sum(left, relation, right) => {
                    if is_upper || *relation == Relation::Equal { left } else { right }.mentions(id)
                }
                _ => false,
            })
        };
        spec.kind(id) == Kind::Text && has(true) && !has(false)
    };
    for id in spec.ids() {
        if is_open(spec, id) {
            spec.add_rule(Test::at_most(Expr::Number(1), Expr::length(id)), Origin::Declared);
        }
    }
}
