//! Notes on what a package has that is left out or not enforced.

use crate::model::units;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PackageNote {
    #[error("data/secret has no cases, so this is no full test")]
    NoSecretCases,
    #[error("skipped, as no case of sample or secret: {0}")]
    OutsideGroups(String),
    #[error("a shard can't run the custom grader, so the scores are not computed or checked")]
    GraderNeedsWholeRun,
    #[error("the validator wrote no score.txt, though the package says that it gives scores")]
    NoScoreWritten,
    #[error("the checker gives points above 1, so they are added up as scores with no ceiling")]
    OpenScores,
    #[error("not read: {0}")]
    Unread(String),
    #[error("the package's list of allowed languages is not enforced")]
    LanguagesNotEnforced,
    #[error("not enforced from the package's limits: {0}")]
    LimitsNotEnforced(String),
    #[error("output_validators is not used, since `validation` is not `custom`")]
    OutputValidatorsUnused,
    #[error("`{0}` in submissions.yaml matches no submission")]
    GlobMatchesNothing(String),
    #[error("the score that submissions.yaml demands of `{0}` is not checked")]
    ScoreNotChecked(String),
    #[error("no verdict is demanded of {0}, so any will do")]
    NothingDemanded(String),
    #[error("{submission} runs in an empty folder, without its {files}")]
    DataFilesLeftOut { submission: String, files: String },
    #[error("ignored in {file}, as unknown: {keys}")]
    UnknownKeys { keys: String, file: String },
    #[error("ignored, as the format allows no such name: {0}")]
    IgnoredNames(String),
    #[error("ignored, as the format allows no such name: {0}")]
    IgnoredSubmissions(String),
    #[error("in no group, and so worth no points: {0}")]
    CasesInNoGroup(String),
    #[error("only the testset `tests` is judged, and not {0}")]
    OtherTestsets(String),
    #[error("not run, for its tag `{tag}`: {solution}")]
    SolutionLeftOut { solution: String, tag: String },
    #[error("the tags of {0} for single groups or testsets are not checked")]
    ExtraTagsIgnored(String),
    #[error("the task states no `{0}`, so the default is used")]
    NoLimit(&'static str),
    #[error("this is no {format} package, so nothing in its {file} is used")]
    UnknownFormat { file: &'static str, format: &'static str },
    #[error("not made, since data/ has other cases than generators.yaml lists: {0}")]
    ListedAndAbsent(String),
    #[error(
        "{file} is {format}'s format, which is not supported: its limits, checker and scores are not used; give them in flipjudge.toml"
    )]
    UnsupportedFormat { file: &'static str, format: &'static str },
    #[error(
        "{solver} is too slow by less than the package's margin of {margin} times the limit: it ends in {}",
        units::time(*slowest_ns)
    )]
    InsideMargin { solver: String, margin: f64, slowest_ns: u64 },
}

impl PackageNote {
    /// Whether it is only about the package's own solutions, and about none for which `is_judged`.
    pub fn is_about_others(&self, is_judged: impl Fn(&str) -> bool) -> bool {
        match self {
            Self::NothingDemanded(solver)
            | Self::ExtraTagsIgnored(solver)
            | Self::DataFilesLeftOut { submission: solver, .. } => !is_judged(solver),
            Self::SolutionLeftOut { .. } | Self::GlobMatchesNothing(_) => true,
            Self::IgnoredSubmissions(_) => true,
            _ => false,
        }
    }

    /// Whether it is a reason to doubt a pass.
    pub fn is_warning(&self) -> bool {
        matches!(
            self,
            Self::NoSecretCases
                | Self::ListedAndAbsent(_)
                | Self::NoScoreWritten
                | Self::UnknownFormat { .. }
                | Self::UnsupportedFormat { .. }
                | Self::InsideMargin { .. }
        )
    }
}
