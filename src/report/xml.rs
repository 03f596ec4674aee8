//! An XML element, and its text as a document.

use std::fmt::{self, Display, Formatter, Write};

use maud::Render;

use crate::model::text;

/// It holds either text or other elements.
#[derive(Default)]
pub struct Element {
    pub name: &'static str,
    pub attributes: Vec<(&'static str, String)>,
    pub text: String,
    pub children: Vec<Element>,
}

/// Characters that XML forbids are spelled out, and markup is escaped as in HTML.
fn escaped(value: &str) -> String {
    text::escape(value).render().into_string()
}

impl Element {
    pub fn new(name: &'static str, attributes: &[(&'static str, &dyn Display)]) -> Self {
        let attributes = attributes.iter().map(|(key, value)| (*key, value.to_string())).collect();
        Self { name, attributes, ..Self::default() }
    }

    pub fn document(&self) -> String {
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{self}")
    }
}

/// The format's width is the indentation.
impl Display for Element {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (name, indent) = (self.name, f.width().unwrap_or(0));
        write!(f, "{:indent$}<{name}", "")?;
        for (key, value) in &self.attributes {
            write!(f, " {key}=\"{}\"", escaped(value))?;
        }
        if self.children.is_empty() && self.text.is_empty() {
            return f.write_str("/>\n");
        }
        write!(f, ">{}", escaped(&self.text))?;
        if !self.children.is_empty() {
            f.write_char('\n')?;
            self.children.iter().try_for_each(|child| write!(f, "{child:0$}", indent + 4))?;
            write!(f, "{:indent$}", "")?;
        }
        writeln!(f, "</{name}>")
    }
}
