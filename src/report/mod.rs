//! Pure functions between a `Report` and bytes.

mod csv;
mod html;
mod json;
mod junit;
pub mod summary;
pub mod text;
mod tone;
mod xml;

pub use json::parse;

use clap::ValueEnum;

use crate::model::report::Report;

/// A new format is a value here, and its row in `definition`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Junit,
    Html,
    Csv,
}

/// Is told whether to use colour, which only text has.
type Renderer = fn(&Report, bool) -> Vec<u8>;

impl Format {
    /// The extensions of its files, the usual one first, and what writes it.
    fn definition(self) -> (&'static [&'static str], Renderer) {
        match self {
            Self::Text => (&["txt"], |report, colour| text::render(report, colour).into_bytes()),
            Self::Json => (&["json"], |report, _| json::render(report)),
            Self::Junit => (&["xml", "junit"], |report, _| junit::render(report)),
            Self::Html => (&["html", "htm"], |report, _| html::render(report).into_bytes()),
            Self::Csv => (&["csv"], |report, _| csv::render(report)),
        }
    }

    pub fn extensions(self) -> &'static [&'static str] {
        self.definition().0
    }

    pub fn of_extension(extension: &str) -> Option<Self> {
        Self::value_variants().iter().copied().find(|it| it.extensions().contains(&extension))
    }
}

pub fn render(report: &Report, format: Format, colour: bool) -> Vec<u8> {
    format.definition().1(report, colour)
}
