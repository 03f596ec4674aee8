//! Builds and judges a few students at a time, so that an interruption loses little.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::gather::Unstaged;
use super::hand_in::HandIn;
use super::stage::stage;
use crate::check::{Sides, compare, ends_with_numbers_of};
use crate::commands::results::{judge_case, result_of};
use crate::commands::run::graders;
use crate::commands::session::Session;
use crate::files;
use crate::judge::{Flow, Judge, Outcome, Plan, Progress, Worker};
use crate::model::report::{CaseResult, Evidence, GradeReport, SolverScore, Student};
use crate::model::score::Scoring;
use crate::model::{
    Case, Comparison, Error, Layout, Limits, Result, Test, Verdict, lock, text, units,
};
use crate::problem::Entry;

/// The folder that has a folder of copied sources for each student.
const SOURCES: &str = "sources";

pub struct Grader<'a> {
    pub session: &'a Session<'a>,
    /// Each has its answer.
    pub cases: &'a [Arc<Case>],
    pub scoring: &'a Scoring,
    pub limits: Limits,
    /// Students' sources are copied here.
    pub folder: &'a Path,
    pub progress: &'a dyn Progress,
}

/// One student's results so far, by the position of the case.
#[derive(Default)]
struct Sheet {
    results: BTreeMap<usize, CaseResult>,
    first_failure: Option<(usize, Evidence)>,
    /// How many wrong outputs hold the answer among other words.
    wordy: usize,
    /// How many outputs that `contains` passed go on to other numbers.
    loose: usize,
}

