//! The accepted solutions on new inputs: against each other, and on their slowest.

use super::searches::{ROLES, Searches};
use crate::commands::fuzz::{self, Request};
use crate::judge::Role;
use crate::model::report::{Finding, FuzzReport, VerifyReport};
use crate::model::{Error, Result, Verdict, VerifyNote};
use crate::problem::Entry;
use crate::search::{Harness, StoredCases};

/// A small problem is done with long before the duration is.
const MAX_RUNS: u64 = 10_000;
const MAX_CLIMBING_RUNS: u64 = 1000;

pub(super) fn check(searches: &Searches, report: &mut VerifyReport) -> Result<()> {
    let problem = &searches.session.problem;
    if searches.format.is_none() && problem.helpers.generator.is_none() {
        report.not_reached.push("new inputs for the solutions: nothing makes any".into());
        return Ok(());
    }
    // A solution that is its own reference is only searched for crashes and limits.
    let is_reference =
        |it: &Entry| problem.helpers.reference.as_ref().is_some_and(|own| own.is_same(&it.spec));
    let has_rival = !searches.accepted.iter().all(is_reference);
    // The climb needs no answers.
    for (stage, roles) in
        [("comparing solutions", &ROLES[..]), ("seeking slow inputs", &ROLES[..2])]
    {
        let mut found = search(searches, stage, roles)?;
        let compared = found.compared.filter(|_| has_rival && roles == ROLES).unwrap_or(0);
        // A search begins with the examples, which are not new.
        report.compared += compared.saturating_sub(searches.examples().len() as u64);
        if let Some(cause) = found.fault {
            report.head.add_notes([VerifyNote::SearchStopped { stage, cause }]);
            report.not_reached.push(format!("the end of {stage}"));
        }
        report.slowest.extend(found.slowest.into_iter().filter(|it| it.confirmed));
        found.findings.retain(|new| report.findings.iter().all(|old| old.solver != new.solver));
        for finding in &mut found.findings {
            // A validator may not check what these sentences demand.
            finding.unread_sentences =
                searches.format.iter().flat_map(|it| it.assumptions()).cloned().collect();
            finding.validated &= finding.unread_sentences.is_empty() && !report.validity.takes_junk;
            report.head.add_notes([warning_of(finding)]);
        }
        report.findings.append(&mut found.findings);
        if found.head.interrupted {
            return Err(Error::Interrupted);
        }
    }
    Ok(())
}

fn warning_of(finding: &Finding) -> VerifyNote {
    let (solver, file) = (finding.solver.clone(), finding.input_file.clone());
    let is_valid = finding.validated;
    match finding.verdict {
        Verdict::Unchecked => VerifyNote::AcceptedDisagree { file, is_valid },
        verdict => VerifyNote::AcceptedFails { solver, verdict, file, is_valid },
    }
}

fn search(searches: &Searches, stage: &'static str, roles: &[Role]) -> Result<FuzzReport> {
    let (judge, slowest) = (searches.judge(&searches.accepted, roles)?, roles != ROLES);
    let request = Request {
        runs: Some(if slowest { MAX_CLIMBING_RUNS } else { MAX_RUNS }),
        duration: Some(searches.clock.start(stage, 15)),
        slowest,
        has_group: false,
        save: Some(searches.folder.clone()),
        checker_is_given: false,
        command: String::new(),
        on_failure: &|_| {},
    };
    let mut setup = searches.setup(&judge, &searches.accepted);
    setup.plan.roles = roles;
    let cases = searches.examples();
    let stored = StoredCases { cases, saved: Vec::new(), saved_first: false };
    let format = searches.format.clone().filter(|_| judge.generator.is_none());
    let mut report = fuzz::empty_report(searches.session, &judge, String::new());
    fuzz::search(searches.session, &Harness::new(setup), format, &stored, &request, &mut report)?;
    Ok(report)
}
