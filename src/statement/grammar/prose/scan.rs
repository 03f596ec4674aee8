//! Goes through each sentence of "Input" and "Constraints", and takes what the grammar can read.

use std::collections::HashSet;

use super::clause::{Clause, Loose, Naming, unindexed};
use super::kinds::Kinds;
use super::leftovers::{self, Leftovers, has};
use super::locators::{Locator, TESTS};
use super::outline::{Outline, downwards};
use super::passages::{Passage, Written};
use super::pictures::{self, Pictures};
use super::values::{Group, Sort};
use crate::input::spec::Kind;
use crate::statement::grammar::asides::Sentence;
use crate::statement::grammar::conditions::is_about_indexes;
use crate::statement::grammar::cursor::Cursor;
use crate::statement::grammar::tokens::{Shape, Token};
use crate::statement::grammar::vocabulary::Vocabulary;
use crate::statement::tree::{
    Choice, Claim, Condition, Force, Item, Layout, Math, Measure, Noun, Place, Sign, Stated,
    Subject, Trait, Tree, Word,
};

/// After one of these, a clause may begin.
const JOINTS: &str = ",|;|:|-|and|but|that|where|so|i.e|also|.";
/// After one of these, values may be introduced.
const INTRODUCERS: &str = "contains|contain|containing|of|by|as|given|follow|follows|:|-|with|is|are|has|have|then|be|holds|gives|come|comes|go|goes";
/// These describe the last values even from far away.
const MODIFIERS: &str = "consisting|consists|consist|composed|containing_only|contains_only|of_length|with_length|whose_length|\
    its_length|not_exceeding|without_leading|sorted|in_increasing|in_ascending|in_non|in_strictly|in_decreasing|in_descending|of_lowercase";
const COLUMN: &str = "?each ?one per|on_a_separate|on_its_own|in_a_separate|on_each line";

pub struct Scanner<'a> {
    pub vocabulary: &'a Vocabulary,
    pub tree: Tree,
    pub declared: HashSet<String>,
    pub kinds: Kinds,
    outline: Outline,
    pictures: Option<Pictures>,
    /// The sentence before said "one of the following formats".
    is_choice: bool,
    /// The last line's value was said to be a length.
    has_length: bool,
    /// The items of the list that is being read are about a subtask.
    is_subtask: bool,
    /// What is quoted, as the letters of a grid are when each is explained.
    quoted: Vec<Choice>,
}

impl<'a> Scanner<'a> {
    pub fn new(vocabulary: &'a Vocabulary, tree: Tree) -> Self {
        let (declared, kinds, outline, pictures, is_choice, has_length, is_subtask, quoted) =
            Default::default();
        Self {
            vocabulary,
            tree,
            declared,
            kinds,
            outline,
            pictures,
            is_choice,
            has_length,
            is_subtask,
            quoted,
        }
    }

    pub fn sentence(&self, mut tokens: Vec<Token>) -> Sentence {
        self.vocabulary.mark(&mut tokens);
        Sentence::new(&tokens, self.vocabulary)
    }

    pub fn state(&mut self, claims: Vec<Claim>, place: Place, force: Force) {
        let is_range = |claim: &Claim| matches!(claim, Claim::Chain(chain) if is_about_indexes(chain) && !self.declared.contains("i"));
        let claims: Vec<Claim> = claims.into_iter().filter(|claim| !is_range(claim)).collect();
        self.tree.claims.extend(claims.into_iter().map(|claim| Stated { claim, place, force }));
    }

