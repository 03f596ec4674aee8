//! From samples to each solver's figures.

use std::sync::Arc;

use super::net::{self, NetRounds};
use super::rounds::Contender;
use crate::judge::Judge;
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

/// The timings of the first `rounds` rounds, fastest first. One round gives none.
pub fn timings(
    problem: &Problem,
    cases: &[Arc<Case>],
    judge: &Judge,
    contenders: &[Contender],
    rounds: usize,
) -> Vec<Timing> {
    let totals = |samples: &[Vec<f64>]| -> Vec<f64> {
        (0..rounds).map(|round| samples.iter().map(|case| case[round]).sum()).collect()
    };
    let medians = |samples: &[Vec<f64>]| -> Vec<f64> {
        samples.iter().map(|case| stats::median(case[..rounds].iter().copied())).collect()
    };
    if rounds < 2 {
        return Vec::new();
    }
    let mut ranked: Vec<(&Contender, Vec<f64>)> =
        contenders.iter().map(|contender| (contender, totals(&contender.samples))).collect();
    // Paired rounds say who is faster more surely than two medians do.
    let paired = |best: usize, at: usize| {
        if stats::paired_ratio(&ranked[at].1, &ranked[best].1).value < 1.0 { at } else { best }
    };
    let Some(fastest) = (0..ranked.len()).reduce(paired) else { return Vec::new() };
    ranked.swap(0, fastest);

    let cases_by_answer = cases_by_answer(problem, cases);
    let net_of = |(contender, _): &(&Contender, _)| {
        NetRounds::new(totals(&contender.net), &totals(&contender.starts))
    };
    let nets: Vec<NetRounds> = ranked.iter().map(net_of).collect();
    let net_ratios = net::ratios(&nets);
    let timing = |(rank, (contender, totals)): (usize, &(&Contender, Vec<f64>))| {
        let ratio = match rank {
            0 => Estimate::exactly(1.0),
            _ => stats::paired_ratio(totals, &ranked[0].1),
        };
        let (by_case, net_by_case) = (medians(&contender.samples), medians(&contender.net));
        let slowest =
            (0..by_case.len()).max_by(|&a, &b| by_case[a].total_cmp(&by_case[b])).unwrap_or(0);
        let group = |(answer, cases): &(String, Vec<usize>)| {
            let mean = |times: &[f64]| {
                whole(cases.iter().map(|&case| times[case]).sum::<f64>() / cases.len() as f64)
            };
            GroupTime {
                answer: answer.to_string(),
                mean_ns: mean(&by_case),
                net_ns: Some(mean(&net_by_case)),
            }
        };
        let median_ns = whole(stats::median(totals.iter().copied()));
        Timing {
            solver: judge.solvers[contender.solver].name.clone(),
            median_ns,
            net_ns: Some(whole(nets[rank].median()).min(median_ns)),
            net_ratio: net_ratios[rank],
            instructions: None,
            counts: None,
            spread: stats::spread(totals),
            ratio: ratio.value,
            ratio_low: ratio.low,
            ratio_high: ratio.high,
            slower: ratio.is_slower(),
            slowest_case: cases[slowest].name.clone(),
            slowest_case_ns: whole(by_case[slowest]),
            memory_bytes: contender.memory,
            samples_ns: totals.iter().copied().map(whole).collect(),
            by_answer: cases_by_answer.iter().map(group).collect(),
        }
    };
    let mut timings: Vec<Timing> = ranked.iter().enumerate().map(timing).collect();
    timings[1..].order_by(|a, b| a.ratio.total_cmp(&b.ratio));
    timings
}
