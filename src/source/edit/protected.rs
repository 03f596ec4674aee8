//! The code that no edit may change: calls that touch files or processes, what their arguments are
//! made from, and the conditions that decide whether they run.

use std::collections::HashSet;
use std::ops::Range;

use crate::source::tree::{Node, Tree};

/// Functions, types and modules, in one language or another.
const OUTWARD: &str = "open fopen freopen creat openat ofstream ifstream fstream filesystem \
    unlink rename rmdir mkdir chdir chmod truncate symlink system popen fork vfork kill killpg \
    execl execlp execv execvp execve posix_spawn syscall socket sleep usleep eval exec __import__ \
    os subprocess shutil pathlib Path tempfile multiprocessing ctypes \
    File Files FileWriter FileReader FileOutputStream FileInputStream RandomAccessFile \
    ProcessBuilder Runtime Socket fs Command OpenOptions";

fn is_outward(name: Node) -> bool {
    let after = name.tree().text[name.bytes().end..].trim_start();
    match name.text() {
        // `remove(path)` is C's, and `a.remove(x)` a collection's.
        "remove" => name.role() == "function" || name.has_parent(&["qualified_identifier"]),
        "open" if after.starts_with("(0)") => false,
        // In C++ `os` is usually a stream, and any of these may be a variable.
        word => {
            OUTWARD.split_whitespace().any(|it| it == word)
                && (after.starts_with(['(', '.'])
                    || after.starts_with("::")
                    || name.kind() == "type_identifier")
        }
    }
}

/// The statement or declaration that a node is in, or else the part of a statement's head.
fn unit(node: Node) -> Node {
    let is_holder = |it: Node| {
        it.is_block()
            || it.parent().is_none()
            || it.kind().ends_with("_body")
            || it.is_statement()
                && it.children().any(|child| child.is_block() || child.is_statement())
    };
    let mut chain = std::iter::once(node).chain(node.ancestors());
    chain.find(|it| it.parent().is_none_or(is_holder)).unwrap_or(node)
}

/// The names that an import from an outward module brings in, such as `run` or `rmtree`.
fn imported<'a>(tree: &'a Tree) -> impl Iterator<Item = &'a str> {
    let names = |node: Node<'a>| node.subtree().filter(|it| it.is_name()).map(Node::text);
    let is_of_outward = move |node: &Node<'a>| {
        node.is(&["import_from_statement", "aliased_import"])
            && names(*node)
                .next()
                .is_some_and(|first| OUTWARD.split_whitespace().any(|it| it == first))
    };
    tree.nodes().filter(is_of_outward).flat_map(names)
}

/// Whether this use of a name gives it a value, or changes the one that it has.
fn is_set(name: Node) -> bool {
    let is_target = |it: Node| {
        matches!(it.role(), "declarator" | "pattern" | "object")
            || it.has_parent(&["variable_declarator", "preproc_def"]) && it.role() == "name"
            || it.role() == "left" && it.parent().is_some_and(|parent| parent.binary().is_none())
    };
    is_target(name)
        || name.parent().is_some_and(is_target)
        || matches!(name.passed_to(), Some("sprintf" | "snprintf" | "strcpy" | "strcat"))
}

#[derive(Default)]
pub struct Protected<'a> {
    /// What may not be changed at all.
    ranges: Vec<Range<usize>>,
    /// The variables that such calls are given.
    names: HashSet<&'a str>,
}

impl<'a> Protected<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let mut found = Self::default();
        let mut callees: HashSet<&str> = imported(tree).collect();
        let mut names: Vec<Node> = tree.nodes().filter(|node| node.is_name()).collect();
        loop {
            let is_call = |name: Node| {
                is_outward(name)
                    || callees.contains(name.text()) && !is_set(name) && name.role() != "name"
            };
            let is_reached = |name: &mut Node| {
                is_call(*name) || found.names.contains(name.text()) && is_set(*name)
            };
            let reached: Vec<Node> = names.extract_if(.., is_reached).collect();
            if reached.is_empty() {
                return found;
            }
            for name in reached {
                found.add(unit(name));
                let function = name.ancestors().find(|it| it.is_function());
                let own_name =
                    function.and_then(|it| it.subtree().find(|part| part.kind() == "identifier"));
                callees.extend(own_name.map(Node::text));
            }
        }
    }

    fn add(&mut self, unit: Node<'a>) {
        self.ranges.push(unit.bytes());
        let is_given = |it: &Node| {
            it.kind() == "identifier"
                && it.role() != "function"
                && it.role() != "attribute"
                && (it
                    .ancestors()
                    .any(|outer| outer.kind() == "argument_list" || outer.kind() == "arguments")
                    || self.names.iter().any(|name| unit.text().starts_with(name)))
        };
        let given: Vec<&str> = unit.subtree().filter(is_given).map(Node::text).collect();
        self.names.extend(given);
        for outer in unit
            .ancestors()
            .filter(|it| !it.is_block() && !it.is_function() && it.parent().is_some())
        {
            let is_body =
                |it: &Node| it.is_block() || it.is_statement() || it.kind().ends_with("_body");
            let head_end =
                outer.children().find(is_body).map_or(outer.bytes().start, |it| it.bytes().start);
            self.ranges.push(outer.bytes().start..head_end);
        }
    }

    pub fn touches(&self, bytes: &Range<usize>) -> bool {
        self.ranges
            .iter()
            .any(|range| range.start < bytes.end.max(bytes.start + 1) && bytes.start < range.end)
    }

    /// Whether new code that names this could change what such a call does.
    pub fn has_name(&self, name: &str) -> bool {
        self.names.contains(name)
    }
}
