//! A Flip Game board, and a shortest solution of it move by move.

use maud::{Markup, html};

use crate::flip::{Board, Move};
use crate::model::units;

fn draw(board: Board, press: Option<Move>, caption: &str) -> Markup {
    html! {
        figure {
            .board role="img" aria-label=(board.name()) {
                @for at in Move::all() { i.black[board.is_black(at)].press[press == Some(at)] {} }
            }
            figcaption { (caption) }
        }
    }
}

/// `input` is escaped text, in which a file saved on Windows has its marks spelled out.
pub fn with_solution(input: &str) -> Option<Markup> {
    let plain = input.replace("\\r", "\r").replace("\\u{feff}", "").replace("\\x1a", "");
    let mut board = Board::parse(plain.as_bytes()).ok()?;
    let Some(moves) = board.solution() else {
        return Some(html! { h4 { "The board" } .boards { (draw(board, None, "no solution")) } });
    };
    Some(html! {
        h4 { "A shortest solution: " (units::counted(moves.len(), "move")) }
        .boards {
            @for at in moves {
                (draw(board, Some(at), &format!("row {}, col {}", at.row() + 1, at.column() + 1)))
                ({ board = board.play(at); "" })
            }
            (draw(board, None, "one colour"))
        }
    })
}
