//! What a `grade` comes to.

use crate::model::report::{GradeReport, SolverScore, Student};
use crate::model::score::show;
use crate::model::units::{count, counted};

pub fn verdict(student: &Student, score: &SolverScore) -> String {
    match (student.verdict, score.score) {
        (Some(verdict), _) => verdict.to_string(),
        (None, Some(_)) => "NO PROGRAM".into(),
        (None, None) => "NOT GRADED".into(),
    }
}

pub fn conclusion(report: &GradeReport) -> String {
    let (all, ungraded) = (report.students.len(), report.ungraded());
    if report.results.is_empty() {
        return format!("No program was run, of {}.", counted(all, "hand-in"));
    }
    let mut said = match ungraded {
        0 => format!("Graded {}", counted(all, "student")),
        _ => format!("Graded only {} of {}", count(all - ungraded), counted(all, "student")),
    };
    let passed = report.rows().filter(|(student, score)| student.passed(score)).count();
    said += &format!(": {} passed every case.", count(passed));
    let known: Vec<f64> = report.scores.iter().filter_map(|score| score.score).collect();
    if known.len() > 1 {
        let mean = show(known.iter().sum::<f64>() / known.len() as f64);
        let most = report.scores[0].max_score.map(|most| format!(" of {}", show(most)));
        said += &format!(" The mean score is {mean}{}.", most.unwrap_or_default());
    }
    match report.students.iter().filter(|student| !student.review.is_empty()).count() {
        0 => said,
        flagged => format!("{said} Review {}.", counted(flagged, "row")),
    }
}
