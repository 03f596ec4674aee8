//! Reads from Java source what its file must be called and which class to run.

#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    pub public_type: Option<String>,
    /// The full names of the classes with a `main` method, the public one first.
    pub main_classes: Vec<String>,
    /// The full name of the public class, or else of the first: where `main` was meant to be.
    pub own_class: Option<String>,
    /// It has `main` outside any class, as Java 25 allows. Its class is then named for its file.
    pub is_compact: bool,
}

/// Words and punctuation, without comments or literals.
fn tokens(mut rest: &str) -> Vec<&str> {
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let pairs = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = pairs.into_iter().find(|(open, _)| rest.starts_with(open)) {
            rest = &rest[open.len()..];
            while !rest.is_empty() && !rest.starts_with(close) {
                let mut chars = rest.chars();
                if chars.next() == Some('\\') && open == close {
                    chars.next();
                }
                rest = chars.as_str();
            }
            rest = rest.strip_prefix(close).unwrap_or(rest);
            continue;
        }
        let word_end = rest.find(|c| !in_word(c)).unwrap_or(rest.len());
        let (token, after) = rest.split_at(word_end.max(first.len_utf8()));
        if !first.is_whitespace() {
            tokens.push(token);
        }
        rest = after;
    }
    tokens
}

pub fn outline(source: &str) -> Outline {
    let tokens = tokens(source);
    let mut outline = Outline::default();
    let mut package = String::new();
    // For each open brace, the type that it began.
    let mut braces: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut public) = (None, false);
    for at in 0..tokens.len() {
        match tokens[at..] {
            ["package", ref name @ ..] if package.is_empty() => {
                package =
                    name.iter().copied().take_while(|&token| token != ";").chain(["."]).collect();
            }
            ["public", ..] => public = true,
            ["class" | "interface" | "enum", name, ..] | ["record", name, "(" | "<", ..]
                if name.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$') =>
            {
                declared = Some(name);
                if braces.is_empty() && (public || outline.own_class.is_none()) {
                    outline.own_class = Some(format!("{package}{name}"));
                    outline.public_type = public.then(|| name.to_owned());
                }
            }
            ["{", ..] => braces.push(declared.take()),
            ["}", ..] => (public, _) = (false, braces.pop()),
            [";", ..] => public = false,
            ["void", "main", "(", ..] if braces.is_empty() => outline.is_compact = true,
            ["void", "main", "(", ..] if braces.len() < 16 => {
                let name = braces.iter().flatten().copied().collect::<Vec<_>>().join("$");
                let first = outline.public_type.as_ref() == Some(&name) || name == "Main";
                let place = if first { 0 } else { outline.main_classes.len() };
                outline.main_classes.insert(place, format!("{package}{name}"));
            }
            _ => {}
        }
    }
    outline
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_package_and_the_class_with_main() {
        let source = r#"package poj.y2009; // public class Comment {
            class Helper { String s = "\" class Text { void main("; char c = '{'; Object o = Helper.class; }
            /* class Old { */ public final class P1753 { static class Inner {}
                public static void main(String[] a) {} }"#;
        let found = outline(source);
        assert_eq!(found.public_type.as_deref(), Some("P1753"));
        assert_eq!(found.main_classes, ["poj.y2009.P1753"]);
    }

    #[test]
    fn a_nested_main_needs_no_public_class() {
        let found =
            outline("class A { public static class B { public static void main(String[] a) {} } }");
        assert_eq!((found.public_type, found.main_classes), (None, vec!["A$B".into()]));
    }

    #[test]
    fn tells_a_compact_source_from_a_class_with_no_main() {
        assert!(outline("record P(int x) {} void main() { IO.println(1); }").is_compact);
        let found = outline("package a; class Solution { void solve() {} }");
        assert_eq!((found.is_compact, found.own_class.as_deref()), (false, Some("a.Solution")));
    }
}
