//! A report of any kind.

use serde::Serialize;

use super::bench::BenchReport;
use super::fuzz::FuzzReport;
use super::grade::GradeReport;
use super::head::{Head, Status};
use super::run::RunReport;
use super::verify::VerifyReport;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Report {
    Run(RunReport),
    Fuzz(FuzzReport),
    Bench(BenchReport),
    Grade(GradeReport),
    Verify(Box<VerifyReport>),
}

impl Report {
    pub fn head(&self) -> &Head {
        match self {
            Self::Run(report) => &report.head,
            Self::Fuzz(report) => &report.head,
            Self::Bench(report) => &report.head,
            Self::Grade(report) => &report.head,
            Self::Verify(report) => &report.head,
        }
    }

    pub fn status(&self) -> Status {
        match self {
            _ if self.head().interrupted => Status::Interrupted,
            Self::Run(report) => report.status(),
            Self::Fuzz(report) => report.status(),
            Self::Bench(report) => report.status(),
            Self::Grade(report) => report.status(),
            Self::Verify(report) => report.status(),
        }
    }
}
