//! What every form of page is turned into: a list of lines, headings and preformatted text.

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    /// A line of text. An empty one parts paragraphs.
    Line(String),
    /// A line that the markup calls a heading.
    Heading(String),
    /// Preformatted text, each line of it ended. Where it stops is certain.
    Code(String),
}

/// Collects blocks from a stream of text and breaks.
#[derive(Default)]
pub struct Writer {
    blocks: Vec<Block>,
    pending: String,
    in_code: bool,
    list_depth: usize,
    /// A list item has begun, and has no text yet.
    needs_bullet: bool,
}

/// Deeper lists are indented no further.
const MAX_LIST_DEPTH: usize = 8;

impl Writer {
    pub fn in_code(&self) -> bool {
        self.in_code
    }

    /// Adds text. Outside preformatted text, each run of white space is one space.
    pub fn text(&mut self, text: &str) {
        if self.in_code {
            return self.pending.push_str(text);
        }
        for c in text.chars() {
            if !c.is_whitespace() {
                self.pending.push(c);
            } else if !self.pending.is_empty() && !self.pending.ends_with(' ') {
                self.pending.push(' ');
            }
        }
    }

    /// Ends the line, if one has begun.
    pub fn end_line(&mut self) {
        if self.in_code {
            if !self.pending.is_empty() && !self.pending.ends_with('\n') {
                self.pending.push('\n');
            }
        } else if !self.pending.is_empty() {
            let text = std::mem::take(&mut self.pending);
            let indent = "  ".repeat(self.list_depth.clamp(1, MAX_LIST_DEPTH) - 1);
            let bullet = if std::mem::take(&mut self.needs_bullet) { "- " } else { "" };
            self.blocks.push(Block::Line(format!("{indent}{bullet}{}", text.trim_end())));
        }
    }

    /// Adds a whole line, with its spaces.
    pub fn plain_line(&mut self, line: &str) {
        self.end_line();
        self.blocks.push(Block::Line(line.into()));
    }

    pub fn end_paragraph(&mut self) {
        self.end_line();
        let is_open = matches!(self.blocks.last(), Some(Block::Line(line)) if !line.is_empty());
        if is_open && !self.in_code && self.list_depth == 0 {
            self.blocks.push(Block::Line(String::new()));
        }
    }

    /// Makes a heading of the line so far.
    pub fn end_heading(&mut self) {
        if self.in_code {
            self.end_line();
        } else if !self.pending.is_empty() {
            self.blocks.push(Block::Heading(std::mem::take(&mut self.pending).trim().into()));
        }
    }

    pub fn heading(&mut self, title: &str) {
        self.end_paragraph();
        self.text(title);
        self.end_heading();
    }

    pub fn begin_code(&mut self) {
        self.end_line();
        self.in_code = true;
    }

    pub fn end_code(&mut self) {
        self.end_line();
        if std::mem::take(&mut self.in_code) {
            self.blocks.push(Block::Code(std::mem::take(&mut self.pending)));
        }
    }

    pub fn code(&mut self, text: &str) {
        self.begin_code();
        self.text(text);
        self.end_code();
    }

    pub fn begin_list(&mut self) {
        self.end_line();
        self.list_depth += 1;
    }

    pub fn begin_item(&mut self) {
        self.end_line();
        self.needs_bullet = true;
    }

    pub fn end_list(&mut self) {
        self.end_line();
        (self.list_depth, self.needs_bullet) = (self.list_depth.saturating_sub(1), false);
        self.end_paragraph();
    }

    pub fn finish(mut self) -> Vec<Block> {
        self.end_code();
        self.blocks
    }
}
