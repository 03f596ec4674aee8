//! Notes on a search.

use crate::model::units::{count, counted};
use crate::model::verdict::Verdict;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FuzzNote {
    #[error("{0} is its own reference, so no wrong answer can show")]
    OwnReference(String),
    #[error("the generator ignores its seed, so this search can't be repeated")]
    GeneratorIgnoresSeed,
    #[error("this finding was saved before, as {0}")]
    SavedBefore(String),
    #[error("the input could not be saved: {0}")]
    NotSaved(String),
    #[error("give `run` the same --checker for the saved case, or put it in flipjudge.toml")]
    CheckerNotSaved,
    #[error("it fails at once; if the problem is not {0}, give --generator or --problem")]
    MaybeAnotherProblem(&'static str),
    #[error("{}; `flipjudge spec` shows it", format_guessed(*.0))]
    FormatGuessed(usize),
    #[error("{}; `flipjudge spec` shows it", rules_guessed(file, names, *examples))]
    RulesGuessed { file: String, names: String, examples: usize },
    #[error("every input kept the guess `{}`, so a bug that needs it broken was not sought", .0.join("`, `"))]
    GuessesKept(Vec<String>),
    #[error("this sentence was not read, so inputs may have broken it: {0}")]
    Unread(String),
    #[error("{} left out; for the last one, {cause}", counted(*count, "input"))]
    Refused { count: u64, cause: String },
    #[error("the reference could not answer {} in time; only crashes, undefined behaviour and limits were checked there", counted(*.0, "input"))]
    Unanswered(u64),
    #[error("{} made smaller, for the reference to answer", counted(*.0, "generated case"))]
    MadeSmaller(u64),
    #[error("the validator or the reference refused every input; the last time, {0}")]
    AllRefused(String),
    #[error("only {} of {} could be checked; the last time that one could not, {cause}", count(*checked), counted(*of, "new input"))]
    MostRefused { checked: u64, of: u64, cause: String },
    #[error("{reference} ran out of time on `{input}`, which is tiny; it may have a bug")]
    ReferenceHangs { reference: String, input: String },
    #[error("on {file}, {cause}; mend the reference first")]
    ReferenceCrashes { file: String, cause: String },
    #[error("the reference {reference} is wrong on {file}: {why}; {}", remedy(*is_saved))]
    ReferenceIsWrong { reference: String, file: String, why: String, is_saved: bool },
    #[error("there was no time for {}, which `flipjudge run` judges", counted(*.0, "large stored case"))]
    StoredNotTried(u64),
    #[error(
        "the samples' answers have long decimals, so a tolerance is guessed; --checker sets another"
    )]
    ToleranceGuessed,
    #[error("pasting the statement into `flipjudge add` would settle whether the input is valid")]
    StatementWouldSettle,
    #[error("no line could be singled out as the cause")]
    NoLineFound,
    #[error("{0}")]
    SizeNotReached(String),
    #[error("{}, in run {run}, on `{input}`; shrinking it", failure(solver, *verdict))]
    Found { solver: String, verdict: Verdict, run: u64, input: String },
}

fn remedy(is_saved: bool) -> &'static str {
    match is_saved {
        true => "mend it, or delete that saved case if an older reference gave its answer",
        false => "mend it, or give --checker if its answer is right too",
    }
}

fn format_guessed(examples: usize) -> String {
    format!("the input format is guessed from {}", counted(examples, "example"))
}

fn rules_guessed(file: &str, names: &str, examples: usize) -> String {
    let source = if examples == 0 {
        "made up".into()
    } else {
        format!("guessed from {}", counted(examples, "example"))
    };
    format!("{file} leaves the type or range of {names} open, so that is {source}")
}

fn failure(solver: &str, verdict: Verdict) -> String {
    match verdict {
        Verdict::Unchecked => "the solvers disagree".into(),
        _ => format!("{solver} gets {verdict}"),
    }
}

impl FuzzNote {
    /// A note on a guess, without its pointer to `flipjudge spec`.
    pub fn what_was_guessed(&self) -> Option<String> {
        match self {
            Self::FormatGuessed(examples) => Some(format_guessed(*examples)),
            Self::RulesGuessed { file, names, examples } => {
                Some(rules_guessed(file, names, *examples))
            }
            _ => None,
        }
    }
}
