//! Weighs the words of a sentence that no rule of the grammar took. They may explain what a value
//! means, which does not matter, or promise something, which does.

use crate::statement::grammar::bounds::PLACES;
use crate::statement::grammar::cursor::Cursor;
use crate::statement::grammar::tokens::{PICTURE, Shape, Token};

const PROMISES: &str = "guaranteed|guarantee|guarantees|at_least|at_most|exceed|exceeds|exceeding|no_two|no_more|not_more|\
    never|always|must|distinct|pairwise|unique|are_sorted|is_sorted|increasing_order|decreasing_order|ascending|descending|\
    non-decreasing|non-increasing|strictly|divisible|coprime|exactly_once|exactly_one|clockwise|counter-clockwise|not_greater|not_less|\
    does_not|doesn't|do_not|don't|will_not|won't|cannot|there_is_no|there_are_no|are_different|assume";

const EXPLANATIONS: &str = "means|mean|meaning|denotes|denote|denoting|denoted|represents|represent|representing|represented|\
    describes|describe|describing|described|description|descriptions|indicates|indicate|indicating|corresponds|\
    correspond|corresponding|stands|specifies|specify|defines|define|gives|shows|is_the|are_the|equals|numbered|\
    indexed|separated|if|otherwise|may|can|might|possible|possibly|allowed|follow|follows|following|format|see|\
    refer|example|sample|consider|respectively|undirected|bi-directional|directed|two-way|where|multiple|several|\
    not_necessarily|not_guaranteed|standard_input|note|recall|arbitrary|any_order|same_order|independent|spaces|one-way|unidirectional|:";

/// Sentences that are advice, or about scoring.
const ASIDES: &str = "lld|i64d|cin|scanf|hack|hacks|awarded|pretests|subtask|subproblem|64-bit|32-bit|fast|slow|can_be_shown|can_be_proved|can_be_proven|can_show";

/// Sentences about how the statement is written.
const NOTATION: [&str; 2] = [
    "*the|note|that|: text|comments|remarks grouped|enclosed|in|inside|within ~not|doesn't|don't appear|part|included",
    "*the|note|that|: quotes|brackets|comments|remarks are ~clarity",
];

const BELOW: &str = "<|<=|at_most|up_to|less_than|no_more_than|not_more_than|exceed|exceeding";

/// After one of these, a clause says what might be, not what is.
pub const SUPPOSING: &str = "if|when|whether|unless|means|meaning|denotes|not_guaranteed|not_necessarily|possible_that|may|might|otherwise|in_case|for_example|e_._g|such_that|one_of_the_following_holds|one_of_the_following_conditions";

const RESTATING: &str = "i_._e|that_is|in_other_words|which_means|formally";

#[derive(Default)]
pub struct Leftovers {
    pub has_promise: bool,
    pub has_explanation: bool,
    pub has_words: bool,
    /// What is left is supposed, or denied to be a promise.
    pub is_supposed: bool,
    /// Some claim was read, and what is left may only say it again.
    pub has_claims: bool,
    is_restated: bool,
    /// The words that are left, from an "and" after a claim on.
    pub words_after: usize,
}

impl Leftovers {
    /// Passes over one token.
    pub fn skip(&mut self, cursor: &mut Cursor) {
        let Some(token) = cursor.peek() else { return };
        self.is_restated |= self.has_claims && cursor.sees(RESTATING);
        // "Some may coincide, but none is at the school".
        self.is_supposed &= !cursor.sees("but|however no|none");
        self.is_supposed |= self.is_restated || cursor.sees(SUPPOSING);
        let begins_clause = cursor.before().is_none_or(|last| last.is("but|however"));
        self.has_promise |= begins_clause && cursor.sees("no|none");
        self.words_after += usize::from(
            self.words_after > 0 && token.is_english()
                || self.has_claims && !self.is_supposed && token.key == "and",
        );
        let is_counted = cursor.before().is_some_and(|last| last.is("of|not|necessarily|by|with"));
        let is_about_spaces = cursor.sees("does|doesn't|do|don't|there ~spaces|whitespace");
        let is_bound = token.is_sign() && token.key != "=";
        let is_promise = is_bound || (cursor.sees(PROMISES) && !is_counted && !is_about_spaces);
        self.has_promise |=
            token.key == PICTURE || is_promise && (!self.is_supposed || token.key == "guaranteed");
        let is_dash =
            token.key == "-" && !token.touches && cursor.ahead(1).is_some_and(|next| !next.touches);
        self.has_explanation |= is_dash || cursor.sees(EXPLANATIONS);
        self.has_words |= !self.is_restated && !token.is(".|,|;|:|and|that|-");
        cursor.at += 1;
    }
}

pub fn has(cursor: &Cursor, pattern: &str) -> bool {
    let mut probe = Cursor::new(cursor.tokens, cursor.vocabulary);
    (0..cursor.tokens.len()).any(|at| {
        probe.at = at;
        probe.sees(pattern)
    })
}

pub fn is_advice(cursor: &Cursor) -> bool {
    has(cursor, ASIDES) && !has(cursor, "line|guaranteed")
        || NOTATION.iter().any(|pattern| cursor.sees(pattern))
}

/// Whether a sentence has an upper bound in figures, other than on decimal places.
pub fn has_bound(mut cursor: Cursor) -> bool {
    (0..cursor.tokens.len()).any(|at| {
        cursor.at = at;
        let is_index = cursor.before().is_some_and(|last| last.is("i|j"));
        (cursor.eat(BELOW) && !is_index || cursor.eat("between ~and"))
            && cursor.take(|token| token.shape == Shape::Number && !token.is("0|1")).is_some()
            && !cursor.sees(PLACES)
    })
}

pub fn is_assured(tokens: &[Token]) -> bool {
    tokens.windows(2).any(|two| {
        two[1].is("guaranteed|guarantee|assume")
            && two[0].is("is|it's|are|also|be|we|can|may|additionally|always|safely")
    }) || tokens.first().is_some_and(|first| first.is("guaranteed"))
}
