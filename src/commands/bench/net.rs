//! Compares the solvers' own work, which is their time less the cost of starting them.

use crate::commands::startup::VISIBLE_SHARE;
use crate::model::report::NetRatio;
use crate::stats::{self, Estimate};

/// One solver's rounds.
pub struct NetRounds {
    /// Each round's time for the corpus, less the starts.
    times: Vec<f64>,
    /// The least work that could be told from the starts.
    floor: f64,
}

impl NetRounds {
    /// `starts` are what was subtracted from each round, if anything was.
    pub fn new(times: Vec<f64>, starts: &[f64]) -> Self {
        let times = times.into_iter().map(|time| time.max(1.0)).collect();
        Self { times, floor: VISIBLE_SHARE * stats::median(starts.iter().copied()) }
    }

    pub fn median(&self) -> f64 {
        stats::median(self.times.iter().copied())
    }

    fn is_visible(&self) -> bool {
        let low = stats::estimate(self.times.iter().copied()).low;
        self.median() > self.floor && low > self.floor / 2.0
    }
}

/// Each solver's ratio to the one with the least work, or none if its own is too small to see.
/// Where an unseen solver has the least, the others' ratios are to the most that it could have.
pub fn ratios(solvers: &[NetRounds]) -> Vec<Option<NetRatio>> {
    let visible: Vec<usize> = (0..solvers.len()).filter(|&at| solvers[at].is_visible()).collect();
    let paired = |at: usize, to: usize| stats::paired_ratio(&solvers[at].times, &solvers[to].times);
    let better = |best: usize, at: usize| if paired(at, best).value < 1.0 { at } else { best };
    let Some(best) = visible.iter().copied().reduce(better) else {
        return vec![None; solvers.len()];
    };
    let unseen = solvers.iter().filter(|solver| !solver.is_visible());
    let ceiling =
        unseen.map(|solver| solver.median().max(solver.floor)).fold(f64::INFINITY, f64::min);
    let at_least = ceiling < solvers[best].median();
    let ratio = |at: usize| {
        let estimate = if at_least {
            stats::estimate(solvers[at].times.iter().map(|time| time / ceiling))
        } else if at == best {
            Estimate::exactly(1.0)
        } else {
            paired(at, best)
        };
        let Estimate { value, low, high } = estimate;
        let slower = estimate.is_slower();
        // Work that can't be told from an unseen solver's is unseen too.
        (slower || !at_least).then_some(NetRatio { ratio: value, low, high, slower, at_least })
    };
    (0..solvers.len()).map(|at| if visible.contains(&at) { ratio(at) } else { None }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ratios of solvers with this steady work and start, and whether each is a lower bound.
    fn shown(solvers: &[(f64, f64)]) -> Vec<Option<(f64, bool)>> {
        let rounds = |&(work, start): &(f64, f64)| NetRounds::new(vec![work; 7], &[start; 7]);
        let solvers: Vec<NetRounds> = solvers.iter().map(rounds).collect();
        ratios(&solvers).iter().map(|net| net.map(|net| (net.ratio, net.at_least))).collect()
    }

    #[test]
    fn work_is_compared_whatever_the_starts_cost() {
        assert_eq!(
            shown(&[(900.0, 1000.0), (300.0, 10.0)]),
            [Some((3.0, false)), Some((1.0, false))]
        );
    }

    #[test]
    fn work_that_is_lost_in_its_start_has_no_ratio() {
        assert_eq!(shown(&[(-40.0, 1000.0), (100.0, 1000.0)]), [None, None]);
        assert_eq!(shown(&[(100.0, 1000.0), (5000.0, 1000.0)]), [None, Some((10.0, true))]);
        assert_eq!(shown(&[(100.0, 1000.0), (20.0, 0.0)]), [None, Some((1.0, false))]);
    }
}
