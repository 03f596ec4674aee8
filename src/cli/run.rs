//! `flipjudge run`

use std::path::PathBuf;

use super::options::{Shared, case_count};
use super::session::Session;
use crate::flip::Board;
use crate::judge::{self, Plan};
use crate::model::report::{self, CaseResult, Report, RunReport, Status};
use crate::model::{Case, Error, Result, Shard, Verdict, pattern, suggestion, units};
use crate::problem::{Kind, board_case};

const EXAMPLES: &str = "\
Examples:
  flipjudge run                            the three 2009 solvers of Flip Game
  flipjudge run mine.cpp bit-ring          yours beside one of them
  flipjudge run a.cpp b.py --cases tests   any problem's cases
  flipjudge run --problem package.zip      every submission of a Kattis package
  flipjudge run --exhaustive --shard 1/8 --out 1.json";

/// Judge solvers side by side
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Add N generated cases [default: 100 for Flip Game, or where there is only a generator]
    #[arg(long, value_name = "N", value_parser = case_count())]
    generate: Option<usize>,
    /// Judge all 65,536 Flip Game boards
    #[arg(long, conflicts_with_all = ["generate", "cases", "generator"])]
    exhaustive: bool,
    /// Judge only the cases with this name, folder or glob; repeatable
    #[arg(long, value_name = "GLOB")]
    only: Vec<String>,
    /// Judge share I of N, from 1; `flipjudge report` merges the shares
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Saved JSON results: list what changed, and fail only for what got worse
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Stop at the first failing case
    #[arg(long, conflicts_with = "baseline")]
    fail_fast: bool,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(args: &Args, command: String) -> Result<Status> {
    args.shared.output.check()?;
    let baseline = args.baseline.as_deref().map(|path| match super::report::load(path)? {
        Report::Run(report) => Ok(report),
        _ => Err(Error::file(path, "is not the result of a `run`")),
    });
    let baseline = baseline.transpose()?;
    let session = Session::open(&args.shared.problem, &args.shared.judging, false)?;
    let mut report = session.finish(|session| judge(session, args, baseline.as_ref(), command))?;
    if let Some(baseline) = baseline {
        judge::changes_since(&baseline, &mut report);
    }
    args.shared.output.emit(&Report::Run(report))
}

fn judge(
    session: &mut Session,
    args: &Args,
    baseline: Option<&RunReport>,
    command: String,
) -> Result<RunReport> {
    if !args.exhaustive {
        session.generate(args.generate)?;
        session.add_saved_cases()?;
    } else if session.problem.kind == Kind::FlipGame {
        session.problem.cases = Board::all().map(|board| board_case(board.name(), board)).collect();
    } else {
        return Err(Error::Usage("--exhaustive is for Flip Game; add --problem flip-game".into()));
    }
    session.settle_cases()?;
    args.shared.output.spare(&session.problem.cases)?;
    // A problem's name is its folder's, which may differ between checkouts.
    if let Some((path, then)) = args.baseline.as_ref().zip(baseline.map(|it| &it.head))
        && then.problem != session.problem.name
        && then.corpus != session.problem.corpus()?
    {
        return Err(Error::file(path, format!("is about another problem, `{}`", then.problem)));
    }
    let chosen = choose(&session.problem.cases, &args.only)?;
    let judge = session.judge(&[])?;
    let filtered =
        chosen.contains(&false) || (!session.own_cases && session.problem.kind != Kind::FlipGame);
    let mut chosen = chosen.into_iter();
    session.problem.cases.retain(|_| chosen.next() == Some(true));

    let judged = judge::run(
        &session.problem,
        &judge,
        Plan { shard: args.shard, fail_fast: args.fail_fast },
        &session.bar,
    )?;
    let mut head = session.head(report::Kind::Run);
    (head.corpus, head.interrupted) = (format!("{:032x}", judged.corpus), judged.interrupted);
    head.notes.extend(judge.take_notes());
    head.notes.extend(judge.silence().filter(|_| args.shard.is_none()));
    if judged.cleaned > 0 {
        let cases = units::counted(judged.cleaned, "case");
        head.notes
            .push(format!("cleaned {cases} saved with CRLF, a BOM or the like (see --verbatim)"));
    }
    let mut report = RunReport {
        setup: judge.fingerprint(&head.checker),
        head,
        command,
        cases: session.problem.cases.len(),
        shard: args.shard,
        filtered,
        grouped: session.problem.kind == Kind::Kattis && session.own_cases,
        solvers: judged.solvers,
        skipped: judge.skipped,
        results: judged.results,
        failures: judged.failures,
        changes: None,
    };
    let guessed = args.shared.problem.problem.is_none()
        && args.only.is_empty()
        && args.shard.is_none()
        && !args.fail_fast;
    report.head.notes.extend(doubt_of_the_problem(session, &report).filter(|_| guessed));
    Ok(report)
}

/// A note, if so much fails that the solvers may be for another problem.
fn doubt_of_the_problem(session: &Session, report: &RunReport) -> Option<String> {
    let is_failed = |it: &&CaseResult| it.verdict.is_failure() && it.verdict != Verdict::Ce;
    let (failed, all) = (report.results.iter().filter(is_failed).count(), report.results.len());
    // Even a solver of another problem passes a few Flip Game boards, by printing 0.
    let share = if session.problem.by_default { 0.9 } else { 1.0 };
    let doubtful = failed > 0
        && failed as f64 >= share * all as f64
        && session.entries.iter().any(|it| it.spec.as_built_in().is_none())
        && report.results.iter().any(|it| !it.case.starts_with(Case::SAVED));
    let how_many = if failed == all { "every" } else { "almost every" };
    doubtful.then(|| match session.own_cases {
        true => format!(
            "{how_many} case fails; if this is not `{}`, give --problem or --cases",
            report.head.problem
        ),
        false => "every case fails; if they need a checker, give --checker or --problem".into(),
    })
}

/// Which cases `--only` picks. A case's very name is never read as a glob.
fn choose(cases: &[Case], only: &[String]) -> Result<Vec<bool>> {
    let mut chosen = vec![only.is_empty(); cases.len()];
    for text in only {
        let named = cases.iter().any(|case| case.name == *text);
        let globs = if named {
            Vec::new()
        } else {
            pattern::compile(text.trim_end_matches('/')).map_err(Error::Usage)?
        };
        let picks = |case: &Case| {
            case.name == *text
                || pattern::with_parents(&case.name)
                    .any(|it| globs.iter().any(|glob| glob.matches(it)))
        };
        if !cases.iter().any(picks) {
            let hint = suggestion(text, cases.iter().map(|case| &case.name));
            return Err(Error::Usage(format!(
                "--only `{text}` matches none of the {}{hint}",
                units::counted(cases.len(), "case")
            )));
        }
        chosen.iter_mut().zip(cases).for_each(|(chosen, case)| *chosen |= picks(case));
    }
    Ok(chosen)
}
