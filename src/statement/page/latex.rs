//! LaTeX, as blocks: Kattis's and BAPCtools's statements, and those in Polygon's `olymp.sty`.

use super::blocks::{Block, Writer};
use super::headings::Title;

/// Commands whose arguments in braces are not text, and how many they have.
const DROPPED: [(&str, usize); 20] = [
    ("illustration", 3),
    ("includegraphics", 1),
    ("problemname", 1),
    ("label", 1),
    ("ref", 1),
    ("caption", 1),
    ("footnote", 1),
    ("vspace", 1),
    ("hspace", 1),
    ("documentclass", 1),
    ("usepackage", 1),
    ("input", 1),
    ("href", 1),
    ("url", 1),
    ("textcolor", 1),
    ("color", 1),
    ("setlength", 2),
    ("epigraph", 2),
    ("exmpfile", 2),
    ("renewcommand", 2),
];

const HEADINGS: [(&str, &str); 12] = [
    ("InputFile", "Input Format"),
    ("OutputFile", "Output Format"),
    ("Input", "Input Format"),
    ("Output", "Output Format"),
    ("Interaction", "Interaction"),
    ("Constraints", "Constraints"),
    ("Example", "Examples"),
    ("Examples", "Examples"),
    ("Note", "Note"),
    ("Notes", "Note"),
    ("Explanation", "Note"),
    ("Scoring", "Scoring"),
];

/// A macro that is longer than this is not put in, so that a page can't grow without bound.
const MAX_MACRO_BYTES: usize = 40;

/// What is left to do at a closing brace.
enum Ending {
    Nothing,
    Quote,
    Heading,
}

#[derive(Default)]
struct Converter<'a> {
    rest: &'a str,
    writer: Writer,
    groups: Vec<Ending>,
    /// Those with no arguments, such as `\newcommand{\maxn}{10^5}`.
    macros: std::collections::HashMap<&'a str, &'a str>,
}

pub fn blocks(source: &str) -> Vec<Block> {
    let mut converter = Converter { rest: source, ..Converter::default() };
    while let Some(c) = converter.rest.chars().next() {
        let starts_line = source[..source.len() - converter.rest.len()].ends_with('\n');
        if starts_line && begins_plain_samples(converter.rest) {
            converter.plain_lines();
        } else {
            converter.rest = &converter.rest[c.len_utf8()..];
            converter.character(c);
        }
    }
    converter.writer.finish()
}

/// Whether `text` begins with the heading of samples that were pasted after the source, as they are.
fn begins_plain_samples(text: &str) -> bool {
    if !text.starts_with(char::is_uppercase) {
        return false;
    }
    let mut titles = text.lines().filter(|line| !line.trim().is_empty()).map(Title::of);
    match titles.next().flatten() {
        Some(Title::Examples) => {
            matches!(titles.next().flatten(), Some(Title::Input | Title::SampleInput))
        }
        title => {
            matches!(title, Some(Title::SampleInput | Title::SampleOutput | Title::SampleTable))
        }
    }
}

/// The name of the command that `text` starts with, after its backslash.
fn command_name(text: &str) -> &str {
    match text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()) {
        0 => &text[..text.chars().next().map_or(0, char::len_utf8)],
        length => &text[..length],
    }
}

