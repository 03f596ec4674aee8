//! The text of a `grade`: the class's table, then why each who lost points did.

use super::page::{Page, Tone, WIDTH, clip};
use super::scores;
use super::table::Table;
use crate::model::report::GradeReport;
use crate::report::summary;

pub fn write(page: &mut Page, report: &GradeReport) {
    let verdicts = report.rows().map(|(student, score)| {
        (Tone::of_student(student), summary::grade::verdict(student, score))
    });
    let mut table = Table::default();
    table.names("student", report.students.iter().map(|student| &*student.name));
    scores::add_total(&mut table, &report.scores);
    table.toned("verdict", verdicts);
    scores::add_groups(&mut table, &report.scores);
    table.write(page.gap());
    page.gap();
    for (student, score) in report.rows() {
        let was_reached = student.verdict.is_some() || score.score.is_some();
        if was_reached && !student.detail.is_empty() {
            page.put(Tone::Strong, &student.name);
            page.line(Tone::Plain, format!(": {}", clip(&student.detail, 2 * WIDTH)));
        }
    }
    page.gap();
    for student in &report.students {
        for doubt in &student.review {
            page.put(Tone::Warn, format!("review {}", student.name));
            page.line(Tone::Plain, format!(": {doubt}"));
        }
    }
}
