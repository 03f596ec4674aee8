//! Markdown, as blocks.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::blocks::Block;
use super::headings::Title;
use super::html::Reader;
use super::words::is_prose;

struct Converter<'a> {
    source: &'a str,
    html: Reader,
    /// Events that start before this offset are of a part that was taken as it stands.
    taken: usize,
    quote_depth: usize,
    html_block: String,
    /// It has its formulas in backticks, which otherwise quote letters and words.
    quotes_formulas: bool,
}

pub fn blocks(source: &str) -> Result<Vec<Block>, String> {
    let (html, html_block) = Default::default();
    // Codeforces puts three dollars round a formula, and MathJax may have `\(` and `\)`.
    let source = ["$$$", "\\( ", " \\)"]
        .iter()
        .fold(unindented(source), |text, mark| text.replace(mark, "$"));
    let source = source.as_str();
    let is_bounds =
        |code: &str| !code.contains('\n') && (code.contains('≤') || code.contains("<="));
    let quotes_formulas = source.split('`').skip(1).step_by(2).any(is_bounds);
    let mut converter =
        Converter { source, html, taken: 0, quote_depth: 0, html_block, quotes_formulas };
    for (event, range) in Parser::new_ext(source, Options::ENABLE_MATH).into_offset_iter() {
        if range.end > converter.taken
            || matches!(event, Event::End(TagEnd::BlockQuote(_) | TagEnd::List(_)))
        {
            converter.event(event, range)?;
        }
    }
    Ok(converter.html.finish())
}

/// Converters from HTML may leave its indentation before a fence or a quote, which would then be code.
fn unindented(source: &str) -> String {
    let one = |line| {
        let rest = str::trim_start(line);
        if line.len() - rest.len() > 8 && (rest.starts_with("```") || rest.starts_with("> $")) {
            rest
        } else {
            line
        }
    };
    source.split_inclusive('\n').map(one).collect()
}

/// Converters from HTML leave these in formulas.
fn unescaped(formula: &str) -> String {
    formula.replace("&amp;", "&").replace("&lt;", "<").replace("&gt;", ">").replace('\n', " ")
}

/// Whether this is a sample with no fence, in which `*`, `#` and `_` are not markup.
fn is_data(text: &str) -> bool {
    !text.contains(['$', '`', '<', '>', '&'])
        && !text.lines().any(|line| is_prose(line) || Title::of(line).is_some())
        && !text.contains(|c: char| c.is_lowercase())
}

impl Converter<'_> {
    fn event(&mut self, event: Event, range: Range<usize>) -> Result<(), String> {
        match event {
            Event::Start(tag) => self.start(tag, range),
            Event::End(TagEnd::HtmlBlock) => {
                self.html.feed(&std::mem::take(&mut self.html_block))?;
                self.html.writer.end_line();
            }
            Event::End(tag) => self.end(tag, range),
            Event::Text(text) => self.html.text(&text),
            Event::Code(code) if self.quotes_formulas && code.contains(char::is_alphabetic) => {
                self.html.text(&format!("${code}$"))
            }
            Event::Code(code) => self.html.text(&format!("`{}`", unescaped(&code))),
            Event::InlineMath(math) | Event::DisplayMath(math) => {
                self.html.text(&format!("${}$", unescaped(math.trim())))
            }
            Event::Html(html) => self.html_block.push_str(&html),
            Event::InlineHtml(html) => self.html.feed(&html)?,
            Event::SoftBreak | Event::HardBreak => self.html.writer.end_line(),
            _ => self.html.writer.end_paragraph(),
        }
        Ok(())
    }

    fn start(&mut self, tag: Tag, range: Range<usize>) {
        let (writer, text) = (&mut self.html.writer, &self.source[range.clone()]);
        match tag {
            Tag::Paragraph | Tag::Heading { .. } if self.quote_depth == 0 && is_data(text) => {
                for line in text.lines() {
                    writer.text(line);
                    writer.end_line();
                }
                writer.end_paragraph();
                self.taken = range.end;
            }
            Tag::Heading { .. } => writer.end_paragraph(),
            Tag::CodeBlock(kind) => {
                // A fence may be labelled `input1` or `output1`.
                if let CodeBlockKind::Fenced(label) = kind {
                    match Title::of(&label) {
                        Some(Title::Input | Title::SampleInput) => writer.heading("Sample Input"),
                        Some(Title::Output | Title::SampleOutput) => {
                            writer.heading("Sample Output")
                        }
                        _ => {}
                    }
                }
                writer.begin_code();
            }
            // A quote with no sentence in it shows a layout.
            Tag::BlockQuote(_) => {
                self.quote_depth += 1;
                if self.quote_depth == 1 && !text.lines().any(is_prose) {
                    writer.begin_code();
                }
            }
            Tag::List(_) => writer.begin_list(),
            Tag::Item => writer.begin_item(),
            Tag::Image { .. } => self.taken = range.end,
            Tag::Emphasis => self.keep_product_sign(range),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) {
        let writer = &mut self.html.writer;
        match tag {
            TagEnd::Paragraph => writer.end_paragraph(),
            TagEnd::Heading(_) => writer.end_heading(),
            TagEnd::CodeBlock => writer.end_code(),
            TagEnd::BlockQuote(_) => {
                self.quote_depth -= 1;
                writer.end_code();
            }
            TagEnd::List(_) => writer.end_list(),
            TagEnd::Emphasis => self.keep_product_sign(range),
            _ => {}
        }
    }

    /// Markdown takes the stars of `2*n*m` for emphasis.
    fn keep_product_sign(&mut self, emphasis: Range<usize>) {
        let before = &self.source[..emphasis.start];
        if before.ends_with(char::is_alphanumeric) && self.source[emphasis].starts_with('*') {
            self.html.text("*");
        }
    }
}
