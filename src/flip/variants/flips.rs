//! The article's two ways to make a move.

use std::hint::black_box;

/// Calls `turn` for the piece and each of its neighbours.
#[inline(always)]
fn cross(piece: usize, mut turn: impl FnMut(usize)) {
    turn(piece);
    if piece >= 4 {
        turn(piece - 4);
    }
    if piece < 12 {
        turn(piece + 4);
    }
    if !piece.is_multiple_of(4) {
        turn(piece - 1);
    }
    if piece % 4 < 3 {
        turn(piece + 1);
    }
}

/// Unpacks the number into an array, turns pieces over, and packs it again with `pow`.
/// Piece 0 is the highest bit.
#[inline]
pub fn by_pow(mut state: u16, piece: usize) -> u16 {
    let mut pieces = [0; 16];
    for slot in pieces.iter_mut().rev() {
        *slot = u32::from(state % 2);
        state /= 2;
    }
    cross(piece, |index| pieces[index] ^= 1);
    pack_by_pow(pieces.map(|piece| piece == 1))
}

/// One call of the C library's `pow` for each black piece.
#[inline]
pub fn pack_by_pow(black: [bool; 16]) -> u16 {
    let mut state = 0;
    for (index, _) in black.iter().enumerate().filter(|(_, black)| **black) {
        // Hiding the base keeps the optimiser from turning the call into a shift.
        state += black_box(2.0_f64).powf((15 - index) as f64) as u16;
    }
    state
}

/// Turns bits over where they are. Piece 0 is the lowest bit.
#[inline]
pub fn by_xor(mut state: u16, piece: usize) -> u16 {
    cross(piece, |index| state ^= 1 << index);
    state
}
