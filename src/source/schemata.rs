//! Many edits in one source, of which a number chooses one at run time: mutant schemata.
//!
//! Each edit belongs to a site, which is the smallest statement or expression around it that can be
//! chosen among copies. With edits 1 and 2, the site `x += a;` becomes
//!
//! ```text
//! { if (flipjudge_edit < 1 || flipjudge_edit > 2) { x += a; }
//!   else if (flipjudge_edit == 1) { x -= a; } else { x += b; } }
//! ```
//!
//! The first copy holds the sites that lie within. The number 0 chooses no edit.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use super::edit::{Edit, Kind};
use super::tree::{Grammar, Node, Tree};

/// The tracer sets this in C and C++. Java and Rust get the number in a variable of the environment.
const C_CHOICE: &str = "\nextern unsigned flipjudge_edit;\n";
const JAVA_CHOICE: &str = r#"
class FlipjudgeEdit {
    static final int NUMBER = java.lang.Integer.parseInt(java.lang.System.getenv("FLIPJUDGE_EDIT"));
}"#;
const RUST_CHOICE: &str = r#"
fn flipjudge_edit() -> u32 {
    static NUMBER: std::sync::OnceLock<u32> = std::sync::OnceLock::new();
    *NUMBER.get_or_init(|| std::env::var("FLIPJUDGE_EDIT").unwrap().parse().unwrap())
}"#;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Statement,
    Condition,
    Value,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Site {
    start: usize,
    /// Reversed, so that a site sorts before those within it.
    end: Reverse<usize>,
    form: Form,
    is_global: bool,
}

pub struct Schemata {
    pub text: String,
    /// The number that chooses each edit. One that has none needs a build of its own.
    pub numbers: Vec<Option<u32>>,
    /// Each edit that is held, with the lines of its copy.
    copies: Vec<(usize, RangeInclusive<usize>)>,
    /// Each site, with its edits and its lines.
    sites: Vec<(Site, Vec<usize>, RangeInclusive<usize>)>,
}

/// Whether a declaration's value must be known to the compiler.
fn is_compile_time(declarator: Node) -> bool {
    let Some(declaration) = declarator.parent() else { return false };
    let qualifiers = &declaration.text()[..declarator.bytes().start - declaration.bytes().start];
    let name = declarator.parts().next().map(Node::text);
    let is_size = |it: Node| {
        it.is(&["array_declarator", "template_argument_list"])
            || it.role() == "value" && it.has_parent(&["case_statement"])
    };
    let is_used_as_size = || {
        let mut uses =
            declarator.tree().nodes().filter(|it| it.is_name() && Some(it.text()) == name);
        uses.any(|it| is_size(it) || it.ancestors().take(3).any(is_size))
    };
    let is_static_c = declarator.tree().grammar == Grammar::C
        && (qualifiers.contains("static") || declaration.has_parent(&["translation_unit"]));
    is_static_c
        || qualifiers.contains("constexpr")
        || qualifiers.contains("const") && is_used_as_size()
}

/// How this node can be chosen among copies, if it can.
fn form_of(node: Node) -> Option<Form> {
    let parent = node.parent()?;
    let is_list = |it: Node| it.is(&["initializer_list", "argument_list", "array_initializer"]);
    let whole = std::iter::once(node)
        .chain(node.ancestors())
        .find(|it| !it.parent().is_some_and(is_list))?;
    let declarator = whole.parent().filter(|it| {
        whole.role() == "value"
            && it.is(&["init_declarator", "variable_declarator", "let_declaration"])
    });
    let is_rust_value = node.tree().grammar == Grammar::Rust
        && (parent.is_block() && node.kind().ends_with("expression")
            || node.role() == "value" && parent.is_loop());
    if node.is_statement() && node.role() != "initializer" || node.kind() == "block" {
        Some(Form::Statement)
    } else if node.is_condition() {
        Some(Form::Condition)
    } else {
        let is_initial =
            declarator.is_some_and(|it| !is_list(node) && node.is_part() && !is_compile_time(it));
        let is_step = parent.kind() == "for_statement"
            && node.role() == "update"
            && node.tree().grammar != Grammar::Java;
        (is_initial
            || is_step
            || is_rust_value
            || node.place_in_macro_loop().is_some_and(|it| it > 0))
        .then_some(Form::Value)
    }
}

