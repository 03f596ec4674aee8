//! Has a comparison, or each checker program, look at an output.

use std::time::Duration;

use super::runner::{Assessment, Runner};
use super::setup::Judge;
use super::workers::Worker;
use crate::check::program::{Call, Role};
use crate::check::{self, CheckResult, Reply, Sides};
use crate::model::score::Marking;
use crate::model::{Caveat, Checker, CheckerStyle, PackageNote, Result, Test};

/// No problem has this for an answer.
const NONSENSE: &[u8] = b"flipjudge-nonsense -987654321\n";
const PROBE_TIME_LIMIT: Duration = Duration::from_millis(300);

impl Assessment for Reply {
    fn passed(&self) -> bool {
        self.result.is_right()
    }
}

pub fn check(
    judge: &Judge,
    worker: &mut Worker,
    test: &Test,
    sides: Sides,
    [answer, output]: [&[u8]; 2],
) -> Result<Reply> {
    let mut reply = Reply::from(CheckResult::Fault("there is no checker".into()));
    match judge.checking.checker() {
        None => {}
        Some(Checker::Compare(usual)) => {
            let how = test.options.comparison.unwrap_or(*usual);
            let against = |answer: &[u8]| check::compare(how, sides, answer, output);
            let mut others = test.options.other_answers.iter().map(|other| against(other));
            reply = others.find(CheckResult::is_right).unwrap_or_else(|| against(answer)).into();
        }
        Some(Checker::Programs(style, runners)) => {
            for runner in runners {
                let earlier = reply.credit;
                reply = ask(judge, worker, runner, *style, test, [answer, output])?;
                if !reply.passed() {
                    break;
                }
                reply.credit = reply.credit.or(earlier);
            }
        }
    }
    Ok(reply)
}

pub fn note_missing_score(judge: &Judge, test: &Test, reply: &Reply) {
    let is_scored = matches!(test.options.marking, Marking::Unbounded { .. });
    if test.options.expects_score && is_scored && reply.passed() && reply.credit.is_none() {
        judge.log.note(PackageNote::NoScoreWritten);
    }
}

fn ask(
    judge: &Judge,
    worker: &mut Worker,
    runner: &Runner,
    style: CheckerStyle,
    test: &Test,
    [answer, output]: [&[u8]; 2],
) -> Result<Reply> {
    let call = Call { program: &runner.program, style, role: Role::Checker };
    let mut job = call.job(test, answer, output);
    let (_, reply) =
        runner.run(worker, &mut job, |_, done| Ok(call.read_reply(done, output, test)))?;
    note_missing_score(judge, test, &reply);
    // Any program that ends normally accepts in these styles, so it is tried once on nonsense.
    if matches!(style, CheckerStyle::Testlib | CheckerStyle::Cph)
        && reply.passed()
        && judge.log.claim_checker_probe()
    {
        let mut probe = call.job(test, answer, NONSENSE);
        probe.limits.time = PROBE_TIME_LIMIT;
        if call.read_reply(&worker.executor.execute(&probe)?, NONSENSE, test).passed() {
            judge.log.note(Caveat::CheckerAcceptsNonsense(runner.program.name.clone()));
        }
    }
    Ok(reply)
}
