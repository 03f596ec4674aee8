//! Clauses that promise something: chains, sentences about a subject, and their conditions.

use super::cursor::Cursor;
use super::tokens::Shape;
use crate::input::spec::Property;
use crate::statement::tree::{Chain, Claim, Condition, Math, Measure, Noun, Sign, Subject, Trait};

/// Words that only announce a promise.
pub const ASSURANCE: [&str; 7] = [
    "in|for the ?given|input graph|grid|input ,",
    "it's|it_is|it_will_be|you_are|is|we|input|the_input *also|additionally|further|always guaranteed|guarantee|guarantees|ensured|assured|known|given ?, ?that",
    "you|we can|may *also|safely assume|consider ?that",
    "note|assume|suppose ?also that",
    "additionally|in_addition|also|moreover|furthermore|besides|here|however|guaranteed_that|that_is|in_other_words|formally|specifically|notice_that ?,",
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
            let mut claims = cursor
                .choice_by_sign()
                .or_else(|| cursor.comparisons())
                .or_else(|| cursor.graph_promise())
                .or_else(|| cursor.count_promise())
                .or_else(|| cursor.attempt(Self::cell_promise))
                .or_else(|| cursor.attempt(Self::has_so_many))
                .or_else(|| cursor.sentence())?;
            cursor.eat("?always holds|hold|is_satisfied|is_true");
            if let Some(count) = cursor.attempt(|cursor| cursor.counted_for(&claims)) {
                claims = vec![count];
            }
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
            // In `A > 0 (i != j), A = 0 (i = j)`, each remark is about its own chain.
            let (all, start) = (cursor.tokens, cursor.at);
            let mut remarks = cursor.remarks.iter().map(|(at, _)| *at).filter(|&at| at > start);
            let end = remarks.next().filter(|&at| {
                all.get(at).is_some_and(|next| next.key == ",") && remarks.next().is_some()
            });
            cursor.tokens = &all[..end.unwrap_or(all.len())];
            let chains = cursor.chains();
            cursor.tokens = all;
            let chains = chains?;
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
    pub fn sentence(&mut self) -> Option<Vec<Claim>> {
        self.attempt(|cursor| {
            let start = cursor.at;
            let mut subject = cursor.subject()?;
            subject.of_letters |= cursor.sees("*will|only|each|all|both consist|consists");
            let traits = cursor.predicate(&subject)?;
            // "Each weight is at most 9" is about the input, but "the area is at most 9" may not be.
            let words = &cursor.tokens[start..cursor.at];
            // Whatever has a length in characters is a string.
            let is_length = |found: &Trait| matches!(found, Trait::Bound(Measure::Length, ..));
            if subject.is_vague
                && traits.iter().any(|(found, _)| is_length(found))
                && words.iter().any(|word| word.is("characters|letters"))
            {
                (subject.is_vague, subject.noun) = (false, Noun::Strings);
            }
            let is_general = (words[0].is("each|every|all")
                || words.iter().any(|word| word.is("are"))
                || words[0].key.ends_with('s'))
                && !words.iter().any(|word| word.is("has|have|contains|contain"));
            (!subject.is_vague
                || is_general && !subject.is_sum
                || !traits.iter().any(|(found, _)| found.is_bound()))
            .then_some(())?;
            // "The input is valid" promises something that no trait stands for.
            (!traits.is_empty() || !cursor.before()?.is("valid|correct")).then_some(())?;
            if subject.tuples.len() > 1
                && matches!(traits[..], [(Trait::Property(Property::Distinct), _)])
            {
                return Some(unequal_tuples(&subject));
            }
            let is_of_kind = traits.iter().all(|(found, _)| matches!(found, Trait::Kind(_)));
            cursor.attempt(|cursor| {
                cursor.need("?, except ?for").filter(|()| is_of_kind).map(|()| cursor.names())
            });
            let likewise = cursor.attempt(|cursor| {
                cursor.need("?, and so is|are|does")?;
                let (names, _) = cursor.names();
                (!names.is_empty()).then(|| Subject::of(&names, subject.place))
            });
            let subjects = [subject].into_iter().chain(likewise);
            Some(subjects.map(|subject| Claim::Is(subject, traits.clone())).collect())
        })
    }
}

/// `(a, b), (c, d) and (e, f) are distinct`.
fn unequal_tuples(subject: &Subject) -> Vec<Claim> {
    let tuples: Vec<Math> =
        subject.tuples.iter().map(|members| Math::Tuple(members.clone(), false)).collect();
    let unequal = |a: usize, b: usize| {
        Claim::Chain(Chain::of(tuples[a].clone(), Sign::UNEQUAL, tuples[b].clone(), subject.place))
    };
    (0..tuples.len()).flat_map(|b| (0..b).map(move |a| unequal(a, b))).collect()
}

fn when(conditions: Vec<Condition>, claims: Vec<Claim>) -> Vec<Claim> {
    if conditions.is_empty() { claims } else { vec![Claim::When(conditions, claims)] }
}
