//! `problem.xml`: finding its elements, and saying where in it something is wrong.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use roxmltree::Node;

use crate::files;
use crate::model::{Error, Result};

pub const FILE: &str = "problem.xml";

#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub node: Node<'a, 'a>,
    /// The package's folder.
    pub root: &'a Path,
}

impl<'a> Element<'a> {
    /// The elements at a path such as `assets/solutions/solution`.
    pub fn all(self, path: &str) -> Vec<Self> {
        let nodes = path.split('/').fold(vec![self.node], |nodes, name| {
            nodes.iter().flat_map(Node::children).filter(|node| node.has_tag_name(name)).collect()
        });
        nodes.into_iter().map(|node| Self { node, ..self }).collect()
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).first().copied()
    }

    pub fn needed(self, path: &str) -> Result<Self> {
        self.first(path).ok_or_else(|| self.error(format!("has no <{path}>")))
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// An empty attribute counts as none.
    pub fn get(self, attribute: &str) -> Option<&'a str> {
        self.node.attribute(attribute).map(str::trim).filter(|value| !value.is_empty())
    }

    pub fn error(self, cause: impl Display) -> Error {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        let name = self.node.tag_name().name();
        Error::file(self.root.join(FILE), format!("line {line}: <{name}> {cause}"))
    }

    /// `text` is its own, or an attribute's.
    pub fn number(self, text: &str) -> Result<f64> {
        let parsed = text.parse().ok().filter(|number| (0.0..1e15).contains(number));
        parsed.ok_or_else(|| self.error(format!("has `{text}` where a number from 0 up belongs")))
    }

    pub fn points(self) -> Result<Option<f64>> {
        self.get("points").map(|text| self.number(text)).transpose()
    }

    /// The place of a file that it names, which must be inside the package.
    pub fn file(self, name: &str) -> Result<PathBuf> {
        let path = PathBuf::from(name.replace('\\', "/"));
        if !files::stays_inside(&path) {
            return Err(self.error(format!("names `{name}`, which is outside the package")));
        }
        Ok(self.root.join(path))
    }
}
