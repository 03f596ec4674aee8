//! Makes inputs from other inputs.

mod rounds;
mod split;
