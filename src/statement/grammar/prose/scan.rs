//! Goes through each sentence of "Input" and "Constraints", and takes what the grammar can read.

use std::collections::HashSet;

use super::clause::unindexed;
use super::kinds::Kinds;
use super::leftovers::{self, Leftovers, has};
use super::locators::TESTS;
use super::outline::Outline;
use super::passages::{Passage, Written};
use super::pictures::{self, Pictures};
use super::rivals::{self, downwards};
use crate::input::spec::Property;
use crate::statement::grammar::asides::Sentence;
use crate::statement::grammar::bounds::PLACES;
use crate::statement::grammar::conditions::{QUERIES, is_about_indexes};
use crate::statement::grammar::cursor::Cursor;
use crate::statement::grammar::tokens::{Shape, Token};
use crate::statement::grammar::vocabulary::Vocabulary;
use crate::statement::tree::{
    Chain, Choice, Claim, Condition, Force, Layout, Math, Measure, Noun, Place, Sign, Stated,
    Subject, Trait, Tree, Word,
};

/// After one of these, a clause may begin.
const JOINTS: &str = ",|;|:|-|and|but|that|where|so|i.e|also|.";
/// No layout has more names, and no list more values, than these.
const MAX_NAMES: usize = 1000;
const MAX_QUOTED: usize = 100;
/// With a zero, these tell of a closing line in a sentence that may begin with that line.
const ENDING: &str = "ends_the_input|terminates_the_input|marks_the_end|signals_the_end|indicates_the_end|follows_the_last|\
file_will_end|input_will_end|end_of_data|last_line_in_the_input|last_line_of_the_input_contains_0|followed_by_a_final_line";
/// More words than this after a promise and an "and" are another promise.
const MAX_FILLER: usize = 3;

