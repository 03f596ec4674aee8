//! What a problem that is compiled into flipjudge supplies, in place of files and programs.

use std::borrow::Cow;
use std::fmt::Debug;

use super::case::NamedInput;
use super::execution::Limits;

pub trait BuiltInSolver: Debug + Sync {
    fn name(&self) -> &'static str;
    /// How it works, in a few words.
    fn method(&self) -> &'static str;
    /// Its time on the problem's original judge.
    fn historical_ms(&self) -> Option<u32>;
    /// From an input to the output, or to why it gave up.
    fn solve(&self, input: &[u8]) -> Result<Cow<'static, [u8]>, String>;
}

pub struct BuiltInProblem {
    /// On the command line and in reports.
    pub name: &'static str,
    /// In a sentence.
    pub title: &'static str,
    /// Where and when its solvers' historical times were measured.
    pub original_judge: &'static str,
    pub year: u32,
    pub limits: Limits,
    /// Those with a historical time come first, and are judged when none is named.
    pub solvers: fn() -> Vec<&'static dyn BuiltInSolver>,
    pub cases: fn() -> Vec<NamedInput>,
    pub oracle: Oracle,
    pub domain: &'static dyn Domain,
    pub picture: fn(&[u8]) -> Option<Picture>,
}

/// Validates an input, however it was saved, and gives its standard form and its answer.
pub type Oracle = fn(&[u8]) -> Result<(NamedInput, Vec<u8>), String>;

/// All the valid inputs of a problem that has few enough to list.
pub trait Domain: Sync {
    /// What one input is called.
    fn input_noun(&self) -> &'static str;
    fn input_count(&self) -> usize;
    /// Every input, once.
    fn inputs(&self, order: InputOrder) -> Box<dyn Iterator<Item = NamedInput>>;
    /// Offers `fails` simpler inputs. The last one that it takes is the simplest.
    fn shrink(&self, input: &[u8], fails: &mut dyn FnMut(&[u8]) -> bool);
}

/// An order in which to go through every input.
#[derive(Clone, Copy)]
pub enum InputOrder {
    Natural,
    /// Every kind of answer early, for a corpus. The seed decides the rest.
    Balanced(u64),
    /// The likeliest to show a bug first, for a search.
    Revealing(u64),
}

/// An input and its solution, as a row of small grids.
pub struct Picture {
    pub title: String,
    pub frames: Vec<Frame>,
}

pub struct Frame {
    /// What a screen reader says.
    pub label: String,
    pub caption: String,
    /// Whether each cell is dark, in reading order.
    pub cells: Vec<bool>,
    pub marked: Option<usize>,
}
