//! An input as tables of integers. A word or letter is its rank among those seen in its field, the
//! simplest first, so that one pass makes numbers, letters and words simpler.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use super::shape::{Block, Blocks, Field, Height, Link, Shape, Tests, Token, Width, integer};

pub type Table = Vec<Vec<i64>>;
/// One table for each block of the shape.
pub type Test = Vec<Table>;
pub type Document = Vec<Test>;

/// Where a cell is in its test.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub field: Field,
    pub row: usize,
    pub column: usize,
}

impl Cell {
    pub fn get(self, test: &Test) -> i64 {
        test[self.field.block][self.row][self.column]
    }

    pub fn set(self, test: &mut Test, value: i64) {
        test[self.field.block][self.row][self.column] = value;
    }

    /// The cell of a field of a header.
    pub fn of_header(field: Field) -> Self {
        Self { field, row: 0, column: field.slot }
    }
}

pub struct Codec<'a> {
    pub shape: Shape,
    /// For each field that is not all integers, its words in order.
    pub vocabularies: BTreeMap<Field, Vec<Token<'a>>>,
}

/// Empty ground first, then round decimals, then short words, then by the alphabet.
fn simplicity(word: Token<'_>) -> (bool, bool, usize, Token<'_>) {
    let round = word.iter().rev().find(|&&digit| digit != b'0') == Some(&b'.');
    (word != b".", !round, word.len(), word)
}

/// If the words are decimals: those of 0, 1, 2 and -1 that are in their range, to as many places.
fn round_decimals<'a>(words: &[Token]) -> Option<Vec<Token<'a>>> {
    let value = |word: Token| std::str::from_utf8(word).ok()?.parse::<f64>().ok();
    let values: Vec<f64> = words.iter().map(|word| value(word)).collect::<Option<_>>()?;
    let places = words
        .first()?
        .iter()
        .rev()
        .position(|&byte| byte == b'.')
        .filter(|it| (1..=9).contains(it))?;
    let round = ["0.000000000", "1.000000000", "2.000000000", "-1.000000000"]
        .map(|it| &it.as_bytes()[..it.len() - 9 + places]);
    let in_range = |word: &Token| {
        value(word).is_some_and(|it| {
            values.iter().any(|&low| low <= it) && values.iter().any(|&high| it <= high)
        })
    };
    Some(round.into_iter().filter(in_range).collect())
}

fn pieces<'a>(
    index: usize,
    block: Block,
    row: &'a [Token<'a>],
) -> impl Iterator<Item = (Field, Token<'a>)> {
    let cells =
        row.iter().flat_map(move |token| token.chunks(if block.letters { 1 } else { token.len() }));
    cells.enumerate().map(move |(column, piece)| {
        (Field { block: index, slot: block.slot(column, row.len()) }, piece)
    })
}

