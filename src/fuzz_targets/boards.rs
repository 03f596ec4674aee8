//! Targets for Flip Game.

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
    let models = [
        highest_first(&mut stored.iter()).filter(|_| stored.len() == 16),
        highest_first(&mut pieces.iter().rev()),
        highest_first(&mut pieces.iter()),
    ];
    for (solver, model) in Solver::historical().zip(models) {
        assert_eq!(
            solver.solve(bytes).ok(),
            model.map(|id| Board::from_bits(id).answer()),
            "{}",
            solver.name()
        );
    }
}

/// Every solver agrees with the reference, on any board and on one that some moves made.
pub fn variants(bytes: &[u8]) {
    let [high, low, ref moves @ ..] = *bytes else { return };
    let moves = moves.iter().filter_map(|&byte| Move::all().nth(usize::from(byte % 16)));
    let played = moves.fold(Board::from_bits(0), Board::play);
    assert!(
        matches!(played.answer(), Answer::Moves(count) if usize::from(count) <= bytes.len() - 2)
    );
    for board in [Board::from_bits(u16::from_be_bytes([high, low])), played] {
        for solver in Solver::all() {
            assert_eq!(solver.solve(&board.input()), Ok(board.answer()), "{}", solver.name());
        }
    }
}