pub struct Scanner<'a> {
    pub vocabulary: &'a Vocabulary,
    pub tree: Tree,
    pub declared: HashSet<String>,
    pub kinds: Kinds,
    pub outline: Outline,
    pub pictures: Option<Pictures>,
    /// The sentence before said "one of the following formats".
    is_choice: bool,
    /// The last line's value was said to be a length.
    pub has_length: bool,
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
                self.declare(pictures::names(&lines));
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
        self.quoted.truncate(MAX_QUOTED);
        let (line, is_empty) = (written.line, written.tokens.is_empty());
        let has_bound = leftovers::has_bound(Cursor::new(&written.tokens, self.vocabulary));
        let sentence = self.sentence(written.tokens);
        let cursor = sentence.cursor(self.vocabulary);
        self.is_subtask = self.is_subtask && written.is_item
            || has(&cursor, "getting|get|score|scoring|worth ~points")
                && !has(&cursor, "100 points|point")
                && has(&cursor, ":");
        self.tree.bounded.extend((has_bound && !self.is_subtask).then_some(line));
        if leftovers::is_advice(&cursor) || self.is_subtask {
            return;
        }
        if let Some(chain) = remarked_bound(&sentence, self.vocabulary) {
            return self.state(
                vec![Claim::Chain(chain)],
                Place { line, column: 0 },
                Force::Promise,
            );
        }
        if self.outline.closing.is_none()
            && has(&cursor, ENDING)
            && has(&cursor, "0|zero|zeros|zeroes")
            && !has(&cursor, "first line")
        {
            self.outline.closing = Some(vec!["0".into()]);
            return;
        }
        if has(&cursor, "tree") {
            let place = Place { line, column: 0 };
            self.state(
                vec![Claim::of_graph(vec![Trait::Property(Property::Tree)], place)],
                place,
                Force::Hint,
            );
        }
        self.state_places(&sentence, line);
        self.is_choice = has(&cursor, "one_of|either") && has(&cursor, "formats|forms|types|kinds");
        let several = "multiple|several|many|more|of_a_number_of|series_of|sequence_of";
        let is_multiple = has(&cursor, &format!("{several} ?independent {TESTS}"));
        self.outline.is_multiple |= is_multiple;
        if is_multiple
            || has(&cursor, &format!("number of {TESTS}"))
            || has(&cursor, "each|every test-case|data-set|scenario")
        {
            self.tree.tests.get_or_insert(line);
        }
        let (left, is_used) = self.lay_out(&sentence, written.is_item, Place { line, column: 0 });
        let is_loose = left.has_words
            && (leftovers::is_assured(&sentence.tokens)
                && (!is_used || left.words_after > MAX_FILLER && !has(&cursor, "root"))
                || !(is_used
                    || left.has_explanation
                    || written.is_item
                    || is_naming(&cursor)
                    || lists_kinds(&cursor)));
        if self.asides(&sentence, line, left.is_supposed) | left.has_promise | is_loose | is_empty {
            self.tree.unread.push(line);
        }
    }

    /// However a sentence comes to speak of decimal places, they are those of the input's decimals.
    fn state_places(&mut self, sentence: &Sentence, line: usize) {
        let (mut cursor, place) = (sentence.cursor(self.vocabulary), Place { line, column: 0 });
        for at in 0..cursor.tokens.len() {
            cursor.at = at;
            if let Some(Math::Number(places @ 1..=18)) =
                cursor.amount().filter(|_| cursor.sees(PLACES))
            {
                let subject = Subject { noun: Noun::Numbers, place, ..Subject::default() };
                return self.state(
                    vec![Claim::Is(subject, vec![(Trait::Places(places as u32), place)])],
                    place,
                    Force::Hint,
                );
            }
        }
    }

    pub fn constraint(&mut self, passage: Passage) {
        let Passage::Sentence(Written { line, tokens, .. }) = passage else { return };
        let is_empty = tokens.is_empty();
        let sentence = self.sentence(tokens);
        let cursor = sentence.cursor(self.vocabulary);
        let ends = |marks| sentence.tokens.last().is_some_and(|last| last.is(marks));
        let is_lead_in = has(&cursor, "following|follows")
            && (ends(":") || has(&cursor, "constraints|conditions") && !has(&cursor, ":"))
            || lists_kinds(&cursor);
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
                || has(&cursor, "denotes|represents_the|may|not_necessarily"));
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
    pub fn claims(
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
        // In "three integers a, b and c: ... its length is c", the words explain `c`.
        let is_explaining = cursor.tokens[..cursor.at].iter().any(|token| token.is(":|-"))
            && found.iter().flatten().all(names_a_measure);
        let force = if is_explaining && !is_promised { Force::Hint } else { force };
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

    pub fn declare(&mut self, names: impl IntoIterator<Item = String>) {
        let room = MAX_NAMES.saturating_sub(self.declared.len());
        self.declared.extend(names.into_iter().take(room));
    }

    pub fn is_declared(&self, word: &Word) -> bool {
        let plain = unindexed(word);
        [format!("{}{}", word.name, word.index), format!("{}{}", plain.name, plain.index)]
            .iter()
            .any(|name| self.declared.contains(name))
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
            let is_likelier = has_gaps
                || self.outline.is_unnamed
                || pictures::placeholder(&layout.main, &layout.parts).is_some();
            let [first, second] =
                if is_likelier { [with_kinds, Some(layout)] } else { [Some(layout), with_kinds] };
            self.tree.layouts.extend(first.into_iter().chain(second));
        }
        let turned = self.tree.layouts.first().map(|layout| {
            [false, true].map(|all| Layout { main: downwards(&layout.main, all), ..layout.clone() })
        });
        self.tree.layouts.extend(turned.into_iter().flatten());
        if let Some(first) = self.tree.layouts.first().cloned() {
            let is_free =
                |name: &str| !self.declared.contains(name) && !self.vocabulary.names.contains(name);
            self.tree.layouts.extend(rivals::joined(&first));
            self.tree.layouts.extend(rivals::with_gaps_filled(&first, &is_free));
            if let Some(line) = self.tree.tests.filter(|_| self.outline.tests.is_none())
                && let Some(count) = ["t", "T", "z"].into_iter().find(|name| is_free(name))
            {
                let count = Word::new(count, Place { line, column: 0 });
                self.tree.layouts.extend(rivals::as_counted_tests(&first, count));
            }
        }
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

/// The bound in a line that is a name and a remark: `t (the number of tests <= 9)`, `word (length < 9)`.
fn remarked_bound(sentence: &Sentence, vocabulary: &Vocabulary) -> Option<Chain> {
    let ([name], [(1, remark)]) = (&sentence.tokens[..], &sentence.asides[..]) else { return None };
    let (mut cursor, value) = (Cursor::new(remark, vocabulary), Math::Name(name.word()));
    let is_length = cursor.eat("?the|its length");
    if !is_length {
        cursor.need("?the number of")?;
        while cursor.take(|token| token.shape == Shape::Word).is_some() {}
    }
    let subject = if is_length { Math::Abs(Box::new(value)) } else { value };
    let chain = Chain::of(subject, cursor.sign()?, cursor.operand()?, name.place);
    (name.shape == Shape::Word && cursor.is_done()).then_some(chain)
}

/// Whether a claim only says which name stands for a measure, as "its length is c" does.
fn names_a_measure(claim: &Claim) -> bool {
    matches!(claim, Claim::Is(subject, traits) if subject.listed.is_empty()
        && !subject.is_sum
        && matches!(traits[..], [(Trait::Bound(_, Sign::EQUAL, Math::Name(_)), _)]))
}

/// Whether a sentence only gives a name to one of the things: "City 1 is the capital".
fn is_naming(cursor: &Cursor) -> bool {
    matches!(cursor.tokens, [thing, number, verb, name, ..] if thing.is_english() && number.shape == Shape::Number && verb.is("is") && (name.is("the") || name.text.starts_with(char::is_uppercase)))
}

/// Whether a sentence only says that each query is of one of the kinds, as the layout does.
fn lists_kinds(cursor: &Cursor) -> bool {
    has(cursor, QUERIES)
        && !has(cursor, "at_least|at_most|first|last|valid|satisfy|satisfies")
        && !cursor.tokens.iter().any(Token::is_sign)
        && has(cursor, "is|are *given|in|of|the one_of|format|form|type")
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
        Claim::Either(_) | Claim::Count(..) => false,
    }
}
