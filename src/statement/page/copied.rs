//! Undoes what a browser does to the formulas of a page that is copied from it.

use std::ops::Range;

/// The longest formula that is looked for twice, in characters.
const MAX_FORMULA: usize = 160;

/// What LaTeX's commands are drawn as. Any other is drawn as its name, like `\max`.
const DRAWN: [(&str, &str); 14] = [
    ("le leq leqslant leqq", "≤"),
    ("ge geq geqslant geqq", "≥"),
    ("ne neq", "≠"),
    ("lt", "<"),
    ("gt", ">"),
    ("times", "×"),
    ("cdot", "⋅"),
    ("dots ldots cdots dotsc", "…"),
    ("vdots", "⋮"),
    ("in", "∈"),
    ("sum", "∑"),
    ("lvert rvert vert mid", "|"),
    ("bmod", "mod"),
    ("mathrm text texttt mathtt mathit rm left right quad limits lbrace rbrace displaystyle", ""),
];

/// A section of copied text, with each formula once and in its line.
pub fn repaired(section: &str, copies: usize) -> String {
    single(&rejoined(&with_scripts(section)), copies)
}

/// The text with one copy of each formula.
pub fn single(text: &str, copies: usize) -> String {
    Vec::from_iter(text.lines().map(|line| without_copies(line, copies))).join("\n")
}

/// Letters in mathematical italics become plain ones, and narrow spaces ordinary ones.
pub fn plain_characters(text: &str) -> String {
    let plain = |c: char| match c as u32 {
        code @ 0x1d400..=0x1d6a3 => {
            let at = ((code - 0x1d400) % 52) as u8;
            Some(char::from(if at < 26 { b'A' + at } else { b'a' + at - 26 }))
        }
        0x210e => Some('h'),
        0x2002..=0x200a | 0x202f => Some(' '),
        0x200b | 0x2061..=0x2064 | 0xfeff => None,
        _ => Some(c),
    };
    text.chars().filter_map(plain).collect()
}

/// KaTeX gives a script a line of its own, and the next line starts with a space. A line with only
/// a zero-width space marks a subscript: `A ⏎i⏎​⏎ ≤10 ⏎9⏎ ` is `A_{i}≤10^{9}`.
fn with_scripts(text: &str) -> String {
    let lines = Vec::from_iter(text.split('\n'));
    let is_script =
        |line: &str| (1..=24).contains(&line.len()) && !line.contains([' ', '\u{200b}']);
    let (mut whole, mut at) = (lines[0].to_owned(), 1);
    let mut has_scripts = false;
    while at < lines.len() {
        let (scripts, length) = match lines[at..] {
            _ if !whole.ends_with(' ') => (String::new(), 0),
            [low, "\u{200b}", ..] => (format!("_{{{}}}", low.trim()), 2),
            [low, high, "\u{200b}", ..] if is_script(low) => (format!("_{{{low}}}^{{{high}}}"), 3),
            [high, next, ..] if is_script(high) && next.starts_with(' ') => {
                (format!("^{{{high}}}"), 1)
            }
            // The section's last line has been trimmed.
            [high] if is_script(high) && whole.ends_with("10 ") => (format!("^{{{high}}}"), 1),
            _ => (String::new(), 0),
        };
        if length == 0 {
            whole.extend(["\n", lines[at]]);
        } else {
            let rest = lines.get(at + length).copied().unwrap_or_default();
            whole.pop();
            whole.extend([&scripts, rest.strip_prefix(' ').unwrap_or(rest)]);
            has_scripts = true;
        }
        at += length + 1;
    }
    // On such a page every formula starts a line, and a space before the break shows that it is one.
    let is_broken = has_scripts || whole.contains("format:\n\n");
    plain_characters(&if is_broken { whole.replace(" \n", " ").replace("(\n", "(") } else { whole })
}

/// MathJax ends the line after each formula, so the next starts with a space or a punctuation mark.
fn rejoined(text: &str) -> String {
    let mut whole = String::new();
    for line in text.lines() {
        let goes_on = match line.as_bytes() {
            [b' ', b' ' | b'-' | b'*', ..] | [b'.', b'.', ..] => false,
            [b' ', _, ..] | [b')' | b',' | b'.' | b';', ..] | [b'-', b't', b'h', ..] => true,
            _ => false,
        };
        if !whole.is_empty() && (!goes_on || whole.ends_with('\n')) {
            whole.push('\n');
        }
        whole.push_str(line);
    }
    whole
}

