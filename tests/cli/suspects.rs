//! The likely line behind a wrong answer, and the edit that mends it.
