//! `gen/GEN`: a line for each test, and comments that start subtasks.

use std::path::Path;

use crate::files;
use crate::model::{Error, Parsed, Result, units};

pub enum Source {
    /// The generator's arguments.
    Generated(Vec<String>),
    /// A file of the task.
    Copied(String),
}

#[derive(Default)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    /// How many tests it has. They follow those of the subtasks before it.
    pub tests: usize,
    pub requires: Vec<String>,
}

#[derive(Default)]
pub struct TestList {
    pub tests: Vec<Source>,
    pub subtasks: Vec<Subtask>,
}

impl TestList {
    pub fn read(path: &Path) -> Result<Self> {
        let mut list = Self::default();
        for (number, line) in (1..).zip(files::read_text(path, units::MIB)?.lines()) {
            list.add_line(line)
                .map_err(|cause| Error::file(path, format!("line {number}: {cause}")))?;
        }
        Ok(list)
    }

    fn add_line(&mut self, line: &str) -> Parsed<()> {
        let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
        let (command, value) = comment.split_once(':').unwrap_or_default();
        let words = |text: &str| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
        let earlier = self.subtasks.len().saturating_sub(1);
        match (command.trim(), value.trim()) {
            ("ST" | "COPY", _) if !arguments.trim().is_empty() => {
                return Err("a test and a command may not share a line".into());
            }
            _ if !arguments.trim().is_empty() => self.add_test(Source::Generated(words(arguments))),
            ("COPY", file) => self.add_test(Source::Copied(file.into())),
            ("ST", _) if self.subtasks.is_empty() && !self.tests.is_empty() => {
                return Err("the tests above are in no subtask".into());
            }
            ("ST", points) => {
                let points = (points.parse().ok().filter(|points| (0.0..1e9).contains(points)))
                    .ok_or(format!("`{points}` is no number of points"))?;
                let name = (self.subtasks.len() + 1).to_string();
                self.subtasks.push(Subtask { name, points, ..Subtask::default() });
            }
            ("STNAME", name) => self.current()?.name = name.into(),
            ("STDEP", "*") => {
                let names =
                    self.subtasks[..earlier].iter().map(|subtask| subtask.name.clone()).collect();
                self.current()?.requires = names;
            }
            ("STDEP", names) => self.current()?.requires.extend(words(names)),
            _ => {}
        }
        if self.subtasks.len() > 1000 {
            Err("there may be at most 1,000 subtasks".into())
        } else {
            Ok(())
        }
    }

    fn current(&mut self) -> std::result::Result<&mut Subtask, &'static str> {
        self.subtasks.last_mut().ok_or("this must follow an `#ST:` line")
    }

    fn add_test(&mut self, source: Source) {
        self.tests.push(source);
        if let Some(subtask) = self.subtasks.last_mut() {
            subtask.tests += 1;
        }
    }
}
