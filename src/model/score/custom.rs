//! What is put to a Kattis package's own grader, and what it replies.

use crate::model::verdict::Verdict;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Question {
    pub flags: Vec<String>,
    /// A line for each member of the group, with its verdict and score.
    pub results: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ruling {
    pub is_accepted: bool,
    pub score: f64,
}

impl Question {
    pub(super) fn line(is_accepted: bool, verdict: Verdict, score: f64) -> String {
        let code = match verdict {
            _ if is_accepted => "AC",
            Verdict::Tle => "TLE",
            Verdict::Re | Verdict::Mle | Verdict::Ce => "RTE",
            _ => "WA",
        };
        format!("{code} {score}\n")
    }
}

impl Ruling {
    /// The score of a group that is rejected does not count.
    pub fn parse(reply: &str) -> Option<Self> {
        let (code, score) = reply.trim().split_once(char::is_whitespace)?;
        let score = score.trim().parse().ok().filter(|score: &f64| score.is_finite())?;
        match code {
            "AC" => Some(Self { is_accepted: true, score }),
            "WA" | "TLE" | "RTE" | "MLE" | "OLE" => Some(Self { is_accepted: false, score: 0.0 }),
            _ => None,
        }
    }
}
