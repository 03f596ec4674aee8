//! Inputs that hold several tests.

use super::rounds::{cuts, with_rounds};
use crate::input::expr::{Expr, Id};
use crate::input::guess::Limit;
use crate::input::read::read;
use crate::input::spec::{InputSpec, Node, Origin, Repeat, Rule, Test};
use crate::input::validate::Validator;

impl InputSpec {
    /// The repeat that is the whole input, but for the number that counts it; and that number.
    fn outermost(&self) -> Option<(&Repeat, Option<Id>)> {
        match &self.layout[..] {
            [Node::Value(count), Node::Newline, Node::Repeat(repeat)] if !repeat.is_row() => {
                let is_counted = repeat.count()?.linear()? == (*count, 1, 0);
                is_counted.then_some((repeat, Some(*count)))
            }
            [Node::Repeat(repeat)] if repeat.count().is_none() => Some((repeat, None)),
            _ => None,
        }
    }

    /// The number on the first line, if all that follows is that many named parts.
    pub(in crate::input) fn count_of_tests(&self) -> Option<Id> {
        self.outermost().filter(|(repeat, _)| !self.is_indexed(repeat.id))?.1
    }

    /// Whether the spec says that the input is a number of separate tests.
    pub fn names_its_tests(&self) -> bool {
        let Some((repeat, _)) = self.outermost() else { return false };
        let name = self.variables[repeat.id].name.to_lowercase();
        !self.inferred && (name.contains("case") || name.contains("test"))
    }

    /// Each round of the outermost repeat as an input of its own. `None` if that breaks a declared
    /// rule, or unless there are from 2 to `most`.
    pub fn split_tests(&self, input: &[u8], most: usize) -> Option<Vec<Vec<u8>>> {
        let ((repeat, count), document) = (self.outermost()?, read(self, input).ok()?.document);
        let (cuts, validator) =
            (cuts(self, &document, repeat.id).pop()?, Validator::new(self.without_guesses()));
        let alone = |round: usize| {
            let mut test = with_rounds(self, &document, repeat.id, &cuts, &[round]);
            count.into_iter().for_each(|count| test.numbers[count] = vec![1]);
            validator.admit(&test)
        };
        (2..=most).contains(&(cuts.len() - 1)).then_some(())?;
        (0..cuts.len() - 1).map(alone).collect()
    }

    /// Lets a guessed number of tests be 1, however many the samples have. Lines of one shape may be
    /// tests or the items of one test, so for those `are_separate` is asked.
    pub fn allow_one_test(&mut self, are_separate: impl FnOnce(&Self) -> bool) {
        let Some((repeat, Some(count))) = self.outermost().filter(|_| self.is_guessed()) else {
            return;
        };
        let is_tests = !self.is_indexed(repeat.id) || are_separate(self);
        // Otherwise the rounds name each other, as the vertices of a graph do.
        let is_named = |rule: &Rule| {
            rule.origin == Origin::Shown
                && rule.test.ids().len() > 1
                && rule.test.ids().contains(&count)
        };
        if !is_tests || self.rules.iter().any(is_named) {
            return;
        }
        for rule in self.rules.iter_mut().filter(|rule| rule.origin != Origin::Declared) {
            if let Some(Limit { id, is_upper: false, value: 2.. }) = rule.limit()
                && id == count
            {
                rule.test = Test::at_most(Expr::Number(1), Expr::Var(count));
            }
        }
    }
}
