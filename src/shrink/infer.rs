//! Finds a shape that fits every example. A count that fits one input may be chance; one that fits
//! dozens is not.

use super::shape::{Block, Field, Height, Lines, Link, Reader, Shape, Tests, Width, integer};

const MOST_BLOCKS: usize = 24;
/// A row or word that is always as long, and no longer than this, is taken to have that length by
/// rule, as a 4x4 board has.
const LONGEST_FIXED: usize = 20;
/// How many lines one search may look at.
const EFFORT: usize = 3_000_000;
/// `n`, `n - 1`, `n + 1` and `2n` items.
const FORMS: [(i64, i64); 4] = [(1, 0), (1, -1), (1, 1), (2, 0)];

/// The first example is the failing input, which must fit. If the others have no shape in common
/// with it, it is read by itself.
pub fn infer(examples: &[Lines]) -> Option<Shape> {
    let last = examples[0].last()?;
    let closes =
        examples.len() > 1 && examples.iter().all(|it| it.len() > 1 && it.last() == Some(last));
    let closing = if closes && last.iter().all(|token| token == b"0") {
        last.join(&b' ')
    } else {
        Vec::new()
    };
    for (examples, loose) in
        [(examples, false), (examples, true), (&examples[..1], false), (&examples[..1], true)]
    {
        let search = |tests| {
            let shape = Shape { tests, blocks: Vec::new() };
            let readers: Vec<Reader> =
                examples.iter().map(|it| Some(shape.start(it)?.0)).collect::<Option<_>>()?;
            let mut search = Search { examples, shape, loose, effort: 0 };
            search.extend(&readers).then_some(search.shape)
        };
        let links = |shape: &Shape| shape.blocks.iter().flat_map(|it| it.links()).count();
        let found = match (search(Tests::One), search(Tests::Counted)) {
            (Some(one), Some(many))
                if links(&one) + usize::from(many.blocks.len() == 1) > links(&many) + 1 =>
            {
                Some(one)
            }
            (one, many) => many.or(one),
        };
        let repeated = || search(Tests::ToEnd(closing.clone())).filter(|_| !loose);
        if let Some(shape) = found
            .filter(|_| closing.is_empty() || loose)
            .or_else(repeated)
            .or_else(|| search(Tests::One))
        {
            return Some(shape);
        }
    }
    None
}

struct Search<'a> {
    examples: &'a [Lines<'a>],
    shape: Shape,
    /// Blocks that fit almost anything are allowed.
    loose: bool,
    effort: usize,
}