impl Grader<'_> {
    /// Fills in the report's rows for these students, who are numbered by their rows.
    pub fn grade(&self, students: &[(usize, &HandIn)], report: &mut GradeReport) -> Result<()> {
        let (copies, spare) = (self.folder.join(SOURCES), self.folder.join("zips"));
        let mut staged = Vec::new();
        for &(row, hand_in) in students {
            let folder = copies.join(row.to_string());
            match stage(hand_in, &folder, &spare, &self.session.problem.languages) {
                Ok((spec, doubt)) => {
                    report.students[row].review.extend(doubt.map(|it| text::brief(it, 300)));
                    staged.push((row, Entry::new(spec)));
                }
                Err(Unstaged::Fault(error)) => {
                    self.set_aside(&mut report.students[row], &error.to_string());
                }
                Err(Unstaged::NoProgram(reason)) => {
                    report.students[row].detail = text::brief(reason, 300);
                    report.scores[row] = SolverScore::zero(&hand_in.name, self.scoring);
                    self.progress.step();
                }
            }
            let _ = fs::remove_dir_all(&spare);
        }
        let graded = self.build_and_judge(&staged, report);
        let _ = fs::remove_dir_all(&copies);
        graded
    }

    fn build_and_judge(&self, staged: &[(usize, Entry)], report: &mut GradeReport) -> Result<()> {
        let entries: Vec<Entry> = staged.iter().map(|(_, entry)| entry.clone()).collect();
        let usual = self.session.plan(&entries, &[], self.cases.len() as u64);
        let plan = Plan { limits: self.limits, may_skip: true, ..usual };
        let judge = match (self.session.assemble(plan), staged) {
            (Ok(judge), _) => judge,
            // One student's file must not stop the class, so the cause is looked for one by one.
            (Err(error @ Error::File { .. }), [(row, _)]) => {
                self.set_aside(&mut report.students[*row], &error.to_string());
                return Ok(());
            }
            (Err(Error::File { .. }), [_, _, ..]) => {
                return staged.chunks(1).try_for_each(|one| self.build_and_judge(one, report));
            }
            (Err(error), _) => return Err(error),
        };
        let mut rows = Vec::new();
        for (row, Entry { spec, .. }) in staged {
            match judge.skipped.iter().find(|skipped| skipped.solver == spec.name) {
                Some(skipped) => self.set_aside(&mut report.students[*row], &skipped.reason),
                None => rows.push(*row),
            }
        }
        self.judge(&judge, &rows, report)
    }

    /// For a student whom this machine can't judge. That is no reason for a score of 0.
    fn set_aside(&self, student: &mut Student, reason: &str) {
        (student.verdict, student.detail) = (Some(Verdict::Error), text::brief(reason, 300));
        self.progress.step();
    }

    fn judge(&self, judge: &Judge, rows: &[usize], report: &mut GradeReport) -> Result<()> {
        let (problem, count, infos) =
            (&self.session.problem, self.cases.len(), judge.describe_solvers());
        let stepped = Mutex::new(vec![false; rows.len()]);
        let work = |worker: &mut Worker, index: usize, sheets: &Mutex<BTreeMap<usize, Sheet>>| {
            let (solver, position) = (index / count, index % count);
            let (info, case) = (&infos[solver], &self.cases[position]);
            let loaded = problem.load(case).map(|loaded| loaded.test);
            let (test, outcomes) = judge_case(judge, worker, case, &[solver], loaded, problem)?;
            let (name, outcome) = (&*info.solver, &outcomes[0]);
            let result = result_of(&name.into(), info, &case.name.as_str().into(), outcome);
            let (is_wordy, is_loose) =
                (is_wordy(judge, &test, outcome), is_loose(judge, &test, outcome));
            let mut sheets = lock(sheets);
            let sheet = sheets.entry(solver).or_default();
            sheet.wordy += usize::from(is_wordy);
            sheet.loose += usize::from(is_loose);
            let is_first = sheet.first_failure.as_ref().is_none_or(|(first, _)| position < *first);
            if is_first && !matches!(result.verdict, Verdict::Ac | Verdict::Ce) {
                let evidence = Outcome::evidence(&case.name, &test, [(name, outcome)]);
                sheet.first_failure = Some((position, evidence));
            }
            sheet.results.insert(position, result);
            // A sweep may start again, and a student is one step all the same.
            let is_done = sheet.results.len() == count;
            if is_done && !std::mem::replace(&mut lock(&stepped)[solver], true) {
                self.progress.step();
            }
            Ok(Flow::Go)
        };
        let swept = judge.sweep(rows.len() * count, || (), work)?;
        report.head.add_notes(judge.log.notes());
        for (solver, sheet) in
            swept.collected.into_iter().filter(|(_, sheet)| sheet.results.len() == count)
        {
            self.record(rows[solver], sheet, infos[solver].compile_error.as_deref(), report);
        }
        if swept.interrupted { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn record(
        &self,
        row: usize,
        sheet: Sheet,
        compile_error: Option<&str>,
        report: &mut GradeReport,
    ) {
        let (student, results) = (&mut report.students[row], sheet.results.values());
        let own_folder =
            format!("{}/", files::shown(&self.folder.join(SOURCES).join(row.to_string())));
        let score = graders::score(self.session, self.scoring, &student.name, results.clone());
        let failed = (results.clone().find(|result| result.verdict == Verdict::Error))
            .or(results.clone().find(|result| result.verdict != Verdict::Ac));
        student.verdict = Some(failed.map_or(Verdict::Ac, |result| result.verdict));
        student.compile_error = compile_error.map(|words| words.replace(&own_folder, ""));
        student.detail = match (&student.compile_error, failed) {
            (Some(words), _) => text::brief(gist(words), 300),
            (None, Some(result)) => format!("case {}: {}", result.case, result.detail),
            (None, None) => score.fault.clone().unwrap_or_default(),
        };
        if sheet.wordy > 0 && 2 * sheet.wordy >= sheet.results.len() {
            student.review.push(format!(
                "on {}, it prints the answer among other words; `--checker contains` allows prompts",
                units::counted(sheet.wordy, "case")
            ));
        }
        if sheet.loose > 0 {
            student.review.push(format!(
                "on {} that it passed, the last numbers that it prints are not the answer",
                units::counted(sheet.loose, "case")
            ));
        }
        student.first_failure = sheet.first_failure.map(|(_, evidence)| evidence);
        report.scores[row] = score;
        report.results.extend(sheet.results.into_values());
    }
}

/// Whether a wrong output is the answer with prompts or labels round it.
fn is_wordy(judge: &Judge, test: &Test, outcome: &Outcome) -> bool {
    let (Verdict::Wa, Some(usual), Some(answer)) =
        (outcome.verdict, judge.checking.comparison(), &test.answer)
    else {
        return false;
    };
    let how = Comparison { layout: Layout::Contains, ..test.options.comparison.unwrap_or(usual) };
    let letters = |text: &[u8]| text.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
    let output = outcome.stdout(test);
    letters(output) > letters(answer)
        && compare(how, Sides::AnswerAndOutput, answer, output).is_right()
        && ends_with_numbers_of(how, answer, output)
}

/// Whether `contains` passed an output that may hold the answer only by chance.
fn is_loose(judge: &Judge, test: &Test, outcome: &Outcome) -> bool {
    let how = test.options.comparison.or(judge.checking.comparison());
    let (Verdict::Ac, Some(how), Some(answer)) = (outcome.verdict, how, &test.answer) else {
        return false;
    };
    how.layout == Layout::Contains && !ends_with_numbers_of(how, answer, outcome.stdout(test))
}

/// The first line of a compiler's words that tells of an error.
fn gist(words: &str) -> &str {
    let telling = words.lines().find(|line| line.to_lowercase().contains("error"));
    telling.or(words.lines().next()).unwrap_or_default().trim()
}
