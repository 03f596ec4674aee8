//! Saved HTML, as blocks. Formulas become LaTeX again, whether or not a script had drawn them.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::blocks::{Block, Writer};

pub const MAX_DEPTH: usize = 512;

const HIDDEN_TAGS: [&str; 12] = [
    "title", "script", "style", "nav", "footer", "button", "select", "textarea", "svg", "noscript",
    "template", "mjx-math",
];

/// Drawn formulas, whose source is nearby; buttons; AtCoder's Japanese text; and sidebars.
const HIDDEN_CLASSES: [&str; 14] = [
    "MathJax_Preview",
    "MathJax_Display",
    "MathJax_SVG",
    "MathJax_CHTML",
    "MJX_Assistive_MathML",
    "katex-html",
    "btn-copy",
    "div-btn-copy",
    "input-output-copier",
    "copy-to-clipboard",
    "lang-ja",
    "sidebar",
    "sidebox",
    "sr-only",
];

/// Elements with no end tag, or whose end tag is often left out.
const UNPAIRED_TAGS: [&str; 22] = [
    "br", "hr", "img", "input", "meta", "link", "wbr", "col", "area", "base", "source", "p", "li",
    "td", "th", "tr", "dd", "dt", "option", "font", "a", "mspace",
];

/// What is left to do at an element's end.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Nothing,
    Text(&'static str),
    Paragraph,
    Heading,
    Code,
    List,
    Hidden,
    Formula,
}

struct Element {
    name: String,
    ending: Ending,
    children: usize,
    /// It is a script of its parent in MathML, and so is in braces.
    is_script: bool,
}

/// Takes HTML in pieces, as Markdown holds it.
#[derive(Default)]
pub struct Reader {
    pub writer: Writer,
    open: Vec<Element>,
    /// How many of the open elements are hidden, and how many are formulas.
    hidden: usize,
    formulas: usize,
    formula: String,
}

pub fn blocks(html: &str) -> Result<Vec<Block>, String> {
    let mut reader = Reader::default();
    reader.feed(html)?;
    Ok(reader.finish())
}

fn attribute(tag: &StartTag<()>, name: &str) -> String {
    let value = tag.attributes.get(name.as_bytes());
    value.map(|value| String::from_utf8_lossy(value).into_owned()).unwrap_or_default()
}

impl Reader {
    pub fn feed(&mut self, html: &str) -> Result<(), String> {
        let mut emitter = DefaultEmitter::default();
        emitter.naively_switch_states(true);
        for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
            match token {
                Token::StartTag(tag) => self.start(&tag),
                Token::EndTag(tag) => self.end(&String::from_utf8_lossy(&tag.name)),
                Token::String(text) => self.text(&String::from_utf8_lossy(&text)),
                _ => {}
            }
            if self.open.len() > MAX_DEPTH {
                return Err(format!(
                    "its elements are nested deeper than the limit of {MAX_DEPTH}"
                ));
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Vec<Block> {
        self.close_down_to(0);
        self.writer.finish()
    }

    pub fn text(&mut self, text: &str) {
        match (self.hidden, self.formulas) {
            (0, 0) => self.writer.text(text),
            (0, _) => self.formula.push_str(text),
            _ => {}
        }
    }

    fn start(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        if UNPAIRED_TAGS.contains(&name.as_str()) || tag.self_closing {
            return self.unpaired(&name, true);
        }
        let mark = self.open.last_mut().and_then(|parent| {
            parent.children += 1;
            match (parent.name.as_str(), parent.children) {
                ("msub" | "msubsup", 2) => Some("_{"),
                ("msup", 2) | ("msubsup", 3) => Some("^{"),
                ("mfrac", 1) => Some("\\frac{"),
                ("mfrac", 2) => Some("{"),
                _ => None,
            }
        });
        self.text(mark.unwrap_or_default());
        let ending = if self.hidden > 0 { Ending::Nothing } else { self.begin(&name, tag) };
        self.open.push(Element { name, ending, children: 0, is_script: mark.is_some() });
    }

    fn begin(&mut self, name: &str, tag: &StartTag<()>) -> Ending {
        let classes = attribute(tag, "class");
        let has_class = |wanted: &str| classes.split_whitespace().any(|class| class == wanted);
        let is_source = name == "script" && attribute(tag, "type").starts_with("math/tex");
        let is_drawn = name == "span" && has_class("MathJax");
        let mut surround = |before, after| {
            self.text(before);
            Ending::Text(after)
        };
        match name {
            _ if is_source || matches!(name, "var" | "math") => {
                self.formulas += 1;
                Ending::Formula
            }
            _ if is_drawn
                || HIDDEN_TAGS.contains(&name)
                || HIDDEN_CLASSES.into_iter().any(has_class) =>
            {
                self.hidden += 1;
                Ending::Hidden
            }
            "sup" => surround("^{", "}"),
            "sub" => surround("_{", "}"),
            // The source of a formula in MathML replaces what was made of its elements.
            "annotation" => {
                self.formula.clear();
                Ending::Nothing
            }
            _ if matches!(name, "code" | "tt" | "kbd" | "samp")
                || has_class("tex-font-style-tt") =>
            {
                let quote = if self.writer.in_code() { "" } else { "`" };
                self.text(quote);
                Ending::Text(quote)
            }
            "pre" if !self.writer.in_code() => {
                self.writer.begin_code();
                Ending::Code
            }
            "ul" | "ol" => {
                self.writer.begin_list();
                Ending::List
            }
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                self.writer.end_paragraph();
                Ending::Heading
            }
            "div" | "section" | "table" | "center" | "blockquote" | "article" | "dl" => {
                self.writer.end_paragraph();
                Ending::Paragraph
            }
            _ => Ending::Nothing,
        }
    }

    fn unpaired(&mut self, name: &str, is_start: bool) {
        match name {
            _ if self.hidden > 0 => {}
            "br" if self.writer.in_code() => self.writer.text("\n"),
            "li" if is_start => self.writer.begin_item(),
            "br" | "li" | "td" | "th" | "tr" | "dd" | "dt" => self.writer.end_line(),
            "p" | "hr" => self.writer.end_paragraph(),
            _ => {}
        }
    }

    fn end(&mut self, name: &str) {
        if UNPAIRED_TAGS.contains(&name) {
            self.unpaired(name, false);
        } else if let Some(depth) = self.open.iter().rposition(|element| element.name == name) {
            self.close_down_to(depth);
        }
    }

    fn close_down_to(&mut self, depth: usize) {
        for element in self.open.split_off(depth).into_iter().rev() {
            match element.ending {
                Ending::Nothing => {}
                Ending::Text(text) => self.text(text),
                Ending::Paragraph => self.writer.end_paragraph(),
                Ending::Heading => self.writer.end_heading(),
                Ending::Code => self.writer.end_code(),
                Ending::List => self.writer.end_list(),
                Ending::Hidden => self.hidden -= 1,
                Ending::Formula => self.end_formula(),
            }
            self.text(if element.is_script { "}" } else { "" });
        }
    }

    fn end_formula(&mut self) {
        self.formulas -= 1;
        if self.formulas == 0 {
            let formula = std::mem::take(&mut self.formula);
            if !formula.trim().is_empty() {
                self.text(&format!("${}$", formula.trim()));
            }
        }
    }
}
