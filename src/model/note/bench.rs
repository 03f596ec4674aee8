//! Notes on timings.

use std::time::Duration;

use crate::model::units;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BenchNote {
    /// The share by which rounds differ.
    #[error(
        "the machine is noisy: rounds differ by {:.0}%; close other work, or raise --duration",
        100.0 * .0
    )]
    Noisy(f64),
    #[error("the fewest rounds that give an interval took more than {}", units::span(*.0))]
    Overran(Duration),
    #[error("the baseline is from another machine: {cpu}, {cores} cores, {system}")]
    AnotherMachine { cpu: String, cores: usize, system: String },
    #[error("the baseline has no time for {0}")]
    NotInBaseline(String),
    #[error("{0} may be slower, but the noise could explain it; try a quieter machine")]
    MaybeSlower(String),
    #[error(
        "no answer for {}: the solvers were compared only with each other; give --reference to check them",
        units::counted(*.0, "case")
    )]
    Unanswered(usize),
    #[error(
        "the counts of {solver} do not repeat: they differ by {}%, as with a JIT, threads or a random seed",
        units::figure(100.0 * .variation)
    )]
    CountsVary { solver: String, variation: f64 },
    #[error(
        "{0} takes far more time than its count accounts for, so the count flatters it; it may work until the clock says stop, or wait for memory or the kernel"
    )]
    SlowForItsCount(String),
    #[error("{0} forks, so its count is too high: each child repeats what its parent did before")]
    Forks(String),
    #[error("{0} may run more instructions, but by no more than its counts can vary")]
    MaybeMoreInstructions(String),
    #[error("{solver} has another compiler, which changes counts: it had {then}, and has {today}")]
    AnotherCompiler { solver: String, then: String, today: String },
    #[error("the baseline was counted by {then}, and this run by {today}")]
    AnotherCounter { then: String, today: String },
}
