//! The page of a `grade`: the class's table, and each student's first failure.

use maud::{Markup, PreEscaped, html};

use super::parts::{Tone, column, table_of};
use super::{evidence, scores};
use crate::model::report::{GradeReport, Student};
use crate::model::units;
use crate::report::summary;

/// Past this, a student has only the reason in the table.
const FAILURE_BYTES: usize = 8_000_000;

pub fn body(report: &GradeReport) -> Markup {
    let (mut cards, mut names, mut left_out) = (String::new(), Vec::new(), 0_usize);
    for (number, student) in report.students.iter().enumerate() {
        let mut card = card(report, student);
        left_out += usize::from(card.take_if(|_| cards.len() > FAILURE_BYTES).is_some());
        let link = card.is_some().then(|| format!("#student-{number}"));
        names.push(Some(html! { a href=[link] title=(student.file) { (student.name) } }));
        let id = format!("student-{number}");
        cards.extend(card.map(|card| html! { div id=(id) { (card) } }.into_string()));
    }
    let verdicts = report.rows().map(|(student, score)| {
        let tone = Tone::of_student(student);
        Some(tone.badge(&summary::grade::verdict(student, score)))
    });
    let mut columns = scores::columns(&report.scores);
    columns.insert(0, ("Student".into(), names));
    columns.insert(2, ("Verdict".into(), verdicts.collect()));
    let reason = |student: &Student| Some(student.reason()).filter(|it| !it.is_empty());
    columns.push(("Reason".into(), column(&report.students, reason)));
    html! {
        section.class { h2 { "Class" } (table_of(columns)) }
        @if !cards.is_empty() { section { h2 { "First failures" } (PreEscaped(cards)) } }
        @if left_out > 0 { p.note { "Not shown: " (units::counted(left_out, "more failure")) "." } }
    }
}

fn card(report: &GradeReport, student: &Student) -> Option<Markup> {
    if let Some(words) = &student.compile_error {
        return Some(evidence::compile_error(&student.name, words));
    }
    let failure = student.first_failure.as_ref()?;
    let title = format!("{}, case {}", student.name, failure.case);
    Some(evidence::card(&report.head, &title, failure, true, html! {}))
}
