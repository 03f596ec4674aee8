//! From a page to its sections, to a syntax tree, to a spec. Nothing here does I/O.

pub mod page;
