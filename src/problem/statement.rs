//! Finds a problem's statement, and takes from it what nothing else has said.
