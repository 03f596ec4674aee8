//! Finds a shape that fits every example. A count that fits one input may be chance; one that fits
//! dozens is not.

use super::shape::{Block, Field, Height, Lines, Link, Reader, Shape, Tests, Width, integer};

const MOST_COST: usize = 24;
/// A row or word that is always as long, and no longer than this, is taken to have that length by
/// rule, as a 4x4 board has.
const LONGEST_FIXED: usize = 20;
/// How many lines one search may look at.
const EFFORT: usize = 3_000_000;
/// `n`, `n - 1`, `n + 1` and `2n` items.
const FORMS: [(i64, i64); 4] = [(1, 0), (1, -1), (1, 1), (2, 0)];

/// The simplest shape that fits. The first example is the failing input, which must; if the others
/// have no shape in common with it, it is read by itself.
pub fn infer(examples: &[Lines]) -> Option<Shape> {
    let last = examples[0].last()?;
    let closes =
        examples.len() > 1 && examples.iter().all(|it| it.len() > 1 && it.last() == Some(last));
    let closing =
        Some(last.join(&b' ')).filter(|_| closes && last.iter().all(|token| token == b"0"));
    let framed = [Tests::One, Tests::Counted];
    let simplest = |examples| {
        (closing.clone().and_then(|closing| search(examples, &[Tests::ToEnd(closing)], false)))
            .or_else(|| search(examples, &framed, false))
            .or_else(|| search(examples, &[Tests::ToEnd(Vec::new())], false))
            .or_else(|| search(examples, &framed, true))
    };
    simplest(examples).or_else(|| simplest(&examples[..1]))
}

/// Allows ever costlier shapes, so that `n m` with m edges is not read as n edges and some lines.
fn search(examples: &[Lines], framings: &[Tests], loose: bool) -> Option<Shape> {
    let shape = Shape { tests: Tests::One, blocks: Vec::new() };
    let mut search = Search { examples, shape, loose, effort: 0 };
    for (allowance, tests) in
        (1..=MOST_COST).flat_map(|it| framings.iter().map(move |tests| (it, tests)))
    {
        search.shape.tests = tests.clone();
        let readers: Option<Vec<Reader>> =
            examples.iter().map(|it| Some(search.shape.start(it)?.0)).collect();
        // The line that counts the tests is a block too.
        if readers.is_some_and(|readers| {
            search.extend(&readers, allowance - usize::from(*tests == Tests::Counted))
        }) {
            return Some(search.shape);
        }
    }
    None
}

/// A block costs more the less it explains, so that one which fits anything is a last resort.
fn cost(block: Block, before: &[Block]) -> usize {
    let follows = |link: Link| {
        before.last().is_some_and(
            |it| matches!(it.height, Height::Counted(last) if last.count == link.count),
        )
    };
    let height = match block.height {
        Height::Opening => 0,
        // Twice as many lines as a count says, or that many twice over, are more often two lines
        // for each of that many tests. One more is more often a line of another kind.
        Height::Counted(Link { scale: 2, .. } | Link { offset: 1, .. }) => 3,
        Height::Counted(link) if follows(link) => 2,
        Height::Counted(_) | Height::One => 1,
        Height::ToEnd => 4,
    };
    let width = match block.width {
        Width::Ragged => 1,
        Width::Free if !block.letters => 3,
        _ => 0,
    };
    height + width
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
    fn extend(&mut self, readers: &[Reader], allowance: usize) -> bool {
        if allowance == 0 {
            let fits = |lines| {
                self.effort += Vec::len(lines) / 8;
                self.shape.read(lines).is_some()
            };
            return !self.shape.blocks.is_empty() && self.examples.iter().all(fits);
        }
        if self.effort > EFFORT || readers.iter().all(|it| it.lines.is_empty()) {
            return false;
        }
        for block in self.candidates(readers) {
            let Some(left) = allowance.checked_sub(cost(block, &self.shape.blocks)) else {
                continue;
            };
            let advance = |reader| {
                let mut reader = Reader::clone(reader);
                self.effort += reader.blocks.iter().map(Vec::len).sum::<usize>() / 4 + 8;
                reader.take(block).map(|()| reader)
            };
            let next: Option<Vec<Reader>> = readers.iter().map(advance).collect();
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
            if self.extend(&next, left) {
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
        fields.sort_by_key(|&field| self.counts_something(field));
        FORMS
            .iter()
            .flat_map(|&(scale, offset)| {
                fields.iter().map(move |&count| Link { count, scale, offset })
            })
            .collect()
    }

    fn counts_something(&self, field: Field) -> bool {
        self.shape.blocks.iter().flat_map(|block| block.links()).any(|link| link.count == field)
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
        if !opened {
            links
                .iter()
                .for_each(|&link| add(Height::Counted(link), &mut counted(Some(link.count))));
            // Where `n m` are always equal, lines of several numbers are likelier m edges than n.
            let mut links = links.clone();
            if tokens > 1 {
                let is_used = |link: &Link| self.counts_something(link.count);
                links
                    .chunk_by_mut(|a, b| {
                        (a.count.block, a.scale, a.offset, is_used(a))
                            == (b.count.block, b.scale, b.offset, is_used(b))
                    })
                    .for_each(<[Link]>::reverse);
            }
            for link in links {
                add(
                    Height::Counted(link),
                    &mut plain.iter().copied().chain([(Width::Prefixed, false)]),
                );
            }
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
