//! 24 March 2009, 157 ms: XOR replaces the array and `pow`.

use super::flips::by_xor;
use super::queues::List;
use super::search::search;
use crate::flip::board::Answer;
use crate::flip::error::ReadError;

pub fn solve(input: &[u8]) -> Result<Answer, ReadError> {
    Ok(search::<List>(read(input)?, by_xor))
}

/// Every byte but a line feed is a piece. The top left is the lowest bit.
pub fn read(input: &[u8]) -> Result<u16, ReadError> {
    let pieces = input.iter().filter(|&&byte| byte != b'\n');
    let mut state = 0;
    for (index, _) in pieces.enumerate().filter(|&(_, &byte)| byte == b'b') {
        if index >= 16 {
            let piece = index + 1;
            return Err(ReadError(format!(
                "the 2009 code took a `b` for piece {piece} of 16 and overran its table"
            )));
        }
        state |= 1 << index;
    }
    Ok(state)
}
