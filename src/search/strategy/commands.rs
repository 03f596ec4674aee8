//! Runs the commands that made a package's tests again, with new seeds.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use super::proposal::{Proposal, Strategy};
use crate::build::Profile;
use crate::judge::{Judge, Plan, SolverKind, Starts};
use crate::model::{Hasher, Result};
use crate::problem::{Entry, GeneratorCommand};
use crate::search::candidate::{Assumption, Authority, Candidate, Origin, Validity};
use crate::search::harness::Harness;
use crate::search::space::Space;

/// Generators have to be built, so the inputs that cost nothing go first.
const FIRST_RUN: u64 = 40;

pub struct Commands<'a> {
    harness: &'a Harness<'a>,
    space: &'a Space<'a>,
    /// They take turns. One that fails, or repeats an output, has no more.
    waiting: VecDeque<&'a GeneratorCommand>,
    /// The generators, built as if they were solvers.
    judge: Option<Judge>,
    outputs: HashSet<u128>,
}

impl<'a> Commands<'a> {
    pub fn new(harness: &'a Harness<'a>, space: &'a Space<'a>) -> Self {
        let waiting = harness.setup.problem.package.generator_commands.iter().collect();
        Self { harness, space, waiting, judge: None, outputs: HashSet::new() }
    }

    fn build(&self) -> Option<Judge> {
        let (setup, mut names) = (self.harness.setup, HashSet::new());
        let programs =
            self.waiting.iter().map(|it| &it.program).filter(|it| names.insert(&it.name));
        self.harness.built(Plan {
            entries: &Vec::from_iter(programs.cloned().map(Entry::new)),
            roles: &[],
            limits: setup.problem.limits_of_helpers(setup.plan.limits),
            profile: Profile::Ordinary,
            starts: Starts::Plain,
            sandbox: false,
            may_skip: true,
            ..setup.plan
        })
    }

    fn output(&self, command: &GeneratorCommand) -> Result<Option<Vec<u8>>> {
        let Some(judge) = &self.judge else { return Ok(None) };
        let built = judge.position_of(&command.program.name).map(|it| &judge.solvers[it].kind);
        let Some(SolverKind::Process(runner)) = built else { return Ok(None) };
        let mut hasher = Hasher::default();
        hasher.add(self.harness.setup.seed.to_le_bytes()).add(self.outputs.len().to_le_bytes());
        let seed = (hasher.value() % (1 << 31)).to_string();
        let mut args = Vec::from_iter(command.args.iter().map(|it| it.replace("{seed}", &seed)));
        // testlib seeds itself from all its arguments.
        args.extend((args == command.args).then_some(seed));
        let (worker, mut job) = (&mut judge.workers.one(), runner.program.job(&args));
        let (done, ended_well) = runner.run(worker, &mut job, |_, it| Ok(it.code() == Some(0)))?;
        Ok(Some(done.stdout).filter(|output| ended_well && !output.is_empty()))
    }
}

impl Strategy for Commands<'_> {
    fn propose(&mut self) -> Result<Proposal> {
        if self.judge.is_none() && !self.waiting.is_empty() {
            self.judge = self.build();
        }
        let Some(command) = self.waiting.pop_front().filter(|_| self.judge.is_some()) else {
            return Ok(Proposal::Done);
        };
        let Some(input) = self.output(command)?.filter(|it| self.outputs.insert(Hasher::of(it)))
        else {
            return Ok(Proposal::Skip);
        };
        self.waiting.push_back(command);
        let setup = self.harness.setup;
        // Only some seeds may give a valid input, so a refusal is no fault of the generator.
        let validity = match setup.judge.validates_fully {
            true => Validity::Valid(Authority::Validator),
            false => Validity::Assumed([Assumption::Resemblance].into()),
        };
        let test = setup.problem.test_of("", input)?;
        let document = self.space.generator.read(&test.input).map(Arc::new);
        Ok(Proposal::input(Candidate { test, document, validity, origin: Origin::Edited }))
    }

    fn share(&self) -> u64 {
        10
    }

    fn first_run(&self) -> u64 {
        FIRST_RUN
    }
}