impl Search<'_> {
    /// Adds blocks, likeliest first, until the shape fits. `readers` are in each first test.
    fn extend(&mut self, readers: &[Reader]) -> bool {
        let closed = self.shape.blocks.last().is_some_and(|block| block.height != Height::Opening);
        let fits = |lines| {
            self.effort += Vec::len(lines) / 8;
            self.shape.read(lines).is_some()
        };
        if closed && self.examples.iter().all(fits) {
            return true;
        }
        if self.shape.blocks.len() == MOST_BLOCKS || readers.iter().all(|it| it.lines.is_empty()) {
            return false;
        }
        for block in self.candidates(readers) {
            if self.effort > EFFORT {
                return false;
            }
            let advance = |reader: &'_ Reader<'_>| -> usize {
                reader.blocks.iter().map(Vec::len).sum::<usize>() + 8
            };
            let next: Option<Vec<Reader>> = readers
                .iter()
                .map(|reader| {
                    self.effort += advance(reader);
                    let mut reader = reader.clone();
                    reader.take(block).map(|()| reader)
                })
                .collect();
            // A block that is always empty, or a count that is always 1, is no evidence.
            let shows = |reader: &Reader| {
                let rows = &reader.blocks[self.shape.blocks.len()];
                let wide = |row: &&[&[u8]]| {
                    row.len() > 1 || (block.letters && row.iter().any(|it| it.len() > 1))
                };
                (!matches!(block.height, Height::Counted(_)) || rows.len() > 1)
                    && (!matches!(block.width, Width::Counted(_)) || rows.iter().any(wide))
            };
            let Some(next) = next.filter(|next| next.iter().any(shows)) else { continue };
            self.shape.blocks.push(block);
            if self.extend(&next) {
                return true;
            }
            self.shape.blocks.pop();
        }
        false
    }

    /// Every length that an earlier number could give. Numbers that count nothing yet come first.
    fn links(&self, readers: &[Reader]) -> Vec<Link> {
        let blocks = &self.shape.blocks;
        let headers = (0..blocks.len()).rev().filter(|&block| blocks[block].is_header());
        let fields = headers.flat_map(|block| {
            (0..readers[0].blocks[block][0].len()).map(move |slot| Field { block, slot })
        });
        let counts = |it: &Field| {
            readers.iter().all(|reader| integer(reader.blocks[it.block][0][it.slot]) >= Some(0))
        };
        let mut fields: Vec<Field> = fields.filter(counts).take(8).collect();
        fields.sort_by_key(|&field| {
            blocks.iter().flat_map(|it| it.links()).any(|link| link.count == field)
        });
        FORMS
            .iter()
            .flat_map(|&(scale, offset)| {
                fields.iter().map(move |&count| Link { count, scale, offset })
            })
            .collect()
    }

    fn candidates(&self, readers: &[Reader]) -> Vec<Block> {
        let links = self.links(readers);
        let rows: Vec<_> =
            readers.iter().filter(|it| !it.lines.is_empty()).map(Reader::next_row).collect();
        let is_number = |word: &[u8]| {
            word.len() <= LONGEST_FIXED
                && std::str::from_utf8(word).is_ok_and(|it| it.parse::<f64>().is_ok())
        };
        let words: Vec<usize> =
            rows.iter().filter_map(|row| row.first().map(|it| it.len())).collect();
        let is_text = rows.iter().any(|row| matches!(row, [word] if !is_number(word)));
        let tokens = rows[0].len();

        let counted = |not: Option<Field>| {
            let mut links = links.clone();
            links.sort_by_key(|link| Some(link.count) == not);
            links
                .into_iter()
                .flat_map(|link| [(Width::Counted(link), false), (Width::Counted(link), true)])
        };
        let mut plain = Vec::new();
        if is_text
            && words
                .iter()
                .all(|&length| length == words[0] && (2..=LONGEST_FIXED).contains(&length))
        {
            plain.push((Width::Fixed(words[0]), true));
        }
        if is_text {
            plain.push((Width::Free, true));
        }
        if tokens <= LONGEST_FIXED {
            plain.push((Width::Fixed(tokens), false));
        }
        let mut blocks = Vec::new();
        let mut add = |height, widths: &mut dyn Iterator<Item = (Width, bool)>| {
            blocks.extend(widths.map(|(width, letters)| Block { height, width, letters }));
        };
        let opened = self.shape.blocks.last().is_some_and(|block| block.height == Height::Opening);
        for &link in links.iter().filter(|_| !opened) {
            let widths =
                counted(Some(link.count)).chain(plain.clone()).chain([(Width::Prefixed, false)]);
            add(Height::Counted(link), &mut { widths });
        }
        add(Height::One, &mut counted(None));
        if opened {
            return blocks;
        }
        // `3 abc` and `3 1 5 2` are tried before a plain header, which would fit the first too.
        add(Height::Opening, &mut (1..tokens.min(4)).map(|length| (Width::Fixed(length), false)));
        add(Height::One, &mut plain.iter().copied());
        if self.loose {
            let any = [(Width::Ragged, false), (Width::Free, false)];
            links.iter().for_each(|&link| add(Height::Counted(link), &mut any.into_iter()));
            let varies = readers.iter().any(|it| {
                it.lines.len() != readers[0].lines.len() || it.lines.len() > LONGEST_FIXED
            });
            if varies && self.shape.tests == Tests::One {
                add(Height::ToEnd, &mut plain.iter().copied().chain(any));
            }
            add(Height::One, &mut [(Width::Free, false)].into_iter());
        }
        blocks
    }
}
