//! The badges and tables that every page is made of.

use maud::{Markup, html};

use crate::model::Verdict;
pub use crate::report::tone::Tone;

/// Each tone has a mark as well as a colour.
impl Tone {
    pub(super) fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Bad => "bad",
            Self::Warn => "warn",
            Self::Plain | Self::Strong | Self::Faint => "expected",
        }
    }

    pub(super) fn mark(self) -> &'static str {
        match self {
            Self::Good => "✓",
            Self::Bad => "✗",
            Self::Warn => "?",
            Self::Plain | Self::Strong | Self::Faint => "≈",
        }
    }

    pub(super) fn badge(self, text: &str) -> Markup {
        html! { b.(self.class()) { (self.mark()) " " (text) } }
    }
}

pub fn verdict_badge(verdict: Verdict) -> Markup {
    Tone::of(verdict).badge(&verdict.to_string())
}

/// A table that scrolls sideways by itself on a narrow screen.
pub fn table<S: AsRef<str>>(headings: impl IntoIterator<Item = S>, rows: Markup) -> Markup {
    html! {
        .scroll tabindex="0" { table {
            thead { tr { @for heading in headings { th scope="col" { (heading.as_ref()) } } } }
            tbody { (rows) }
        } }
    }
}

/// A table from columns. The first names the rows, and one with nothing in it is left out.
pub fn table_of<S: AsRef<str>>(columns: Vec<(S, Vec<Option<Markup>>)>) -> Markup {
    let columns: Vec<_> =
        columns.into_iter().filter(|(_, cells)| cells.iter().any(Option::is_some)).collect();
    let rows = html! {
        @for row in 0..columns.first().map_or(0, |(_, cells)| cells.len()) {
            tr { @for (index, (_, cells)) in columns.iter().enumerate() {
                @let cell = cells.get(row).cloned().flatten().unwrap_or_default();
                @if index == 0 { th scope="row" { (cell) } } @else { td { (cell) } }
            } }
        }
    };
    table(columns.iter().map(|(heading, _)| heading), rows)
}

/// A column of text for `table_of`.
pub fn column<T>(items: &[T], text: impl Fn(&T) -> Option<String>) -> Vec<Option<Markup>> {
    items.iter().map(|item| text(item).map(|text| html! { (text) })).collect()
}
