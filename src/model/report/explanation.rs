//! Why a solver failed, as far as a checked build or a stack trace can say.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub solver: String,
    pub case: String,
    pub cause: Option<Cause>,
    /// Those of the compiler's that point at bugs.
    pub warnings: Vec<Cause>,
    /// A shell command that stops the program in gdb where it fails.
    pub debug_command: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
    /// The text of that line.
    pub source: Option<String>,
}

impl Cause {
    /// `a.cpp:21: `, or nothing.
    pub fn place(&self) -> String {
        let place = self.file.as_ref().zip(self.line);
        place.map(|(file, line)| format!("{file}:{line}: ")).unwrap_or_default()
    }
}