impl<'a> Converter<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Takes the text up to `end`, and `end` too. With no `end`, it takes all.
    fn until(&mut self, end: &str) -> &'a str {
        let (taken, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    /// Takes an argument in braces, if one is next, and any in square brackets before it.
    fn argument(&mut self) -> &'a str {
        while self.eat("[") {
            self.until("]");
        }
        self.rest = self.rest.trim_start();
        if !self.eat("{") {
            return "";
        }
        let mut depth = 1;
        let end = self.rest.find(|c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        });
        let (inside, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.get(1..).unwrap_or_default();
        inside
    }

    /// Takes lines as they are, up to one that begins or ends a part of the document.
    fn plain_lines(&mut self) {
        let is_markup = |text: &str| {
            let name = text.trim_start_matches(' ').strip_prefix('\\').map_or("", command_name);
            matches!(name, "begin" | "end" | "section" | "subsection")
                || HEADINGS.iter().any(|(command, _)| *command == name)
        };
        while !self.rest.is_empty() && !is_markup(self.rest) {
            let line = self.until("\n");
            self.writer.plain_line(line);
        }
    }

    fn character(&mut self, c: char) {
        match c {
            '\\' => self.command(),
            '%' => _ = self.until("\n"),
            '$' => {
                let end = if self.eat("$") { "$$" } else { "$" };
                self.formula(end);
            }
            '{' => self.groups.push(Ending::Nothing),
            '}' => match self.groups.pop() {
                Some(Ending::Quote) => self.writer.text("`"),
                Some(Ending::Heading) => self.writer.end_heading(),
                _ => {}
            },
            '\n' if self.rest.trim_start_matches([' ', '\t']).starts_with('\n') => {
                self.writer.end_paragraph()
            }
            '~' | '&' => self.writer.text(" "),
            '`' if self.eat("`") => self.writer.text("\""),
            '\'' if self.eat("'") => self.writer.text("\""),
            '`' => self.writer.text("'"),
            '-' if self.eat("--") => self.writer.text("—"),
            '-' if self.eat("-") => self.writer.text("–"),
            _ => self.writer.text(c.encode_utf8(&mut [0; 4])),
        }
    }

    fn formula(&mut self, end: &str) {
        let mut pieces = self.until(end).trim().split('\\');
        let mut formula = format!("${}", pieces.next().unwrap_or_default());
        for piece in pieces {
            let name = command_name(piece);
            match self.macros.get(name) {
                Some(body) => formula.extend([body, &piece[name.len()..]]),
                None => formula.extend(["\\", piece]),
            }
        }
        self.writer.text(&(formula + "$"));
    }

    fn command(&mut self) {
        let name = command_name(self.rest);
        self.rest = &self.rest[name.len()..];
        if name.starts_with(char::is_alphabetic) {
            self.eat("*");
        }
        match name {
            "(" => self.formula("\\)"),
            "[" => self.formula("\\]"),
            "\\" | "newline" => self.writer.end_line(),
            "par" => self.writer.end_paragraph(),
            "%" | "$" | "&" | "#" | "_" | "{" | "}" | " " | "\n" => self.writer.text(name),
            "ldots" | "dots" => self.writer.text("…"),
            "item" => self.writer.begin_item(),
            "begin" => self.begin(),
            "end" => match self.argument() {
                "itemize" | "enumerate" | "description" => self.writer.end_list(),
                _ => self.writer.end_paragraph(),
            },
            "section" | "subsection" | "subsubsection" | "paragraph" if self.eat("{") => {
                self.writer.end_paragraph();
                self.groups.push(Ending::Heading);
            }
            "texttt" | "t" if self.eat("{") => self.begin_quote(),
            "tt" if self.groups.pop().is_some() => {
                self.rest = self.rest.trim_start();
                self.begin_quote();
            }
            "verb" => {
                let mark = command_name(self.rest);
                self.eat(mark);
                let code = self.until(mark);
                self.writer.text(&format!("`{code}`"));
            }
            "exmp" => self.sample(),
            "newcommand" | "def" => self.define(),
            _ => self.other_command(name),
        }
    }

    fn other_command(&mut self, name: &str) {
        if let Some((_, title)) = HEADINGS.iter().find(|(command, _)| *command == name) {
            self.writer.heading(title);
        } else if let Some(&(_, count)) = DROPPED.iter().find(|(command, _)| *command == name) {
            (0..count).for_each(|_| _ = self.argument());
        } else if let Some(body) = self.macros.get(name) {
            self.writer.text(body);
        }
    }

    fn begin_quote(&mut self) {
        self.writer.text("`");
        self.groups.push(Ending::Quote);
    }

    fn define(&mut self) {
        let name = match self.eat("\\") {
            true => {
                let name = command_name(self.rest);
                self.eat(name);
                name
            }
            false => self.argument().trim_start_matches('\\'),
        };
        let is_constant = self.rest.starts_with('{');
        let body = self.argument();
        if is_constant && body.len() <= MAX_MACRO_BYTES {
            self.macros.insert(name, body);
        }
    }

    fn sample(&mut self) {
        for title in ["Sample Input", "Sample Output"] {
            let text = self.argument().trim_start_matches('%');
            self.writer.heading(title);
            self.writer.code(text);
        }
    }

    fn begin(&mut self) {
        let name = self.argument();
        let end = format!("\\end{{{name}}}");
        match name {
            "itemize" | "enumerate" | "description" => {
                if self.eat("[") {
                    self.until("]");
                }
                self.writer.begin_list();
            }
            "verbatim" | "lstlisting" | "Verbatim" => {
                let code = self.until(&end);
                self.writer.code(code);
            }
            "figure" | "wrapfigure" | "tikzpicture" | "comment" => _ = self.until(&end),
            "equation" | "equation*" | "align" | "align*" | "displaymath" => self.formula(&end),
            "tabular" | "minipage" => _ = self.argument(),
            "problem" => {
                self.argument();
                for label in ["input", "output", "time limit", "memory limit"] {
                    let value = self.argument().replace("\\_", "_").replace('~', " ");
                    self.writer.text(&format!("{label}: {value}"));
                    self.writer.end_paragraph();
                }
            }
            _ => self.other_command(name),
        }
    }
}
