//! A source's syntax tree, copied out of tree-sitter's into one list, so that a node's parent and
//! its descendants cost nothing to find and no walk needs recursion.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use crate::model::text;

/// A larger source is not parsed.
const MAX_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    C,
    Cpp,
    Java,
    Python,
    Rust,
}

impl Grammar {
    /// The grammar of a language, by its name in the table of languages.
    pub fn of(language: &str) -> Option<Self> {
        match language {
            "c" => Some(Self::C),
            "cpp" => Some(Self::Cpp),
            "java" => Some(Self::Java),
            "python" | "pypy" => Some(Self::Python),
            "rust" => Some(Self::Rust),
            _ => None,
        }
    }

    fn language(self) -> tree_sitter::Language {
        match self {
            Self::C | Self::Cpp => tree_sitter_cpp::LANGUAGE.into(),
            Self::Java => tree_sitter_java::LANGUAGE.into(),
            Self::Python => tree_sitter_python::LANGUAGE.into(),
            Self::Rust => tree_sitter_rust::LANGUAGE.into(),
        }
    }
}

struct Entry {
    kind: u16,
    /// Its role in its parent, such as `left` or `condition`. Zero is none.
    field: u16,
    is_named: bool,
    bytes: Range<usize>,
    line: usize,
    parent: Option<usize>,
    /// The index that follows its last descendant's.
    end: usize,
}

/// A parsed source. Code that does not parse is still there, under nodes of the kind `ERROR`.
pub struct Tree {
    pub grammar: Grammar,
    /// The source as UTF-8, with LF line ends and no byte order mark.
    pub text: String,
    language: tree_sitter::Language,
    /// Every node comes before its descendants.
    entries: Vec<Entry>,
}

impl Tree {
    /// `None` for a source of more than 1 MiB.
    pub fn parse(grammar: Grammar, source: &[u8]) -> Option<Self> {
        (source.len() <= MAX_BYTES).then_some(())?;
        let text = text::decode(source);
        let (language, mut parser) = (grammar.language(), tree_sitter::Parser::new());
        parser.set_language(&language).ok()?;
        let entries = flatten(&parser.parse(&*with_loop_macros_as_ifs(grammar, &text), None)?);
        Some(Self { grammar, text, language, entries })
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }

    /// The whole lines that hold these bytes, less the last one's line end.
    pub fn lines_around(&self, bytes: &Range<usize>) -> Range<usize> {
        let start = self.text[..bytes.start].rfind('\n').map_or(0, |at| at + 1);
        start..self.text[bytes.end..].find('\n').map_or(self.text.len(), |at| bytes.end + at)
    }

    /// Every node, in the order of the text, each before its descendants.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> {
        self.root().subtree()
    }
}

/// After `#define rep(i, n) for (…)`, the code `rep(i, n) f(i);` is not C++ until it is expanded.
/// With `if ` in the name's place it is, and every byte keeps its offset.
fn with_loop_macros_as_ifs(grammar: Grammar, text: &str) -> Cow<'_, [u8]> {
    let in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let loop_macro = |line: &'_ str| {
        let definition =
            line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("define")?;
        let (name, rest) = definition.trim_start().split_once('(')?;
        let body = rest.split_once(')')?.1.trim();
        let is_loop = body.strip_prefix("for").is_some_and(|it| it.trim_start().starts_with('('));
        (is_loop && body.ends_with(')') && name.len() > 1).then(|| name.to_owned())
    };
    let is_native = matches!(grammar, Grammar::C | Grammar::Cpp);
    let names: HashSet<String> =
        text.lines().filter(|_| is_native).filter_map(loop_macro).collect();
    if names.is_empty() {
        return text.as_bytes().into();
    }
    let mut masked = String::new();
    for line in text.split_inclusive('\n') {
        let is_code = !line.trim_start().starts_with('#');
        for piece in line.split_inclusive(|c| !in_name(c)) {
            let (word, after) = piece.split_at(piece.trim_end_matches(|c| !in_name(c)).len());
            match is_code && names.contains(word) {
                true => masked += &format!("{:1$}{after}", "if", word.len()),
                false => masked += piece,
            }
        }
    }
    masked.into_bytes().into()
}

fn flatten(tree: &tree_sitter::Tree) -> Vec<Entry> {
    let (mut entries, mut cursor, mut parent) = (Vec::<Entry>::new(), tree.walk(), None);
    loop {
        let node = cursor.node();
        entries.push(Entry {
            kind: node.kind_id(),
            field: cursor.field_id().map_or(0, u16::from),
            is_named: node.is_named() && (!node.is_extra() || node.is_error()),
            bytes: node.byte_range(),
            line: node.start_position().row + 1,
            parent,
            end: entries.len() + 1,
        });
        if cursor.goto_first_child() {
            parent = Some(entries.len() - 1);
            continue;
        }
        while !cursor.goto_next_sibling() {
            let Some(finished) = parent else { return entries };
            cursor.goto_parent();
            entries[finished].end = entries.len();
            parent = entries[finished].parent;
        }
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree,
    /// Its place in `Tree::nodes`.
    pub index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Node<'a> {
    pub fn tree(self) -> &'a Tree {
        self.tree
    }

    fn entry(self) -> &'a Entry {
        &self.tree.entries[self.index]
    }

    /// The grammar's name for it. A keyword's or an operator's is its own text.
    pub fn kind(self) -> &'a str {
        self.tree.language.node_kind_for_id(self.entry().kind).unwrap_or("ERROR")
    }

    pub fn text(self) -> &'a str {
        self.tree.text.get(self.bytes()).unwrap_or_default()
    }

    pub fn bytes(self) -> Range<usize> {
        self.entry().bytes.clone()
    }

    /// The line that it starts on, counted from 1.
    pub fn line(self) -> usize {
        self.entry().line
    }

    /// Its role in its parent, or the empty string.
    pub fn role(self) -> &'a str {
        let field = Some(self.entry().field).filter(|&field| field != 0);
        field.and_then(|field| self.tree.language.field_name_for_id(field)).unwrap_or_default()
    }

    pub fn parent(self) -> Option<Self> {
        self.entry().parent.map(|index| Self { index, ..self })
    }

    /// Its parent, and so on up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// Itself and all its descendants.
    pub fn subtree(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.index..self.entry().end).map(move |index| Self { index, ..self })
    }

    /// Its children, with keywords, punctuation and comments.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let at = move |index| (index < self.entry().end).then_some(Self { index, ..self });
        std::iter::successors(at(self.index + 1), move |child| at(child.entry().end))
    }

    /// Its children, without keywords, punctuation or comments.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is_part())
    }

    /// Whether it is neither a keyword, punctuation nor a comment.
    pub(super) fn is_part(self) -> bool {
        self.entry().is_named
    }

    /// Its first child with this role.
    pub fn field(self, role: &str) -> Option<Self> {
        self.children().find(|child| child.role() == role)
    }
}
