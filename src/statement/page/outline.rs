//! Sorts a page's blocks into its sections and its samples.

use super::blocks::Block;
use super::headings::Title;
use super::words::{has_any, is_prose};

/// A heading and what stands under it.
pub struct Part {
    pub title: Title,
    pub body: Vec<Block>,
}

const INPUT_WORDS: [&str; 16] = [
    "line", "lines", "input", "contains", "contain", "consists", "given", "integer", "integers",
    "number", "numbers", "string", "test", "tests", "format", "follow",
];
const OUTPUT_WORDS: [&str; 12] = [
    "print", "output", "write", "line", "lines", "answer", "integer", "number", "display", "each",
    "should", "sum",
];

impl Part {
    fn new(title: Title) -> Self {
        Self { title, body: Vec::new() }
    }

    pub fn is_blank(&self) -> bool {
        self.body.iter().all(|block| matches!(block, Block::Line(line) if is_filler(line)))
    }

    /// Whether it has a sentence with one of these words.
    fn speaks_of(&self, words: &[&str]) -> bool {
        let speaks = |line: &str| has_any(line, words) && (is_prose(line) || line.contains('$'));
        self.lines().any(speaks)
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        self.body.iter().filter_map(|block| match block {
            Block::Line(line) => Some(line.as_str()),
            _ => None,
        })
    }
}

/// A blank line, or the label of a button that copies a sample.
pub fn is_filler(line: &str) -> bool {
    matches!(line.trim(), "" | "Copy" | "copy" | "Copy to clipboard")
}

/// SPOJ has `Input:` and `Output:` inside one preformatted block. This gives them blocks of their own.
fn split_code(block: Block) -> Vec<Block> {
    let is_heading = |line: &str| {
        use Title::{Input, Output, SampleInput, SampleOutput};
        matches!(Title::of(line), Some(Input | Output | SampleInput | SampleOutput))
    };
    let code = match &block {
        Block::Code(code) => code.trim_start(),
        _ => "",
    };
    let first = code.lines().next().unwrap_or_default();
    if !is_heading(first) || !first.starts_with(char::is_uppercase) {
        return vec![block];
    }
    let mut blocks = Vec::new();
    for line in code.split_inclusive('\n') {
        match (is_heading(line), blocks.last_mut()) {
            (true, _) => blocks.push(Block::Heading(line.trim().into())),
            (false, Some(Block::Code(code))) => code.push_str(line),
            (false, _) => blocks.push(Block::Code(line.into())),
        }
    }
    blocks
}

/// The title that a block starts, under the part `current`, and any text that shares its line.
fn title_of(block: &Block, current: &Part) -> Option<(Title, Option<Block>)> {
    use Title::*;
    let in_sample = matches!(current.title, Examples | SampleInput | SampleOutput | SampleTable);
    match block {
        Block::Code(_) => None,
        Block::Heading(text) => match Title::of(text) {
            None if in_sample => Some((Notes, None)),
            title => Some((title?, None)),
        },
        Block::Line(line) => {
            let (title, text) = match Title::of(line) {
                Some(title) => (title, None),
                None => Title::with_text(line).map(|(title, text)| (title, Some(text)))?,
            };
            let is_heading = match (current.title, title, text) {
                // An input may hold any word, so only its answer's heading ends it.
                // USACO's older pages explain it and describe the output first, under headings in capitals.
                (SampleInput, OutputFormat | Notes, None) => {
                    line.trim_end().ends_with(':') && line.starts_with(['I', 'O'])
                }
                (SampleInput, ..) => matches!(title, Output | SampleOutput | SampleInput),
                (_, Notes | Other, Some(_)) => in_sample || current.title == Output,
                (_, InputFormat | OutputFormat | Constraints, Some(_)) => true,
                (_, Input | Output, Some(text)) => is_prose(text) && !in_sample,
                (.., Some(_)) => false,
                _ => true,
            };
            is_heading.then(|| (title, text.map(|text| Block::Line(text.into()))))
        }
    }
}

/// Whether a heading is such as `OUTPUT: (file cows.out)`, which heads a description.
fn names_file(block: &Block) -> bool {
    matches!(block, Block::Line(line) | Block::Heading(line) if line.contains("(file "))
}

/// The page's parts. None has the title `Input` or `Output`: each is a description or a sample.
pub fn parts(blocks: Vec<Block>) -> Vec<Part> {
    let (mut parts, mut current) = (Vec::new(), Part::new(Title::Legend));
    let mut in_examples = false;
    for block in blocks.into_iter().flat_map(split_code) {
        let Some((title, text)) = title_of(&block, &current) else {
            current.body.push(block);
            continue;
        };
        // An example in the legend comes before the description of the input.
        let is_described = |part: &Part| matches!(part.title, Title::Input | Title::InputFormat);
        let may_show = || {
            parts.iter().rev().take(8).any(is_described) || (parts.is_empty() && current.is_blank())
        };
        in_examples = in_examples || (title == Title::Examples && may_show());
        let title = match title {
            Title::Input if in_examples => Title::SampleInput,
            Title::Output if current.title == Title::SampleInput && !names_file(&block) => {
                Title::SampleOutput
            }
            other => other,
        };
        parts.push(std::mem::replace(&mut current, Part { title, body: Vec::from_iter(text) }));
    }
    parts.push(current);
    settle(&mut parts);
    parts
}

/// Decides of each plain `Input` and `Output` whether it describes or shows.
fn settle(parts: &mut [Part]) {
    let has_story = !parts[0].is_blank();
    let last_sample = parts.iter().rposition(|part| part.title == Title::SampleInput);
    let mut is_described = false;
    for at in 0..parts.len() {
        let [part, rest @ ..] = &mut parts[at..] else { continue };
        let is_alone = !has_story && last_sample.is_none() && rest.len() <= 2;
        let output = rest
            .first_mut()
            .filter(|next| matches!(next.title, Title::Output | Title::SampleOutput));
        // A sample's input may be a sentence, and a description may be too short to be one.
        let shows = |output: &Part| match part.speaks_of(&INPUT_WORDS) {
            _ if is_described || output.title == Title::SampleOutput => true,
            true => is_alone && !output.lines().any(|line| has_any(line, &OUTPUT_WORDS)),
            false => !has_story || last_sample < Some(at),
        };
        match (part.title, output) {
            (Title::Input, Some(output)) if shows(output) => {
                (part.title, output.title) = (Title::SampleInput, Title::SampleOutput);
            }
            (Title::Input | Title::InputFormat, _) => {
                (part.title, is_described) = (Title::InputFormat, true);
            }
            (Title::Output, _) => part.title = Title::OutputFormat,
            _ => {}
        }
    }
}
