//! A problem's page, in any of the forms that people have it in.
//!
//! Each form becomes `blocks`. `header` reads the limits, `outline` sorts the rest under its
//! headings, and `samples` takes the samples. Formulas stay as they are written, but for the damage
//! that `copied` undoes. `answers` reads what the page says of checking an output.

mod answers;
mod blocks;
mod copied;
mod form;
mod header;
mod headings;
mod html;
mod latex;
mod markdown;
mod outline;
mod samples;
mod sections;
#[cfg(test)]
mod tests;
mod words;

use answers::{Answers, Source};
use blocks::Block;
use form::Form;
pub use header::Header;
pub use samples::Sample;
use samples::{Habits, Samples};
use sections::Sections;

use crate::model::{Comparison, text, units};

/// A saved page carries its site's scripts and styles, and a formula once drawn takes kilobytes.
pub const MAX_PAGE_BYTES: u64 = 4 * units::MIB;
/// For its sections in all, which are read word by word.
const MAX_TEXT_BYTES: usize = 256 << 10;

#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    pub form: Form,
    pub header: Header,
    pub sections: Sections,
    pub samples: Vec<Sample>,
    /// How many more were copied from a table, with nothing to tell the input from the answer.
    pub unparted: usize,
    pub answers: Answers,
}

impl Page {
    /// Any text is a page, if perhaps one with only a legend. An error is a limit that it passes.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        if bytes.len() as u64 > MAX_PAGE_BYTES {
            return Err(format!("larger than the limit of {}", units::size(MAX_PAGE_BYTES)));
        }
        let text = text::decode(bytes);
        let form = Form::of(&text);
        let mut blocks = form.blocks(&text)?;
        for Block::Line(text) | Block::Heading(text) | Block::Code(text) in &mut blocks {
            *text = text.replace('\u{a0}', " ");
        }
        let header = Header::take(&mut blocks);
        let parts = outline::parts(blocks);
        let breaks_before_formulas = form == Form::Text && copied::breaks_before_formulas(&text);
        let habits = Habits {
            breaks_at_formulas: breaks_before_formulas || text.contains("\n\u{200b}"),
            heads_its_notes: text.contains("time limit per test")
                || text.contains("Total Submissions:"),
            has_menu: form == Form::Text && text.contains("CSES"),
        };
        let (mut samples, mut sections) = (Samples::of(&parts, habits), Sections::of(&parts));
        if sections.size() > MAX_TEXT_BYTES {
            let limit = units::size(MAX_TEXT_BYTES as u64);
            // Mere data has no headings, and needs no reading.
            let is_data = sections.input.is_empty() && samples.whole.is_empty();
            sections = is_data.then(Sections::default).ok_or(format!(
                "its text, less markup and samples, is over the limit of {limit}"
            ))?;
        }
        sections.repair_formulas(form, breaks_before_formulas);
        if !samples.unparted.is_empty() {
            let spec =
                super::read_statement(sections.wording(), &[]).map(|it| it.without_guesses());
            samples.part_tables(|input| {
                spec.as_ref().is_some_and(|it| it.validate(input.as_bytes()).is_ok())
            });
        }
        let answers = Answers::read(&Source {
            legend: &sections.legend,
            output: &sections.output,
            notes: &sections.notes,
            has_interaction: !sections.interaction.is_empty(),
            sample_answers: samples.whole.iter().filter_map(|it| it.answer.as_deref()).collect(),
        });
        let unparted = samples.unparted.len();
        Ok(Self { form, header, sections, samples: samples.whole, unparted, answers })
    }

    /// Whether it describes the input in words, as a statement does and a lone sample does not.
    pub fn is_statement(&self) -> bool {
        let Sections { input, interaction, legend, constraints, .. } = &self.sections;
        let has_samples = !self.samples.is_empty() || self.unparted > 0;
        let has_prose = |text: &str| text.lines().any(words::is_prose);
        has_prose(input)
            || has_prose(interaction)
            || (has_samples && (has_prose(legend) || !input.is_empty() || !constraints.is_empty()))
    }

    /// Whether it has nothing of a page: no heading, no limit, and no task told in words.
    pub fn is_data(&self) -> bool {
        let Sections { legend, input, output, .. } = &self.sections;
        let sentences = words::sentences(legend);
        let tells =
            |it: &String| words::is_prose(it) && words::has_any(it, &["print", "output", "given"]);
        let is_task = sentences.len() > 1 && sentences.iter().any(tells);
        let is_plain = matches!(self.form, Form::Text | Form::Markdown) || legend.is_empty();
        self.samples.is_empty()
            && (input.is_empty() && output.is_empty() && self.unparted == 0 && !is_task)
            && (is_plain && self.header == Header::default())
    }

    /// What it says of judging, in words.
    pub fn facts(&self) -> Vec<String> {
        let comparison = self.answers.comparison(Comparison::default());
        let mut facts = self.header.facts();
        facts.extend(
            (comparison != Comparison::default()).then(|| format!("the comparison {comparison}")),
        );
        facts
    }

    /// Whether it has more than a hand-written spec would: a story, samples, or the output's form.
    pub fn is_more_than_a_spec(&self) -> bool {
        let is_story = |line: &str| words::is_prose(line) && !line.trim_start().starts_with('#');
        !self.samples.is_empty()
            || !self.sections.output.is_empty()
            || self.sections.legend.lines().any(is_story)
    }
}

/// What must hold of any bytes at all. It panics if something does not.
#[cfg(any(test, feature = "unstable-fuzzing"))]
pub fn check_any(bytes: &[u8]) {
    let Ok(page) = Page::read(bytes) else { return };
    for sample in &page.samples {
        for text in sample.answer.iter().chain([&sample.input]) {
            assert!(text.is_empty() || text.ends_with('\n'), "{text:?}");
        }
    }
    let tolerance = page.answers.tolerance;
    assert!(tolerance.is_none_or(|it| it.absolute.max(it.relative) < 1.0), "{tolerance:?}");
    let names = [&page.header.file_io.input, &page.header.file_io.output];
    assert!(names.into_iter().flatten().all(|name| !name.contains('/')), "{names:?}");

    let inputs = Vec::from_iter(page.samples.iter().map(|sample| sample.input.as_bytes()));
    if let Some(spec) = super::read_statement(page.sections.wording(), &inputs) {
        for input in inputs.into_iter().filter(|input| !input.is_empty()) {
            assert_eq!(spec.validate(input), Ok(()));
        }
    }
}
