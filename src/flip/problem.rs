//! Flip Game as the engine sees it.

use std::borrow::Cow;
use std::time::Duration;

use super::board::{Answer, Board, Move};
use super::solver::Solver;
use super::{fixtures, generate, shrink};
use crate::model::units::{self, MIB};
use crate::model::{
    BuiltInProblem, BuiltInSolver, Domain, Frame, InputOrder, Limits, NamedInput, Picture,
};

pub const FLIP_GAME: BuiltInProblem = BuiltInProblem {
    name: "flip-game",
    title: "Flip Game",
    original_judge: "POJ",
    year: 2009,
    // POJ's.
    limits: Limits { time: Duration::from_secs(1), memory: 64 * MIB, ..Limits::DEFAULT },
    solvers: || Solver::all().iter().map(|solver| solver as _).collect(),
    cases,
    oracle: read,
    domain: &Boards,
    picture,
};

struct Boards;

fn named(board: Board) -> NamedInput {
    NamedInput { name: board.name(), input: board.input() }
}

fn frame(board: Board, next: Option<Move>, caption: String) -> Frame {
    let cells = Move::all().map(|piece| board.is_black(piece)).collect();
    let marked = Move::all().position(|piece| Some(piece) == next);
    Frame { label: board.name(), caption, cells, marked }
}

fn cases() -> Vec<NamedInput> {
    let case = |(name, board): (&str, Board)| NamedInput { name: name.into(), ..named(board) };
    fixtures::all().map(case).collect()
}

fn read(input: &[u8]) -> Result<(NamedInput, Vec<u8>), String> {
    let board = Board::parse(input).map_err(|error| error.to_string())?;
    Ok((named(board), board.answer().output().into()))
}

impl Domain for Boards {
    fn input_noun(&self) -> &'static str {
        "board"
    }

    fn input_count(&self) -> usize {
        generate::BOARDS
    }

    fn inputs(&self, order: InputOrder) -> Box<dyn Iterator<Item = NamedInput>> {
        let boards = match order {
            InputOrder::Natural => Board::all().collect(),
            InputOrder::Balanced(seed) => generate::balanced(seed),
            InputOrder::Revealing(seed) => generate::solvable_first(seed),
        };
        Box::new(boards.into_iter().map(named))
    }

    fn shrink(&self, input: &[u8], fails: &mut dyn FnMut(&[u8]) -> bool) {
        if let Ok(board) = Board::parse(input) {
            shrink::shrink(board, fails);
        }
    }
}

fn picture(input: &[u8]) -> Option<Picture> {
    let mut board = Board::parse(input).ok()?;
    let Some(moves) = board.solution() else {
        let frames = vec![frame(board, None, "no solution".into())];
        return Some(Picture { title: "The board".into(), frames });
    };
    let title = format!("A shortest solution: {}", units::counted(moves.len(), "move"));
    let mut frames = Vec::new();
    for next in moves {
        let caption = format!("row {}, col {}", next.row() + 1, next.column() + 1);
        frames.push(frame(board, Some(next), caption));
        board = board.play(next);
    }
    frames.push(frame(board, None, "one colour".into()));
    Some(Picture { title, frames })
}

impl BuiltInSolver for Solver {
    fn name(&self) -> &'static str {
        Solver::name(self)
    }

    fn method(&self) -> &'static str {
        self.method
    }

    fn historical_ms(&self) -> Option<u32> {
        self.time_in_2009
    }

    fn solve(&self, input: &[u8]) -> Result<Cow<'static, [u8]>, String> {
        Solver::solve(self, input).map(Answer::output).map_err(|error| error.to_string())
    }
}
