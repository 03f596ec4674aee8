//! Puts in front of a C or C++ compiler's refusal what its reader needs first.

use std::path::Path;

use super::inputs::is_system;
use super::language::Language;
use super::sources::Source;
use crate::model::{distinct, text};

/// The words, after any hint and the user's own line.
pub fn explained(language: &Language, source: &Source, words: &str) -> String {
    let hint =
        missing_library_hint(language, words).or_else(|| header_hint(language, source, words));
    [hint, at_own_line(words), Some(words.to_owned())].into_iter().flatten().collect()
}

/// The `FILE:LINE` or `FILE:LINE:COLUMN` that a line of a message starts with, if the file is the
/// user's.
fn own_place(line: &str) -> Option<&str> {
    let after_number = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    let is_source = after_number.trim_start().starts_with('|');
    let line =
        line.trim_start_matches("In file included ").trim_start().trim_start_matches("from ");
    let place = line.split(": ").next()?.trim_end_matches([':', ',']);
    let file = place.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':');
    let has_line = place[file.len()..].contains(':');
    (has_line && !is_source && !is_system(Path::new(file))).then_some(place)
}

/// If the first error is deep in a standard header, that error as at the user's line that led there.
fn at_own_line(words: &str) -> Option<String> {
    let lines: Vec<&str> = words.lines().collect();
    let is_error = |line: &&str| !line.starts_with(' ') && line.contains(": error: ");
    let first = lines.iter().position(is_error).filter(|&at| own_place(lines[at]).is_none())?;
    let (before, after) = (&lines[..first], &lines[first + 1..]);
    // GCC lists the uses of templates before the error, and Clang after it. Each starts innermost.
    let required = before.iter().filter(|line| line.contains(" required "));
    let noted =
        after.iter().take_while(|line| !is_error(line)).filter(|it| it.contains(": note: in "));
    let included = before.iter().rev().filter(|line| line.contains("from "));
    let place = required.chain(noted).chain(included).find_map(|line| own_place(line))?;
    let (_, message) = lines[first].split_once(": error: ")?;
    Some(format!("{place}: error: {message}, in library code that this line uses\n"))
}

/// A line that says how to supply a header that is nowhere on the compiler's search path.
fn missing_library_hint(language: &Language, words: &str) -> Option<String> {
    let (_, complaint) = words.lines().find_map(|line| line.split_once(": fatal error: "))?;
    let by_gcc = complaint.strip_suffix(": No such file or directory");
    let header = by_gcc.or(complaint.strip_suffix(" file not found"))?.trim_matches('\'');
    let variable = language.variables()?[1];
    Some(format!(
        "hint: if `{header}` is in a library that you have, give its folder: {variable}='-I FOLDER'\n"
    ))
}

/// A line that says which flag would supply the standard headers that the compiler missed.
fn header_hint(language: &Language, source: &Source, words: &str) -> Option<String> {
    let notes = words.lines().filter(|line| line.contains(": note: "));
    let named = notes.filter_map(|line| {
        let (before, name) = line.rsplit_once('<')?;
        let lead = before.trim_end_matches(['‘', '\'', '#']).trim_end();
        let advises = lead.ends_with("include") || lead.ends_with("include the header");
        advises.then(|| Some(name.split_once('>')?.0))?
    });
    let headers = distinct(named);
    let has_umbrella = text::contains(&source.bytes, b"bits/stdc++.h");
    let undeclared = words.contains("was not declared") || words.contains("is not a member of");
    let (doubt, headers) = match headers.is_empty() {
        false => ("a standard header is missing:", headers),
        true if undeclared && !has_umbrella => {
            ("if a standard header is missing,", vec!["bits/stdc++.h"])
        }
        true => return None,
    };
    let flags: Vec<String> = headers.iter().map(|header| format!("-include {header}")).collect();
    let variable = language.variables()?[1];
    Some(format!("hint: {doubt} set {variable}='{}'\n", flags.join(" ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_in_a_template_is_put_at_the_users_line() {
        let by_gcc = "In file included from /usr/include/c++/12/algorithm:60,\n                 from my a.cpp:1:\n\
            /usr/include/c++/12/bits/ops.h: In instantiation of ‘bool f()’:\n\
            /usr/include/c++/12/bits/stl_algo.h:1809:14:   required from ‘void g()’\n\
            my a.cpp:4:12:   required from here\n\
            /usr/include/c++/12/bits/ops.h:45:23: error: no match\n   45 |  return a ? b:1;\n";
        let by_clang = "In file included from my a.cpp:1:\n/usr/include/c++/12/bits/ops.h:45:23: error: no match\n\
            /usr/include/c++/12/bits/stl_algo.h:1809:8: note: in instantiation of g\n\
            my a.cpp:4:12: note: in instantiation of sort\n";
        for words in [by_gcc, by_clang] {
            assert!(at_own_line(words).unwrap().starts_with("my a.cpp:4:12: error: no match, "));
        }
        assert_eq!(at_own_line("a.cpp:2:1: error: no\n/usr/include/a.h:1:1: error: no"), None);
    }
}
