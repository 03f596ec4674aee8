//! A solver's syntax tree: its constants, and small edits of it. Nothing here does I/O.
