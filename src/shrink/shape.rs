//! The grammar of a contest input, and how to read a text by it.

use crate::model::text::is_space;

pub type Token<'a> = &'a [u8];
pub type Lines<'a> = Vec<Vec<Token<'a>>>;
/// The rows of each block of one test.
pub type Blocks<'a> = Vec<Vec<&'a [Token<'a>]>>;

/// The widest row of a block whose rows differ in kind, as queries do.
pub const WIDEST_RAGGED: usize = 8;

/// A block, and a kind of value in it: a column, or all its cells where they are alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Field {
    pub block: usize,
    pub slot: usize,
}

/// A length that an earlier number gives: `scale * count + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub count: Field,
    pub scale: i64,
    pub offset: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Height {
    One,
    /// The start of a line, which the next block goes on with.
    Opening,
    Counted(Link),
    ToEnd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Width {
    Fixed(usize),
    Counted(Link),
    /// Each row starts with its own length.
    Prefixed,
    /// Short rows of several lengths, each length a kind of its own.
    Ragged,
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    pub height: Height,
    pub width: Width,
    /// A row is one word, and its cells are the letters.
    pub letters: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Tests {
    One,
    /// The first line says how many.
    Counted,
    /// Until the end, or until this closing line of zeros.
    ToEnd(Vec<u8>),
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub tests: Tests,
    pub blocks: Vec<Block>,
}

pub fn split(text: &[u8]) -> Lines<'_> {
    let lines = text.trim_ascii_end().split(|&byte| byte == b'\n');
    lines
        .map(|line| line.split(|&byte| is_space(byte)).filter(|it| !it.is_empty()).collect())
        .collect()
}

/// Only a number that prints back as it was written.
pub fn integer(token: Token) -> Option<i64> {
    let plain = matches!(token, b"0" | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..]);
    std::str::from_utf8(token).ok().filter(|_| plain)?.parse().ok()
}

impl Link {
    pub fn length(self, count: i64) -> Option<usize> {
        count.checked_mul(self.scale)?.checked_add(self.offset)?.try_into().ok()
    }

    fn read(self, earlier: &Blocks) -> Option<usize> {
        self.length(integer(earlier[self.count.block][0][self.count.slot])?)
    }
}

impl Block {
    pub fn is_header(self) -> bool {
        matches!((self.height, self.width), (Height::One | Height::Opening, Width::Fixed(_)))
            && !self.letters
    }

    pub fn links(self) -> impl Iterator<Item = Link> {
        let height = if let Height::Counted(link) = self.height { Some(link) } else { None };
        height.into_iter().chain(if let Width::Counted(link) = self.width {
            Some(link)
        } else {
            None
        })
    }

    /// Which field a cell is in, given its column and the length of its row.
    pub fn slot(self, column: usize, length: usize) -> usize {
        match self.width {
            Width::Fixed(_) if !self.letters => column,
            Width::Ragged => length * WIDEST_RAGGED + column,
            _ => 0,
        }
    }
}

/// A place in a text, with the blocks of the current test that have been read.
#[derive(Clone)]
pub struct Reader<'a> {
    pub lines: &'a [Vec<Token<'a>>],
    /// How many tokens of the first line an opening block took.
    taken: usize,
    pub blocks: Blocks<'a>,
}

impl<'a> Reader<'a> {
    pub fn next_row(&self) -> &'a [Token<'a>] {
        self.lines.first().map_or(&[], |line| &line[self.taken..])
    }

    pub fn take(&mut self, block: Block) -> Option<()> {
        let wanted = match block.width {
            Width::Fixed(length) => Some(length),
            Width::Counted(link) => Some(link.read(&self.blocks)?),
            _ => None,
        };
        let height = match block.height {
            Height::Opening => {
                self.blocks.push(vec![self.next_row().get(..wanted?)?]);
                self.taken += wanted?;
                return Some(());
            }
            Height::One => 1,
            Height::Counted(link) => link.read(&self.blocks)?,
            Height::ToEnd => self.lines.len(),
        };
        // An empty last row is no line at all.
        if height > self.lines.len() + usize::from(wanted == Some(0)) {
            return None;
        }
        let mut rows = Vec::new();
        for _ in 0..height {
            let mut row = self.next_row();
            let length = match row {
                [word] if block.letters && word.is_ascii() => word.len(),
                [_, ..] if block.letters => return None,
                _ => row.len(),
            };
            match block.width {
                Width::Prefixed if integer(row.first()?)? == length as i64 - 1 => row = &row[1..],
                Width::Ragged if length <= WIDEST_RAGGED => {}
                Width::Free => {}
                _ if wanted == Some(length) => {}
                _ => return None,
            }
            rows.push(row);
            (self.lines, self.taken) = (self.lines.get(1..).unwrap_or_default(), 0);
        }
        self.blocks.push(rows);
        Some(())
    }
}

impl Shape {
    /// A reader at the first test, and how many tests there must be.
    pub fn start<'a>(&self, lines: &'a Lines<'a>) -> Option<(Reader<'a>, Option<usize>)> {
        let (lines, count) = match &self.tests {
            Tests::One => (&lines[..], Some(1)),
            Tests::Counted => match lines.split_first()? {
                (first, rest) if first.len() == 1 => {
                    (rest, Some(integer(first[0])?.try_into().ok()?))
                }
                _ => return None,
            },
            Tests::ToEnd(closing) if closing.is_empty() => (&lines[..], None),
            Tests::ToEnd(closing) => {
                (lines.split_last().filter(|(last, _)| last.join(&b' ') == *closing)?.1, None)
            }
        };
        Some((Reader { lines, taken: 0, blocks: Vec::new() }, count))
    }

    /// The text's tests, if all of it has this shape.
    pub fn read<'a>(&self, lines: &'a Lines<'a>) -> Option<Vec<Blocks<'a>>> {
        let (mut reader, count) = self.start(lines)?;
        let mut tests = Vec::new();
        while !reader.lines.is_empty() && Some(tests.len()) != count {
            let before = reader.lines.len();
            self.blocks.iter().try_for_each(|&block| reader.take(block))?;
            tests.push(std::mem::take(&mut reader.blocks));
            (reader.lines.len() < before).then_some(())?;
        }
        (reader.lines.is_empty() && count.is_none_or(|count| count == tests.len())).then_some(tests)
    }
}
