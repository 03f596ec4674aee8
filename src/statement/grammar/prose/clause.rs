//! Turns what a clause says of one line into that line's items, and claims about them.

use std::collections::HashSet;

use super::locators::Locator;
use super::values::{Group, Sort};
use crate::input::spec::Property;
use crate::statement::tree::{
    Chain, Claim, Item, Math, Measure, Noun, Place, Row, Sign, Subject, Trait, Word,
};

/// More values than this with no names make a row.
const MAX_UNNAMED: usize = 4;

/// A name that is not yet in the layout, and is in no group.
pub struct Loose {
    pub word: Word,
    /// The number of tokens before it.
    pub at: usize,
    /// Its bounds follow it at once, as in `the number of towns n (1 <= n <= 9)`.
    pub is_bounded: bool,
    /// It stands only within parentheses.
    pub is_aside: bool,
    /// It is one of the names in `contains N, M and K`.
    pub is_listed: bool,
}

#[derive(Default)]
pub struct Clause {
    pub locator: Option<Locator>,
    pub groups: Vec<Group>,
    pub loose: Vec<Loose>,
    /// It speaks of "the number of" something, which is a value if there is no other.
    pub has_number: bool,
    pub counts_tests: bool,
    /// It says that there are several tests.
    pub is_multiple: bool,
    /// It speaks of a length, which may be that of a string to come.
    pub has_length: bool,
    /// It goes on with the line before: "this is followed by".
    pub is_continued: bool,
    /// The number of tokens before it.
    pub at: usize,
}

#[derive(Default)]
pub struct Content {
    pub items: Vec<Item>,
    /// Each group's claims, with the noun that stands for it if its items are not used.
    pub claims: Vec<(Claim, Noun)>,
    pub is_unnamed: bool,
    /// The names with bounds that no group took, which may be those of earlier values.
    pub mentioned: Vec<Word>,
    pub is_column: bool,
}

pub struct Naming<'a> {
    /// The names in the layout so far, and the others that the statement uses.
    pub declared: &'a HashSet<String>,
    pub used: &'a HashSet<String>,
    /// The line is repeated, so that `u_i` and `ui` are elements of `u`.
    pub is_repeated: bool,
    /// The value on the line before, if it is alone there. It counts a row that is given no count.
    pub size: Option<String>,
    pub place: Place,
}

impl Naming<'_> {
    /// A name for a value that the statement gives none.
    pub fn invent(&self, letters: &str, taken: &[&Word]) -> Word {
        let is_free = |name: &String| {
            let is_used = ["", "i", "j", "1", "ij"]
                .iter()
                .any(|index| self.used.contains(&format!("{name}{index}")));
            !self.declared.contains(name) && !is_used && taken.iter().all(|word| word.name != *name)
        };
        let numbered = (self.declared.len()..).map(|number| format!("v{number}"));
        Word::new(
            &letters.chars().map(String::from).chain(numbered).find(is_free).unwrap_or_default(),
            self.place,
        )
    }
}

/// The name without the letters that index it: `x_{i,1}` gives `x_1`, and `aij` gives `a`.
pub fn unindexed(word: &Word) -> Word {
    let is_index = |part: &&str| matches!(*part, "i" | "j" | "k" | "ij" | "q");
    if !word.index.is_empty() {
        let fixed: Vec<&str> = word.index.split(',').filter(|part| !is_index(part)).collect();
        return word.with_index(fixed.join(",").replace(['i', 'j'], ""));
    }
    let digits: String = word.name.chars().filter(char::is_ascii_digit).collect();
    let letters = word.name.replace(|letter: char| letter.is_ascii_digit(), "");
    let base = ["ij", "i", "j", "k"]
        .iter()
        .find_map(|index| letters.strip_suffix(index))
        .filter(|base| (1..=3).contains(&base.len()));
    base.map_or(word.clone(), |base| Word::new(&format!("{base}{digits}"), word.place))
}

fn is_indexed(word: &Word) -> bool {
    let plain = unindexed(word);
    (&plain.name, &plain.index) != (&word.name, &word.index)
}

