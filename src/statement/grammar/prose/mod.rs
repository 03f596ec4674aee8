//! A statement's prose.
//!
//! The text is cut into `passages`. A `scan` of each sentence finds `locators` ("each of the next m
//! lines"), the `values` that they hold, and claims; an `outline` puts those lines together. What
//! is left of a sentence is weighed by `leftovers`. The `story` gives only hints and guarantees.

mod choosing;
mod clause;
mod kinds;
mod leftovers;
mod lines;
mod locators;
mod outline;
mod passages;
mod pictures;
mod rivals;
mod scan;
mod story;
mod values;

use self::passages::{Passage, Passages};
use self::scan::Scanner;
use super::vocabulary::{Source, Vocabulary};
use crate::statement::tree::Tree;
use crate::statement::wording::Wording;

pub fn statement(wording: Wording) -> Tree {
    let mut passages = Passages::default();
    let has_input = !wording.input.trim().is_empty();
    let input = passages.cut(if has_input { wording.input } else { wording.legend }, true);
    let constraints = passages.cut(wording.constraints, false);
    let story = passages.cut(if has_input { wording.legend } else { "" }, false);

    let source = Source::Statement { has_superscripts: false, has_lost_subscripts: false };
    let mut vocabulary = Vocabulary { source, ..Vocabulary::default() };
    for passage in input.iter().chain(&constraints) {
        match passage {
            Passage::Sentence(sentence) => vocabulary.learn(&sentence.tokens),
            Passage::Picture(lines) => vocabulary.names.extend(pictures::names(lines)),
        }
    }
    for passage in input.iter().chain(&constraints).chain(&story) {
        if let Passage::Sentence(sentence) = passage {
            vocabulary.glossary.learn(&sentence.tokens);
        }
    }
    let tree = Tree { sentences: passages.sentences, ..Tree::default() };
    let mut scanner = Scanner::new(&vocabulary, tree);
    scanner.tree.is_directed = story::is_directed(input.iter().chain(&constraints).chain(&story));
    input.into_iter().for_each(|passage| scanner.input(passage));
    constraints.into_iter().for_each(|passage| scanner.constraint(passage));
    story.into_iter().for_each(|passage| scanner.story(passage));
    scanner.finish()
}
