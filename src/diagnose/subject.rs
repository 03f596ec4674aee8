//! A solver whose source can be edited, with the means to build it in other ways.

use std::path::PathBuf;

use crate::build::{Profile, Program};
use crate::files;
use crate::judge::{Judge, Plan, Starts};
use crate::model::Result;
use crate::problem::Entry;
use crate::search::Setup;
use crate::source::{Grammar, Tree};

pub struct Subject<'a> {
    /// Its main file, by an absolute path. No other is edited.
    pub file: PathBuf,
    pub tree: Tree,
    entry: &'a Entry,
    /// How it was judged. The same limits and sandbox hold for every edit.
    setup: Setup<'a>,
}

/// The grammar of a program's source, if it can be edited. A dialogue can't be run from an edit.
pub fn grammar_of(judge: &Judge, program: &Program) -> Option<Grammar> {
    Grammar::of(&program.source.as_ref()?.language).filter(|_| !judge.is_interactive())
}

impl<'a> Subject<'a> {
    /// `None` unless the program is one of the plan's solvers, and can be edited.
    pub fn new(setup: Setup<'a>, program: &Program) -> Option<Self> {
        let entry = setup.plan.entries.iter().find(|entry| entry.spec.name == program.name)?;
        let (grammar, file) =
            (grammar_of(setup.judge, program)?, program.source.as_ref()?.main.clone());
        let tree = Tree::parse(grammar, &files::read_source(&file).ok()?)?;
        Some(Self { file, tree, entry, setup })
    }

    /// A judge with one solver for each text, built in place of the main file. `None` is that file.
    pub fn judge_of(
        &self,
        profile: Profile,
        texts: impl IntoIterator<Item = Option<String>>,
    ) -> Result<Judge> {
        let entry = |text: Option<String>| {
            let mut entry = self.entry.clone();
            entry.spec.edited = text.map(|text| (self.file.clone(), text.into_bytes()));
            entry
        };
        let entries: Vec<Entry> = texts.into_iter().map(entry).collect();
        let starts = match self.setup.plan.starts {
            Starts::Quickest { .. } if profile != Profile::Ordinary => {
                Starts::Quickest { runs: u64::MAX }
            }
            _ => Starts::Plain,
        };
        let usual = Plan {
            roles: &[],
            limits: self.setup.judge.limits,
            may_skip: false,
            ..self.setup.plan
        };
        self.setup.assembler.assemble(Plan { entries: &entries, profile, starts, ..usual })
    }
}