impl Clause {
    pub fn content(mut self, naming: &Naming) -> Content {
        let mut content = Content { is_unnamed: true, ..Content::default() };
        let mut placed: Vec<(usize, Vec<Item>)> = Vec::new();
        let is_named = |loose: &Loose| {
            self.groups.iter().flat_map(|group| &group.names).any(|word| {
                unindexed(word).name == unindexed(&loose.word).name
                    && (word.index == loose.word.index
                        || is_indexed(&loose.word)
                        || is_indexed(word))
                    || word.name.starts_with(&unindexed(&loose.word).name)
                        && is_indexed(&loose.word)
            })
        };
        self.loose.retain(|loose| !is_named(loose));
        for mut group in std::mem::take(&mut self.groups) {
            self.lend_names(&mut group);
            content.is_unnamed &= group.names.is_empty();
            content.is_column |= group.is_column;
            let taken: Vec<&Word> =
                placed.iter().flat_map(|(_, items)| items).flat_map(Item::words).collect();
            let items = items(&mut group, naming, &taken);
            content.claims.extend(claims(&group, &items, naming.place));
            placed.push((group.at, items));
        }
        let has_groups = !placed.is_empty();
        let is_compared = |loose: &&Loose| {
            naming.used.contains(&loose.word.name)
                && (loose.is_bounded || loose.is_aside || is_indexed(&loose.word))
        };
        content.mentioned =
            self.loose.iter().filter(is_compared).map(|loose| unindexed(&loose.word)).collect();
        let has_own = self.loose.iter().any(|loose| {
            loose.is_listed || !loose.is_aside && naming.used.contains(&loose.word.name)
        });
        let is_value = |loose: &&Loose| {
            loose.is_bounded
                || !has_groups
                    && self.locator.is_some()
                    && (!has_own || !loose.is_aside)
                    && (loose.is_listed || naming.used.contains(&loose.word.name))
        };
        for loose in self.loose.iter().filter(is_value) {
            let word = if naming.is_repeated { unindexed(&loose.word) } else { loose.word.clone() };
            placed.push((loose.at, vec![Item::Word(word)]));
            content.is_unnamed = false;
        }
        if placed.is_empty() && self.has_number && self.locator.is_some() {
            let named = self.loose.first().map(|loose| loose.word.clone());
            placed.push((
                0,
                vec![Item::Word(named.unwrap_or_else(|| {
                    naming.invent(if self.counts_tests { "tT" } else { "nmk" }, &[])
                }))],
            ));
        }
        placed.sort_by_key(|(at, _)| *at);
        content.items = placed.into_iter().flat_map(|(_, items)| items).collect();
        content
    }

    /// Gives a group the names that follow it, as in `two integers: the width w and the height h`.
    fn lend_names(&mut self, group: &mut Group) {
        let is_row = group.range.is_some() || group.constant().is_none() && group.count.is_some();
        let wanted = match group.constant() {
            _ if is_row => group.width.unwrap_or(1).max(group.names.len()),
            _ if group.sort == Sort::Letters => 1,
            Some(count) => count * group.width.unwrap_or(1),
            None if group.is_plural && group.names.is_empty() => group.width.unwrap_or(usize::MAX),
            None => 1,
        };
        if group.names.len() == 1
            && is_indexed(&group.names[0])
            && self.loose.iter().all(|loose| !loose.is_bounded)
        {
            return;
        }
        for is_aside in [false, true] {
            let fits = |loose: &Loose| {
                loose.is_aside == is_aside
                    && loose.at >= group.at
                    && (!is_row || is_indexed(&loose.word) || is_aside)
            };
            while group.names.len() < wanted
                && let Some(at) = self.loose.iter().position(fits)
            {
                group.names.push(self.loose.remove(at).word);
            }
        }
    }
}

impl Group {
    fn constant(&self) -> Option<usize> {
        self.count.as_ref()?.0.parse().ok().filter(|&count| count < 1 << 20)
    }
}

