//! The numbers and words that a source holds.

use std::collections::HashSet;

use super::tree::{Grammar, Node, Tree};

/// Each is listed once, in the order of the text.
#[derive(Debug, Default, PartialEq)]
pub struct Constants {
    /// Constant expressions are folded: `1e9+7` gives 1000000007, and neither 1e9 nor 7.
    pub integers: Vec<i128>,
    /// The numbers that are not whole, such as `1e-9`.
    pub decimals: Vec<f64>,
    /// What stands between the quotes of each string and character, with escapes undone.
    pub strings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Number {
    Integer(i128),
    Decimal(f64),
}

impl Number {
    fn of_float(value: f64) -> Option<Self> {
        let is_whole = value.fract() == 0.0 && value.abs() < 1e38;
        let number = if is_whole { Self::Integer(value as i128) } else { Self::Decimal(value) };
        value.is_finite().then_some(number)
    }

    fn float(self) -> f64 {
        match self {
            Self::Integer(value) => value as f64,
            Self::Decimal(value) => value,
        }
    }

    fn parse(literal: &str, grammar: Grammar) -> Option<Self> {
        let text = literal.replace(['_', '\''], "").to_lowercase();
        let (sign, text) = text.strip_prefix('-').map_or((1, &*text), |rest| (-1, rest));
        let is_old_octal = text.starts_with('0')
            && !text.contains(['.', 'e'])
            && !matches!(grammar, Grammar::Python | Grammar::Rust);
        let (radix, digits) = match text.split_at_checked(2) {
            Some(("0x", digits)) => (16, digits),
            Some(("0o", digits)) => (8, digits),
            Some(("0b", digits)) => (2, digits),
            _ => (if is_old_octal { 8 } else { 10 }, text),
        };
        let is_suffix = |c| "uliz".contains(c) || (radix == 10 && "fd".contains(c));
        let digits = digits.split(is_suffix).next()?;
        match i128::from_str_radix(digits, radix) {
            Ok(value) => Some(Self::Integer(sign * value)),
            Err(_) => Self::of_float(sign as f64 * digits.parse::<f64>().ok()?),
        }
    }

