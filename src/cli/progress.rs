//! The progress bar. It shows only on a terminal, and is gone before the report is printed.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::output::OutputArgs;
use crate::judge::Progress;
use crate::model::report::Report;

pub struct Bar<'a>(ProgressBar, Option<&'a OutputArgs>);

impl<'a> Bar<'a> {
    /// `output` is where a preview of the report goes.
    pub fn new(output: Option<&'a OutputArgs>) -> Self {
        Self(ProgressBar::no_length(), output)
    }
}

impl Progress for Bar<'_> {
    fn preview(&self, report: &Report) {
        self.0.finish_and_clear();
        self.1.iter().for_each(|output| output.preview(report));
    }

    fn begin(&self, stage: &str, steps: Option<u64>) {
        if self.0.is_hidden() {
            return;
        }
        let template = match steps {
            Some(_) => "{prefix} [{bar:30}] {human_pos}/{human_len}, {eta} left",
            None => "{prefix} {spinner} {human_pos} runs in {elapsed}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        self.0.reset();
        self.0.set_style(style.progress_chars("=> "));
        self.0.set_length(steps.unwrap_or(0));
        self.0.set_prefix(stage.to_owned());
        self.0.enable_steady_tick(Duration::from_millis(250));
    }

    fn step(&self) {
        self.0.inc(1);
    }
}

impl Drop for Bar<'_> {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
