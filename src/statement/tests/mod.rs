//! Tests from text to a spec.

mod prose;
mod rules;
mod specs;