fn site_of(tree: &Tree, edit: &Edit) -> Option<Site> {
    let holds = |it: &Node| {
        it.bytes().start <= edit.bytes.start
            && edit.bytes.end <= it.bytes().end
            && edit.bytes.start < it.bytes().end
    };
    let path: Vec<Node> =
        std::iter::successors(Some(tree.root()), |it| it.children().find(holds)).collect();
    // Without an `else`, or with its last statement moved out, one statement becomes two.
    let splits = matches!(edit.kind, Kind::Branching | Kind::Move);
    let fits = |node: &&Node| !splits || node.is_block() && edit.bytes.end < node.bytes().end;
    let (node, form) =
        path.iter().rev().filter(fits).find_map(|node| Some((*node, form_of(*node)?)))?;
    let is_broken =
        node.subtree().any(|it| it.kind() == "ERROR" || it.kind().starts_with("preproc"));
    let is_global = !node.ancestors().any(Node::is_function);
    (!is_broken).then(|| Site {
        start: node.bytes().start,
        end: Reverse(node.bytes().end),
        form,
        is_global,
    })
}

/// The text as it grows, with the number of its last line.
struct Writer {
    text: String,
    line: usize,
}

impl Writer {
    fn put(&mut self, text: &str) {
        self.text += text;
        self.line += text.matches('\n').count();
    }
}

