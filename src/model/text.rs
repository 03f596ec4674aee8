//! Users' bytes as text: undoing how a file was saved, and showing any bytes safely.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use encoding_rs::{Encoding, UTF_8};

use super::units;

/// White space as C's `isspace` has it, vertical tab included.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn contains(bytes: &[u8], part: impl AsRef<[u8]>) -> bool {
    memchr::memmem::find(bytes, part.as_ref()).is_some()
}

/// What lies between white space.
pub fn tokens(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|&byte| is_space(byte)).filter(|token| !token.is_empty())
}

/// A file's text, with LF line ends. It is UTF-8 unless a byte order mark says UTF-16, and bytes
/// that are neither become U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    UTF_8.decode(&clean(bytes)).0.into_owned()
}

/// The file as it would be if saved on Linux: no byte order mark, LF line ends and no closing
/// Ctrl-Z. Bytes that are not UTF-8 stay, since a program may want them, and binary data, which is
/// anything with a NUL, is left alone. The result is `Owned` only if it differs.
pub fn clean(bytes: &[u8]) -> Cow<'_, [u8]> {
    let unmarked = match Encoding::for_bom(bytes) {
        None => Cow::Borrowed(bytes),
        Some((encoding, mark)) if encoding == UTF_8 => Cow::Borrowed(&bytes[mark..]),
        Some(_) => Cow::Owned(UTF_8.decode(bytes).0.into_owned().into_bytes()),
    };
    let body = unmarked.strip_suffix(b"\x1a").unwrap_or(&unmarked);
    let unchanged = matches!(unmarked, Cow::Borrowed(_))
        && body.len() == bytes.len()
        && memchr::memchr(b'\r', body).is_none();
    if unchanged || memchr::memchr(0, body).is_some() {
        return Cow::Borrowed(bytes);
    }
    let mut lines = Vec::with_capacity(body.len());
    let mut rest = body;
    while let Some(at) = memchr::memchr(b'\r', rest) {
        lines.extend_from_slice(&rest[..at]);
        let run = rest[at..].iter().take_while(|&&byte| byte == b'\r').count();
        rest = &rest[at + run..];
        // CR CR LF is one line end, converted twice.
        if !rest.starts_with(b"\n") {
            lines.resize(lines.len() + run, b'\n');
        }
    }
    lines.extend_from_slice(rest);
    Cow::Owned(lines)
}

