//! Joins the shards of a run into the report that one run would have given.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::model::report::{Evidence, EvidenceSampler, OwnWork, Report, RunReport, SolverInfo};
use crate::model::{Error, Order, Result, Shard};

/// No run has more, so a damaged file can't make a check take long.
const MAX_CASES: usize = 4_000_000;

/// One report that is no shard, as it is; or else all the shards of one run, in any order.
pub fn merge(mut files: Vec<(PathBuf, Report)>) -> Result<Report> {
    if let [(_, only)] = &files[..]
        && !matches!(only, Report::Run(RunReport { shard: Some(_), .. }))
    {
        return Ok(files.remove(0).1);
    }
    let mut shards = Vec::new();
    for (path, report) in files {
        let Report::Run(report @ RunReport { shard: Some(shard), .. }) = report else {
            let cause = "is no shard; only the files of `run --shard` can be merged";
            return Err(Error::file(path, cause));
        };
        shards.push((shard, path, report));
    }
    shards.order_by_key(|(shard, ..)| shard.index);
    check(&shards)?;
    join(&shards).map(Report::Run)
}

fn stopped_early(path: &Path) -> Error {
    Error::file(path, "this shard stopped before its last case; run it again without --fail-fast")
}

/// What shows two shards to be of different runs, if anything does.
fn difference(report: &RunReport, first: &RunReport) -> Option<&'static str> {
    let solvers = report.solvers.iter().zip(&first.solvers);
    let differences = [
        (report.shard.map(|it| it.count) != first.shard.map(|it| it.count), "number of shards"),
        (report.head.seed != first.head.seed, "seed"),
        (report.cases != first.cases || report.head.corpus != first.head.corpus, "set of cases"),
        (report.head.limits != first.head.limits, "set of limits"),
        (
            report.solvers.len() != first.solvers.len()
                || report.setup != first.setup
                || solvers.clone().any(|(a, b)| a.solver != b.solver),
            "set of solvers or options",
        ),
        (solvers.clone().any(|(a, b)| a.expected != b.expected), "set of expected verdicts"),
        (report.scoring != first.scoring, "set of groups"),
        (report.changes.is_some() != first.changes.is_some(), "baseline"),
    ];
    differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
}

fn check(shards: &[(Shard, PathBuf, RunReport)]) -> Result<()> {
    let Some((Shard { count, .. }, first_path, first)) = shards.first() else {
        return Err(Error::Usage("there is no report to show".into()));
    };
    for (shard, path, report) in shards {
        // These come first, since a shard that stopped has not read all of the corpus either.
        let owned = (0..report.cases.min(MAX_CASES))
            .filter(|&at| Shard::owner(at, shard.count) == shard.index);
        if report.head.interrupted {
            return Err(Error::file(path, "this shard was interrupted; run it again"));
        } else if owned.take(report.rows().len() + 1).count() > report.rows().len() {
            return Err(stopped_early(path));
        }
    }
    for (_, path, report) in shards {
        if let Some(what) = difference(report, first) {
            let cause =
                format!("is from another run than {}: its {what} differs", first_path.display());
            return Err(Error::file(path, cause));
        }
    }
    if let Some([(shard, earlier, _), (_, path, _)]) =
        shards.array_windows().find(|[a, b]| a.0 == b.0)
    {
        let cause = format!("shard {shard} is repeated: {} is the same one", earlier.display());
        return Err(Error::file(path, cause));
    }
    let absent =
        (1..=*count).filter(|&index| shards.binary_search_by_key(&index, |it| it.0.index).is_err());
    let named: Vec<String> = absent.take(8).map(|index| format!("{index}/{count}")).collect();
    Err(Error::Usage(match (count - shards.len(), named.join(", ")) {
        (0, _) => return Ok(()),
        (1, named) => format!("shard {named} is missing"),
        (missing @ ..=8, named) => format!("{missing} shards are missing: {named}"),
        (missing, named) => format!("{missing} shards are missing: {named}, …"),
    }))
}

