//! `add`: saves a pasted page or sample, or the problems that a browser extension sends.

mod companion;
mod http;
mod listen;
mod paste;
mod sample;
mod statement;

pub use companion::Imported;
pub use listen::{Event, Listener};
pub use paste::{Paste, Sample};
pub use sample::{Destination, Saved};
pub use statement::StatementFile;
