//! Tests from text to a spec.

mod specs;
