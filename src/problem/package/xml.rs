//! Reads XML within limits. A document may declare no entities, so none is ever expanded.

use roxmltree::{Document, ParsingOptions};

use crate::model::{text, units};

pub const MAX_BYTES: u64 = 8 * units::MIB;
pub const MAX_DEPTH: usize = 32;
const MAX_NODES: u32 = 200_000;
const MAX_ATTRIBUTES: usize = 64;

/// The file's text, however it was saved.
pub fn decode(bytes: &[u8]) -> String {
    text::decode(bytes).trim_end().to_owned()
}

pub fn parse(source: &str) -> Result<Document<'_>, String> {
    check_shape(source)?;
    let options = ParsingOptions { allow_dtd: false, nodes_limit: MAX_NODES, ..Default::default() };
    Document::parse_with_options(source, options).map_err(|error| match error {
        roxmltree::Error::DtdDetected => "a DOCTYPE is not allowed".into(),
        roxmltree::Error::NodesLimitReached => {
            format!("has more than the limit of {} nodes", units::count(MAX_NODES))
        }
        other => format!("not well-formed XML: {other}"),
    })
}

/// The parser recurses for each level, and compares an element's attributes pair by pair. So both
/// are counted before it starts.
fn check_shape(source: &str) -> Result<(), String> {
    let (mut rest, mut depth) = (source, 0_usize);
    while let Some(start) = rest.find('<') {
        rest = &rest[start + 1..];
        let past = |end: &str| rest.split_once(end).map_or("", |(_, after)| after);
        let refuse = |what: String| {
            let (line, _) = text::position(source.as_bytes(), source.len() - rest.len());
            Err(format!("line {line}: {what}"))
        };
        rest = if let Some(comment) = rest.strip_prefix("!--") {
            comment.split_once("-->").map_or("", |(_, after)| after)
        } else if rest.starts_with("![CDATA[") {
            past("]]>")
        } else if rest.starts_with('?') {
            past("?>")
        } else if rest.starts_with('!') {
            return Err("a DOCTYPE is not allowed".into());
        } else if rest.starts_with('/') {
            depth = depth.saturating_sub(1);
            rest
        } else {
            let (tag, attributes) = start_tag(rest);
            if depth == MAX_DEPTH {
                return refuse(format!("elements nest deeper than the limit of {MAX_DEPTH}"));
            } else if attributes > MAX_ATTRIBUTES {
                return refuse(format!("an element has more than {MAX_ATTRIBUTES} attributes"));
            }
            depth += usize::from(!tag.ends_with('/'));
            &rest[tag.len()..]
        };
    }
    Ok(())
}

/// The text up to the `>` that ends a tag, and how many quoted values it holds.
fn start_tag(text: &str) -> (&str, usize) {
    let (mut quote, mut values) = (None, 0);
    for (index, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            (None, b'>') => return (&text[..index], values),
            (None, b'"' | b'\'') => (quote, values) = (Some(byte), values + 1),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    (text, values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_depth_limit_is_exact_and_cannot_be_dodged() {
        let nested = |open: &str, levels| open.repeat(levels) + &"</a>".repeat(levels);
        for open in ["<a>", "<a b='/>'>", "<a><!--></a>-->", "<a><![CDATA[</a>]]>"] {
            assert!(parse(&nested(open, MAX_DEPTH)).is_ok(), "{open}");
            assert!(parse(&nested(open, MAX_DEPTH + 1)).unwrap_err().contains("deeper"), "{open}");
        }
    }

    #[test]
    fn no_entity_is_expanded_and_size_is_limited() {
        let error = |source: &str| parse(source).unwrap_err();
        assert!(error("<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>").contains("DOCTYPE"));
        assert!(error(&format!("<a>{}</a>", "<b/>".repeat(200_000))).contains("nodes"));
        assert!(error(&format!("<a {}/>", "b='' ".repeat(65))).contains("attributes"));
    }
}
