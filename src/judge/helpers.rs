//! Generators and validators, and what any helper's failure becomes: an `Error::Helper` that names it.

use std::collections::BTreeMap;
use std::path::Path;

use super::runner::Runner;
use super::workers::Worker;
use crate::exec::Job;
use crate::files;
use crate::model::{CaseOptions, Error, Execution, Exit, Hasher, HelperFailure, Limit, Result};
use crate::problem::InputValidator;

/// `{size}` grows to this.
const MAX_SIZE: u64 = 1000;

pub struct Generator(Runner);

pub struct Validator {
    pub runner: Runner,
    pub settings: InputValidator,
}

/// The generator's seed for a run. It fits a C `int`, and no two runs of a search share one. The
/// step is large because some libraries give alike numbers for neighbouring seeds.
fn seed_of(seed: u64, index: u64) -> u64 {
    (Hasher::of(&seed.to_le_bytes()) as u64).wrapping_add(index.wrapping_mul(0x4f1b_bcdd))
        % (1 << 31)
}

/// The ceiling grows by one every third run. Every other run is at it, and the rest are spread
/// below it evenly by magnitude, so that small inputs go on being tried.
fn size_of(index: u64) -> u64 {
    let ceiling = (1 + index / 3).min(MAX_SIZE);
    let draw = Hasher::of(&index.to_le_bytes()) as u64;
    let scale = draw % u64::from(ceiling.ilog2() + 1);
    if index.is_multiple_of(2) { ceiling } else { 1 + (draw >> 32) % ceiling.min(2 << scale) }
}

impl Runner {
    /// Runs a helper that must exit with 0. `who` starts the message if it does not.
    pub(super) fn run_helper(
        &self,
        worker: &mut Worker,
        job: &mut Job,
        who: impl FnOnce() -> String,
    ) -> Result<Execution> {
        match self.run(worker, job, |_, done| Ok(done.code() == Some(0)))? {
            (done, true) => Ok(done),
            (done, false) => Err(self.failure(&who(), &done)),
        }
    }

    fn failure(&self, who: &str, done: &Execution) -> Error {
        let kind = match done.limit {
            Some(Limit::Starved) | None => HelperFailure::Crashed,
            Some(_) => HelperFailure::OverLimit,
        };
        Error::Helper(kind, format!("{who} {}", self.program.describe_failure(done)))
    }
}

impl Generator {
    pub(super) fn new(runner: Runner) -> Self {
        Self(runner.into_generator())
    }

    /// The seed, and the size if it takes one, that it is given in run `index` of a search.
    pub fn arguments(&self, seed: u64, index: u64) -> (u64, Option<u64>) {
        (seed_of(seed, index), self.0.program.mentions("{size}").then(|| size_of(index)))
    }

    /// The input of run `index` of the search with this seed.
    pub fn generate(&self, worker: &mut Worker, seed: u64, index: u64) -> Result<Vec<u8>> {
        let (program, (seed, size)) = (&self.0.program, self.arguments(seed, index));
        let mut job = program.job((!program.mentions("{seed}")).then(|| seed.to_string()));
        program.fill(&mut job, "{seed}", seed);
        size.into_iter().for_each(|size| program.fill(&mut job, "{size}", size));
        let who = || {
            let size = size.map(|size| format!(" and size {size}")).unwrap_or_default();
            format!("the generator {}, with seed {seed}{size},", program.name)
        };
        let input = self.0.run_helper(worker, &mut job, who)?.stdout;
        if input.is_empty() {
            return Err(Error::Helper(HelperFailure::Crashed, who() + " printed nothing"));
        }
        Ok(input)
    }
}

impl Validator {
    pub(super) fn validate(
        &self,
        worker: &mut Worker,
        input: &[u8],
        args: &BTreeMap<String, Vec<String>>,
    ) -> Result<()> {
        let (program, settings) = (&self.runner.program, &self.settings);
        let path = Path::new(&program.name);
        let names = [path.file_name(), path.file_stem()].map(|name| name?.to_str());
        let own = names.into_iter().flatten().chain([CaseOptions::ANY_VALIDATOR]);
        // A Checktestdata script takes no arguments.
        let own = own.filter(|_| files::extension(path) != "ctd").find_map(|name| args.get(name));
        let mut job = Job {
            stdin: input,
            ..program.job(settings.args.iter().chain(own.into_iter().flatten()))
        };
        job.add_files(&settings.files);
        let is_valid =
            |done: &Execution| done.code().is_some_and(|it| settings.valid_codes.contains(&it));
        let (done, valid) = self.runner.run(worker, &mut job, |_, done| Ok(is_valid(done)))?;
        if valid {
            return Ok(());
        }
        let who = format!("the validator {}", program.name);
        // Many validators refuse by a failed `assert`.
        let has_aborted = done.exit == Exit::Signal(libc::SIGABRT) && done.limit.is_none();
        if (done.code().is_none() && !has_aborted) || done.blocked_by.is_some() {
            return Err(self.runner.failure(&who, &done));
        }
        let cause = format!("{who} rejects the input: it {}", program.describe_failure(&done));
        Err(Error::Helper(HelperFailure::Rejected, cause))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn seeds_fit_an_int_and_do_not_repeat() {
        let seeds: HashSet<u64> = (0..100_000).map(|index| seed_of(1, index)).collect();
        assert_eq!(seeds.len(), 100_000);
        assert!(seeds.iter().all(|&seed| seed <= i32::MAX as u64));
        // Saved baselines depend on this stream.
        assert_eq!(
            [0, 1, 2].map(|index| seed_of(1, index)),
            [424_540_322, 1_751_758_207, 931_492_444]
        );
    }

    #[test]
    fn sizes_start_small_and_grow_but_small_ones_keep_coming() {
        assert!((0..30).all(|index| (1..=10).contains(&size_of(index))));
        assert_eq!([size_of(300), size_of(1_000_000)], [101, MAX_SIZE]);
        assert!((10_000..10_100).filter(|&index| size_of(index) <= 10).count() > 10);
    }
}
