//! Clauses that promise something: chains, sentences about a subject, and their conditions.

use super::cursor::Cursor;
use super::tokens::Shape;
use crate::statement::tree::{Claim, Condition, Subject, Trait};

/// Words that only announce a promise.
pub const ASSURANCE: [&str; 6] = [
    "it's|it_is|it_will_be|you_are|is|we|input|the_input *also|additionally|further|always guaranteed|guarantee|guarantees|ensured|assured|known|given ?, ?that",
    "you|we can|may *also|safely assume|consider ?that",
    "note|assume|suppose ?also that",
    "additionally|in_addition|also|moreover|furthermore|besides|here|however|guaranteed_that ?,",
    "?the following|additional constraint|constraints|condition|conditions|inequality|inequalities *hold|holds|is|are|satisfied|met|on_the_input|for_all_queries :",
    "?the ?input|values satisfies|satisfy|meets *the|following|constraints|conditions|:",
];

/// Conditions and traits may hold claims of their own, to this depth.
const MAX_NESTING: usize = 6;

impl Cursor<'_> {
    /// Claims with `and`, `or` or commas between them, up to where a clause can end.
    pub fn claims(&mut self) -> Option<Vec<Claim>> {
        (self.depth < MAX_NESTING).then_some(())?;
        self.depth += 1;
        let claims = self.attempt(|cursor| {
            while ASSURANCE.iter().any(|pattern| cursor.eat(pattern)) {}
            let implied = |cursor: &mut Self| cursor.ranges(true).filter(|_| cursor.eat("implies"));
            let opening = cursor
                .conditions()
                .inspect(|_| _ = cursor.eat("?, ?then ?we_have|it_holds_that"))
                .or_else(|| cursor.attempt(implied));
            let mut claims = cursor.disjunction()?;
            while let Some(more) = cursor
                .attempt(|cursor| cursor.need(",|; ?and ?that").and_then(|()| cursor.disjunction()))
            {
                claims.extend(more);
            }
            Some(when(opening.unwrap_or_default(), claims))
        });
        self.depth -= 1;
        claims
    }

    /// A comma binds less tightly than `or`, and `and` more.
    fn disjunction(&mut self) -> Option<Vec<Claim>> {
        let (mut claims, first) = self.conjunction()?;
        let mut alternatives = vec![first];
        while let Some((mut leading, last)) =
            self.attempt(|cursor| cursor.need("?, or").and_then(|()| cursor.conjunction()))
        {
            if leading.is_empty() {
                alternatives.push(last);
                continue;
            }
            alternatives.push(vec![leading.remove(0)]);
            claims.extend(leading.into_iter().chain(last));
        }
        claims.extend(if alternatives.len() > 1 {
            vec![Claim::Either(alternatives)]
        } else {
            alternatives.pop()?
        });
        Some(claims)
    }

    /// The chains that a comma ends, and the claims after those.
    fn conjunction(&mut self) -> Option<(Vec<Claim>, Vec<Claim>)> {
        self.eat("either");
        let mut leading = self.claim()?;
        let mut last = leading.split_off(leading.len().saturating_sub(1));
        while let Some(more) =
            self.attempt(|cursor| cursor.need("and ?that").and_then(|()| cursor.claim()))
        {
            last.extend(more);
        }
        Some((leading, last))
    }

    /// One claim, with the conditions that are within it or follow it.
    fn claim(&mut self) -> Option<Vec<Claim>> {
        let start = self.at;
        self.attempt(|cursor| {
            let claims = cursor
                .choice_by_sign()
                .or_else(|| cursor.comparisons())
                .or_else(|| cursor.graph_promise())
                .or_else(|| cursor.sentence())?;
            cursor.eat("?always holds|hold|is_satisfied|is_true");
            let mut conditions = Vec::new();
            while let Some(more) = cursor.attempt(|cursor| cursor.closing_conditions()) {
                conditions.extend(more);
            }
            let within = cursor.remarks.iter().filter(|(at, _)| (start..=cursor.at).contains(at));
            conditions.extend(within.flat_map(|(_, remark)| remark.clone()));
            cursor.is_at_boundary().then(|| when(conditions, claims))
        })
    }

    fn closing_conditions(&mut self) -> Option<Vec<Condition>> {
        let has_comma = self.mark(",");
        // `, where` explains a name, and `, if` may begin a sentence of its own.
        (!self.sees("where") || self.sees("where i|j|1|0")).then_some(())?;
        self.conditions().filter(|_| self.is_at_boundary() && (!has_comma || self.is_done()))
    }

    fn comparisons(&mut self) -> Option<Vec<Claim>> {
        self.attempt(|cursor| {
            let chains = cursor.chains()?;
            let is_over =
                cursor.is_at_boundary() || cursor.sees("holds|hold|is_satisfied|is_true|always|in");
            is_over.then(|| chains.into_iter().map(Claim::Chain).collect())
        })
    }

    /// `c = "B" or "W"`, and `t = 1, 2 or 3`.
    fn choice_by_sign(&mut self) -> Option<Vec<Claim>> {
        self.attempt(|cursor| {
            let name = cursor.take(|token| token.is_name)?;
            cursor.need("=")?;
            let (place, is_quoted) = (cursor.place(), cursor.peek()?.shape == Shape::Quoted);
            let choices = cursor.choices(false).filter(|choices| is_quoted || choices.len() > 1)?;
            let subject = Subject::of(&[name.word()], name.place);
            cursor
                .is_at_boundary()
                .then(|| vec![Claim::Is(subject, vec![(Trait::OneOf(choices), place)])])
        })
    }

    /// A subject, and what is said of it.
    fn sentence(&mut self) -> Option<Vec<Claim>> {
        self.attempt(|cursor| {
            let (mut subject, is_vague) = cursor.subject()?;
            subject.of_letters |= cursor.sees("*will|only|each|all|both consist|consists");
            let traits = cursor.predicate(&subject)?;
            // "The colours are distinct" is about the input, but "the answer is at most 9" may not be.
            let is_bound = |(found, _): &(Trait, _)| {
                matches!(found, Trait::Bound(..) | Trait::OneOf(_) | Trait::Remainder(..))
            };
            (!is_vague || !traits.iter().any(is_bound)).then_some(())?;
            let is_of_kind = traits.iter().all(|(found, _)| matches!(found, Trait::Kind(_)));
            cursor.attempt(|cursor| {
                cursor.need("?, except ?for").filter(|()| is_of_kind).map(|()| cursor.names())
            });
            let likewise = cursor.attempt(|cursor| {
                cursor.need("?, and so is|are|does").and_then(|()| cursor.subject())
            });
            let subjects = [subject].into_iter().chain(likewise.map(|(subject, _)| subject));
            Some(subjects.map(|subject| Claim::Is(subject, traits.clone())).collect())
        })
    }
}

fn when(conditions: Vec<Condition>, claims: Vec<Claim>) -> Vec<Claim> {
    if conditions.is_empty() { claims } else { vec![Claim::When(conditions, claims)] }
}
