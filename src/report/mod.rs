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

/// A new format is a value here, with its extension in `of_extension` and its arm in `render`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Junit,
    Html,
    Csv,
}

impl Format {
    pub fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "txt" => Self::Text,
            "json" => Self::Json,
            "xml" | "junit" => Self::Junit,
            "html" | "htm" => Self::Html,
            "csv" => Self::Csv,
            _ => return None,
        })
    }
}

/// Only text has colour.
pub fn render(report: &Report, format: Format, colour: bool) -> Vec<u8> {
    match format {
        Format::Text => text::render(report, colour).into_bytes(),
        Format::Json => json::render(report),
        Format::Junit => junit::render(report),
        Format::Html => html::render(report).into_bytes(),
        Format::Csv => csv::render(report),
    }
}
