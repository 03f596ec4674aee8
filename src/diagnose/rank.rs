//! Orders the lines by the evidence against them.

use std::collections::BTreeMap;

use super::examples::Example;
use super::mend::Record;
use crate::model::Order;
use crate::model::report::Share;
use crate::source::{Edit, Tree};

/// How many of the failing examples run a line, and how many of the passing ones.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spectrum {
    pub failing: Share,
    pub passing: Share,
}

impl Spectrum {
    /// A line with no code of its own counts as run whenever anything is.
    pub fn of(line: usize, examples: &[Example]) -> Self {
        let traced = || examples.iter().filter_map(|it| Some((it.fails, it.lines.as_ref()?)));
        let has_code = traced().any(|(_, lines)| lines.contains(&line));
        let mut spectrum = Self::default();
        for (fails, lines) in traced() {
            let share = if fails { &mut spectrum.failing } else { &mut spectrum.passing };
            share.add(!has_code || lines.contains(&line));
        }
        spectrum
    }

    /// Ochiai's measure: 1 for a line that every failing example runs and no passing one does.
    pub fn suspicion(self) -> f64 {
        let Self { failing, passing } = self;
        let scale = (failing.of * (failing.count + passing.count)) as f64;
        if scale == 0.0 { 1.0 } else { failing.count as f64 / scale.sqrt() }
    }
}

pub struct Ranked {
    pub line: usize,
    pub spectrum: Spectrum,
    /// Its best edit, if any gets a failing example right.
    pub best: Option<Record>,
    score: f64,
}

/// Near 1 for an edit that is right on many examples and wrong on none.
fn success(record: &Record) -> f64 {
    let Record { failing, passing, .. } = *record;
    let mended = failing.count as f64 / (failing.of as f64 + 1.0);
    mended * (passing.count as f64 + 0.5) / (passing.of as f64 + 1.0)
}

/// The logarithm of the odds that a line is the faulty one, up to a constant.
///
/// The weights are a conditional logit's, fitted to the lines that authors changed in 180 wrong
/// Python submissions in ConDefects. Faults favour long lines, and those late in the file.
fn score(
    tree: &Tree,
    line: usize,
    spectrum: Spectrum,
    prior: f64,
    best: Option<(&Record, &Edit)>,
) -> f64 {
    let length = tree.text.lines().nth(line - 1).map_or(0, |text| text.trim().len());
    let lateness = line as f64 / (tree.text.lines().count() + 1) as f64;
    let mend = best.filter(|(record, _)| record.fresh.is_some());
    2.3 * spectrum.suspicion()
        + 1.5 * best.map_or(0.0, |(record, _)| success(record))
        + 0.25 * mend.map_or(0.0, |(_, edit)| edit.prior.ln())
        + 0.4 * prior.ln()
        + 0.7 * (length as f64).ln_1p()
        + 1.1 * lateness
}

impl Ranked {
    fn has_mend(&self) -> bool {
        self.best.is_some_and(|record| record.fresh.is_some())
    }
}

/// The lines that there is evidence against: first those with a mend, and otherwise the likeliest.
pub fn rank(tree: &Tree, edits: &[Edit], records: &[Record], examples: &[Example]) -> Vec<Ranked> {
    let mut priors: BTreeMap<usize, f64> = BTreeMap::new();
    edits.iter().for_each(|edit| *priors.entry(edit.line).or_default() += edit.prior);
    let ranked = |(line, prior): (usize, f64)| {
        let spectrum = Spectrum::of(line, examples);
        let helpful =
            records.iter().filter(|it| edits[it.edit].line == line && it.failing.count > 0);
        let value = |it: &Record| success(it) + f64::from(it.fresh.is_some());
        let best = helpful.max_by(|a, b| value(a).total_cmp(&value(b)));
        let score = score(tree, line, spectrum, prior, best.map(|it| (it, &edits[it.edit])));
        Ranked { line, spectrum, best: best.copied(), score }
    };
    let is_telling =
        |Spectrum { failing, passing }| failing.count * passing.of > passing.count * failing.of;
    let mut lines: Vec<Ranked> = priors.into_iter().map(ranked).collect();
    lines.retain(|it| it.best.is_some() || is_telling(it.spectrum));
    lines.order_by(|a, b| b.has_mend().cmp(&a.has_mend()).then(b.score.total_cmp(&a.score)));
    lines
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::model::{Cap, Test};
    use crate::source::{self, Grammar};

    #[test]
    fn a_mend_comes_before_coverage_and_a_line_with_no_evidence_is_left_out() {
        let tree = Tree::parse(Grammar::Python, b"a = 1\nif a > 2:\n    a = a * 3 + 4\nprint(a)\n")
            .unwrap();
        let edits = source::edits(&tree, &[], &|_| true);
        let examples =
            [(true, &[1, 2, 3, 4][..]), (false, &[1, 2, 4])].map(|(fails, lines)| Example {
                test: Test::default(),
                fails,
                cap: Cap { work: 0, time: Duration::ZERO },
                lines: Some(lines.iter().copied().collect()),
            });
        let lines = |records: &[Record]| {
            Vec::from_iter(rank(&tree, &edits, records, &examples).iter().map(|it| it.line))
        };
        assert_eq!(lines(&[]), [3]);
        let (edit, all) =
            (edits.iter().position(|it| it.line == 1).unwrap(), Share { count: 1, of: 1 });
        assert_eq!(
            lines(&[Record {
                edit,
                failing: all,
                passing: all,
                fresh: Some(9),
                is_refuted: false
            }]),
            [1, 3]
        );
    }
}
