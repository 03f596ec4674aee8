//! Targets for Flip Game.

use crate::flip::variants::flips::{by_pow, by_xor};
use crate::flip::variants::{bit_list, bit_ring, pow_list};
use crate::flip::{Answer, Board, Move, Solver};
use crate::model::text;

/// A board has just the pieces that its text has, and an error points into the text.
pub fn parser(bytes: &[u8]) {
    let clean = text::clean(bytes);
    let pieces = |text: &[u8]| {
        Vec::from_iter(text.to_ascii_lowercase().into_iter().filter(|it| b"bw".contains(it)))
    };
    let (one, many) = (Board::parse(bytes), Board::parse_many(bytes));
    match &many {
        Ok(boards) => assert_eq!(
            pieces(&Vec::from_iter(boards.iter().flat_map(|it| it.input()))),
            pieces(&clean)
        ),
        Err(error) => {
            let lines = Vec::from_iter(clean.split(|&byte| byte == b'\n').chain([&[][..]]));
            assert!((1..=lines[error.line() - 1].len() + 1).contains(&error.column()));
        }
    }
    assert_eq!(one.ok().map(|board| vec![board]), many.ok().filter(|boards| boards.len() == 1));
}

/// Each reader does what a byte-by-byte model of its C does. `None` is undefined behaviour.
pub fn readers(bytes: &[u8]) {
    let mut stored = Vec::new();
    let mut skipping = false;
    for &byte in bytes {
        if !(skipping && text::is_space(byte)) {
            stored.push(byte);
            skipping = stored.len() % 4 == 0;
        }
    }
    let pieces = Vec::from_iter(bytes.iter().copied().filter(|&byte| byte != b'\n'));
    let highest_first = |pieces: &mut dyn Iterator<Item = &u8>| {
        let id = pieces.fold(0_u64, |id, &piece| {
            id.saturating_mul(2).saturating_add(u64::from(piece == b'b'))
        });
        u16::try_from(id).ok()
    };
    assert_eq!(
        pow_list::read(bytes).ok(),
        highest_first(&mut stored.iter()).filter(|_| stored.len() == 16)
    );
    assert_eq!(bit_list::read(bytes).ok(), highest_first(&mut pieces.iter().rev()));
    assert_eq!(bit_ring::read(bytes).ok(), highest_first(&mut pieces.iter()));
}

/// The bytes are a board and some moves. Both ways to flip make each move as the board does, and
/// the reference's solutions work and are no longer than the moves. The solvers search only where
/// that ends within two moves: a whole search takes milliseconds, and `flip/tests.rs` has those.
pub fn variants(bytes: &[u8]) {
    let [high, low, ref pieces @ ..] = *bytes else { return };
    let play = |board: Board, byte: &u8| {
        let piece = usize::from(byte % 16);
        let next = board.play(Move { row: piece / 4, column: piece % 4 });
        assert_eq!(
            [by_pow(board.bits(), piece), by_xor(board.bits(), 15 - piece)],
            [next.bits(); 2]
        );
        next
    };
    let given = Board::from_bits(u16::from_be_bytes([high, low]));
    let [moved, from_white] =
        [given, Board::from_bits(0)].map(|start| pieces.iter().fold(start, play));
    assert_eq!(moved.solution().is_some(), given.solution().is_some());
    assert!(from_white.solution().is_some_and(|moves| moves.len() <= pieces.len()));
    for board in [moved, from_white] {
        let Some(moves) = board.solution() else { continue };
        assert_eq!(board.answer(), Answer::Moves(moves.len() as u8));
        if moves.len() <= 2 {
            for solver in Solver::all() {
                assert_eq!(solver.solve(&board.input()), Ok(board.answer()), "{}", solver.name());
            }
        }
        assert!(matches!(moves.into_iter().fold(board, Board::play).bits(), 0 | u16::MAX));
    }
}