    pub fn input(&mut self, passage: Passage) {
        let written = match passage {
            Passage::Sentence(written) => written,
            Passage::Picture(lines) => {
                self.declared.extend(pictures::names(&lines));
                return self
                    .pictures
                    .get_or_insert_with(|| Pictures::after(&self.outline))
                    .add(lines, self.is_choice);
            }
        };
        let quoted = written.tokens.iter().filter(|token| {
            token.shape == Shape::Quoted && token.text.bytes().all(|byte| byte.is_ascii_graphic())
        });
        self.quoted
            .extend(quoted.map(|token| Choice { text: token.text.clone(), is_quoted: true }));
        let (line, is_empty) = (written.line, written.tokens.is_empty());
        let sentence = self.sentence(written.tokens);
        let cursor = sentence.cursor(self.vocabulary);
        self.is_subtask = self.is_subtask && written.is_item
            || has(&cursor, "getting|get|score|scoring|worth ~points")
                && !has(&cursor, "100 points|point")
                && has(&cursor, ":");
        if leftovers::is_advice(&cursor) || self.is_subtask {
            return;
        }
        if has(&cursor, "tree") {
            let place = Place { line, column: 0 };
            self.state(
                vec![super::story::of_graph(
                    vec![Trait::Property(crate::input::spec::Property::Tree)],
                    place,
                )],
                place,
                Force::Hint,
            );
        }
        self.is_choice = has(&cursor, "one_of|either") && has(&cursor, "formats|forms|types|kinds");
        self.outline.is_multiple |= has(
            &cursor,
            &format!(
                "multiple|several|many|more|of_a_number_of|series_of|sequence_of ?independent {TESTS}"
            ),
        );
        let (left, is_used) = self.lay_out(&sentence, written.is_item, Place { line, column: 0 });
        let is_loose = left.has_words
            && (leftovers::is_assured(&sentence.tokens) && !is_used
                || !(is_used || left.has_explanation || written.is_item));
        if self.asides(&sentence, line, left.is_supposed) | left.has_promise | is_loose | is_empty {
            self.tree.unread.push(line);
        }
    }

    pub fn constraint(&mut self, passage: Passage) {
        let Passage::Sentence(Written { line, tokens, .. }) = passage else { return };
        let is_empty = tokens.is_empty();
        let sentence = self.sentence(tokens);
        let cursor = sentence.cursor(self.vocabulary);
        let is_lead_in =
            has(&cursor, "following|follows") && has(&cursor, "constraints|conditions|:");
        if !leftovers::is_advice(&cursor) && self.promises(&sentence, line) && !is_lead_in
            || is_empty
        {
            self.tree.unread.push(line);
        }
    }

    /// Reads a sentence that is all promises, and gives whether some of it is left unread.
    pub fn promises(&mut self, sentence: &Sentence, line: usize) -> bool {
        let left = self.clauses(sentence.cursor(self.vocabulary), line, Force::Promise);
        let cursor = sentence.cursor(self.vocabulary);
        let is_definition = !left.has_promise
            && (cursor.sees("here|where|let")
                || has(&cursor, "denotes|represents|may|not_necessarily"));
        self.asides(sentence, line, false) | (left.has_words && !is_definition)
    }

    /// Takes the claims that begin clauses.
    pub fn clauses(&mut self, mut cursor: Cursor, line: usize, force: Force) -> Leftovers {
        let mut left = Leftovers::default();
        while cursor.peek().is_some() {
            if !self.claims(&mut cursor, &mut left, (line, force), true) {
                left.skip(&mut cursor);
            }
        }
        left
    }

    /// Takes claims, if a clause of them begins here. `x = 1` is one only if it `is_promised`, since
    /// it mostly begins an explanation.
    fn claims(
        &mut self,
        cursor: &mut Cursor,
        left: &mut Leftovers,
        (line, force): (usize, Force),
        is_promised: bool,
    ) -> bool {
        if left.is_supposed || !cursor.before().is_none_or(|last| last.is(JOINTS)) {
            return false;
        }
        let column = cursor.place().column;
        let found = cursor.attempt(|cursor| {
            let claims =
                cursor.claims().filter(|_| !cursor.sees("?, if|when|whenever|for|or|otherwise"))?;
            (is_promised || !claims.iter().any(is_definition)).then_some(claims)
        });
        left.has_claims |= found.is_some();
        found.map(|claims| self.state(claims, Place { line, column }, force)).is_some()
    }

