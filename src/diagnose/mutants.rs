//! Edited copies of a solver, each of which can be judged on a test.
//!
//! They run under the solver's limits and sandbox, as any solver does. Python needs no build, and
//! the other languages share one, which is not optimised. So a result that is to be reported as
//! sure is first tried again with `confirm`.

use std::collections::BTreeSet;
use std::time::Duration;

use super::subject::Subject;
use crate::build::Profile;
use crate::files;
use crate::judge::{Judge, SolverKind, Worker};
use crate::model::{self, Cap, Result, Test, Verdict};
use crate::source::{Edit, Grammar, Schemata};

/// How often a build is tried, each time without the edits that the compiler refused.
const MAX_BUILDS: usize = 6;
/// After so many, a refused edit takes all of its kind with it, since one error may hide others.
const PATIENT_BUILDS: usize = 2;

/// How one edit is run.
#[derive(Clone, Copy)]
enum Choice {
    /// Python's text goes with the run.
    Text,
    /// A number chooses it in the first solver's schemata.
    Number(u32),
    /// It is this solver, all by itself.
    Solver(usize),
    /// It does not compile, or was not built.
    Absent,
}

pub struct Mutants<'a> {
    subject: &'a Subject<'a>,
    pub edits: &'a [Edit],
    choices: Vec<Choice>,
    judge: Judge,
    /// The edits that only a build of their own could hold, such as those of a macro.
    pub left_over: Vec<usize>,
}

/// The lines of this file that a compiler's messages name.
fn lines_named(messages: &str, file_name: &str) -> BTreeSet<usize> {
    // A Java file is compiled under its class's name.
    let name = if file_name.ends_with(".java") { ".java" } else { file_name };
    let number = |rest: &str| rest.strip_prefix(':')?.split([':', ',']).next()?.parse().ok();
    messages.split(name).skip(1).filter_map(number).collect()
}

impl<'a> Mutants<'a> {
    /// Puts as many of the edits as it can in one build. `None` if that does not compile even with none.
    pub fn together(
        subject: &'a Subject,
        edits: &'a [Edit],
        may_go_on: &dyn Fn() -> bool,
    ) -> Result<Option<Self>> {
        if subject.tree.grammar == Grammar::Python {
            let (judge, choices) =
                (subject.judge_of(Profile::Edits, [None])?, vec![Choice::Text; edits.len()]);
            return Ok(Some(Self { subject, edits, choices, judge, left_over: Vec::new() }));
        }
        let mut refused = BTreeSet::new();
        for build in (0..MAX_BUILDS).take_while(|_| may_go_on()) {
            let schemata = Schemata::new(&subject.tree, edits, |index| !refused.contains(&index));
            let judge = subject.judge_of(Profile::Edits, [Some(schemata.text.clone())])?;
            if let SolverKind::Uncompiled(messages) = &judge.solvers[0].kind {
                let culprits =
                    schemata.culprits(&lines_named(messages, &files::name_of(&subject.file)));
                if culprits.is_empty() {
                    break;
                }
                let is_alike =
                    |index: &usize| culprits.iter().any(|&it| edits[it].kind == edits[*index].kind);
                refused
                    .extend((0..edits.len()).filter(|_| build >= PATIENT_BUILDS).filter(is_alike));
                refused.extend(culprits);
                continue;
            }
            let choice = |number: &Option<u32>| number.map_or(Choice::Absent, Choice::Number);
            let choices = schemata.numbers.iter().map(choice).collect();
            let is_left =
                |index: &usize| schemata.numbers[*index].is_none() && !refused.contains(index);
            let left_over = (0..edits.len()).filter(is_left).collect();
            return Ok(Some(Self { subject, edits, choices, judge, left_over }));
        }
        Ok(None)
    }

    /// Gives each of the `chosen` edits a build of its own. The unedited program is not among these.
    pub fn apart(subject: &'a Subject, edits: &'a [Edit], chosen: &[usize]) -> Result<Self> {
        let texts = chosen.iter().map(|&index| Some(edits[index].apply(&subject.tree)));
        let judge = subject.judge_of(Profile::Edits, texts)?;
        let mut choices = vec![Choice::Absent; edits.len()];
        for (solver, &index) in chosen.iter().enumerate() {
            choices[index] = Choice::Solver(solver);
        }
        Ok(Self { subject, edits, choices, judge, left_over: Vec::new() })
    }

    /// The verdict of the unedited program within this time, and where to cut an edit short on the
    /// same test.
    pub fn baseline(
        &self,
        worker: &mut Worker,
        test: &Test,
        time: Duration,
    ) -> Result<(Verdict, Cap)> {
        let cap = Cap { work: u64::MAX >> 1, time };
        let (outcome, work) =
            self.judge.judge_edit(worker, 0, test, model::Edit::Number(0), cap)?;
        let time = 3 * outcome.usage().cpu + Duration::from_millis(5);
        let time = time.min(self.judge.limits.time);
        Ok((outcome.verdict, Cap { work: 20 * work + 100_000, time }))
    }

    /// The verdict of one edit. Passing the cap is TLE, and having no build is CE.
    pub fn verdict(
        &self,
        worker: &mut Worker,
        edit: usize,
        test: &Test,
        cap: Cap,
    ) -> Result<Verdict> {
        let text;
        let (solver, chosen) = match self.choices[edit] {
            Choice::Absent => return Ok(Verdict::Ce),
            Choice::Number(number) => (0, model::Edit::Number(number)),
            Choice::Solver(solver) => (solver, model::Edit::Number(0)),
            Choice::Text => {
                text = self.edits[edit].apply(&self.subject.tree);
                (0, model::Edit::Source(text.as_bytes()))
            }
        };
        Ok(self.judge.judge_edit(worker, solver, test, chosen, cap)?.0.verdict)
    }
}

/// A judge whose solvers are these edits, each built and run just as the user's own file would be.
pub fn confirm<'e>(subject: &Subject, edits: impl Iterator<Item = &'e Edit>) -> Result<Judge> {
    subject.judge_of(Profile::Ordinary, edits.map(|edit| Some(edit.apply(&subject.tree))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_lines_of_one_file_from_a_compilers_messages() {
        let messages = "a.cpp: In function 'main':\na.cpp:12:5: error: no match\n\
            /usr/include/stl_algo.h:300:5: note: candidate\nsub/a.cpp:40:1:   required from here";
        assert_eq!(Vec::from_iter(lines_named(messages, "a.cpp")), [12, 40]);
        assert_eq!(Vec::from_iter(lines_named("Main.java:7: error", "b.java")), [7]);
    }
}
