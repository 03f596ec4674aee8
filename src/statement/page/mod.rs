//! A problem's page, in any of the forms that people have it in.
//!
//! Each form becomes `blocks`. `header` reads the limits, `outline` sorts the rest under its
//! headings, and `samples` takes the samples. Formulas stay as they are written, but for the damage
//! that `copied` undoes. `answers` reads what the page says of checking an output.

mod answers;
mod blocks;
mod copied;
mod header;
mod headings;
mod html;
mod latex;
mod markdown;
mod outline;
mod samples;
mod words;

use answers::{Answers, Source};
use blocks::Block;
pub use header::Header;
use headings::Title;
use outline::Part;
pub use samples::Sample;
use samples::{Habits, Samples};

use super::Wording;
use crate::model::{Comparison, text, units};

/// A saved page carries its site's scripts and styles, and a formula once drawn takes kilobytes.
pub const MAX_PAGE_BYTES: u64 = 4 * units::MIB;

/// Each is plain text without its heading, with a blank line between paragraphs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sections {
    pub legend: String,
    pub input: String,
    pub constraints: String,
    pub output: String,
    pub interaction: String,
    pub notes: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Text,
    Markdown,
    Latex,
    Html,
}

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

impl Form {
    /// Judged by the text, since a paste has no name and a `.txt` may hold anything.
    fn of(text: &str) -> Self {
        let lines = Vec::from_iter(text.lines().map(str::trim));
        let is_titled = |line: &str| Title::of(line).is_some();
        let is_underline = |line: &str| line.starts_with("---") || line.starts_with("===");
        let has_marked_heading = lines
            .iter()
            .any(|line| (line.starts_with('#') || line.starts_with("**")) && is_titled(line))
            || lines.windows(2).any(|two| is_underline(two[1]) && two[0].starts_with("Input"));
        let has_any = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
        let has_tags =
            has_any(&["</p>", "</div>", "</pre>", "</h", "</P>", "</PRE>", "</H", "<br"]);
        let has_fences = lines.iter().filter(|line| line.starts_with("```")).count() >= 2;
        if has_any(&[
            "\\section",
            "\\subsection",
            "\\begin{problem}",
            "\\InputFile",
            "\\problemname",
            "\\begin{Input}",
        ]) {
            Self::Latex
        } else if has_tags && text.trim_start().starts_with("<!") {
            Self::Html
        } else if has_marked_heading || has_fences {
            Self::Markdown
        } else if has_tags && text.trim_start().starts_with('<') {
            Self::Html
        } else {
            Self::Text
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Markdown => "md",
            Self::Latex => "tex",
            Self::Html => "html",
        }
    }

    fn blocks(self, text: &str) -> Result<Vec<Block>, String> {
        match self {
            Self::Text => Ok(text.lines().map(|line| Block::Line(line.into())).collect()),
            Self::Markdown => markdown::blocks(text),
            Self::Latex => Ok(latex::blocks(text)),
            Self::Html => html::blocks(text),
        }
    }
}

impl Page {
    /// Any text is a page, if perhaps one with only a legend. An error is a limit that it passes.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        if bytes.len() as u64 > MAX_PAGE_BYTES {
            return Err(format!("larger than the limit of {}", units::size(MAX_PAGE_BYTES)));
        }
        let text = String::from_utf8_lossy(&text::clean(bytes)).into_owned();
        let form = Form::of(&text);
        let mut blocks = form.blocks(&text)?;
        for Block::Line(text) | Block::Heading(text) | Block::Code(text) in &mut blocks {
            *text = text.replace('\u{a0}', " ");
        }
        let header = Header::take(&mut blocks);
        let parts = outline::parts(blocks);
        let habits = Habits {
            breaks_at_formulas: text.contains("\n\u{200b}\n"),
            has_menu: form == Form::Text && text.contains("CSES"),
        };
        let (mut samples, mut sections) = (Samples::of(&parts, habits), Sections::of(&parts));
        sections.repair_formulas(form);
        if !samples.unparted.is_empty()
            && let Some(reading) = super::read(sections.wording(), &[])
        {
            let spec = reading.spec.without_guesses();
            samples.part_tables(|input| spec.validate(input.as_bytes()).is_ok());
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

impl Sections {
    pub fn wording(&self) -> Wording<'_> {
        Wording { legend: &self.legend, input: &self.input, constraints: &self.constraints }
    }

    fn repair_formulas(&mut self, form: Form) {
        let Self { legend, input, constraints, output, interaction, notes } = self;
        let copies = copied::copies_in(&[input, constraints, legend]);
        for text in [legend, input, constraints, output, interaction, notes] {
            *text = match form {
                Form::Text => copied::repaired(text, copies),
                _ => copied::single(&copied::plain_characters(text), copies),
            };
        }
    }

    fn of(parts: &[Part]) -> Self {
        let mut sections = Self::default();
        // A note or an example before the input is described belongs to the story.
        let ends_story = |part: &Part| {
            !matches!(
                part.title,
                Title::Legend | Title::Notes | Title::Examples | Title::Constraints | Title::Other
            )
        };
        let story_parts = parts.iter().position(ends_story).unwrap_or(parts.len());
        for (at, part) in parts.iter().enumerate() {
            let is_early = at < story_parts;
            let section = match part.title {
                Title::Legend => &mut sections.legend,
                Title::Notes | Title::Examples if is_early => &mut sections.legend,
                Title::InputFormat => &mut sections.input,
                Title::OutputFormat => &mut sections.output,
                Title::Constraints => &mut sections.constraints,
                Title::Interaction => &mut sections.interaction,
                Title::Notes => &mut sections.notes,
                _ => continue,
            };
            let text = text_of(part);
            if !section.is_empty() && !text.is_empty() {
                section.push_str("\n\n");
            }
            section.push_str(&text);
        }
        sections
    }
}

fn text_of(part: &Part) -> String {
    let mut text = String::new();
    for block in &part.body {
        match block {
            Block::Line(line) if header::is_limit(line) => {}
            Block::Line(line) => text.extend([line, "\n"]),
            Block::Heading(_) => text.push('\n'),
            Block::Code(code) => text.extend(["```\n", code.trim_start_matches('\n'), "```\n\n"]),
        }
    }
    text.trim().to_owned()
}