    /// Reads what is in parentheses, and gives whether some promise there is left unread.
    fn asides(&mut self, sentence: &Sentence, line: usize, is_supposed: bool) -> bool {
        // A value may be called `i`, and then `(1 <= i <= n)` is its bounds.
        for (_, remark) in sentence
            .remarks
            .iter()
            .filter(|_| self.declared.contains("i"))
            .cloned()
            .collect::<Vec<_>>()
        {
            let chains = remark.into_iter().filter_map(|condition| {
                if let Condition::Chain(chain) = condition {
                    Some(Claim::Chain(chain))
                } else {
                    None
                }
            });
            self.state(chains.collect(), Place { line, column: 0 }, Force::Hint);
        }
        let mut is_unread = false;
        for (_, tokens) in &sentence.asides {
            let inner = Sentence::new(tokens, self.vocabulary);
            let is_bounds = tokens.iter().any(|token| token.is_sign() && token.key != "=");
            let force = if is_supposed && !is_bounds { Force::Hint } else { Force::Promise };
            let force = if has(&inner.cursor(self.vocabulary), "is_the|denotes") && !is_bounds {
                Force::Hint
            } else {
                force
            };
            is_unread |= self.clauses(inner.cursor(self.vocabulary), line, force).has_promise;
        }
        is_unread
    }

