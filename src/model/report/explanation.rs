//! Why a solver failed, as far as a checked build, a stack trace or trying edits can say.

use serde::{Deserialize, Serialize};

use crate::model::units::counted;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub solver: String,
    pub case: String,
    pub cause: Option<Cause>,
    /// Those of the compiler's that point at bugs.
    pub warnings: Vec<Cause>,
    /// What it prints on this case when its own debugging code is switched on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub debug_output: Option<String>,
    /// A shell command that stops the program in gdb where it fails.
    pub debug_command: Option<String>,
    /// The lines that may be at fault, the likeliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suspects: Vec<Suspect>,
    /// The whole text of the suspects' file, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listing: Option<String>,
}

impl Explanation {
    pub fn says_something(&self) -> bool {
        self.cause.is_some()
            || self.debug_output.is_some()
            || self.debug_command.is_some()
            || !self.warnings.is_empty()
            || !self.suspects.is_empty()
    }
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suspect {
    pub file: String,
    pub line: usize,
    /// The whole line. Where the edit moves a statement, it is all the lines that change.
    pub source: String,
    /// What to put in place of `source`. It is given only if it was right on every input tried.
    pub edit: Option<String>,
    pub basis: Basis,
    /// Of the inputs that the solver fails, those that the edit gets right or that run the line.
    pub failing: Share,
    /// The same, of the inputs that it passes.
    pub passing: Share,
    /// How many more inputs the edit then got right.
    pub fresh_inputs: usize,
}

/// The evidence against a line, from the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// Its edit survived a fresh search.
    Mend,
    /// Its edit is right on every input tried, but those were few.
    FewInputs,
    /// An edit of it gets some failing inputs right.
    PartialEdit,
    /// Failing inputs run it more often than passing ones do.
    Coverage,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub count: usize,
    pub of: usize,
}

impl Share {
    pub fn add(&mut self, counts: bool) {
        self.count += usize::from(counts);
        self.of += 1;
    }

    pub fn missed(self) -> usize {
        self.of.saturating_sub(self.count)
    }
}

impl Suspect {
    /// How sure it is, given its place in the list.
    pub fn title(&self, place: usize) -> &'static str {
        match (self.basis, place) {
            (Basis::Mend, 0) => "likely line",
            (Basis::Mend | Basis::FewInputs, 1..) => "or else",
            (Basis::FewInputs, _) => "possible line",
            _ => "worth a look",
        }
    }

    /// The evidence, as a sentence.
    pub fn reason(&self) -> String {
        let Self { failing, passing, fresh_inputs: fresh, .. } = *self;
        let all = failing.of + passing.of;
        let tried = match (all, passing.of) {
            (1, _) => "the one input".to_owned(),
            (_, 0) => format!("all {all} failing inputs"),
            _ => format!("all {} failing and {} passing inputs", failing.of, passing.of),
        };
        let more = if fresh == 0 { String::new() } else { format!(", and on {fresh} more") };
        let (was, of_failing) = (
            if all == 1 { "was" } else { "were" },
            format!("{} of {}", failing.count, counted(failing.of, "failing input")),
        );
        match self.basis {
            Basis::Mend => format!("With this edit it is right on {tried} that {was} tried{more}."),
            Basis::FewInputs => format!(
                "With this edit it is right on {tried} that {was} tried{more}, which is too few to be sure."
            ),
            Basis::PartialEdit => {
                format!(
                    "An edit here gets {of_failing} right, but it is no mend: some input still fails."
                )
            }
            Basis::Coverage => format!(
                "It runs on {of_failing}, and on {} of {}.",
                passing.count,
                counted(passing.of, "passing one")
            ),
        }
    }
}
