//! A page's text, by what each part of it is about.

use super::blocks::Block;
use super::form::Form;
use super::headings::Title;
use super::outline::Part;
use super::{copied, header, words};
use crate::statement::wording::Wording;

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

impl Sections {
    pub fn size(&self) -> usize {
        let Self { legend, input, constraints, output, interaction, notes } = self;
        [legend, input, constraints, output, interaction, notes].map(String::len).iter().sum()
    }

    pub fn wording(&self) -> Wording<'_> {
        Wording { legend: &self.legend, input: &self.input, constraints: &self.constraints }
    }

    pub fn repair_formulas(&mut self, form: Form, breaks_before_formulas: bool) {
        let Self { legend, input, constraints, output, interaction, notes } = self;
        let mut all = [legend, input, constraints, output, interaction, notes];
        for text in &mut all {
            **text = match form {
                Form::Text => copied::rejoined(text, breaks_before_formulas),
                _ => copied::plain_characters(text),
            };
        }
        let copies = copied::copies_in(all[..3].iter().flat_map(|text| text.lines()));
        for text in all {
            *text = copied::single(text.trim(), copies);
        }
    }

    pub fn of(parts: &[Part]) -> Self {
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
            let is_last_of_story = parts.get(1).is_none_or(|next| next.title != Title::Legend);
            let text = text_of(if at == 0 {
                without_menus(&part.body, is_last_of_story)
            } else {
                &part.body
            });
            section.extend([&text, "\n"]);
        }
        sections
    }
}

/// What follows the limits, if the story does: a site's menus come before them.
fn without_menus(body: &[Block], is_last_of_story: bool) -> &[Block] {
    let has = |block: &Block, test: fn(&str) -> bool| matches!(block, Block::Line(it) if test(it));
    let ends_sentence = |line: &str| words::is_prose(line) || line.ends_with('.');
    match body.iter().position(|block| has(block, header::is_limit)) {
        Some(at) if !is_last_of_story || body[at + 1..].iter().any(|it| has(it, ends_sentence)) => {
            &body[at..]
        }
        _ => body,
    }
}

fn text_of(body: &[Block]) -> String {
    let mut text = String::new();
    for block in body {
        match block {
            Block::Line(line) if header::is_limit(line) => {}
            Block::Line(line) => text.extend([line, "\n"]),
            Block::Heading(_) => text.push('\n'),
            Block::Code(code) => text.extend(["```\n", code.trim_start_matches('\n'), "```\n\n"]),
        }
    }
    text
}