    /// Reads a sentence that may describe lines. Gives what is left, and whether anything was read.
    fn lay_out(&mut self, sentence: &Sentence, is_item: bool, place: Place) -> (Leftovers, bool) {
        let (mut cursor, mut left, mut clause) =
            (sentence.cursor(self.vocabulary), Leftovers::default(), Clause::default());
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
        (left, is_used)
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
                self.declared.extend(names.into_iter().map(|word| word.name + &word.index));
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
            let is_passive = has_values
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

    /// Takes values, or words that describe the last ones.
    fn values(&mut self, cursor: &mut Cursor, clause: &mut Clause, is_supposed: bool) -> bool {
        if let Some(group) = clause.groups.last_mut().filter(|_| cursor.sees(MODIFIERS))
            && describe(cursor, group)
        {
            return true;
        }
        let is_text =
            |found: &Trait| matches!(found, Trait::Letters(_) | Trait::Bound(Measure::Length, ..));
        let is_open =
            clause.locator.is_some() && clause.groups.is_empty() && clause.loose.is_empty();
        if is_open && cursor.sees("of_length|has_length|has_a_length|have_length|with_length") {
            // In "n lines of length m", each line is a string.
            let mut group = Group {
                sort: Sort::Strings,
                at: cursor.at,
                traits: vec![Trait::Kind(Kind::Text)],
                ..Group::default()
            };
            if describe(cursor, &mut group) && group.traits.iter().any(is_text) {
                clause.groups.push(group);
                return true;
            }
        }
        let follows = |words| cursor.before().is_none_or(|last| last.is(words));
        let is_followed = cursor.at >= 2
            && cursor.tokens[cursor.at - 2].is("followed|and|,")
            && follows("by|then");
        let may_begin = match clause.groups.last() {
            None => !is_supposed && (clause.locator.is_some() || follows(INTRODUCERS)),
            Some(last) => {
                is_followed
                    || follows("and|,|:|-")
                    || (last.names.is_empty()
                        && (follows("of|containing")
                            || cursor.peek().is_some_and(|next| next.is_name)))
            }
        };
        let start = cursor.at;
        let Some(mut group) = may_begin.then(|| cursor.group()).flatten() else { return false };
        let is_own =
            |word: &Word| {
                clause.groups.iter().flat_map(|group| &group.names).any(|own| {
                    unindexed(own).name == unindexed(word).name && own.index == word.index
                })
            };
        let is_new = group.names.iter().any(|word| !self.is_declared(word) && !is_own(word));
        let is_bare = group.names.is_empty() && group.count.is_none() && group.width.is_none();
        let is_indefinite = cursor.tokens[start].is("a|an|one|single")
            || group.sort == Sort::Strings && !group.is_plural;
        let before = &cursor.tokens[..start];
        let is_joined = before.last().is_some_and(|last| last.is("and"));
        let is_introduced =
            before.last().is_some_and(|last| {
                last.is(INTRODUCERS)
                    || last.is("line|lines|only|represents|features|includes|provides")
            }) && !before.iter().rev().take(2).any(|token| token.is("number|length"));
        let is_wanted = match clause.groups.last() {
            None if group.names.is_empty() && clause.loose.iter().any(|loose| loose.is_bounded) => {
                is_followed || is_joined && !is_bare
            }
            None if clause.locator.is_some() => {
                !is_bare
                    || is_introduced
                        && (!cursor.sees("of") || is_indefinite || group.sort != Sort::Numbers)
            }
            None => {
                is_new || (self.outline.is_waiting() || is_followed) && (!is_bare || is_indefinite)
            }
            Some(_) => {
                is_new
                    || is_followed
                    || (group.names.is_empty()
                        && cursor.tokens[start - 1].is("and")
                        && cursor.tokens[start].is("a|an|one|two|three")
                        && clause.loose.is_empty())
            }
        };
        let is_restated = clause.groups.last().is_some_and(|last| last.names.is_empty())
            && (group.range.is_some() || cursor.tokens[start - 1].is(":|-|of|containing"));
        if is_restated && (group.count.is_some() || !group.names.is_empty()) {
            restate(clause, &mut group);
        } else if !is_wanted {
            cursor.at = start;
            return false;
        }
        clause.is_continued |= is_followed && clause.groups.is_empty() && clause.locator.is_none();
        describe(cursor, &mut group);
        clause.groups.push(group);
        true
    }

    pub fn is_declared(&self, word: &Word) -> bool {
        let plain = unindexed(word);
        [format!("{}{}", word.name, word.index), format!("{}{}", plain.name, plain.index)]
            .iter()
            .any(|name| self.declared.contains(name))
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
        let is_length = cursor.before().is_some_and(|last| last.is("length"))
            && clause.groups.iter().any(|group| group.sort != Sort::Numbers);
        let is_bounding = |(at, aside): &(usize, Vec<Token>)| {
            *at == cursor.at + 1
                && aside.iter().any(Token::is_sign)
                && aside.iter().any(|inner| inner.text == token.text)
        };
        if !is_length && !cursor.ahead(1).is_some_and(|next| next.touches && next.is("-|th")) {
            self.add_loose(
                clause,
                Loose {
                    word: token.word(),
                    at: cursor.at,
                    is_bounded: sentence.asides.iter().any(is_bounding),
                    is_aside: false,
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

    /// Adds the line of a clause that ends at the token `end`.
    fn close(&mut self, mut clause: Clause, sentence: &Sentence, end: usize, place: Place) {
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
                    &mut clause,
                    Loose { word: token.word(), at: *at, is_bounded: false, is_aside: true },
                );
            }
        }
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
            self.declared.extend(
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
            self.declared.extend(words.iter().map(|word| format!("{}{}", word.name, word.index)));
        }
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
        self.has_length = if is_added { has_length } else { self.has_length };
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

    pub fn finish(mut self) -> Tree {
        let prose = self.outline.finish(Vec::new());
        let has_gaps = !self.outline.gaps.is_empty();
        let layouts = match self.pictures.take() {
            Some(mut pictures) => {
                pictures.outline.closing = self.outline.closing.clone();
                self.tree.unread.extend(pictures.fault.map(|place| place.line));
                [pictures.finish(), prose].concat()
            }
            None => prose,
        };
        for layout in layouts {
            let with_kinds = self.kinds.within(&layout);
            let is_likelier =
                has_gaps || pictures::placeholder(&layout.main, &layout.parts).is_some();
            let [first, second] =
                if is_likelier { [with_kinds, Some(layout)] } else { [Some(layout), with_kinds] };
            self.tree.layouts.extend(first.into_iter().chain(second));
        }
        let turned = self.tree.layouts.first().map(|layout| {
            [false, true].map(|all| Layout { main: downwards(&layout.main, all), ..layout.clone() })
        });
        self.tree.layouts.extend(turned.into_iter().flatten());
        let (letters, words): (Vec<Choice>, Vec<Choice>) =
            self.quoted.drain(..).partition(|quoted| quoted.text.len() == 1);
        for (of_letters, choices) in
            [(true, letters), (false, words)].into_iter().filter(|(_, choices)| choices.len() > 1)
        {
            let place = Place { line: self.tree.sentences.len(), column: 0 };
            let subject = Subject {
                noun: Noun::Strings,
                of_letters,
                is_everywhere: true,
                place,
                ..Subject::default()
            };
            self.state(
                vec![Claim::Is(subject, vec![(Trait::OneOf(choices), place)])],
                place,
                Force::Hint,
            );
        }
        self.tree
    }
}

/// Reads the traits that follow a group.
fn describe(cursor: &mut Cursor, group: &mut Group) -> bool {
    let start = cursor.at;
    // In `n and a string s`, what follows is another value.
    let is_another = cursor.sees("?, and|then|followed")
        && !cursor.sees("?, and its|has|consists|contains|whose");
    let is_text = group.sort != Sort::Numbers;
    let traits = if is_another { Vec::new() } else { cursor.traits(&mut Measure::Value) };
    let is_noun = |found: &Trait| {
        matches!(found, Trait::Kind(_))
            || (!is_text
                && matches!(
                    found,
                    Trait::Letters(_) | Trait::OneLetter | Trait::Bound(Measure::Length, ..)
                )
                && cursor.tokens[start].is("of|,"))
    };
    let is_graph =
        |found: &Trait| matches!(found, Trait::Property(property) if property.is_of_graph());
    if traits.is_empty()
        || traits.iter().any(|(found, _)| is_graph(found))
        || traits.iter().all(|(found, _)| is_noun(found))
    {
        cursor.at = start;
        return false;
    }
    group.traits.extend(traits.into_iter().map(|(found, _)| found));
    true
}

/// In `three integers: the integer a, ...` the later group says more of the earlier.
fn restate(clause: &mut Clause, group: &mut Group) {
    let Some(earlier) = clause.groups.pop() else { return };
    let is_fuller = earlier.count.is_some() && (group.count.is_none() || group.names.is_empty());
    if is_fuller {
        (group.count, group.is_plural, group.width) =
            (earlier.count, earlier.is_plural, earlier.width);
    }
    if earlier.sort == group.sort {
        group.traits.extend(earlier.traits);
    }
    group.at = earlier.at;
}

/// The names in `of length n`.
fn lengths(found: &Trait) -> Vec<String> {
    match found {
        Trait::Bound(Measure::Length, Sign::EQUAL, Math::Name(word)) => vec![word.name.clone()],
        _ => Vec::new(),
    }
}

/// Whether a claim gives a name one value, as "`a_i = 1` means" does.
fn is_definition(claim: &Claim) -> bool {
    match claim {
        Claim::Chain(chain) => {
            chain.signs == [Sign::EQUAL]
                && !matches!(chain.lists[0][..], [Math::Abs(_) | Math::Sum(_)])
        }
        Claim::Is(subject, traits) => {
            subject.measure == Measure::Value
                && !subject.is_sum
                && traits.iter().any(|(found, _)| match found {
                    Trait::OneOf(choices) => choices.len() == 1,
                    Trait::Bound(Measure::Value, sign, _) => *sign == Sign::EQUAL,
                    _ => false,
                })
        }
        Claim::When(_, claims) => claims.iter().any(is_definition),
        Claim::Either(_) => false,
    }
}
