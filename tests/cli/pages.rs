//! Whole statements, as they are pasted or saved.