/// The bytes as text that is harmless in a terminal, a page or XML. Line feeds and tabs stay;
/// other control characters, invisible marks and bytes that are not UTF-8 are spelled out.
pub fn escape(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match c {
                '\n' | '\t' => text.write_char(c),
                '\r' => text.write_str("\\r"),
                '\0'..='\x1f' | '\x7f' => write!(text, "\\x{:02x}", c as u32),
                '\u{80}'..='\u{a0}'
                | '\u{200b}'..='\u{200f}'
                | '\u{2028}'..='\u{202e}'
                | '\u{2060}'..='\u{2069}'
                | '\u{feff}'
                | '\u{fffe}'
                | '\u{ffff}' => write!(text, "\\u{{{:x}}}", c as u32),
                _ => text.write_char(c),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// The first `most` bytes, or up to three fewer so as not to split a character.
pub fn head(bytes: &[u8], most: usize) -> &[u8] {
    let splits = |&at: &usize| bytes.get(at).is_some_and(|byte| byte & 0xc0 == 0x80);
    let end = (most.saturating_sub(3)..=most).rev().find(|at| !splits(at)).unwrap_or(most);
    &bytes[..end.min(bytes.len())]
}

/// The start of a file or stream, escaped, for a report.
pub fn excerpt(bytes: &[u8]) -> String {
    let shown = head(bytes, 2048);
    if shown.len() == bytes.len() {
        return escape(bytes);
    }
    format!("{}\n… cut short: {} in all", escape(shown), units::size(bytes.len() as u64))
}

/// The start and the end of a stream, escaped: a crash's cause may be at either.
pub fn both_ends(bytes: &[u8]) -> String {
    if bytes.len() <= 2048 {
        return escape(bytes);
    }
    let tail = &bytes[head(bytes, bytes.len() - 1024).len()..];
    format!("{}\n… cut short\n{}", escape(head(bytes, 1024)), escape(tail))
}

/// The bytes on one escaped line, cut after about `most`.
pub fn brief(bytes: impl AsRef<[u8]>, most: usize) -> String {
    let bytes = bytes.as_ref();
    let shown = head(bytes, most);
    let more = if shown.len() < bytes.len() { "…" } else { "" };
    escape(shown).replace('\n', "\\n").replace('\t', "\\t") + more
}

/// A word as it must be typed in a POSIX shell. What `escape` would spell out is made by `printf`,
/// so that the word can be copied from a terminal.
pub fn quote(word: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-+./:,=@%".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        return word.to_owned();
    }
    let piece = |c: char| match c {
        '\'' => r"'\''".to_owned(),
        // Command substitution drops a final line feed.
        '\n' => r"'$'\n''".to_owned(),
        _ if c != '\t' && escape(c.to_string()).chars().eq([c]) => c.to_string(),
        _ => {
            let octal: String = c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect();
            format!("'\"$(printf '{octal}')\"'")
        }
    };
    format!("'{}'", word.chars().map(piece).collect::<String>())
}

/// `a, b, c and 4 more`
pub fn some_of<S: Display>(
    names: impl IntoIterator<Item = S, IntoIter: ExactSizeIterator>,
) -> String {
    let names = names.into_iter();
    let more = names.len().saturating_sub(3);
    let shown = joined(names.take(3), ", ");
    if more == 0 { shown } else { format!("{shown} and {} more", units::count(more)) }
}

/// The items with `separator` between them.
pub fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let mut text = String::new();
    for (index, item) in items.into_iter().enumerate() {
        let _ = write!(text, "{}{item}", if index == 0 { "" } else { separator });
    }
    text
}

/// Line and column, from 1, of the byte at `offset`. Columns count characters.
pub fn position(bytes: &[u8], offset: usize) -> (usize, usize) {
    let before = &bytes[..offset.min(bytes.len())];
    let start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
    let column = before[start..].iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
    (memchr::memchr_iter(b'\n', before).count() + 1, column + 1)
}

/// Whether a word is one or more ASCII digits.
pub fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let windows = "1 é\r\n\r\n3\r\n";
        let marked = format!("\u{feff}{windows}");
        let files: [Vec<u8>; 7] = [
            windows.into(),
            marked.clone().into(),
            "1 é\r\r3\r".into(),
            "1 é\r\r\n\r\r\n3\r\r\n".into(),
            "1 é\n\n3\n\x1a".into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for file in files {
            assert_eq!(clean(&file), "1 é\n\n3\n".as_bytes(), "{file:?}");
            assert_eq!(decode(&file), "1 é\n\n3\n");
        }
        let latin_1 = b"\xef\xbb\xbf\xe9\r\n";
        assert_eq!((&*clean(latin_1), &*decode(latin_1)), (&b"\xe9\n"[..], "\u{fffd}\n"));
    }

    #[test]
    fn binary_data_is_left_alone() {
        for file in [&b"\x01\0\r\n\x1a"[..], b"\xff\xfe\r\n\0\0\x01", b"\x01\0\x02\0\r\0"] {
            assert!(matches!(clean(file), Cow::Borrowed(same) if same == file));
        }
    }

    #[test]
    fn escaping_is_visible_and_repeatable() {
        let once = escape(b"a\x1b[31m\xff\r\n\xe2\x80\xaeb");
        assert_eq!(once, "a\\x1b[31m\\xff\\r\n\\u{202e}b");
        assert_eq!(escape(&once), once);
        assert_eq!(brief("ééé", 3), "é…");
    }

    #[test]
    fn a_quoted_word_comes_back_from_a_shell() {
        for word in ["", "a b", "it's", "$(x)", "*", "a\\b", "~"] {
            assert_eq!(shlex::split(&quote(word)).unwrap(), [word]);
        }
    }
}
