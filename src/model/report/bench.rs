//! The results of `bench`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use super::head::{Head, Status, is_default};
use crate::model::{Order, Verdict};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BenchReport {
    #[serde(flatten)]
    pub head: Head,
    pub machine: Machine,
    /// The version of Valgrind, if instructions were counted. Ratios and shifts are then of counts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub counter: Option<String>,
    pub cases: usize,
    pub rounds: usize,
    /// Fastest first.
    pub timings: Vec<Timing>,
    pub unranked: Vec<Unranked>,
    pub failures: Vec<Evidence>,
    /// Each round's time for a fixed computation: the machine's speed at that moment.
    pub calibration_ns: Vec<u64>,
    /// Each round's time to start an empty process. Empty for in-process solvers.
    pub startup_ns: Vec<u64>,
    /// How each solver compares with the baseline, if one was given.
    pub shifts: Option<Vec<Shift>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    pub cores: usize,
    pub system: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub solver: String,
    /// Wall time for the whole corpus.
    pub median_ns: u64,
    /// The same, less what starting the solver costs. Older reports lack it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub net_ns: Option<u64>,
    /// Its own work beside the others'. Absent if that is too small to tell from its start.
    #[serde(default, skip_serializing_if = "is_default")]
    pub net_ratio: Option<NetRatio>,
    /// For the whole corpus, less the solver's starts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub instructions: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub counts: Option<Counts>,
    /// The rounds' typical distance from the median, as a share of it.
    pub spread: f64,
    /// To the fastest solver, starts included, with its 95% interval.
    pub ratio: f64,
    pub ratio_low: f64,
    pub ratio_high: f64,
    /// The whole interval is more than 2% above the fastest.
    pub slower: bool,
    pub slowest_case: String,
    pub slowest_case_ns: u64,
    pub memory_bytes: Option<u64>,
    /// Each round's time for the corpus.
    pub samples_ns: Vec<u64>,
    /// For a built-in problem: the mean time of a case with each answer.
    pub by_answer: Vec<GroupTime>,
}

/// A solver's own work over that of the solver with the least, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NetRatio {
    pub ratio: f64,
    pub low: f64,
    pub high: f64,
    pub slower: bool,
    /// The least work is too small to see, so this is the ratio to the most that it could be.
    pub at_least: bool,
}

/// What lies behind a solver's `instructions`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    /// What one start takes. It has been subtracted from each case.
    pub start: u64,
    /// The share by which the counts differed when some cases were counted again.
    pub variation: f64,
    /// The version of its compiler or interpreter.
    pub compiler: Option<String>,
    pub cases: BTreeMap<String, u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupTime {
    pub answer: String,
    pub mean_ns: u64,
    /// The same, less what starting the solver costs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub net_ns: Option<u64>,
}

/// A solver that failed a case, and so has no time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unranked {
    pub solver: String,
    pub case: String,
    pub verdict: Verdict,
    pub detail: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shift {
    pub solver: String,
    /// Today's time over the baseline's, once the machine's drift is taken out, with its noise.
    pub ratio: f64,
    pub ratio_low: f64,
    pub ratio_high: f64,
    /// How much slower the machine itself is than it was.
    pub drift: f64,
    pub regression: bool,
    /// The baseline's count, and today's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub instructions: Option<[u64; 2]>,
    /// The cases whose counts changed most.
    #[serde(default, skip_serializing_if = "is_default")]
    pub changed_cases: Vec<CaseShift>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseShift {
    pub case: String,
    pub before: u64,
    pub after: u64,
}

impl GroupTime {
    pub fn shown_ns(&self) -> u64 {
        self.net_ns.unwrap_or(self.mean_ns)
    }
}

impl Timing {
    /// The ratio that people are shown. A report with no net times has only that of whole times.
    pub fn shown_ratio(&self) -> Option<NetRatio> {
        let Self { ratio, ratio_low: low, ratio_high: high, slower, .. } = *self;
        match self.net_ns {
            Some(_) => self.net_ratio,
            None => Some(NetRatio { ratio, low, high, slower, at_least: false }),
        }
    }

    pub fn count_with_variation(&self) -> Option<(u64, f64)> {
        Some((self.instructions?, self.counts.as_ref()?.variation))
    }
}

impl BenchReport {
    /// The timings by their own work, least first. Those too small to see come first if they are
    /// known to have the least, and otherwise last.
    pub fn ranking(&self) -> Vec<&Timing> {
        let mut ratios = self.timings.iter().filter_map(Timing::shown_ratio);
        let unseen = if ratios.any(|net| net.at_least) { 0.0 } else { f64::INFINITY };
        let key = |timing: &Timing| timing.shown_ratio().map_or(unseen, |net| net.ratio);
        let mut ranking: Vec<&Timing> = self.timings.iter().collect();
        ranking.order_by(|a, b| key(a).total_cmp(&key(b)));
        ranking
    }

    pub fn status(&self) -> Status {
        let regressed = self.shifts.iter().flatten().any(|shift| shift.regression);
        if self.unranked.iter().any(|solver| solver.verdict == Verdict::Error) {
            Status::Fault
        } else if regressed || !self.unranked.is_empty() {
            Status::Failed
        } else if self.timings.is_empty() {
            Status::Fault
        } else {
            Status::Passed
        }
    }
}
