//! What a heading announces, by its words.

use super::words::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Title {
    Legend,
    /// The input's description or a sample: the words alone do not say which.
    Input,
    Output,
    InputFormat,
    OutputFormat,
    Constraints,
    Interaction,
    Examples,
    SampleInput,
    SampleOutput,
    /// Both, over a table of two columns.
    SampleTable,
    Notes,
    /// Scoring, credits and the site's own furniture, none of which is read.
    Other,
}

/// No heading is longer than this, in bytes.
const MAX_LENGTH: usize = 100;

/// How the lines begin that follow a statement on a site's page.
const FOOTERS: [&str; 12] = [
    "Codeforces (c)",
    "[Codeforces]",
    "Problem credits",
    "[Problem credits",
    "Contest has ended",
    "Submit solution",
    "Added by:",
    "[Submit]",
    "Please log in",
    "Please sign in",
    "Copyright Since",
    "Edit & Submit",
];

/// The words of a line, without numbers, remarks in brackets and the label of a `Copy` button.
fn name_of(line: &str) -> String {
    let line = line.split_once('(').filter(|(_, rest)| rest.contains(')')).map_or(line, |it| it.0);
    let without_button = |word: String| word.strip_suffix("copy").unwrap_or(&word).to_owned();
    let letters = words(line).map(without_button).map(|it| it.replace(char::is_numeric, ""));
    letters.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

impl Title {
    pub fn of(line: &str) -> Option<Self> {
        let line = line.trim();
        if !line.contains(char::is_alphabetic) {
            return None;
        }
        if FOOTERS.iter().any(|footer| line.starts_with(footer)) {
            return Some(Self::Other);
        }
        // `output.` ends a wrapped sentence, and `input = 5` or `input_1` is a formula.
        if line.len() > MAX_LENGTH
            || line.ends_with(['.', ','])
            || line.contains(['=', '<', '≤', '$', '`', '"'])
            || line.starts_with("- ")
        {
            return None;
        }
        let has_button = line.to_lowercase().ends_with("copy");
        let is_numbered = line.contains(char::is_numeric) && !line.contains('(');
        let title = match Self::named(&name_of(line))? {
            Self::Input if has_button || is_numbered => Self::SampleInput,
            Self::Output if has_button || is_numbered => Self::SampleOutput,
            other => other,
        };
        let is_capital = line.chars().find(|c| c.is_alphabetic()).is_some_and(char::is_uppercase);
        let may_be_small =
            matches!(title, Self::Input | Self::Output | Self::SampleInput | Self::SampleOutput);
        (is_capital || may_be_small).then_some(title)
    }

    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "problem statement"
            | "statement"
            | "description"
            | "problem description"
            | "task"
            | "problem"
            | "legend"
            | "background"
            | "story" => Self::Legend,
            "input" => Self::Input,
            "output" => Self::Output,
            "inputs"
            | "input format"
            | "input specification"
            | "input description"
            | "the input"
            | "input data"
            | "input file" => Self::InputFormat,
            "output format"
            | "output specification"
            | "output description"
            | "the output"
            | "output data"
            | "output file"
            | "outputs" => Self::OutputFormat,
            "constraints" | "constraint" | "constrains" | "limits" | "input constraints"
            | "restrictions" => Self::Constraints,
            "interaction" | "interaction protocol" | "input and output" | "input output" => {
                Self::Interaction
            }
            "example" | "examples" | "sample" | "samples" | "sample tests" | "sample test"
            | "sample interaction" => Self::Examples,
            "sample input" | "example input" | "input example" | "input sample" | "sampleinput"
            | "expected input" => Self::SampleInput,
            "sample output"
            | "example output"
            | "output example"
            | "output sample"
            | "sampleoutput"
            | "expected output"
            | "output for sample input"
            | "output for the sample input" => Self::SampleOutput,
            "sample input sample output" | "sample inputsample output" => Self::SampleTable,
            "note"
            | "notes"
            | "hint"
            | "hints"
            | "explanation"
            | "explanations"
            | "sample explanation"
            | "explanation of sample"
            | "input details"
            | "output details"
            | "warning"
            | "information" => Self::Notes,
            "scoring"
            | "subtasks"
            | "subtask"
            | "partial score"
            | "partial scores"
            | "grading"
            | "source"
            | "hacks"
            | "hack format"
            | "language"
            | "source code"
            | "constraints and scoring" => Self::Other,
            _ => return None,
        })
    }

    /// A heading that shares its line with its text, as in `Explanation: 1 + 2 = 3`.
    pub fn with_text(line: &str) -> Option<(Self, &str)> {
        let (name, text) = line.split_once(':').filter(|(_, text)| !text.trim().is_empty())?;
        let title = Self::of(name).filter(|_| name.trim_start().starts_with(char::is_uppercase))?;
        Some((title, text.trim()))
    }
}