/// What goes before a copy's test, between that and the copy, after the copy, and around the last.
struct Spelling {
    choice: &'static str,
    test: [&'static str; 3],
    last: [&'static str; 2],
    whole: [&'static str; 2],
}

impl Spelling {
    fn of(grammar: Grammar, form: Form) -> Self {
        let choice = match grammar {
            Grammar::Java => "FlipjudgeEdit.NUMBER",
            Grammar::Rust => "crate::flipjudge_edit()",
            _ => "flipjudge_edit",
        };
        let (test, last) = match form {
            _ if form == Form::Statement || grammar == Grammar::Rust => {
                (["if (", ") {", "} else "], ["{", "}"])
            }
            Form::Condition => (["(", ") ? !!(", ") : "], ["!!(", ")"]),
            _ => (["(", ") ? (", ") : "], ["(", ")"]),
        };
        Self {
            choice,
            test,
            last,
            whole: if form == Form::Statement { ["{", "}"] } else { ["(", ")"] },
        }
    }
}

impl Schemata {
    /// Holds those of the edits that are wanted and can be held.
    pub fn new(tree: &Tree, edits: &[Edit], is_wanted: impl Fn(usize) -> bool) -> Self {
        let mut by_site: BTreeMap<Site, Vec<usize>> = BTreeMap::new();
        for (index, edit) in edits.iter().enumerate().filter(|(index, _)| is_wanted(*index)) {
            if let Some(site) = site_of(tree, edit) {
                by_site.entry(site).or_default().push(index);
            }
        }
        let mut made = Self {
            text: String::new(),
            numbers: vec![None; edits.len()],
            copies: Vec::new(),
            sites: Vec::new(),
        };
        for (number, &index) in (1..).zip(by_site.values().flatten()) {
            made.numbers[index] = Some(number);
        }
        let (mut out, mut sites) =
            (Writer { text: String::new(), line: 1 }, by_site.into_iter().peekable());
        let (head, foot) = match tree.grammar {
            Grammar::Java => ("", JAVA_CHOICE),
            Grammar::Rust => ("", RUST_CHOICE),
            _ => (C_CHOICE, ""),
        };
        let start = if head.is_empty() { 0 } else { end_of_directives(tree) };
        out.put(&tree.text[..start]);
        out.put(head);
        made.write(tree, edits, start..tree.text.len(), &mut sites, &mut out);
        out.put(foot);
        Self { text: out.text, ..made }
    }

    /// Writes a part of the source, with each site in it.
    fn write(
        &mut self,
        tree: &Tree,
        edits: &[Edit],
        part: Range<usize>,
        sites: &mut std::iter::Peekable<impl Iterator<Item = (Site, Vec<usize>)>>,
        out: &mut Writer,
    ) {
        let mut at = part.start;
        while let Some((site, held)) = sites.next_if(|(site, _)| site.start < part.end) {
            let (bytes, first_line) = (
                site.start..site.end.0,
                out.line + tree.text[at..site.start].matches('\n').count(),
            );
            let Spelling { choice, test: [test, then, otherwise], last, whole } =
                Spelling::of(tree.grammar, site.form);
            let first = self.numbers[held[0]].unwrap_or_default() as usize;
            out.put(&tree.text[at..site.start]);
            out.put(&format!(
                "{}{test}{choice} < {first} || {choice} >= {}{then}",
                whole[0],
                first + held.len()
            ));
            self.write(tree, edits, bytes.clone(), sites, out);
            out.put(&format!("\n{otherwise}"));
            for (place, &index) in held.iter().enumerate() {
                let (copy, line) = (edits[index].within(tree, bytes.clone()), out.line + 1);
                out.put(&match place + 1 == held.len() {
                    true => format!("\n{}{copy}{}", last[0], last[1]),
                    false => {
                        format!("\n{test}{choice} == {}{then}{copy}{otherwise}", first + place)
                    }
                });
                self.copies.push((index, line..=out.line));
            }
            out.put(&format!("\n{}", whole[1]));
            self.sites.push((site, held, first_line..=out.line));
            at = bytes.end;
        }
        out.put(&tree.text[at..part.end]);
    }

    /// The edits to leave out, given the lines that the compiler complained of. An error that is in
    /// no edit's copy is put down to the innermost site around it, or else to the global sites, or
    /// else to the copies of whole statements.
    pub fn culprits(&self, lines: &BTreeSet<usize>) -> Vec<usize> {
        let is_named = |range: &RangeInclusive<usize>| lines.range(range.clone()).next().is_some();
        let in_copies: Vec<usize> =
            self.copies.iter().filter(|it| is_named(&it.1)).map(|it| it.0).collect();
        let of_sites = |is_blamed: &dyn Fn(&Site) -> bool| -> Vec<usize> {
            self.sites.iter().filter(|it| is_blamed(&it.0)).flat_map(|it| it.1.clone()).collect()
        };
        // Inner sites are finished, and so listed, before those around them.
        let innermost =
            |line: &usize| self.sites.iter().find(|it| it.2.contains(line)).map(|it| it.0);
        let around: Vec<Site> = lines.iter().filter_map(innermost).collect();
        [
            in_copies,
            of_sites(&|site| site.is_global),
            of_sites(&|site| around.contains(site)),
            of_sites(&|site| site.form == Form::Statement),
        ]
        .into_iter()
        .find(|found| !found.is_empty())
        .unwrap_or_default()
    }
}

/// Where the leading `#include`s end. Nothing may go before them, or a precompiled header is missed.
fn end_of_directives(tree: &Tree) -> usize {
    let is_directive = |it: &Node| {
        it.kind().starts_with("preproc")
            && !it.subtree().any(|part| part.is_function() || part.kind() == "declaration")
    };
    let last = tree
        .root()
        .parts()
        .take_while(is_directive)
        .filter(|it| it.text().contains("include"))
        .last();
    last.map_or(0, |it| it.bytes().end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::edits;

    #[test]
    fn an_error_rules_out_the_edit_on_its_line_and_an_array_size_is_left_out() {
        let source = "#include <cstdio>\nconst int N = 100;\nint a[N];\nint f(int x) {\n  return x < 7;\n}\n";
        let tree = Tree::parse(Grammar::Cpp, source.as_bytes()).unwrap();
        let all = edits(&tree, &[], &|_| true);
        let schemata = Schemata::new(&tree, &all, |_| true);
        assert!(schemata.text.starts_with("#include <cstdio>\n"));
        let place =
            |words: &str| all.iter().position(|it| it.apply(&tree).contains(words)).unwrap();
        assert_eq!(schemata.numbers[place("N = 101")], None);

        let chosen = place("x <= 7");
        let line = 1 + schemata.text.lines().position(|it| it.contains("x <= 7")).unwrap();
        assert!(schemata.numbers[chosen].is_some());
        assert_eq!(schemata.culprits(&BTreeSet::from([line])), [chosen]);
    }
}
