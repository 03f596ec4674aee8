//! The start of a C++ source, up to its `#include <bits/stdc++.h>`: the part that is precompiled.

const UMBRELLA: &str = "bits/stdc++.h";
/// Pragmas whose effect GCC keeps in a precompiled header, or that it ignores.
const PRAGMAS: [&str; 7] =
    ["GCC optimize", "GCC target", "G++ ", "comment", "warning", "optimize", "region"];
/// What these come to depends on the file, the place in it or the time.
const UNSTABLE: [&str; 8] = [
    "__has_include",
    "__LINE__",
    "__FILE",
    "__BASE_FILE__",
    "__COUNTER__",
    "__INCLUDE_LEVEL__",
    "__DATE__",
    "__TIME",
];
/// Predefined macros that no pragma changes.
const STEADY_MACROS: [&str; 6] =
    ["__VA_ARGS__", "__VA_OPT__", "__LINE__", "__FILE__", "__FUNCTION__", "__PRETTY_FUNCTION__"];

#[derive(Debug, PartialEq)]
pub struct Preamble<'a> {
    /// Its directives, without the comments between them.
    pub text: String,
    /// The source after it, and the number of the line that this starts on.
    pub rest: &'a [u8],
    pub rest_line: usize,
    /// It has `#pragma GCC optimize` or `target`. After a precompiled header these define macros
    /// such as `__AVX2__`, which in a plain compile of C++ they may not.
    pub sets_options: bool,
    /// The umbrella header is named in quotes, so a file beside the source could take its place.
    pub is_quoted: bool,
}

/// The length of the line that `bytes` starts with, continuations and line end included.
fn logical_line(bytes: &[u8]) -> usize {
    let mut length = 0;
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        length += line.len();
        if !line.trim_ascii_end().ends_with(b"\\") {
            break;
        }
    }
    length
}

/// A compiler takes one for a line end, which nothing here does.
fn has_lone_carriage_return(source: &[u8]) -> bool {
    memchr::memchr_iter(b'\r', source).any(|at| source.get(at + 1) != Some(&b'\n'))
}

fn skip_comments(mut rest: &[u8]) -> Option<&[u8]> {
    loop {
        rest = match rest.trim_ascii_start() {
            line @ [b'/', b'/', ..] => &line[logical_line(line)..],
            [b'/', b'*', body @ ..] => &body[memchr::memmem::find(body, b"*/")? + 2..],
            code => return Some(code),
        };
    }
}

/// The directive that `rest` starts with, and what follows it.
fn directive(rest: &[u8]) -> Option<(&str, &[u8])> {
    let start = skip_comments(rest).filter(|code| code.starts_with(b"#"))?;
    let (line, after) = start.split_at(logical_line(start));
    let line = std::str::from_utf8(line).ok()?.trim_end();
    let is_odd = line.contains('\0')
        || line.ends_with('\\')
        || line.contains("R\"")
        || line.matches("/*").count() != line.matches("*/").count();
    (!is_odd).then_some((line, after))
}

fn mentions_option_macros(source: &[u8]) -> bool {
    let mut words = source.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_');
    words.any(|word| {
        word.starts_with(b"__")
            && word.get(2).is_some_and(u8::is_ascii_uppercase)
            && STEADY_MACROS.iter().all(|steady| steady.as_bytes() != word)
    })
}

impl<'a> Preamble<'a> {
    /// `None` where the source has no such start, or might mean something else if that were split off.
    pub fn of(source: &'a [u8]) -> Option<Self> {
        if has_lone_carriage_return(source) {
            return None;
        }
        let mut rest = source.strip_prefix(b"\xef\xbb\xbf").unwrap_or(source);
        let (mut text, mut depth, mut has_umbrella) = (String::new(), 0_usize, false);
        let (mut sets_options, mut is_quoted) = (false, false);
        while let Some((line, after)) = directive(rest) {
            let words = line[1..].trim_start();
            let (name, operand) = words
                .split_at(words.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(words.len()));
            let operand = operand.split_whitespace().collect::<Vec<_>>().join(" ");
            let is_system_include = name == "include" && operand.starts_with('<');
            // Only more headers are worth taking in. A constant changes too often.
            if has_umbrella && depth == 0 && !is_system_include {
                break;
            }
            match name {
                "include" if is_system_include => has_umbrella |= operand.contains(UMBRELLA),
                "include" if operand.starts_with(&format!("\"{UMBRELLA}\"")) => {
                    (has_umbrella, is_quoted) = (true, true);
                }
                "define" | "undef" => {}
                "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif" => {
                    if UNSTABLE.iter().any(|name| text.contains(name) || operand.contains(name)) {
                        return None;
                    }
                    depth = (depth + usize::from(name.starts_with("if")))
                        .checked_sub(usize::from(name == "endif"))?;
                }
                "pragma" if PRAGMAS.iter().any(|known| operand.starts_with(known)) => {
                    sets_options |= operand.starts_with("GCC");
                }
                _ => return None,
            }
            text += line;
            text.push('\n');
            rest = after;
        }
        let is_safe = !sets_options || !mentions_option_macros(rest);
        let rest_line =
            1 + memchr::memchr_iter(b'\n', &source[..source.len() - rest.len()]).count();
        let preamble = Self { text, rest, rest_line, sets_options, is_quoted };
        (has_umbrella && depth == 0 && is_safe).then_some(preamble)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_the_directives_up_to_the_last_header_in_a_row() {
        let source = "/* by me\n */ // today\n#pragma GCC optimize(\"O3\")\r\n#define A \\\n 1\n\
            #include<bits/stdc++.h>\n\n#include <ext/rope>\n#define N 5\nint a[N];";
        let found = Preamble::of(source.as_bytes()).unwrap();
        assert_eq!(found.text.lines().count(), 5);
        assert_eq!((found.rest, found.rest_line), (&b"#define N 5\nint a[N];"[..], 9));
        assert!(found.sets_options);
    }

    #[test]
    fn a_blank_line_ends_a_continued_comment() {
        let found = Preamble::of(b"// /\\_/\\\n\n#define A\n#include <bits/stdc++.h>\n").unwrap();
        assert_eq!(found.text, "#define A\n#include <bits/stdc++.h>\n");
    }

    #[test]
    fn leaves_alone_what_a_split_could_change() {
        for source in [
            "#include <vector>\n",
            "// #include <bits/stdc++.h>\n",
            "// \\\n#include <bits/stdc++.h>\n",
            "// a\r#define A\n#include <bits/stdc++.h>\n",
            "#define A \\\n\n#define B\n#include <bits/stdc++.h>\n",
            "int x;\n#include <bits/stdc++.h>\n",
            "#include \"mine.h\"\n#include <bits/stdc++.h>\n",
            "#pragma pack(1)\n#include <bits/stdc++.h>\n",
            "#ifdef A\n#include <bits/stdc++.h>\nint x;\n#endif\n",
            "#if __has_include(<a>)\n#endif\n#include <bits/stdc++.h>\n",
            "#define A /*\n#include <bits/stdc++.h>\n*/",
            "#pragma GCC target(\"avx2\")\n#include <bits/stdc++.h>\n#ifdef __AVX2__\n#endif",
        ] {
            assert_eq!(Preamble::of(source.as_bytes()), None, "{source}");
        }
    }
}
