//! The ways in which an output can be checked, as data.

use std::fmt;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// Any white space separates tokens.
    #[default]
    Tokens,
    /// Lines must match, but for blanks at their ends and blank lines at the end.
    Lines,
    /// White space must match too.
    Exact,
    /// Each line must have the same tokens, as in CMS's white-diff.
    TokensByLine,
    /// The same lines in any order. Each has the same tokens, and blank lines do not count.
    AnyOrder,
    /// The same tokens in any order, each as often.
    AnyOrderTokens,
    /// The answer's tokens in their order, among any others.
    Contains,
}

impl Layout {
    const NAMED: [(&str, Self); 6] = [
        ("tokens", Self::Tokens),
        ("lines", Self::Lines),
        ("exact", Self::Exact),
        ("any-order", Self::AnyOrder),
        ("any-order-tokens", Self::AnyOrderTokens),
        ("contains", Self::Contains),
    ];

    fn name(self) -> &'static str {
        let named = Self::NAMED.iter().find(|(_, layout)| *layout == self);
        named.map_or("tokens, line by line", |(name, _)| name)
    }

    /// Whether each token is compared with the one at the same place.
    pub fn is_in_step(self) -> bool {
        !matches!(self, Self::AnyOrder | Self::AnyOrderTokens | Self::Contains)
    }
}

/// A number is right if it is within either bound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub layout: Layout,
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
}

impl Comparison {
    pub fn names() -> impl Iterator<Item = &'static str> {
        Layout::NAMED.into_iter().map(|(name, _)| name).chain(["float:1e-6"])
    }

    /// Reads a layout, a tolerance, or both as in `any-order,float:1e-6`. `None` if `text` names no
    /// comparison, and so must be a checker program.
    pub fn parse(text: &str) -> Option<Result<Self, String>> {
        let text = text.trim().to_lowercase();
        let (first, rest) = text.split_once([',', ' ']).unwrap_or((&text, ""));
        let (layout, float) = match Layout::NAMED.iter().find(|(name, _)| *name == first) {
            Some(&(_, layout)) => (layout, rest.trim()),
            None => (Layout::Tokens, &*text),
        };
        let plain = Self { layout, ..Self::default() };
        Some(match float {
            "" if !text.is_empty() => Ok(plain),
            "float" => Err("`float` needs a tolerance, as in float:1e-6".into()),
            _ => Tolerance::parse_bound(float.strip_prefix("float:")?).map(|bound| Self {
                tolerance: Some(Tolerance { absolute: bound, relative: bound }),
                ..plain
            }),
        })
    }

    /// What `parse` reads. Letter case is a setting of its own.
    pub fn name(self) -> String {
        let Some(Tolerance { absolute, relative }) = self.tolerance else {
            return self.layout.name().into();
        };
        let float = format!("float:{:e}", absolute.max(relative));
        match self.layout {
            Layout::Tokens | Layout::Exact => float,
            layout => format!("{},{float}", layout.name()),
        }
    }
}

impl Tolerance {
    pub fn parse_bound(text: &str) -> Result<f64, String> {
        (text.trim().parse().ok())
            .filter(|bound: &f64| bound.is_finite() && *bound >= 0.0)
            .ok_or_else(|| format!("`{text}` is not a tolerance; write it like 1e-6"))
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name())?;
        f.write_str(if self.ignore_case { ", any letter case" } else { "" })
    }
}

/// How a checker, interactor or validator program is called, and how it replies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum CheckerStyle {
    #[default]
    Testlib,
    Kattis,
    Cms,
    Cph,
}
