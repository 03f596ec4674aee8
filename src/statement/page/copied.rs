//! Undoes what a browser does to the formulas of a page that is copied from it.

use std::ops::Range;

/// The longest formula that is looked for twice, in characters.
const MAX_FORMULA: usize = 160;
/// How many lines with an inequality are looked at, to see whether formulas are repeated.
const MAX_PROOFS: usize = 50;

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

/// A section of copied text, with each formula back in its line.
pub fn rejoined(section: &str, breaks_before_formulas: bool) -> String {
    let mut text = with_scripts(section);
    if breaks_before_formulas {
        text = text.replace(" \n", " ").replace("(\n", "(");
    }
    without_breaks_after_formulas(&plain_characters(&text))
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

/// The line under a subscript, which has at most a zero-width space or a tab.
fn is_strut(line: &str) -> bool {
    line.chars().all(|c| matches!(c, '\u{200b}' | '\t'))
}

/// Whether each formula starts a new line, as KaTeX's do in some browsers. A word then ends its
/// line with a space, and the next line starts with no word.
pub fn breaks_before_formulas(page: &str) -> bool {
    let is_word = |word: &str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let pieces = Vec::from_iter(page.split(" \n"));
    let breaks = pieces.windows(2).filter(|two| {
        let (last, next) = (two[0].rsplit(' ').next(), two[1].split([' ', '\n']).next());
        last.is_some_and(is_word) && next.is_some_and(|it| !it.is_empty() && !is_word(it))
    });
    page.contains("Score : \n") || (breaks.count() > 1 && page.contains("Constraints"))
}

/// KaTeX gives a script a line of its own, between two spaces. A strut marks a subscript:
/// `A ⏎i⏎⏎ ≤10 ⏎9⏎ ` is `A_{i}≤10^{9}`.
fn with_scripts(text: &str) -> String {
    let lines = Vec::from_iter(text.split('\n'));
    let is_script = |line: &str| line.len() <= 24 && !line.contains(' ') && !is_strut(line);
    let (mut whole, mut at) = (lines[0].to_owned(), 1);
    while at < lines.len() {
        // An editor may have taken the spaces from the ends of lines.
        let is_exponent =
            whole.trim_end_matches(' ').ends_with("10") && lines[at].parse::<u8>().is_ok();
        let goes_on = |(step, line): (usize, &&str)| {
            line.starts_with(' ')
                || (line.is_empty() && step == 1 && is_exponent)
                || (step > 1 && lines[at + step - 1].contains('\u{200b}'))
        };
        let count = lines[at..].iter().take(4).enumerate().position(goes_on).unwrap_or(0);
        let is_marked = lines[at..at + count].iter().any(|line| line.contains('\u{200b}'));
        let scripts = match lines[at..at + count] {
            _ if !(whole.ends_with(' ') || is_exponent || is_marked) || !is_script(lines[at]) => {
                None
            }
            [high] => Some(format!("^{{{high}}}")),
            [low, strut] if is_strut(strut) => Some(format!("_{{{low}}}")),
            [low, high, strut] if whole.ends_with(' ') && is_script(high) && is_strut(strut) => {
                Some(format!("_{{{low}}}^{{{high}}}"))
            }
            _ => None,
        };
        match scripts {
            Some(scripts) => {
                let rest = lines[at + count];
                whole.truncate(whole.strip_suffix(' ').map_or(whole.len(), str::len));
                whole.extend([&scripts, rest.strip_prefix(' ').unwrap_or(rest)]);
                at += count + 1;
            }
            None => {
                whole.extend(["\n", lines[at]]);
                at += 1;
            }
        }
    }
    // The stroke of ≠ is a character of its own, which some editors drop.
    ["\n\u{e020}\n=", "\n\u{338}\n=", "\u{e020}="]
        .iter()
        .fold(whole, |text, it| text.replace(it, "≠"))
        .replace("\n\n=", "≠")
}

/// MathJax ends the line after each formula, so the next starts with a space or a punctuation mark.
fn without_breaks_after_formulas(text: &str) -> String {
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
        // `1 ≤ x_1 ≤ x_2` is not `1 ≤ x` twice, and no formula begins or ends with a relation.
        let is_whole = |copy: &str| {
            !copy.starts_with([' ', '_', '^', '≤', '<']) && !copy.ends_with(['≤', '<'])
        };
        let abut = places.iter().all(|it| it.start < it.end && is_whole(&line[it.clone()]));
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
pub fn copies_in<'a>(lines: impl Iterator<Item = &'a str>) -> usize {
    let lines = Vec::from_iter(lines.filter(|line| line.contains(['≤', '<'])).take(MAX_PROOFS));
    let has = |copies: &usize| {
        lines.iter().any(|line| {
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
