//! Columns that fit the page. A table that is too wide goes on in a second band, not off the edge.

use unicode_width::UnicodeWidthStr;

use super::names::{shorten, shorten_apart};
use super::page::{Page, Tone, WIDTH};

const GUTTER: usize = 2;
const MAX_CELL_WIDTH: usize = 38;
/// How far a name may be cut: one that names a row, and any other.
const MIN_NAME_WIDTHS: [usize; 2] = [26, 12];

type Cell = (Tone, String);

struct Column {
    /// The heading first.
    cells: Vec<Cell>,
    width: usize,
    right: bool,
    /// How far it may be cut to keep the table in one band.
    narrowest: usize,
    /// In a column of names, what they are before any is cut.
    names: Vec<String>,
}

#[derive(Default)]
pub struct Table {
    columns: Vec<Column>,
    /// The first column does not name the rows, so a later band does not repeat it.
    pub unnamed_rows: bool,
    pub indent: usize,
    /// How many columns come before the best place to start a second band.
    best_break: usize,
}

impl Table {
    fn add(&mut self, heading: (Tone, &str), right: bool, mut cells: Vec<Cell>) -> &mut Self {
        cells.iter_mut().for_each(|(_, text)| *text = shorten(text, MAX_CELL_WIDTH));
        if cells.iter().any(|(_, text)| !text.is_empty()) {
            cells.insert(0, (heading.0, shorten(heading.1, MAX_CELL_WIDTH)));
            let width = cells.iter().map(|(_, text)| text.width()).max().unwrap_or(0);
            self.columns.push(Column { cells, width, right, narrowest: width, names: Vec::new() });
        }
        self
    }

    /// A column of plain text. Like the other kinds, it is left out if all its cells are empty.
    pub fn text<S: Into<String>>(
        &mut self,
        heading: &str,
        cells: impl IntoIterator<Item = S>,
    ) -> &mut Self {
        self.headed((Tone::Faint, heading), cells.into_iter().map(Into::into).collect())
    }

    pub fn toned(&mut self, heading: &str, cells: impl IntoIterator<Item = Cell>) -> &mut Self {
        self.add((Tone::Faint, heading), false, Vec::from_iter(cells))
    }

    /// A column of plain text under a heading that stands out.
    pub fn headed(&mut self, heading: (Tone, &str), cells: Vec<String>) -> &mut Self {
        self.add(heading, false, cells.into_iter().map(|text| (Tone::Plain, text)).collect())
    }

    pub fn figures(
        &mut self,
        heading: &str,
        cells: impl IntoIterator<Item = Option<String>>,
    ) -> &mut Self {
        let cells = cells.into_iter().map(|text| (Tone::Plain, text.unwrap_or_default()));
        self.add((Tone::Faint, heading), true, cells.collect())
    }

    /// A column of names, which are cut short if that lets the table fit.
    pub fn names<S: Into<String>>(
        &mut self,
        heading: &str,
        cells: impl IntoIterator<Item = S>,
    ) -> &mut Self {
        let (before, names) =
            (self.columns.len(), Vec::from_iter(cells.into_iter().map(Into::into)));
        self.text(heading, shorten_apart(&names, MAX_CELL_WIDTH));
        if let Some(column) = self.columns.get_mut(before) {
            (column.narrowest, column.names) = (MIN_NAME_WIDTHS[before.min(1)], names);
        }
        self
    }

    /// If the table needs a second band, that starts here.
    pub fn prefer_break(&mut self) {
        self.best_break = self.columns.len();
    }

    fn squeeze(&mut self) {
        let width: usize = self.columns.iter().map(|it| it.width + GUTTER).sum();
        let excess = (self.indent + width).saturating_sub(WIDTH + GUTTER);
        let roomy = self.columns.iter_mut().filter(|it| it.width >= excess + it.narrowest);
        if let Some(column) = roomy.max_by_key(|it| it.width).filter(|_| excess > 0) {
            let most = column.width - excess;
            for ((_, text), name) in
                column.cells[1..].iter_mut().zip(shorten_apart(&column.names, most))
            {
                *text = name;
            }
            column.width = column.cells.iter().map(|(_, text)| text.width()).max().unwrap_or(0);
        }
    }

    pub fn write(&mut self, page: &mut Page) {
        self.squeeze();
        let (names, mut rest) =
            self.columns.split_at(usize::from(!self.unnamed_rows).min(self.columns.len()));
        loop {
            let mut used = self.indent + names.iter().map(|it| it.width + GUTTER).sum::<usize>();
            let fits = |column: &&Column| {
                used += column.width + GUTTER;
                used <= WIDTH + GUTTER
            };
            let mut count = rest.iter().take_while(fits).count().max(1).min(rest.len());
            let before_break = self.best_break.saturating_sub(self.columns.len() - rest.len());
            if count < rest.len() && before_break > 0 {
                count = count.min(before_break);
            }
            let (band, later) = rest.split_at(count);
            self.write_band(page, &names.iter().chain(band).collect::<Vec<_>>());
            rest = later;
            if rest.is_empty() {
                return;
            }
            page.gap();
        }
    }

    fn write_band(&self, page: &mut Page, columns: &[&Column]) {
        for row in 0..columns.iter().map(|column| column.cells.len()).max().unwrap_or(0) {
            let mut owed = self.indent;
            for column in columns {
                let (tone, text) =
                    column.cells.get(row).map_or((Tone::Plain, ""), |(tone, text)| (*tone, text));
                let slack = column.width - text.width();
                let (before, after) = if column.right { (slack, 0) } else { (0, slack) };
                page.put(Tone::Plain, " ".repeat(owed + before));
                if !text.is_empty() {
                    page.put(tone, text);
                }
                owed = after + GUTTER;
            }
            page.unwrapped(Tone::Plain, "");
        }
    }
}
