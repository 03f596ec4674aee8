//! CSV for a spreadsheet: a row a student, or a row a result.

use csv::{Terminator, WriterBuilder};

use crate::model::Verdict;
use crate::model::report::{BenchReport, FuzzReport, GradeReport, Report, RunReport, VerifyReport};
use crate::model::text;

use super::summary;
use super::tone::Tone;

/// Without it, Excel does not read the file as UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";

type Rows = Vec<Vec<String>>;

pub fn render(report: &Report) -> Vec<u8> {
    let rows = match report {
        Report::Run(run) => of_run(run),
        Report::Fuzz(fuzz) => of_fuzz(fuzz),
        Report::Bench(bench) => of_bench(bench),
        Report::Grade(grade) => of_grade(grade),
        Report::Verify(verify) => of_verify(verify),
    };
    let mut builder = WriterBuilder::new();
    let mut writer =
        builder.flexible(true).terminator(Terminator::CRLF).from_writer(Vec::from(BYTE_ORDER_MARK));
    rows.iter()
        .try_for_each(|row| writer.write_record(row))
        .expect("writing to memory does not fail");
    writer.into_inner().expect("writing to memory does not fail")
}

/// Text that no spreadsheet takes for a formula. Where the list separator is `;`, a spreadsheet
/// starts a new cell after one, so the same holds there.
fn text_cell(given: &str) -> String {
    let flat = text::brief(given, usize::MAX);
    let guard = |piece: &str| {
        let is_formula = piece.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{piece}") } else { piece.to_owned() }
    };
    flat.split_inclusive(';').map(guard).collect()
}

fn figure(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn headings(names: &str) -> Vec<String> {
    names.split(' ').map(str::to_owned).collect()
}

fn of_grade(report: &GradeReport) -> Rows {
    let groups = report.scores.first().into_iter().flat_map(|score| &score.groups);
    let groups = groups.map(|group| text_cell(&group.group)).collect();
    let mut rows =
        vec![[headings("name file score max_score verdict"), groups, headings("detail")].concat()];
    for (student, score) in report.rows() {
        let mut row = vec![text_cell(&student.name), text_cell(&student.file)];
        row.extend([
            figure(score.score),
            figure(score.max_score),
            summary::grade::verdict(student, score),
        ]);
        row.extend(score.groups.iter().map(|group| figure(group.score)));
        row.push(text_cell(&student.reason()));
        rows.push(row);
    }
    rows
}

fn of_run(report: &RunReport) -> Rows {
    let mut rows = vec![headings(
        "solver case verdict cpu_ns wall_ns memory_bytes credit score max_score detail",
    )];
    for (index, result) in report.rows().flat_map(|row| row.iter().enumerate()) {
        let total = report.scores.get(index);
        rows.push(vec![
            text_cell(&result.solver),
            text_cell(&result.case),
            if result.not_run { "NOT RUN".into() } else { result.verdict.to_string() },
            result.cpu_ns.to_string(),
            result.wall_ns.to_string(),
            figure(result.memory_bytes),
            figure(result.credit),
            figure(total.and_then(|total| total.score)),
            figure(total.and_then(|total| total.max_score)),
            text_cell(&result.detail),
        ]);
    }
    rows
}

fn of_fuzz(report: &FuzzReport) -> Rows {
    if !report.spellings.is_empty() {
        let mut rows = vec![headings("solver spelling verdict cases")];
        for result in &report.spellings {
            for (verdict, cases) in &result.verdicts {
                let (solver, spelling) = (text_cell(&result.solver), text_cell(&result.spelling));
                rows.push(vec![solver, spelling, verdict.to_string(), cases.to_string()]);
            }
        }
        return rows;
    }
    let mut rows = vec![headings("solver verdict runs input_file original_file")];
    for info in &report.solvers {
        let finding = report.finding_of(info);
        rows.push(vec![
            text_cell(&info.solver),
            report.verdict_of(info).to_string(),
            report.runs.to_string(),
            figure(finding.map(|finding| text_cell(&finding.input_file))),
            figure(finding.map(|finding| text_cell(&finding.original_file))),
        ]);
    }
    rows
}

fn of_verify(report: &VerifyReport) -> Rows {
    use summary::verify::{LIMITS, PARTS, checks, conclusion, range_sentence};
    let row = |part: &str, tone, result: &str, detail: &str| {
        let level = match tone {
            Tone::Bad => "fault",
            Tone::Warn => "warning",
            _ => "",
        };
        vec![part.into(), level.into(), text_cell(result), text_cell(detail)]
    };
    let mut rows = vec![headings("part level result detail")];
    for part in PARTS {
        rows.extend(
            checks(report, part).iter().map(|it| row(part, it.tone, &it.sentence, &it.shown)),
        );
        let ranges = report.ranges.iter().filter(|_| part == LIMITS);
        rows.extend(ranges.map(|it| row(part, Tone::Plain, &range_sentence(it), "")));
    }
    rows.extend(report.head.warnings.iter().map(|it| row("Warnings", Tone::Warn, it, "")));
    rows.push(row("Conclusion", Tone::of_status(report.status()), &conclusion(report), ""));
    rows
}

fn of_bench(report: &BenchReport) -> Rows {
    let names = headings(
        "solver verdict median_ns spread ratio ratio_low ratio_high memory_bytes net_ns instructions",
    );
    let (width, mut rows) = (names.len(), vec![names]);
    for timing in &report.timings {
        let mut row =
            vec![text_cell(&timing.solver), Verdict::Ac.to_string(), timing.median_ns.to_string()];
        row.extend(
            [timing.spread, timing.ratio, timing.ratio_low, timing.ratio_high]
                .map(|value| value.to_string()),
        );
        row.extend([timing.memory_bytes, timing.net_ns, timing.instructions].map(figure));
        rows.push(row);
    }
    for unranked in &report.unranked {
        let mut row = vec![text_cell(&unranked.solver), unranked.verdict.to_string()];
        row.resize(width, String::new());
        rows.push(row);
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::report::{SolverInfo, fixtures};

    #[test]
    fn neither_side_of_a_disagreement_is_accepted() {
        let mut report = fixtures::fuzz();
        report.solvers.push(SolverInfo { solver: "other.c".into(), ..report.solvers[0].clone() });
        assert_eq!(of_fuzz(&report)[2][..2], ["other.c", "AC"]);
        report.findings[0].verdict = Verdict::Unchecked;
        assert_eq!(of_fuzz(&report)[2][..2], ["other.c", "UNCHECKED"]);
    }

    #[test]
    fn no_text_becomes_a_formula() {
        assert_eq!(["=1+1", "a;@b", "a-b"].map(text_cell), ["'=1+1", "a;'@b", "a-b"]);
    }
}
