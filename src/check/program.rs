//! Checkers and interactors: how each style is called, and what its reply means.

use super::points::{self, Award, Given};
use super::result::{CheckResult, Reply};
use crate::build::Program;
use crate::exec::{Arg, Job};
use crate::files;
use crate::model::score::{self, Marking};
use crate::model::{CaseOptions, CheckerStyle, Execution, Test, text};

const INPUT: &str = "case.in";
const ANSWER: &str = "case.ans";
const OUTPUT: &str = "case.out";
const MAX_FEEDBACK_BYTES: u64 = 64 * crate::model::units::MIB;
const KATTIS_FILES: [&str; 3] = ["judgemessage.txt", "score.txt", "score_multiplier.txt"];

/// A checker or an interactor, with how it is called.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub program: &'a Program,
    pub style: CheckerStyle,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Checker,
    Interactor,
}

impl Call<'_> {
    /// The exit code for a right answer.
    pub fn accepting_code(self) -> i32 {
        if self.style == CheckerStyle::Kattis { 42 } else { 0 }
    }

    /// Its first file out is a Kattis validator's message, or a testlib interactor's output.
    pub fn job<'t>(self, test: &'t Test, answer: &'t [u8], output: &'t [u8]) -> Job<'t> {
        let names: &[&str] = match self.style {
            CheckerStyle::Testlib => &[INPUT, OUTPUT, ANSWER],
            CheckerStyle::Cms => &[INPUT, ANSWER, OUTPUT],
            CheckerStyle::Cph => &[INPUT, OUTPUT],
            CheckerStyle::Kattis => &[INPUT, ANSWER],
        };
        let is_kattis = self.style == CheckerStyle::Kattis;
        let lasting = test.feedback_folder.as_ref().map(|folder| Arg::from(folder.join("")));
        let feedback = is_kattis.then(|| lasting.unwrap_or(Arg::InScratch("")));
        let more = match self.role {
            Role::Interactor if !is_kattis => &test.options.interactor_args,
            _ => &test.options.checker_args,
        };
        let files = names.iter().copied().map(Arg::InScratch).chain(feedback);
        let mut job = self.program.job(files.chain(more.iter().map(Arg::from)));
        job.files_in = vec![(INPUT, &test.input), (ANSWER, answer)];
        if is_kattis {
            (job.stdin, job.files_out) = (output, KATTIS_FILES.into());
            // A solver must not write the validator's reply for it, nor replace the case.
            let is_free = |name: &str| !KATTIS_FILES.contains(&name) && !names.contains(&name);
            let sources = test.solver_sources.iter().filter(|(name, _)| is_free(name));
            job.files_in.extend(sources.map(|(name, bytes)| (&name[..], &bytes[..])));
        } else {
            job.files_in.push((OUTPUT, output));
            job.files_out.extend((self.role == Role::Interactor).then_some(OUTPUT));
        }
        job
    }

    /// `solvers_words` is what the solver printed, which the program may have quoted.
    pub fn read_reply(self, done: &Execution, solvers_words: &[u8], test: &Test) -> Reply {
        let (Some(code), None) = (done.code(), done.blocked_by) else {
            return self.failed(done, "").into();
        };
        let lasting = test.feedback_folder.as_ref().map(|folder| {
            KATTIS_FILES.map(|name| files::read(&folder.join(name), MAX_FEEDBACK_BYTES).ok())
        });
        let file =
            |index: usize| lasting.as_ref().map_or(&done.files[..], |it| it).get(index)?.as_deref();
        let written = file(0).filter(|_| self.style == CheckerStyle::Kattis);
        let said = String::from_utf8_lossy(written.unwrap_or(&done.stderr)).trim().to_owned();
        let CaseOptions { marking, partial_is_of_200, .. } = *test.options;
        let full = if partial_is_of_200 { 200.0 } else { 100.0 };
        let score = || points::of_scorer(&done.stdout).or(points::of_scorer(&done.stderr));
        let given = match (self.style, code) {
            (CheckerStyle::Kattis, 42) if marking == Marking::Ignored => Ok(None),
            (CheckerStyle::Kattis, 42) => points::of_kattis(file(1), file(2)),
            (CheckerStyle::Kattis, 43) if marking.is_strict() && file(1).or(file(2)).is_some() => {
                Err("gave a score to an output that it rejected".into())
            }
            (CheckerStyle::Testlib, 7) if said.starts_with("points points_info=") => {
                match marking {
                    Marking::Unstated | Marking::Worthless | Marking::OutOf(1.0) => Ok(None),
                    _ => Err("ended with `quitpi`, whose words can't be turned into points".into()),
                }
            }
            (CheckerStyle::Testlib | CheckerStyle::Cph, 0)
                if marking == Marking::Unstated && score().is_some() =>
            {
                Ok(score())
            }
            (CheckerStyle::Testlib, _)
                if let Some(given) = points::of_testlib(code, &said, full) =>
            {
                given.map(Some)
            }
            (CheckerStyle::Cms, 0) => match points::of_cms(&done.stdout) {
                Some(share) => Ok(Some(Given::Share(share))),
                None => {
                    let printed = text::brief(&done.stdout, 40);
                    Err(format!("printed `{printed}`, not a score from 0 to 1"))
                }
            },
            _ => return self.read_verdict(code, done, said, solvers_words).into(),
        };
        match given {
            Ok(given) => self.awarded(given, marking, said),
            Err(cause) => self.fault(&cause).into(),
        }
    }

    fn awarded(self, given: Option<Given>, mut marking: Marking, said: String) -> Reply {
        // Only Kattis's style can accept an output apart from giving it points.
        if self.style != CheckerStyle::Kattis {
            marking = match (given, marking) {
                (_, Marking::Worthless) => marking,
                (Some(Given::Points(0.0)), _) => return self.rejected(said).into(),
                (Some(Given::Points(_)), Marking::Unbounded { .. })
                | (_, Marking::OutOf(_) | Marking::Unstated) => marking,
                _ => Marking::OutOf(1.0),
            };
        }
        match points::award(given, marking) {
            Ok(Award { is_accepted: true, credit }) => {
                Reply { result: CheckResult::Right(said), credit }
            }
            Ok(Award { credit: Some(share), .. }) => {
                let earned = format!("earns {}% of the case", score::show(share * 100.0));
                let why = if said.is_empty() { earned } else { format!("{earned}: {said}") };
                Reply { result: CheckResult::wrong(why), credit: Some(share) }
            }
            Ok(_) => self.rejected(said).into(),
            Err(cause) => self.fault(&cause).into(),
        }
    }

    /// Reads a reply that has no points.
    fn read_verdict(
        self,
        code: i32,
        done: &Execution,
        said: String,
        solvers_words: &[u8],
    ) -> CheckResult {
        match (self.style, code) {
            (CheckerStyle::Kattis, 43) => self.rejected(said),
            (CheckerStyle::Kattis, 0) => {
                self.fault("exited with code 0; a Kattis validator must exit with 42 or 43")
            }
            (CheckerStyle::Cph, 0) => CheckResult::Right(said),
            // It is given no answer, so it often refuses by `assert`, or by failing to parse.
            (CheckerStyle::Cph, _) if !done.said("ModuleNotFoundError") => {
                self.rejected(said.lines().last().unwrap_or_default().into())
            }
            (_, 42 | 43) => self.failed(done, " (see --checker-style kattis)"),
            (CheckerStyle::Testlib, 0) => self.read_acceptance(done, said),
            (CheckerStyle::Testlib, 1 | 2) if self.crashed(done, solvers_words) => {
                self.failed(done, " (a crash; to reject, just exit with 1)")
            }
            (CheckerStyle::Testlib, 1 | 2 | 4 | 8) => self.rejected(said),
            (CheckerStyle::Testlib, 3) => {
                CheckResult::BadAnswer(self.named(&self.program.describe_failure(done)))
            }
            _ => self.failed(done, ""),
        }
    }

    /// Exit code 0 accepts, unless the checker's own words show that it is not of testlib's style.
    fn read_acceptance(self, done: &Execution, said: String) -> CheckResult {
        let printed = if self.role == Role::Checker { &done.stdout[..] } else { b"" };
        if let Some(score) = points::of_cms(printed).filter(|&score| score < 1.0) {
            return self.fault(&format!(
                "exited with 0 and printed the score {score}; it needs --checker-style cms"
            ));
        }
        match [printed, &done.stderr].into_iter().find(|words| is_rejection(words)) {
            None => CheckResult::Right(said),
            Some(words) => self.fault(&format!(
                "said `{}` but exited with 0, which accepts; to reject, exit with 1",
                text::brief(words.trim_ascii(), 60)
            )),
        }
    }

    /// Python, Java and shells exit with 1 or 2 when they fail, which to testlib means a wrong answer.
    fn crashed(self, done: &Execution, solvers_words: &[u8]) -> bool {
        const LAST_WORDS: [&str; 6] = [
            "Traceback (most recent call last)",
            "\nSyntaxError: ",
            "Exception in thread \"",
            "Could not find or load main class",
            ": Syntax error: ",
            ": syntax error near unexpected token",
        ];
        let squeezed = |bytes: &[u8]| -> Vec<u8> {
            bytes.iter().copied().filter(|&byte| !text::is_space(byte)).collect()
        };
        let is_quoted =
            |words: &str| text::contains(&squeezed(solvers_words), squeezed(words.as_bytes()));
        let in_own_frame = (self.program.source.as_ref()).is_some_and(|source| {
            done.said(&format!("  File \"{}\", line ", source.main.display()))
        });
        in_own_frame || LAST_WORDS.into_iter().any(|words| done.said(words) && !is_quoted(words))
    }

    fn noun(self) -> &'static str {
        if self.role == Role::Checker { "checker" } else { "interactor" }
    }

    fn named(self, what: &str) -> String {
        format!("the {} {} {what}", self.noun(), self.program.name)
    }

    fn fault(self, what: &str) -> CheckResult {
        CheckResult::Fault(self.named(what))
    }

    fn failed(self, done: &Execution, advice: &str) -> CheckResult {
        self.fault(&(self.program.describe_failure(done) + advice))
    }

    fn rejected(self, said: String) -> CheckResult {
        let usual = || format!("the {} rejected it", self.noun());
        CheckResult::wrong(if said.is_empty() { usual() } else { said })
    }
}

