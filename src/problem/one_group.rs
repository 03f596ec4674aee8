//! Keeps a package to one of its test groups.

use std::sync::Arc;

use super::definition::Problem;
use crate::model::{Error, Result, distinct, text};

impl Problem {
    /// Leaves the group's cases and generators, and gives new inputs its options. `small` serves for
    /// `secret/small`.
    pub fn keep_to_group(&mut self, name: &str) -> Result<()> {
        let mut groups = distinct(self.cases.iter().map(|case| &*case.options.group));
        groups.retain(|group| !group.is_empty());
        let name = name.trim_end_matches('/');
        let ending = format!("/{name}");
        let named = Vec::from_iter(groups.iter().filter(|group| group.ends_with(&ending)));
        let group = match (groups.iter().find(|group| **group == name), &named[..]) {
            (Some(&group), _) | (None, &[&group]) => group.to_owned(),
            _ if groups.is_empty() => {
                return Err(Error::Usage(format!("--group: `{}` has no groups", self.name)));
            }
            _ => {
                let all = text::some_of(groups.iter().map(|&group| group.to_owned()));
                return Err(Error::Usage(format!("--group `{name}` is not one of {all}")));
            }
        };
        self.cases.retain(|case| case.options.group == group);
        self.package.generator_commands.retain(|command| command.options.group == group);
        self.case_options = Arc::clone(&self.cases[0].options);
        Ok(())
    }
}
