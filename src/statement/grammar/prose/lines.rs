//! Parts a sentence into clauses, one for each line that it describes, and adds them to the outline.

use super::clause::{Clause, Content, Loose, Naming};
use super::leftovers::{self, Leftovers};
use super::locators::{Locator, TESTS};
use super::values::{Group, Sort};
use crate::input::spec::Property;
use crate::statement::grammar::asides::Sentence;
use crate::statement::grammar::cursor::Cursor;
use crate::statement::grammar::tokens::Token;
use crate::statement::tree::{
    Claim, Force, Item, Math, Measure, Noun, Place, Row, Sign, Subject, Trait, Word,
};

use super::choosing::describe;
use super::scan::Scanner;

const COLUMN: &str = "?each ?one per|on_a_separate|on_its_own|in_a_separate|on_each line";
const PLACING: &str = "is|are|given|written|specified|provided|appears|appear|stands|comes";

impl Scanner<'_> {
    /// Reads a sentence that may describe lines. Gives what is left, and whether anything was read.
    pub fn lay_out(
        &mut self,
        sentence: &Sentence,
        is_item: bool,
        place: Place,
    ) -> (Leftovers, bool) {
        let (mut cursor, mut left, mut clause) =
            (sentence.cursor(self.vocabulary), Leftovers::default(), Clause::default());
        let synonyms = self.tree.synonyms.len();
        let (is_assured, mut is_used) = (leftovers::is_assured(&sentence.tokens), false);
        while cursor.peek().is_some() {
            let is_open = clause.groups.is_empty()
                && (clause.locator.is_some()
                    || self.outline.is_waiting()
                        && cursor.sees("it|each|this|they contains|consists"));
            let was_read = self.lines(&mut cursor, &mut clause, sentence, is_item, place)
                || !is_open
                    && self.claims(
                        &mut cursor,
                        &mut left,
                        (place.line, Force::Promise),
                        is_assured,
                    )
                || !is_assured && self.values(&mut cursor, &mut clause, left.is_supposed);
            is_used |= was_read;
            if !was_read {
                self.note(&cursor, &mut clause, sentence);
                left.skip(&mut cursor);
            }
        }
        self.close(clause, sentence, cursor.at, place);
        (left, is_used || self.tree.synonyms.len() > synonyms)
    }

    /// Takes words that say where values are, or show a whole line.
    fn lines(
        &mut self,
        cursor: &mut Cursor,
        clause: &mut Clause,
        sentence: &Sentence,
        is_item: bool,
        place: Place,
    ) -> bool {
        let start = cursor.at;
        if let Some(words) = cursor.closing_line() {
            self.outline.closing = Some(words);
        } else if cursor.eat(COLUMN) {
            clause.groups.iter_mut().for_each(|group| group.is_column = true);
        } else if let Some(items) = cursor.shown_line(is_item) {
            let names: Vec<Word> = items.iter().flat_map(Item::words).cloned().collect();
            if matches!(items[0], Item::Literal(_)) {
                self.declare(names.into_iter().map(|word| word.name + &word.index));
                self.kinds.add(items);
            } else if clause.groups.iter().all(|group| group.names.is_empty()) {
                clause.groups = vec![Group { names, at: start, ..Group::default() }];
            }
        } else {
            let mut known = self.declared.clone();
            known.extend(
                clause
                    .groups
                    .iter()
                    .flat_map(|group| &group.names)
                    .chain(clause.loose.iter().map(|loose| &loose.word))
                    .map(|word| word.name.clone()),
            );
            let Some(locator) = cursor.locator(&known) else { return false };
            let has_values =
                !clause.groups.is_empty() || clause.loose.iter().any(|loose| loose.is_bounded);
            // In "n is given on the first line", the values come before their place.
            let is_placed = matches!(&cursor.tokens[..start], [.., verb, _] if verb.is(PLACING));
            let is_passive = (has_values
                || is_placed && (clause.has_number || !clause.loose.is_empty()))
                && clause.locator.is_none()
                && cursor.tokens[..start].last().is_some_and(|last| last.is("in|on"));
            if is_passive {
                clause.locator = Some(locator);
            } else if locator != Locator::Vague
                || !has_values
                || cursor.tokens[..start].last().is_some_and(|last| last.is("by|then|and"))
            {
                let is_next = locator == Locator::Vague && has_values;
                let locator =
                    if is_next { Locator::Line { is_first: false, of: None } } else { locator };
                let ended = std::mem::replace(
                    clause,
                    Clause { locator: Some(locator), at: start, ..Clause::default() },
                );
                self.close(ended, sentence, start, place);
            }
        }
        true
    }

    /// Notes a name or a count that stands in no group.
    fn note(&self, cursor: &Cursor, clause: &mut Clause, sentence: &Sentence) {
        clause.has_number |= cursor.sees("number|amount|count of");
        clause.has_length |= cursor.sees("length|lengths|size|number_of_characters|number_of_letters|number_of_symbols|number_of_digits");
        let counted =
            format!("number|amount|count of *the|independent|different|input {TESTS}|sets|data");
        clause.counts_tests |= cursor.sees(&counted);
        let Some(token) = cursor.peek().filter(|token| token.is_name && !token.is("i|j")) else {
            return;
        };
        // "In the following format, where test_i denotes a test" names a part of the picture to come.
        if (leftovers::has(cursor, "following format")
            || cursor.tokens[0].is("here") && token.text.len() > 2)
            && cursor.ahead(1).is_some_and(|next| next.is("denotes|represents"))
        {
            return;
        }
        // "The input consists of T cases" does not say where `T` stands.
        if cursor.at < 6
            && cursor.before().is_some_and(|last| last.is("of"))
            && cursor.tokens.len() < cursor.at + 7
            && leftovers::has(cursor, &format!("lines|{TESTS}"))
        {
            clause.is_multiple = leftovers::has(cursor, TESTS);
            return;
        }
        let is_length = cursor.before().is_some_and(|last| last.is("length"))
            && clause.groups.iter().any(|group| group.sort != Sort::Numbers);
        let is_bounding = |(at, aside): &(usize, Vec<Token>)| {
            *at == cursor.at + 1
                && aside.iter().any(Token::is_sign)
                && aside.iter().any(|inner| inner.text == token.text)
        };
        let lead = cursor.tokens[..cursor.at]
            .iter()
            .rfind(|token| !token.is_name && !token.is(",|and|the|("));
        // A noun may come between, as in "a line containing the password p".
        let is_giving = |token: &Token| token.is("contains|contain|containing|has|holds|gives");
        let has_noun = matches!(&cursor.tokens[..cursor.at], [.., verb, noun] if is_giving(verb) && noun.is_english())
            || matches!(&cursor.tokens[..cursor.at], [.., verb, article, noun] if is_giving(verb) && article.is("a|the") && noun.is_english());
        let is_listed = (lead.is_some_and(is_giving)
            || has_noun && cursor.ahead(1).is_none_or(|next| next.is(".")))
            && cursor.ahead(1).is_none_or(|next| next.is(",|and|.|;|:|-|)|separated|coordinates"));
        if !is_length && !cursor.ahead(1).is_some_and(|next| next.touches && next.is("-|th")) {
            self.add_loose(
                clause,
                Loose {
                    word: token.word(),
                    at: cursor.at,
                    is_bounded: sentence.asides.iter().any(is_bounding),
                    is_aside: false,
                    is_listed,
                },
            );
        }
    }

    fn add_loose(&self, clause: &mut Clause, loose: Loose) {
        let is_same = |known: &Loose| {
            (&known.word.name, &known.word.index) == (&loose.word.name, &loose.word.index)
        };
        if !self.is_declared(&loose.word) && !clause.loose.iter().any(is_same) {
            clause.loose.push(loose);
        }
    }

    /// What is in a clause's parentheses may describe its values, or be the only place to name them.
    fn take_asides(&self, clause: &mut Clause, sentence: &Sentence, end: usize) {
        let start = clause.at;
        for (at, aside) in sentence.asides.iter().filter(|(at, _)| (start + 1..=end).contains(at)) {
            let mut cursor = Cursor::new(aside, self.vocabulary);
            if let Some(group) = clause.groups.iter_mut().rfind(|group| group.at < *at) {
                cursor.attempt(|cursor| describe(cursor, group).then_some(()));
            }
            let lengths: Vec<String> =
                clause.groups.iter().flat_map(|group| &group.traits).flat_map(lengths).collect();
            let names = aside.iter().filter(|token| {
                token.is_name && !token.is("i|j") && !lengths.contains(&token.text)
            });
            for token in names.filter(|_| aside.iter().any(Token::is_sign)) {
                self.add_loose(
                    clause,
                    Loose {
                        word: token.word(),
                        at: *at,
                        is_bounded: false,
                        is_aside: true,
                        is_listed: false,
                    },
                );
            }
        }
    }

    /// Adds the line of a clause that ends at the token `end`.
    fn close(&mut self, mut clause: Clause, sentence: &Sentence, end: usize, place: Place) {
        self.take_asides(&mut clause, sentence, end);
        self.outline.is_multiple |= clause.is_multiple;
        if let Some(locator) = clause.locator.clone() {
            self.pictures
                .iter_mut()
                .filter(|_| matches!(locator, Locator::Tests { .. } | Locator::EachTest))
                .for_each(|pictures| pictures.announce(&locator));
            self.outline.locate(locator, place);
        }
        let (counts_tests, is_continued, has_length) =
            (clause.counts_tests, clause.is_continued, clause.has_length);
        let (size, has_groups) = (self.outline.size(), !clause.groups.is_empty());
        let naming = Naming {
            size: size.clone(),
            declared: &self.declared,
            used: &self.vocabulary.names,
            is_repeated: self.outline.is_repeated(),
            place,
        };
        let content = clause.content(&naming);
        if !has_groups && let Some(unnamed) = self.outline.take_unnamed(content.mentioned.len()) {
            self.declare(
                content.mentioned.iter().map(|word| format!("{}{}", word.name, word.index)),
            );
            return self.tree.synonyms.extend(content.mentioned.into_iter().zip(unnamed));
        }
        let words: Vec<&Word> = content.items.iter().flat_map(Item::words).collect();
        let is_new = words.iter().any(|word| !self.is_declared(word));
        let is_added = !words.is_empty() && self.outline.add(&content, is_new, is_continued);
        if counts_tests
            && self.outline.tests.is_none()
            && self.outline.entries().len() <= 1
            && let [only] = words[..]
        {
            self.outline.tests = Some(format!("{}{}", only.name, only.index));
        }
        if is_added {
            self.declare(words.iter().map(|word| format!("{}{}", word.name, word.index)));
        }
        // In "n integers - the first permutation", only the explanation says what they are.
        if let [Item::Row(Row { words, is_joined: false, .. })] = &content.items[..]
            && is_added
            && sentence.tokens.iter().any(|token| token.is("permutation"))
        {
            let is = vec![(Trait::Property(Property::Permutation), place)];
            self.state(vec![Claim::Is(Subject::of(words, place), is)], place, Force::Hint);
        }
        self.state_content(content, size, is_added, place);
        self.has_length = if is_added { has_length } else { self.has_length };
    }

    /// `size` is the value on the line before, which may be a string's length.
    fn state_content(
        &mut self,
        content: Content,
        size: Option<String>,
        is_added: bool,
        place: Place,
    ) {
        if let (Some(size), [Item::Word(string)], [(_, Noun::Strings)]) =
            (size.filter(|_| is_added && self.has_length), &content.items[..], &content.claims[..])
        {
            let length =
                Trait::Bound(Measure::Length, Sign::EQUAL, Math::Name(Word::new(&size, place)));
            self.state(
                vec![Claim::Is(
                    Subject::of(std::slice::from_ref(string), place),
                    vec![(length, place)],
                )],
                place,
                Force::Hint,
            );
        }
        for (mut claim, noun) in content.claims {
            // Values with no names that add no line speak of the values before them.
            if let Claim::Is(subject, _) = &mut claim
                && content.is_unnamed
                && (!is_added || self.pictures.is_some())
            {
                *subject =
                    Subject { noun, of_letters: subject.of_letters, place, ..Subject::default() };
            }
            self.state(
                vec![claim],
                place,
                if is_added && self.pictures.is_none() { Force::Promise } else { Force::Hint },
            );
        }
    }
}

/// The names in `of length n`.
fn lengths(found: &Trait) -> Vec<String> {
    match found {
        Trait::Bound(Measure::Length, Sign::EQUAL, Math::Name(word)) => vec![word.name.clone()],
        _ => Vec::new(),
    }
}
