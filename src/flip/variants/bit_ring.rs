//! 26 March 2009, 32 ms: a ring buffer replaces the linked list.

use super::flips::by_xor;
use super::queues::Ring;
use super::search::search;
use crate::flip::board::Answer;
use crate::flip::error::ReadError;

pub fn solve(input: &[u8]) -> Result<Answer, ReadError> {
    Ok(search::<Ring>(read(input)?, by_xor))
}

/// Every byte but a line feed is a piece. The top left is the highest bit.
pub fn read(input: &[u8]) -> Result<u16, ReadError> {
    let pieces = input.iter().filter(|&&byte| byte != b'\n');
    let mut state = 0_u16;
    for &byte in pieces {
        let shifted = state.checked_mul(2).ok_or_else(|| {
            ReadError("the 2009 code shifted a `b` past 16 bits and overran its table".into())
        })?;
        state = shifted + u16::from(byte == b'b');
    }
    Ok(state)
}
