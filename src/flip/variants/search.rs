//! The breadth-first search that all the variants run, afresh for each board.

use super::queues::Queue;
use crate::flip::board::Answer;

#[inline]
fn is_won(state: u16) -> bool {
    state == 0 || state == u16::MAX
}

/// Written out, the moves cost the same whether or not the optimiser would unroll a loop over them.
#[inline(always)]
fn each_move(state: u16, flip: &impl Fn(u16, usize) -> u16) -> [u16; 16] {
    macro_rules! of_pieces {
        ($($piece:literal)*) => { [$(flip(state, $piece)),*] };
    }
    of_pieces!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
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
        for next in each_move(state, &flip) {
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