    fn apply(self, operator: &str, other: Self) -> Option<Self> {
        let (Self::Integer(a), Self::Integer(b)) = (self, other) else {
            let (a, b) = (self.float(), other.float());
            return Self::of_float(match operator {
                "+" => a + b,
                "-" => a - b,
                "*" => a * b,
                "/" => a / b,
                _ => return None,
            });
        };
        let power = |base: i128| base.checked_pow(b.try_into().ok()?);
        let value = match operator {
            "+" => a.checked_add(b),
            "-" => a.checked_sub(b),
            "*" => a.checked_mul(b),
            "/" | "//" => a.checked_div(b),
            "%" => a.checked_rem(b),
            "**" if b < 0 => return Self::of_float((a as f64).powf(b as f64)),
            "**" => power(a),
            "<<" => a.checked_mul(power(2)?),
            ">>" => a.checked_div(power(2)?),
            "|" => Some(a | b),
            "&" => Some(a & b),
            _ => None,
        };
        value.map(Self::Integer)
    }
}

pub(super) fn is_number(node: Node) -> bool {
    matches!(node.kind(), "integer" | "float" | "number_literal" | "float_literal")
        || node.kind().ends_with("integer_literal")
        || node.kind().ends_with("floating_point_literal")
}

pub(super) fn is_string(node: Node) -> bool {
    matches!(node.kind(), "string" | "char_literal" | "character_literal")
        || node.kind().ends_with("string_literal")
}

/// A node's value, given its descendants'.
fn fold_node(node: Node, grammar: Grammar, values: &[Option<Number>]) -> Option<Number> {
    let value = |part: Option<Node>| values[part?.index];
    match node.kind() {
        _ if is_number(node) => Number::parse(node.text(), grammar),
        "parenthesized_expression" => value(node.parts().next()),
        "cast_expression" | "type_cast_expression" => value(node.field("value")),
        "unary_operator" | "unary_expression" if node.text().starts_with('-') => {
            Number::Integer(0).apply("-", value(node.parts().next())?)
        }
        "binary_operator" | "binary_expression" => value(node.field("left"))?
            .apply(node.field("operator")?.text(), value(node.field("right"))?),
        "call" | "call_expression" | "method_invocation" => {
            let name = node.field("function").or(node.field("name"))?.text();
            let mut arguments = node.field("arguments")?.parts();
            let first = value(arguments.next())?;
            match (name.rsplit([':', '.']).next()?, arguments.next(), arguments.next()) {
                ("int" | "ll", None, _) => Number::of_float(first.float().trunc())
                    .map(|whole| if let Number::Integer(_) = first { first } else { whole }),
                ("pow", second, None) => first.apply("**", value(second)?),
                _ => None,
            }
        }
        _ => None,
    }
}

/// The value of each node that is a constant expression, by its index.
pub(super) fn fold(tree: &Tree) -> Vec<Option<Number>> {
    let mut values = vec![None; tree.nodes().count()];
    for node in tree.nodes().rev() {
        values[node.index] = fold_node(node, tree.grammar, &values);
    }
    values
}

/// What stands between a literal's quotes, as it is written.
pub(super) fn unquoted(literal: &str) -> &str {
    let Some(start) = literal.find(['"', '\'']) else { return "" };
    let quoted = literal[start..].trim_end_matches('#');
    let is_triple = quoted.len() >= 6 && ["\"\"\"", "'''"].iter().any(|it| quoted.starts_with(it));
    let width = if is_triple { 3 } else { 1 };
    quoted.get(width..quoted.len() - width).unwrap_or_default()
}

fn contents(node: Node) -> String {
    if let Some(raw) = node.parts().find(|part| part.kind() == "raw_string_content") {
        return raw.text().to_owned();
    }
    let prefix = node.text().split(['"', '\'']).next().unwrap_or_default();
    let (mut text, mut rest) = (String::new(), unquoted(node.text()).chars());
    while let Some(c) = rest.next() {
        text.push(match (c == '\\' && !prefix.contains(['r', 'R'])).then(|| rest.next()) {
            Some(Some('n')) => '\n',
            Some(Some('t')) => '\t',
            Some(Some('r')) => '\r',
            Some(Some('0')) => '\0',
            Some(Some(escaped)) => escaped,
            _ => c,
        });
    }
    text
}

/// The grammar leaves a `#define`'s body as text, so each is parsed as a function's body.
fn macro_bodies(tree: &Tree) -> impl Iterator<Item = Tree> {
    let bodies = tree.nodes().filter(|node| node.kind() == "preproc_arg" && node.role() == "value");
    let code = bodies.map(|body| format!("void f() {{ {}\n; }}", body.text()));
    code.filter_map(|code| Tree::parse(tree.grammar, code.as_bytes()))
}

fn own_strings(tree: &Tree) -> impl Iterator<Item = String> {
    // A header's name and a docstring are no data.
    let is_data = |node: &Node| match node.parent().map(Node::kind) {
        Some("preproc_include") => false,
        Some("expression_statement") => tree.grammar != Grammar::Python,
        _ => true,
    };
    tree.nodes().filter(|node| is_string(*node)).filter(is_data).map(contents)
}

fn own_numbers(tree: &Tree) -> Vec<Number> {
    let values = fold(tree);
    let is_whole = |node: &Node| node.parent().is_none_or(|parent| values[parent.index].is_none());
    let mut covered = 0;
    let outermost = tree.nodes().filter(is_whole).filter_map(|node| {
        let value = values[node.index].filter(|_| node.bytes().start >= covered)?;
        covered = node.bytes().end;
        Some(value)
    });
    outermost.collect()
}

/// The constants of a source. A language with no grammar here has none.
pub fn constants(language: &str, source: &[u8]) -> Constants {
    let mut found = Constants::default();
    let Some(tree) = Grammar::of(language).and_then(|grammar| Tree::parse(grammar, source)) else {
        return found;
    };
    let macros = Vec::from_iter(macro_bodies(&tree));
    let (mut integers, mut decimals, mut strings) =
        <(HashSet<_>, HashSet<_>, HashSet<_>)>::default();
    for number in macros.iter().chain([&tree]).flat_map(own_numbers) {
        match number {
            Number::Integer(value) if integers.insert(value) => found.integers.push(value),
            Number::Decimal(value) if decimals.insert(value.to_bits()) => {
                found.decimals.push(value)
            }
            _ => {}
        }
    }
    let texts = [&tree].into_iter().chain(&macros).flat_map(own_strings);
    found.strings.extend(texts.filter(|text| !text.is_empty() && strings.insert(text.clone())));
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folds_constant_expressions() {
        let sources: [(&str, &str, &[i128]); 6] = [
            (
                "python",
                "m = 10**9+7\nif n > 2*10**5 or n == -3: f(1_000, 0xff)",
                &[1_000_000_007, 200_000, -3, 1000, 255],
            ),
            (
                "python",
                "a = int(1e18) + 1 # 5\nb = pow(2, 61) - 1; c = 10**100",
                &[1_000_000_000_000_000_001, (1 << 61) - 1, 10, 100],
            ),
            (
                "cpp",
                "#define N (1<<20)\nconst ll M = 1e9+7, K = 1'000LL * 3, I = (ll)4e18;",
                &[1 << 20, 1_000_000_007, 3000, 4_000_000_000_000_000_000],
            ),
            (
                "c",
                "\u{feff}int a = 010, b = 0x3f3f3f3f;\r\nint f() { return x / 0 + 1 / 0; }",
                &[8, 0x3f3f_3f3f, 0, 1],
            ),
            (
                "java",
                "class A { long m = (long) 1e9 + 7, k = 1L << 40; }",
                &[1_000_000_007, 1 << 40],
            ),
            (
                "rust",
                "const M: u64 = 998_244_353u64; fn f() { g(-(1i64 << 4)); }",
                &[998_244_353, -16],
            ),
        ];
        for (language, source, integers) in sources {
            assert_eq!(constants(language, source.as_bytes()).integers, integers, "{source}");
        }
        assert_eq!(constants("c", b"double e = 1e-9, h = 0.5f;").decimals, [1e-9, 0.5]);
        assert_eq!(constants("go", b"var a = 1"), Constants::default());
    }

    #[test]
    fn finds_strings_and_characters_but_not_comments() {
        let sources: [(&str, &str, &[&str]); 4] = [
            (
                "python",
                "'''doc'''\nprint('Yes', \"a\\\"b\", r'\\d', f'{n}.out') # 'no'",
                &["Yes", "a\"b", "\\d", "{n}.out"],
            ),
            (
                "cpp",
                "#include \"a.h\"\n#define T \"paint\"\nchar c = '#', *s = R\"(x)\"; // \"no\"",
                &["#", "x", "paint"],
            ),
            ("java", "class A { String s = \"a\\n\"; char c = '.'; }", &["a\n", "."]),
            ("rust", "fn f<'a>() { g(b'x', r#\"y\"#, \"z\"); }", &["x", "y", "z"]),
        ];
        for (language, source, strings) in sources {
            assert_eq!(constants(language, source.as_bytes()).strings, strings, "{source}");
        }
    }

    #[test]
    fn deep_nesting_needs_no_deep_stack() {
        let source = format!("x = {}7{}", "(".repeat(20_000), ")".repeat(20_000));
        assert_eq!(constants("python", source.as_bytes()).integers, [7]);
    }
}
