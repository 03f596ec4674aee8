//! What a source's text shows without a grammar, so in any language and at any size.

/// Its names, keywords and numbers, with those in comments and strings.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The path that a line of C or C++ includes.
pub fn included(line: &str) -> Option<&str> {
    line.split(['"', '<', '>']).nth(1).filter(|_| line.contains('#') && line.contains("include"))
}
