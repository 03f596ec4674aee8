//! A program that is ready to run, and how to read the way that it ended.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::exec::{self, Arg, Job, SandboxPolicy, ServerKind, system};
use crate::model::{
    BuiltInSolver, Caveat, CodeMap, Error, Execution, Exit, Limit, Limits, Result, text, units,
};

pub type Built<T = Program> = std::result::Result<T, Unbuilt>;

/// Why a build gave nothing.
#[derive(Debug)]
pub enum Unbuilt {
    /// The compiler refused it, in these words.
    Refused(String),
    /// This machine can't build or start it. The text goes after the program's name.
    Unavailable(String),
    /// The judge failed, which says nothing of the program.
    Fault(Error),
}

impl From<Error> for Unbuilt {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

impl Unbuilt {
    /// Changes the words of a refusal.
    pub(super) fn reworded(self, change: impl FnOnce(String) -> String) -> Self {
        if let Self::Refused(words) = self { Self::Refused(change(words)) } else { self }
    }

    /// Makes a fault an error.
    pub fn unless_fault<T>(built: Built<T>) -> Result<Built<T>> {
        if let Err(Self::Fault(error)) = built { Err(error) } else { Ok(built) }
    }
}

/// In a build's folder, what the compiler said while it succeeded.
pub(super) const MESSAGES: &str = "messages.txt";

/// What a program was built from.
#[derive(Clone, Debug)]
pub struct SourceInfo {
    pub language: String,
    pub main: PathBuf,
    /// The user's files that it is made from, each with the name that a stack trace may give it.
    pub files: Vec<(PathBuf, PathBuf)>,
    pub build_folder: PathBuf,
    pub has_checked_build: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub name: String,
    pub limits: Limits,
    /// A hash of the user's files and flags that it is made from.
    pub digest: u128,
    /// What starts it.
    pub command: Vec<OsString>,
    /// The arguments that the user gave.
    pub args: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub sandbox: SandboxPolicy,
    /// The kind of fork server that can start it, if any.
    pub server: Option<ServerKind>,
    pub built_in: Option<&'static dyn BuiltInSolver>,
    pub source: Option<SourceInfo>,
    /// How far its stack may grow, in bytes.
    pub stack: u64,
    /// What it writes to standard error when it dies for want of memory.
    pub out_of_memory: Option<String>,
    pub caveats: Vec<Caveat>,
    /// It expects a tracer's orders after its input.
    pub has_tracer: bool,
    pub code_map: Option<Arc<CodeMap>>,
}

impl Program {
    pub fn has_checked_build(&self) -> bool {
        self.source.as_ref().is_some_and(|source| source.has_checked_build)
    }

    /// The user's file that a stack trace or a compiler means by this name, if it is one.
    pub fn own_file(&self, name: &Path) -> Option<PathBuf> {
        let is_bare = name.parent() == Some(Path::new(""));
        let absolute = std::path::absolute(name).ok()?;
        let is_meant = |(file, alias): &&(PathBuf, PathBuf)| {
            *file == absolute
                || (is_bare && alias.ends_with(name))
                || (alias.is_relative() && name.ends_with(alias))
        };
        self.source.as_ref()?.files.iter().find(is_meant).map(|(file, _)| file.clone())
    }

    pub fn compiler_messages(&self) -> String {
        let file = self.source.as_ref().map(|source| source.build_folder.join(MESSAGES));
        file.and_then(|file| std::fs::read_to_string(file).ok()).unwrap_or_default()
    }

    /// Whether it is C whose `main` returns nothing, so that its exit code is left to chance.
    pub fn has_void_main(&self) -> bool {
        let is_about_it = |line: &str| line.contains("[-Wmain") && line.contains("return type");
        self.compiler_messages().lines().any(is_about_it)
    }

    /// Whether the user's arguments hold `placeholder`.
    pub fn mentions(&self, placeholder: &str) -> bool {
        self.args.iter().any(|arg| arg.to_string_lossy().contains(placeholder))
    }

    /// A job that runs it with `more` after its own arguments.
    pub fn job<'a, A: Into<Arg>>(&self, more: impl IntoIterator<Item = A>) -> Job<'a> {
        let own = self.command.iter().chain(&self.args).map(Arg::from);
        let job = Job::new(own.chain(more.into_iter().map(Into::into)), self.limits);
        Job { env: self.env.clone(), stack: self.stack, sandbox: self.sandbox.clone(), ..job }
    }

    /// Puts `value` in place of `placeholder` in the job's copy of the user's arguments.
    pub fn fill(&self, job: &mut Job, placeholder: &str, value: u64) {
        for arg in &mut job.argv[self.command.len()..] {
            if let Arg::Text(word) = arg
                && let Some(text) = word.to_str()
            {
                *word = text.replace(placeholder, &value.to_string()).into();
            }
        }
    }

    /// Adds what only the program's language can say about how it ended.
    pub fn interpret(&self, mut execution: Execution) -> Execution {
        if execution.exit == Exit::Code(0) || execution.limit.is_some() {
            return execution;
        }
        let out_of_memory = self.out_of_memory.as_ref().is_some_and(|words| execution.said(words));
        if out_of_memory && execution.blocked_by.is_none() {
            execution.limit = Some(Limit::Memory);
        } else if self.built_in.is_some()
            && execution.exit == Exit::Code(exec::in_process::GAVE_UP.into())
        {
            execution.exit = Exit::GaveUp;
        }
        execution
    }

    /// What went wrong with a helper's run, to follow its name in a message.
    pub fn describe_failure(&self, execution: &Execution) -> String {
        let limits = self.limits;
        let mut what = match (execution.limit, execution.exit) {
            (Some(Limit::Cpu), _) => format!("ran past its limit of {}", units::span(limits.time)),
            (Some(Limit::Wall), _) => {
                format!("hung, and was stopped after {}", units::span(limits.wall()))
            }
            (Some(Limit::Starved), _) => "got no CPU on this busy machine".into(),
            (Some(Limit::Memory), _) => format!("used more than {}", units::size(limits.memory)),
            (Some(Limit::Output), _) => format!("printed more than {}", units::size(limits.output)),
            (None, Exit::Signal(signal)) => {
                format!("was killed by {}", system::describe_signal(signal))
            }
            (None, Exit::Code(code)) => format!("exited with code {code}"),
            (None, Exit::GaveUp) => "gave up".into(),
        };
        if let Some(limit) = execution.blocked_by {
            what += &format!(", because {limit}");
        }
        let last_line = execution.stderr.trim_ascii().rsplit(|&byte| byte == b'\n').next();
        match last_line.filter(|line| !line.is_empty()) {
            Some(line) => format!("{what}: {}", text::brief(line, 200)),
            None => what,
        }
    }
}
