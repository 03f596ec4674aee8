//! The article's two queues.

use std::collections::LinkedList;

pub trait Queue: Default {
    fn push(&mut self, state: u16);
    fn pop(&mut self) -> Option<u16>;
}

/// Allocates a node for each entry, and frees it on the way out.
#[derive(Default)]
pub struct List(LinkedList<u16>);

impl Queue for List {
    #[inline]
    fn push(&mut self, state: u16) {
        self.0.push_back(state);
    }

    #[inline]
    fn pop(&mut self) -> Option<u16> {
        self.0.pop_front()
    }
}

/// 65,536 slots, so that a 16-bit index wraps by itself. One stays empty, to tell full from empty.
pub struct Ring {
    slots: [u16; 1 << 16],
    head: u16,
    tail: u16,
}

impl Default for Ring {
    fn default() -> Self {
        Self { slots: [0; 1 << 16], head: 0, tail: 0 }
    }
}

impl Queue for Ring {
    #[inline]
    fn push(&mut self, state: u16) {
        self.slots[usize::from(self.tail)] = state;
        self.tail = self.tail.wrapping_add(1);
        assert_ne!(self.tail, self.head, "a search reaches at most 4,096 boards");
    }

    #[inline]
    fn pop(&mut self) -> Option<u16> {
        (self.head != self.tail).then(|| {
            let state = self.slots[usize::from(self.head)];
            self.head = self.head.wrapping_add(1);
            state
        })
    }
}
