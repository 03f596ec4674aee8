//! A whole statement, as it is pasted or saved: its sections, samples, limits and comparison.