impl<'a> Codec<'a> {
    pub fn new(shape: Shape, examples: &[Vec<Blocks<'a>>]) -> Self {
        let all = || {
            let blocks = examples
                .iter()
                .flatten()
                .flat_map(|test| test.iter().zip(&shape.blocks).enumerate());
            blocks.flat_map(|(index, (rows, &block))| {
                rows.iter().flat_map(move |row| pieces(index, block, row))
            })
        };
        let is_word = |(field, piece): &(Field, Token)| {
            shape.blocks[field.block].letters || integer(piece).is_none()
        };
        let mut words: BTreeMap<Field, BTreeSet<_>> =
            all().filter(is_word).map(|(field, _)| (field, BTreeSet::new())).collect();
        for (field, piece) in all() {
            words.get_mut(&field).map(|seen| seen.insert(simplicity(piece)));
        }
        let in_order =
            |seen: &BTreeSet<(_, _, _, Token<'a>)>| seen.iter().map(|it| it.3).collect::<Vec<_>>();
        for seen in words.values_mut() {
            seen.extend(round_decimals(&in_order(seen)).into_iter().flatten().map(simplicity));
        }
        let vocabularies = words.iter().map(|(field, seen)| (*field, in_order(seen))).collect();
        Self { shape, vocabularies }
    }

    pub fn encode(&self, tests: &[Blocks<'a>]) -> Document {
        let value = |(field, piece): (Field, Token)| match self.vocabularies.get(&field) {
            Some(words) => {
                words.partition_point(|word| simplicity(word) < simplicity(piece)) as i64
            }
            None => integer(piece).unwrap_or(0),
        };
        let table = |(index, rows): (usize, &Vec<&'a [Token<'a>]>)| -> Table {
            rows.iter()
                .map(|row| pieces(index, self.shape.blocks[index], row).map(value).collect())
                .collect()
        };
        tests.iter().map(|test| test.iter().enumerate().map(table).collect()).collect()
    }

    /// Every cell of one block.
    pub fn cells_in<'t>(
        &self,
        test: &'t Test,
        index: usize,
    ) -> impl Iterator<Item = Cell> + use<'t> {
        let block = self.shape.blocks[index];
        test[index].iter().enumerate().flat_map(move |(row, cells)| {
            let field = move |column| Field { block: index, slot: block.slot(column, cells.len()) };
            (0..cells.len()).map(move |column| Cell { field: field(column), row, column })
        })
    }

    pub fn cells(&self, test: &Test) -> Vec<Cell> {
        (0..test.len()).flat_map(|index| self.cells_in(test, index)).collect()
    }

    pub fn cells_of<'t>(
        &self,
        test: &'t Test,
        field: Field,
    ) -> impl Iterator<Item = Cell> + use<'t> {
        self.cells_in(test, field.block).filter(move |cell| cell.field == field)
    }

    /// Whether every count says how long its rows and blocks really are.
    fn counts_are_true(&self, test: &Test) -> bool {
        let length = |link: Link| link.length(Cell::of_header(link.count).get(test));
        self.shape.blocks.iter().zip(test).all(|(block, rows)| {
            let tall = if let Height::Counted(link) = block.height {
                length(link) == Some(rows.len())
            } else {
                true
            };
            let wide = |row: &Vec<i64>| {
                if let Width::Counted(link) = block.width {
                    length(link) == Some(row.len())
                } else {
                    true
                }
            };
            tall && rows.iter().all(wide)
        })
    }

    /// The document as text, unless a count is untrue or a word is not in its vocabulary.
    pub fn write(&self, document: &Document) -> Option<Vec<u8>> {
        let mut text = Vec::new();
        if self.shape.tests == Tests::Counted {
            writeln!(text, "{}", document.len()).ok()?;
        }
        for test in document {
            self.counts_are_true(test).then_some(())?;
            for (index, (block, rows)) in self.shape.blocks.iter().zip(test).enumerate() {
                for row in rows {
                    self.write_row(&mut text, index, row)?;
                    if block.height != Height::Opening {
                        text.push(b'\n');
                    }
                }
            }
        }
        if let Tests::ToEnd(closing) = &self.shape.tests
            && !closing.is_empty()
        {
            text.extend(closing.iter().chain(b"\n"));
        }
        Some(text)
    }

    fn write_row(&self, text: &mut Vec<u8>, index: usize, row: &[i64]) -> Option<()> {
        let block = self.shape.blocks[index];
        if block.width == Width::Prefixed {
            write!(text, "{}", row.len()).ok()?;
        }
        for (column, &value) in row.iter().enumerate() {
            if text.last().is_some_and(|&last| last != b'\n') && !(block.letters && column > 0) {
                text.push(b' ');
            }
            match self
                .vocabularies
                .get(&Field { block: index, slot: block.slot(column, row.len()) })
            {
                Some(words) => text.extend_from_slice(words.get(usize::try_from(value).ok()?)?),
                None => write!(text, "{value}").ok()?,
            }
        }
        Some(())
    }
}
