//! Reads a spec that is written like the "Input" and "Constraints" parts of a statement.
//!
//! Each line is first given one `spelling`. Layout lines are split into `words`; their ranges are
//! folded `across` a line and then `down` the page, by comparing a range's first element with its
//! last; and `layout` builds the nodes. Rules are chains of `relations`, or `sentences`.

mod across;
mod binding;
mod down;
mod expression;
mod kinds;
mod layout;
mod names;
mod relations;
mod sentences;
mod spelling;
mod words;

pub use self::kinds::bare_ids;

use self::down::Entry;
use self::layout::{Builder, Part};
use self::spelling::{ELLIPSIS, Line, Piece};
use super::error::Mistake;
use super::spec::{InputSpec, Origin, Test};

pub const MAX_SPEC_BYTES: usize = 64 << 10;
const MAX_LINE_BYTES: usize = 2000;
const MAX_LINES: usize = 1000;

/// Lines that come with a pasted statement, and say nothing of the input.
const HEADINGS: [&str; 7] =
    ["input", "input format", "format", "constraints", "constraint", "入力", "制約"];

/// A spec's own text, in which some kinds and bounds may be missing.
pub struct Parsed {
    pub spec: InputSpec,
    /// How many rows it has that `respaced` can name.
    pub rows: usize,
}

/// Statements are careless about the spaces in a row, so `respaced` can name one row to be read
/// with spaces if it is written without, and the reverse.
pub fn parse(bytes: &[u8], respaced: Option<usize>) -> Result<Parsed, Mistake> {
    let lines = lines(bytes)?;
    let (mut rules, mut main, mut parts) = (Vec::new(), Vec::new(), Vec::<Part>::new());
    // The part whose lines are being read.
    let mut current = None;
    for line in &lines {
        let mut piece = line.piece();
        if piece.text.is_empty() || is_heading(piece.text) {
            continue;
        }
        if is_rule(piece) {
            rules.push(relations::without_quantifier(piece));
            continue;
        }
        if let Some((name, rest)) = part_header(piece) {
            let at = parts.iter().position(|part| part.name == name).unwrap_or_else(|| {
                parts.push(Part { name: name.into(), place: piece, kinds: Vec::new() });
                parts.len() - 1
            });
            parts[at].kinds.push(Vec::new());
            (current, piece) = (Some(at), rest);
        }
        let entries = current.and_then(|at| parts[at].kinds.last_mut()).unwrap_or(&mut main);
        if piece.text.chars().all(|letter| " :.・".contains(letter) || letter == ELLIPSIS) {
            entries.extend((!piece.text.is_empty()).then_some(Entry::Dots(piece)));
        } else {
            entries.push(Entry::Line(across::items(piece)?));
        }
    }
    for part in &mut parts {
        if part.kinds.iter().any(Vec::is_empty) {
            return Err(part.place.mistake(format!("`{}:` has no layout after it", part.name)));
        }
        part.kinds = part.kinds.drain(..).map(down::fold).collect::<Result<_, _>>()?;
    }
    let Builder { mut spec, names, rows, .. } =
        Builder::build(&down::fold(main)?, &parts, respaced)?;
    if !spec.ids().any(|id| spec.is_value(id)) {
        return Err(Mistake::at(b"", 0, "there is no layout, such as `N` or `A_1 ... A_N`".into()));
    }
    add_rules(&mut spec, &names, &rules)?;
    Ok(Parsed { spec, rows })
}

fn lines(bytes: &[u8]) -> Result<Vec<Line>, Mistake> {
    if bytes.len() > MAX_SPEC_BYTES {
        return Err(Mistake::at(bytes, MAX_SPEC_BYTES, "a spec may have 64 KiB".into()));
    }
    let text = std::str::from_utf8(bytes).map_err(|error| {
        Mistake::at(bytes, error.valid_up_to(), "this is not UTF-8 text".into())
    })?;
    let mut lines = Vec::new();
    for (at, written) in text.lines().enumerate() {
        if written.len() > MAX_LINE_BYTES || at >= MAX_LINES {
            let cause = format!("a spec may have {MAX_LINES} lines of {MAX_LINE_BYTES} bytes");
            return Err(Mistake { line: at + 1, column: 1, cause });
        }
        if !written.trim_start().starts_with('#') && !written.starts_with("```") {
            lines.push(Line::new(at + 1, &written.replace(['\t', '\r', '\u{b}', '\u{c}'], " ")));
        }
    }
    Ok(lines)
}

fn is_heading(text: &str) -> bool {
    let lower = text.to_lowercase();
    HEADINGS.contains(&lower.trim_end_matches(':'))
        || lower.contains("is given from standard input")
}

fn is_rule(line: Piece) -> bool {
    let is_quoted = |word: &Piece| spelling::quoted_length(word.text) == Some(word.text.len());
    let has_relation =
        line.words().any(|word| !is_quoted(&word) && word.text.contains(['<', '>', '=']));
    has_relation || sentences::split(line).is_some()
}

/// The name in `query:`, and any layout after it on the same line.
fn part_header(line: Piece<'_>) -> Option<(&str, Piece<'_>)> {
    let name = &line.text[..words::run(line.text, char::is_alphabetic)];
    let rest = line.text[name.len()..].strip_prefix(':')?;
    (!name.is_empty() && (rest.is_empty() || rest.starts_with(' ')))
        .then(|| (name, line.from(name.len() + 1).trim()))
}

fn add_rules(spec: &mut InputSpec, names: &names::Names, lines: &[Piece]) -> Result<(), Mistake> {
    let counts: Vec<_> = spec.ids().filter(|&id| spec.is_number(id)).collect();
    let mut read = Vec::new();
    for &line in lines {
        let tests = match sentences::split(line) {
            Some((subject, predicate)) => sentences::tests(subject, predicate, spec, names)?,
            None => relations::tests(line, spec, names)?,
        };
        if tests.len() + read.iter().map(|(_, tests)| Vec::len(tests)).sum::<usize>()
            > relations::MAX_RULES
        {
            return Err(line.mistake(relations::too_many_rules()));
        }
        kinds::settle(spec, &tests, &counts);
        if let Some(&id) = counts.iter().find(|&&id| spec.places(id) > 0) {
            return Err(line.mistake(format!(
                "{} is a count, so it must be an integer",
                spec.variables[id].name
            )));
        }
        read.push((line, tests));
    }
    for (_, tests) in &mut read {
        *tests = kinds::bound_strings(spec, std::mem::take(tests));
    }
    for (line, tests) in read {
        for test in tests {
            if let Some(cause) = kinds::clash(spec, &test) {
                return Err(line.mistake(cause));
            }
            add_rule(spec, test);
        }
    }
    Ok(())
}

/// Two alphabets for one string become the letters that they share.
fn add_rule(spec: &mut InputSpec, test: Test) {
    for rule in &mut spec.rules {
        if let (Test::Alphabet(id, known), Test::Alphabet(same, letters)) = (&mut rule.test, &test)
            && id == same
            && known.iter().any(|letter| letters.contains(letter))
        {
            return known.retain(|letter| letters.contains(letter));
        }
    }
    spec.add_rule(test, Origin::Declared);
}
