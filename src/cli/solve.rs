//! `flipjudge solve`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;

use super::output;

use crate::files;
use crate::flip::{Board, Solver};
use crate::model::report::Status;
use crate::model::units::MIB;
use crate::model::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  echo bwwbbbwbbwwbbwww | flipjudge solve --moves
  flipjudge solve boards.txt                  one answer a line
  flipjudge solve --variant bit-ring --verbatim windows.txt";

const LARGEST_INPUT: u64 = 64 * MIB;

/// Answer Flip Game boards
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// One board or many [default: standard input]
    file: Option<PathBuf>,
    /// The built-in solver to use
    #[arg(long, value_name = "NAME", default_value = "reference")]
    #[arg(value_parser = PossibleValuesParser::new(Solver::all().iter().map(Solver::name)))]
    variant: String,
    /// Show a shortest solution, board by board
    #[arg(long, conflicts_with = "verbatim")]
    moves: bool,
    /// Hand the bytes to the solver's own reader; exit with 1 where the 2009 code would go wrong
    #[arg(long)]
    verbatim: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let solver =
        Solver::named(&args.variant).ok_or_else(|| Error::Usage("no such variant".into()))?;
    let (name, bytes) = match args.file.as_deref().filter(|path| *path != Path::new("-")) {
        Some(path) => (path, files::read(path, LARGEST_INPUT)?),
        None => {
            if io::stdin().is_terminal() {
                output::tell("", "Type a board as four rows of b and w, then Ctrl-D.");
            }
            let name = Path::new("standard input");
            (name, files::read_from(io::stdin().lock(), 0, name, LARGEST_INPUT)?)
        }
    };
    if args.verbatim {
        return match solver.solve(&bytes) {
            Ok(answer) => output::print(&answer.output()).map(|()| Status::Passed),
            Err(cause) => {
                output::tell("RE: ", &cause.to_string());
                Ok(Status::Failed)
            }
        };
    }
    let mut text = Vec::new();
    for board in Board::parse_many(&bytes).map_err(|error| Error::file(name, error))? {
        let answer = solver.solve(&board.input()).map_err(|cause| Error::file(name, cause))?;
        text.extend_from_slice(&answer.output());
        if args.moves {
            text.extend(solution(board).bytes());
        }
    }
    output::print(&text).map(|()| Status::Passed)
}

/// The boards of a shortest solution side by side, with the piece to turn next in brackets.
fn solution(mut board: Board) -> String {
    let Some(moves) = board.solution() else { return String::new() };
    let mut lines = [const { String::new() }; 5];
    for press in moves.into_iter().map(Some).chain([None]) {
        let title = press.map(|at| format!("flip {},{}", at.row() + 1, at.column() + 1));
        lines[0] += &format!(" {:10}", title.as_deref().unwrap_or("done"));
        for (row, (line, pieces)) in
            lines[1..].iter_mut().zip(board.to_string().lines()).enumerate()
        {
            let mut cells: Vec<char> =
                pieces.chars().flat_map(|piece| [' ', piece]).chain([' '; 3]).collect();
            if let Some(at) = press.filter(|at| at.row() == row) {
                (cells[2 * at.column()], cells[2 * at.column() + 2]) = ('[', ']');
            }
            line.extend(cells);
        }
        board = press.map_or(board, |at| board.play(at));
    }
    lines.map(|line| format!("{}\n", line.trim_end())).concat()
}
