//! From samples to each solver's figures.

use std::sync::Arc;

use super::net::{self, NetRounds};
use super::rounds::{Contender, Rounds};
use crate::model::report::{GroupTime, Timing};
use crate::model::{Case, Order, distinct, text};
use crate::problem::Problem;
use crate::stats::{self, Estimate};

pub fn whole(nanoseconds: f64) -> u64 {
    (nanoseconds.round() as u64).max(1)
}

/// Each answer with the positions of its cases. Only a listed domain has few enough.
fn cases_by_answer(problem: &Problem, cases: &[Arc<Case>]) -> Vec<(String, Vec<usize>)> {
    let answer_of = |case: &Arc<Case>| {
        problem.helpers.domain?;
        Some(text::brief(problem.load(case).ok()?.test.answer?.trim_ascii(), 20))
    };
    let answers = Vec::from_iter(cases.iter().map(answer_of));
    let with_cases = |answer: &String| {
        let own = (0..cases.len()).filter(|&case| answers[case].as_ref() == Some(answer));
        (answer.clone(), own.collect())
    };
    distinct(answers.iter().flatten()).into_iter().map(with_cases).collect()
}

/// The timings of the finished rounds, fastest first. One round gives none.
pub fn timings(
    Rounds { problem, cases, judge, contenders, calibration, .. }: &Rounds,
) -> Vec<Timing> {
    let rounds = calibration.len();
    if rounds < 2 {
        return Vec::new();
    }
    let totals = |samples: &[Vec<f64>]| -> Vec<f64> {
        (0..rounds).map(|round| samples.iter().map(|case| case[round]).sum()).collect()
    };
    let mut ranked = Vec::from_iter(contenders.iter().map(|it| (it, totals(&it.samples))));
    // Paired rounds say who is faster more surely than two medians do.
    let paired = |best: usize, at: usize| {
        if stats::paired_ratio(&ranked[at].1, &ranked[best].1).value < 1.0 { at } else { best }
    };
    let Some(fastest) = (0..ranked.len()).reduce(paired) else { return Vec::new() };
    ranked.swap(0, fastest);

    let cases_by_answer = cases_by_answer(problem, cases);
    let nets = ranked.iter().map(|(it, _)| NetRounds::new(totals(&it.net), &totals(&it.starts)));
    let nets = Vec::from_iter(nets);
    let net_ratios = net::ratios(&nets);
    let timing = |(rank, (contender, totals)): (usize, &(&Contender, Vec<f64>))| {
        let ratio = match rank {
            0 => Estimate::exactly(1.0),
            _ => stats::paired_ratio(totals, &ranked[0].1),
        };
        let median_ns = whole(stats::median(totals.iter().copied()));
        Timing {
            solver: judge.solvers[contender.solver].name.clone(),
            median_ns,
            net_ns: Some(whole(nets[rank].median()).min(median_ns)),
            net_ratio: net_ratios[rank],
            spread: stats::spread(totals),
            ratio: ratio.value,
            ratio_low: ratio.low,
            ratio_high: ratio.high,
            slower: ratio.is_slower(),
            memory_bytes: contender.memory,
            samples_ns: totals.iter().copied().map(whole).collect(),
            ..by_case(contender, rounds, cases, &cases_by_answer)
        }
    };
    let mut timings: Vec<Timing> = ranked.iter().enumerate().map(timing).collect();
    timings[1..].order_by(|a, b| a.ratio.total_cmp(&b.ratio));
    timings
}

/// The figures that come from each case's median: the slowest case, and the means by answer.
fn by_case(
    contender: &Contender,
    rounds: usize,
    cases: &[Arc<Case>],
    cases_by_answer: &[(String, Vec<usize>)],
) -> Timing {
    let median = |samples: &Vec<f64>| stats::median(samples[..rounds].iter().copied());
    let [times, nets] =
        [&contender.samples, &contender.net].map(|it| Vec::from_iter(it.iter().map(median)));
    let slowest = (0..times.len()).max_by(|&a, &b| times[a].total_cmp(&times[b])).unwrap_or(0);
    let group = |(answer, own): &(String, Vec<usize>)| {
        let mean =
            |all: &[f64]| whole(own.iter().map(|&it| all[it]).sum::<f64>() / own.len() as f64);
        GroupTime { answer: answer.clone(), mean_ns: mean(&times), net_ns: Some(mean(&nets)) }
    };
    Timing {
        slowest_case: cases[slowest].name.clone(),
        slowest_case_ns: whole(times[slowest]),
        by_answer: cases_by_answer.iter().map(group).collect(),
        ..Timing::default()
    }
}