fn is_rejection(words: &[u8]) -> bool {
    let start = String::from_utf8_lossy(text::head(words.trim_ascii(), 40)).to_lowercase();
    let is_word = |word: &&str| {
        start.strip_prefix(*word).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    ["wa", "wrong answer", "wrong output format", "incorrect", "translate:wrong"]
        .iter()
        .any(is_word)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Exit;

    fn reply(code: i32, stdout: &str, stderr: &str, solver: &str) -> &'static str {
        let (program, style) = (&Program::default(), CheckerStyle::Testlib);
        let (stdout, stderr) = (stdout.into(), stderr.into());
        let done = Execution { stdout, stderr, ..Execution::new(Exit::Code(code)) };
        let call = Call { program, style, role: Role::Checker };
        match call.read_reply(&done, solver.as_bytes(), &Test::default()).result {
            CheckResult::Right(_) => "right",
            CheckResult::Wrong { .. } => "wrong",
            CheckResult::BadAnswer(_) | CheckResult::Fault(_) => "fault",
        }
    }

    #[test]
    fn exit_code_0_accepts_only_if_the_words_agree() {
        assert_eq!(reply(0, "", "ok 3 numbers", ""), "right");
        assert_eq!(reply(0, "1.0", "warning: slow", ""), "right");
        assert_eq!(reply(0, "0.5\n", "", ""), "fault");
        assert_eq!(reply(0, "WA\n", "", ""), "fault");
        assert_eq!(reply(0, "", "wrong answer 1st numbers differ", ""), "fault");
    }

    #[test]
    fn only_all_the_points_are_right() {
        assert_eq!(reply(0, "", "partially correct (0) no", ""), "wrong");
        assert_eq!(reply(50, "", "partially correct (0) no", ""), "wrong");
        assert_eq!(reply(7, "", "points 0.0 no", ""), "wrong");
        assert_eq!(reply(42, "", "partially correct (42) some", ""), "wrong");
        assert_eq!(reply(7, "", "points 1 all", ""), "right");
        assert_eq!(reply(7, "", "points 2 a score with no ceiling", ""), "right");
        assert_eq!(reply(0, "", "Score = 0", ""), "wrong");
        assert_eq!(reply(7, "", "points points_info=moves:4", ""), "right");
        assert_eq!(reply(7, "", "", ""), "fault");
    }

    #[test]
    fn a_quoted_traceback_is_no_crash() {
        let words = "got Traceback (most recent call last):";
        assert_eq!(reply(1, "", words, "5"), "fault");
        assert_eq!(reply(1, "", words, "Traceback (most\nrecent call last):"), "wrong");
    }
}
