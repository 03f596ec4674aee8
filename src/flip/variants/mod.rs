//! The solvers of zen_chou's 2009 article, and the combination that it never tried.
//!
//! They share one search. Each file picks a way to flip, a queue and a reader, and nothing else.

pub mod bit_list;
pub mod bit_ring;
pub mod flips;
pub mod pow_list;
pub mod pow_ring;
pub mod queues;
mod search;
