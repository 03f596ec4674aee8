//! A hand-written spec, in which every line must be read: as a format line, or as a rule.

use super::asides::Sentence;
use super::cursor::Cursor;
use super::format;
use super::spelling::{Line, Piece, quoted_length, run};
use super::tokens::{Token, tokens};
use super::vocabulary::Vocabulary;
use crate::input::{Mistake, UNREAD};
use crate::statement::tree::{Claim, Entry, Force, Layout, Part, Stated, Tree};

pub const MAX_SPEC_BYTES: usize = 64 << 10;
const MAX_LINE_BYTES: usize = 2000;
const MAX_LINES: usize = 1000;

/// Lines that come with a pasted statement, and say nothing of the input.
const HEADINGS: [&str; 7] =
    ["input", "input format", "format", "constraints", "constraint", "入力", "制約"];

/// One of these after the first word makes a line a rule.
const VERBS: &str = "is are has have consists consist contains form forms in exceed with";

pub fn spec_file(bytes: &[u8]) -> Result<Tree, Mistake> {
    let mut tree = Tree::default();
    let lines = lines(bytes, &mut tree)?;
    let pieces = lines
        .iter()
        .map(Line::piece)
        .filter(|line| !line.text.is_empty() && !is_heading(line.text));
    let (rules, formats): (Vec<Piece>, Vec<Piece>) = pieces.partition(|&line| is_rule(line));
    let layout = layout(&formats)?;
    let mut vocabulary = Vocabulary::default();
    vocabulary.names.extend(
        layout
            .words()
            .into_iter()
            .flat_map(|(word, _)| [word.name.clone(), word.name.clone() + &word.index]),
    );
    for line in rules {
        let mut tokens = tokens(line)?;
        vocabulary.mark(&mut tokens);
        let stated = |claim| Stated { claim, place: line.place(), force: Force::Promise };
        tree.claims.extend(rule(&tokens, &vocabulary)?.into_iter().map(stated));
    }
    tree.layouts.push(layout);
    Ok(tree)
}

/// The lines that are no comments. A statement's unread sentences are kept in comments.
fn lines(bytes: &[u8], tree: &mut Tree) -> Result<Vec<Line>, Mistake> {
    if bytes.len() > MAX_SPEC_BYTES {
        return Err(Mistake::at(bytes, MAX_SPEC_BYTES, "a spec may have 64 KiB".into()));
    }
    let (mut lines, mut start) = (Vec::new(), 0);
    for (at, written) in bytes.split_inclusive(|&byte| byte == b'\n').enumerate() {
        if written.trim_ascii_end().len() > MAX_LINE_BYTES || at >= MAX_LINES {
            let cause = format!("a spec may have {MAX_LINES} lines of {MAX_LINE_BYTES} bytes");
            return Err(Mistake { line: at + 1, column: 1, cause });
        }
        let text = String::from_utf8_lossy(written);
        if let Some(sentence) = text.strip_prefix(UNREAD) {
            tree.sentences.push(sentence.trim().into());
        } else if !text.trim_start().starts_with('#') && !text.starts_with("```") {
            std::str::from_utf8(written).map_err(|error| {
                Mistake::at(bytes, start + error.valid_up_to(), "this is not UTF-8 text".into())
            })?;
            lines.push(Line::new(
                at + 1,
                &text.trim_end().replace(['\t', '\r', '\u{b}', '\u{c}'], " "),
            ));
        }
        start += written.len();
    }
    Ok(lines)
}

pub fn is_heading(text: &str) -> bool {
    let lower = text.to_lowercase();
    HEADINGS.contains(&lower.trim_end_matches(':'))
        || lower.contains("is given from standard input")
}

fn is_rule(line: Piece) -> bool {
    let is_quoted = |word: &Piece| quoted_length(word.text) == Some(word.text.len());
    line.words().any(|word| !is_quoted(&word) && word.text.contains(['<', '>', '=']))
        || line.words().skip(1).any(|word| VERBS.split(' ').any(|verb| verb == word.text))
}

fn layout(lines: &[Piece]) -> Result<Layout, Mistake> {
    let (mut main, mut parts) = (Vec::new(), Vec::<Part>::new());
    // The part whose lines are being read.
    let mut current = None;
    for &(mut line) in lines {
        if let Some((name, rest)) = part_header(line) {
            let at = parts.iter().position(|part| part.name == name).unwrap_or_else(|| {
                parts.push(Part { name: name.into(), place: line.place(), kinds: Vec::new() });
                parts.len() - 1
            });
            parts[at].kinds.push(Vec::new());
            (current, line) = (Some(at), rest);
        }
        let entries: &mut Vec<Entry> =
            current.and_then(|at| parts[at].kinds.last_mut()).unwrap_or(&mut main);
        if !line.text.is_empty() {
            entries.push(format::entry(line)?);
        }
    }
    for part in &mut parts {
        if part.kinds.iter().any(Vec::is_empty) {
            return Err(part.place.mistake(format!("`{}:` has no layout after it", part.name)));
        }
        part.kinds = part.kinds.drain(..).map(format::fold).collect::<Result<_, _>>()?;
    }
    Ok(Layout { main: format::fold(main)?, parts, is_guessed: false })
}

/// The name in `query:`, and any layout after it on the same line.
fn part_header(line: Piece<'_>) -> Option<(&str, Piece<'_>)> {
    let name = &line.text[..run(line.text, char::is_alphabetic)];
    let rest = line.text[name.len()..].strip_prefix(':')?;
    (!name.is_empty() && (rest.is_empty() || rest.starts_with(' ')))
        .then(|| (name, line.from(name.len() + 1).trim()))
}

fn says_nothing(aside: &[Token]) -> bool {
    aside.iter().all(|token| token.is("both|inclusive|defined|in|the|problem|statement"))
}

fn rule(tokens: &[Token], vocabulary: &Vocabulary) -> Result<Vec<Claim>, Mistake> {
    let whole = |mut cursor: Cursor| {
        cursor.claims().filter(|_| cursor.is_done()).ok_or_else(|| cursor.mistake())
    };
    let sentence = Sentence::new(tokens, vocabulary);
    let mut claims = whole(sentence.cursor(vocabulary))?;
    for (_, aside) in sentence.asides.iter().filter(|(_, aside)| !says_nothing(aside)) {
        claims.extend(whole(Cursor::new(aside, vocabulary))?);
    }
    Ok(claims)
}
