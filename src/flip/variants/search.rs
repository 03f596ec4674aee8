//! The breadth-first search that all the variants run, afresh for each board.

use super::queues::Queue;
use crate::flip::board::Answer;

#[inline]
fn is_won(state: u16) -> bool {
    state == 0 || state == u16::MAX
}

pub fn search<Q: Queue>(start: u16, flip: impl Fn(u16, usize) -> u16) -> Answer {
    let mut distance = [-1_i32; 1 << 16];
    if is_won(start) {
        return Answer::Moves(0);
    }
    let mut queue = Q::default();
    distance[usize::from(start)] = 0;
    queue.push(start);
    while let Some(state) = queue.pop() {
        let moves = distance[usize::from(state)] + 1;
        for piece in 0..16 {
            let next = flip(state, piece);
            if distance[usize::from(next)] < 0 {
                if is_won(next) {
                    return Answer::Moves(moves as u8);
                }
                distance[usize::from(next)] = moves;
                queue.push(next);
            }
        }
    }
    Answer::Impossible
}