fn items(group: &mut Group, naming: &Naming, taken: &[&Word]) -> Vec<Item> {
    let is_counted = group.count.as_ref().is_some_and(|(_, count)| {
        count.names().iter().all(|word| {
            word.name == "i"
                || naming.declared.iter().chain(taken.iter().map(|word| &word.name)).any(|known| {
                    format!("{}{}", word.name, word.index)
                        .to_lowercase()
                        .starts_with(&known.to_lowercase())
                })
        })
    });
    let is_list =
        group.constant().is_some_and(|count| count == group.names.len()) && group.range.is_none();
    let is_string = group.sort == Sort::Letters && !is_list && group.is_plural;
    if group.sort == Sort::Letters && !is_string {
        group.traits.push(Trait::OneLetter);
    }
    if let Some((_, length)) = group.count.take_if(|_| is_string && !is_counted) {
        group.traits.push(Trait::Bound(Measure::Length, Sign::EQUAL, length));
    }
    let has_one_row_name = matches!(&group.names[..], [only] if is_indexed(only));
    let is_row = match group.constant() {
        Some(count) => {
            !is_list
                && count > 1
                && (is_string
                    || has_one_row_name
                    || group.range.is_some()
                    || (count > MAX_UNNAMED && group.names.len() <= 1))
        }
        None => {
            group.count.is_some()
                || group.range.is_some()
                || (group.is_plural
                    && !is_string
                    && !naming.is_repeated
                    && group.width.is_none()
                    && group.names.len() <= 1)
        }
    };
    let wanted = group.width.unwrap_or(1) * if is_row { 1 } else { group.constant().unwrap_or(1) };
    let mut words: Vec<Word> = group
        .names
        .iter()
        .map(|word| {
            if naming.is_repeated || (is_row && group.range.is_none()) {
                unindexed(word)
            } else {
                word.clone()
            }
        })
        .collect();
    while words.len() < wanted {
        let letters = match group.sort {
            Sort::Numbers if is_row || naming.is_repeated => "abcdefgh",
            Sort::Numbers => "xyzwpr",
            _ => "stuw",
        };
        words.push(naming.invent(letters, &[taken, &Vec::from_iter(&words)].concat()));
    }
    if !is_row {
        return words.into_iter().map(Item::Word).collect();
    }
    let (from, last) = group.range.clone().unzip();
    let from = from.and_then(|from| from.parse::<u8>().ok()).filter(|&from| from <= 2).unwrap_or(1);
    let to = match group.count.as_ref().filter(|_| is_counted) {
        // `2n integers x_1, y_1, ..., x_n, y_n` has n rounds.
        _ if words.len() > 1 && last.is_some() => last,
        Some((count, _)) if from == 1 => Some(count.clone()),
        Some((count, _)) => Some(format!("{count}{:+}", i32::from(from) - 1)),
        None if group.count.is_none() => last.or(naming.size.clone()),
        None => None,
    };
    vec![Item::Row(Row { words, from: from.to_string(), to, is_joined: is_string })]
}

fn claims(group: &Group, items: &[Item], place: Place) -> Vec<(Claim, Noun)> {
    let words: Vec<Word> = items.iter().flat_map(Item::words).cloned().collect();
    let mut subject = Subject {
        of_letters: group.sort == Sort::Letters && group.is_plural,
        ..Subject::of(&words, place)
    };
    let (mut traits, mut claims) = (group.traits.clone(), Vec::new());
    // `two distinct integers` differ from each other, not from those on other lines.
    let is_distinct = |found: &Trait| matches!(found, Trait::Property(Property::Distinct));
    if items.len() > 1 && traits.iter().any(is_distinct) {
        traits.retain(|found| !is_distinct(found));
        for (at, word) in words.iter().enumerate().take(MAX_UNNAMED * 2) {
            let unequal = |other: &Word| {
                Claim::Chain(Chain::of(
                    Math::Name(other.clone()),
                    Sign::UNEQUAL,
                    Math::Name(word.clone()),
                    place,
                ))
            };
            claims.extend(words[..at].iter().map(unequal));
        }
    }
    subject.noun = if group.sort == Sort::Numbers { Noun::Numbers } else { Noun::Strings };
    let noun = subject.noun;
    claims.insert(0, Claim::Is(subject, traits.into_iter().map(|found| (found, place)).collect()));
    claims.into_iter().map(|claim| (claim, noun)).collect()
}
