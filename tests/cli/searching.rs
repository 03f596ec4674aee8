//! What a search checks before it passes a solver or blames one.