fn join(shards: &[(Shard, PathBuf, RunReport)]) -> Result<RunReport> {
    let reports = || shards.iter().map(|(.., report)| report);
    let mut merged = RunReport { shard: None, results: Vec::new(), ..shards[0].2.clone() };
    let evidence: HashMap<&str, &Evidence> =
        reports().flat_map(RunReport::evidence_by_case).collect();
    let mut rows: Vec<_> = reports().map(RunReport::rows).collect();
    let (mut sampler, mut positions) = (EvidenceSampler::default(), HashMap::new());
    for position in 0..merged.cases {
        let owner = Shard::owner(position, shards.len()) - 1;
        let row = rows[owner].next().ok_or_else(|| stopped_early(&shards[owner].1))?;
        if let Some(&found) = evidence.get(&*row[0].case) {
            let kinds = SolverInfo::kinds_of_failure(&merged.solvers, row);
            sampler.offer(position, kinds, || found.clone());
        }
        positions.insert(&*row[0].case, position);
        merged.results.extend_from_slice(row);
    }
    if let Some(owner) = rows.iter().position(|left| left.len() > 0) {
        return Err(Error::file(&shards[owner].1, "has more cases than this shard's share"));
    }
    // A solver's own work is known only if each shard that ran it measured that.
    for (index, solver) in merged.solvers.iter_mut().enumerate() {
        let with_cases = reports().filter(|report| !report.results.is_empty());
        let works = with_cases.map(|report| report.solvers[index].own_work);
        solver.own_work = works.reduce(|sum, work| Some(OwnWork::plus(sum?, work?))).flatten();
    }
    merged.failures = sampler.into_vec();
    merged.shown = reports().flat_map(|report| report.shown.iter().cloned()).collect();
    merged.shown.order_by_key(|shown| positions.get(&*shown.case).copied());
    merged.head.explanations =
        reports().flat_map(|it| it.head.explanations.iter().cloned()).collect();
    // One run explains only a solver's first failure.
    merged.head.explanations.order_by_key(|it| positions.get(&*it.case).copied());
    let mut explained = HashSet::new();
    merged.head.explanations.retain(|it| explained.insert(it.solver.clone()));
    reports().for_each(|report| merged.head.add_notes_of(&report.head));
    if let Some(changes) = &mut merged.changes {
        *changes = reports().flat_map(|it| it.changes.iter().flatten().cloned()).collect();
        changes.order_by_key(|change| positions.get(&*change.case).copied());
    }
    merged.add_up();
    Ok(merged)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Verdict;
    use crate::model::report::fixtures;

    /// Merges the two shards of a run of two cases, after `edit` has changed the second.
    fn merged(edit: impl Fn(&mut RunReport)) -> std::result::Result<RunReport, String> {
        let mut shards = [1, 2].map(|index| {
            let mut report = fixtures::run(&[Verdict::Ac; 2]);
            report.shard = Some(Shard { index, count: 2 });
            report.results.remove(usize::from(Shard::owner(0, 2) == index));
            report.solvers[0].own_work = Some(OwnWork { net_ns: 5, floor_ns: 1 });
            report
        });
        edit(&mut shards[1]);
        match merge(shards.map(|report| ("s.json".into(), Report::Run(report))).into()) {
            Ok(Report::Run(report)) => Ok(report),
            other => Err(other.unwrap_err().to_string()),
        }
    }

    #[test]
    fn no_result_is_dropped_or_given_to_another_solver() {
        let longer = merged(|shard| shard.results.extend(fixtures::run(&[Verdict::Wa]).results));
        assert_eq!(longer.unwrap_err(), "s.json: has more cases than this shard's share");
        let renamed = merged(|shard| shard.solvers[0].solver = "other".into());
        assert!(renamed.unwrap_err().ends_with("its set of solvers or options differs"));
    }

    #[test]
    fn own_work_is_that_of_all_the_shards_or_unknown() {
        let work = |report: RunReport| report.solvers[0].own_work.map(|work| work.net_ns);
        assert_eq!(merged(|_| ()).map(work), Ok(Some(10)));
        assert_eq!(merged(|shard| shard.solvers[0].own_work = None).map(work), Ok(None));
    }
}
