//! A board, a move and an answer.

use std::borrow::Cow;
use std::fmt;

/// A 4x4 board. It prints as the four lines that POJ gives a solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board(u16);

/// A piece to turn over with its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub(crate) row: usize,
    pub(crate) column: usize,
}

/// What a solver must print for a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Answer {
    /// The fewest moves that leave one colour.
    Moves(u8),
    /// No moves do.
    Impossible,
}

impl Move {
    /// The move at a row and a column, each from 0 to 3.
    pub fn new(row: usize, column: usize) -> Option<Self> {
        (row < 4 && column < 4).then_some(Self { row, column })
    }

    /// From 0, at the top.
    pub fn row(self) -> usize {
        self.row
    }

    /// From 0, at the left.
    pub fn column(self) -> usize {
        self.column
    }

    /// Every piece, in reading order.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..16).map(|index| Self { row: index / 4, column: index % 4 })
    }

    pub(super) fn bit(self) -> u16 {
        0x8000 >> (4 * self.row + self.column)
    }
}

impl Board {
    /// The board whose black pieces are the set bits. The top left piece is the highest bit.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// The inverse of [`Board::from_bits`].
    pub const fn bits(self) -> u16 {
        self.0
    }

    /// The board after a move.
    #[must_use]
    pub fn play(self, at: Move) -> Self {
        let near = |piece: &Move| piece.row.abs_diff(at.row) + piece.column.abs_diff(at.column) < 2;
        Self(Move::all().filter(near).fold(self.0, |bits, piece| bits ^ piece.bit()))
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..=u16::MAX).map(Self)
    }

    pub(crate) fn is_black(self, at: Move) -> bool {
        self.0 & at.bit() != 0
    }

    /// The board as a solver's input.
    pub(crate) fn input(self) -> Vec<u8> {
        let mut text = vec![b'\n'; 20];
        for at in Move::all() {
            text[5 * at.row + at.column] = if self.is_black(at) { b'b' } else { b'w' };
        }
        text
    }

    /// The board as a case's name: `bwwb-bbwb-bwwb-bwww`.
    pub(crate) fn name(self) -> String {
        self.to_string().trim_end().replace('\n', "-")
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.input()))
    }
}

impl Answer {
    /// The answer as a solver's output.
    #[inline]
    pub(crate) fn output(self) -> Cow<'static, [u8]> {
        // An allocation would take longer than the reference does.
        match self {
            Self::Moves(moves @ 0..7) => {
                b"0\n1\n2\n3\n4\n5\n6\n"[2 * usize::from(moves)..][..2].into()
            }
            Self::Moves(moves) => format!("{moves}\n").into_bytes().into(),
            Self::Impossible => b"Impossible\n".into(),
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(String::from_utf8_lossy(&self.output()).trim_end())
    }
}
