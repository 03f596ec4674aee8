//! Orders the lines by the evidence against them.

use std::collections::BTreeMap;

use super::examples::Example;
use super::mend::Record;
use crate::model::report::Share;
use crate::source::Edit;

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

fn weight(record: &Record) -> f64 {
    let rate = |share: Share| (share.count as f64 + 0.5) / (share.of as f64 + 1.0);
    if record.failing.count == 0 {
        0.0
    } else {
        rate(record.failing) * rate(record.passing).powi(2)
    }
}

/// The lines that there is evidence against, the likeliest first.
pub fn rank(edits: &[Edit], records: &[Record], examples: &[Example]) -> Vec<Ranked> {
    let mut by_line: BTreeMap<usize, Vec<&Record>> = BTreeMap::new();
    records
        .iter()
        .for_each(|record| by_line.entry(edits[record.edit].line).or_default().push(record));
    let ranked = |(line, records): (usize, Vec<&Record>)| {
        let spectrum = Spectrum::of(line, examples);
        let value = |it: &Record| {
            weight(it) + if it.fresh.is_some() { 100.0 + edits[it.edit].prior * 1e3 } else { 0.0 }
        };
        let best = records
            .iter()
            .copied()
            .filter(|it| it.failing.count > 0)
            .max_by(|a, b| value(a).total_cmp(&value(b)));
        let score = best.map_or(0.0, value) + 0.3 * spectrum.suspicion();
        Ranked { line, spectrum, best: best.copied(), score }
    };
    let mut lines: Vec<Ranked> = by_line.into_iter().map(ranked).collect();
    lines.retain(|it| it.best.is_some() || it.spectrum.passing.missed() > 0);
    lines.sort_by(|a, b| b.score.total_cmp(&a.score));
    lines
}
