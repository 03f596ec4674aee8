//! Globs over the names of cases and submissions: `*`, `?`, `[a-z]` and `{a,b}`.

use glob::{MatchOptions, Pattern};

const MAX_ALTERNATIVES: usize = 256;
const MAX_BYTES: usize = 1024;

/// The glob's alternatives, with braces expanded. Spaces round a choice do not count.
pub fn compile(glob: &str) -> Result<Vec<Pattern>, String> {
    if glob.len() > MAX_BYTES {
        return Err(format!("a glob may have at most {MAX_BYTES} bytes"));
    }
    let (mut open, mut done) = (vec![glob.to_owned()], Vec::new());
    while let Some(text) = open.pop() {
        let braces = text.find('}').and_then(|end| Some((text[..end].rfind('{')?, end)));
        match braces {
            Some((start, end)) => open.extend(
                (text[start + 1..end].split(','))
                    .map(str::trim)
                    .map(|choice| format!("{}{choice}{}", &text[..start], &text[end + 1..])),
            ),
            None => done.push(
                Pattern::new(&text)
                    .map_err(|error| format!("`{glob}` is no glob: {}", error.msg))?,
            ),
        }
        if open.len() + done.len() > MAX_ALTERNATIVES {
            return Err(format!("`{glob}` has more than {MAX_ALTERNATIVES} alternatives"));
        }
    }
    Ok(done)
}

/// `a/b/c`, `a/b`, `a`
pub fn with_parents(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0))
}

/// The folder that a case is in, as the name of its group.
pub fn group_of(case: &str) -> &str {
    case.rsplit_once('/').map_or("other", |(folder, _)| folder)
}

/// Whether `glob` matches `path` or a folder above it. `*` stops at a slash, as Kattis has it.
pub fn matches_path(glob: &str, path: &str) -> bool {
    with_parents(path).any(matcher(glob))
}

/// Tells whether `glob` matches a whole path.
pub fn matcher(glob: &str) -> impl Fn(&str) -> bool + use<> {
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let patterns = compile(glob).unwrap_or_default();
    move |path| patterns.iter().any(|one| one.matches_with(path, options))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_matches_a_path_or_its_folders() {
        assert!(matches_path("secret/*-hard", "secret/1-hard/07"));
        assert!(matches_path("accepted/{a,b}.{py,c}", "accepted/b.py"));
        assert!(matches_path("accepted/{ a, b }.py", "accepted/b.py"));
        assert!(!matches_path("*.py", "accepted/b.py"));
        assert!(!matches_path("secret/group1", "secret/group10/1"));
    }

    #[test]
    fn braces_cannot_explode() {
        assert!(compile(&"{a,b}".repeat(40)).unwrap_err().contains("alternatives"));
    }
}
