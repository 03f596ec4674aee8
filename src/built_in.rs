//! The problem that is compiled into flipjudge. The rest of the engine knows it only from here.

use crate::model::{BuiltInProblem, BuiltInSolver};

/// What is judged when nothing says otherwise.
pub const PROBLEM: &BuiltInProblem = &crate::flip::FLIP_GAME;

pub fn problem(name: &str) -> Option<&'static BuiltInProblem> {
    (PROBLEM.name == name).then_some(PROBLEM)
}

pub fn solvers() -> Vec<&'static dyn BuiltInSolver> {
    (PROBLEM.solvers)()
}

pub fn solver(name: &str) -> Option<&'static dyn BuiltInSolver> {
    solvers().into_iter().find(|solver| solver.name() == name)
}