/// A character as it is drawn, with the bytes of the line that give it.
struct Glyph {
    drawn: char,
    place: Range<usize>,
}

fn glyphs(line: &str) -> Vec<Glyph> {
    let (mut glyphs, mut at) = (Vec::new(), 0);
    while let Some(c) = line[at..].chars().next() {
        let mut length = c.len_utf8();
        let drawn = match c {
            '\\' => {
                let rest = &line[at + 1..];
                let letters = rest.bytes().take(16).take_while(u8::is_ascii_alphabetic).count();
                let name = &rest[..letters];
                let known = DRAWN.iter().find(|(names, _)| names.split(' ').any(|it| it == name));
                length += letters + usize::from(rest.starts_with([',', ';', '!']));
                known.map_or(name, |(_, drawn)| drawn)
            }
            ' ' | '^' | '_' | '{' | '}' => "",
            '−' => "-",
            '⋯' => "…",
            '∣' => "|",
            '·' => "⋅",
            _ => &line[at..at + length],
        };
        glyphs.extend(drawn.chars().map(|drawn| Glyph { drawn, place: at..at + length }));
        at += length;
    }
    glyphs
}

/// The places of the copies of the longest formula that starts at this glyph and stands `copies`
/// times with no space between, and how many glyphs they take.
fn copies_at(line: &str, glyphs: &[Glyph], copies: usize) -> Option<(Vec<Range<usize>>, usize)> {
    (1..=MAX_FORMULA.min(glyphs.len() / copies)).rev().find_map(|length| {
        let all = &glyphs[..length * copies];
        if !all.iter().zip(&all[length..]).all(|(one, other)| one.drawn == other.drawn) {
            return None;
        }
        let mut start = all[0].place.start;
        let places = Vec::from_iter(all.chunks(length).map(|copy| {
            let end = copy[length - 1].place.end;
            let end = end + line[end..].bytes().take(8).take_while(|&byte| byte == b'}').count();
            std::mem::replace(&mut start, end)..end
        }));
        let abut = places.iter().all(|it| it.start < it.end && !line[it.clone()].starts_with(' '));
        (abut && !line[start..].starts_with(char::is_alphanumeric)).then_some((places, all.len()))
    })
}

/// Each formula that stands `copies` times in the line, as the places of its copies.
fn repeated_formulas(line: &str, copies: usize) -> Vec<Vec<Range<usize>>> {
    let (glyphs, mut at, mut found) = (glyphs(line), 0, Vec::<Vec<Range<usize>>>::new());
    while let Some(glyph) = glyphs.get(at) {
        let is_free = found.last().is_none_or(|last| last[copies - 1].end <= glyph.place.start);
        let starts_word = is_free && !line[..glyph.place.start].ends_with(char::is_alphanumeric);
        match starts_word.then(|| copies_at(line, &glyphs[at..], copies)).flatten() {
            Some((places, length)) => {
                found.push(places);
                at += length;
            }
            None => at += 1,
        }
    }
    found
}

/// How many times the page has each formula: drawn, for screen readers, and as its source. Only an
/// inequality is proof, since `11` and `aa` are often just that.
pub fn copies_in(sections: &[&str]) -> usize {
    let lines = Vec::from_iter(sections.iter().flat_map(|it| it.lines()).map(plain_characters));
    let has = |copies: &usize| {
        lines.iter().filter(|line| line.contains(['≤', '<'])).any(|line| {
            let is_proof = |it: &Vec<Range<usize>>| {
                it.iter().any(|copy| copy.len() > 2 && line[copy.clone()].contains(['≤', '<']))
            };
            repeated_formulas(line, *copies).iter().any(is_proof)
        })
    };
    [3, 2].into_iter().find(has).unwrap_or(1)
}

/// Keeps the copy that says most, which is the source if that is among them.
fn without_copies(line: &str, copies: usize) -> String {
    if copies == 1 {
        return line.to_owned();
    }
    let (mut single, mut done) = (String::new(), 0);
    for places in repeated_formulas(line, copies) {
        let marks = |copy: &&str| copy.matches(['\\', '^', '_', ' ']).count();
        let best = places.iter().map(|place| &line[place.clone()]).max_by_key(marks);
        single.extend([&line[done..places[0].start], "$", best.unwrap_or_default(), "$"]);
        done = places[copies - 1].end;
    }
    single + &line[done..]
}
