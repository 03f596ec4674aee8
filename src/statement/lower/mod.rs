//! From a `Tree` to a spec.
//!
//! `layout` builds the variables and their `names`. Then `claims` become tests: an `expression` has
//! its names tied to variables by `binding`, and a sentence has its `subjects` given their `traits`.
//! Last, `kinds` checks that each test suits what its variables turned out to be.

mod binding;
mod chains;
mod claims;
mod either;
mod expression;
mod indexes;
mod kinds;
mod layout;
mod letters;
mod lowering;
mod measures;
mod names;
mod properties;
mod subjects;
mod traits;

pub use self::layout::Builder;
pub use self::lowering::Setting;
pub use self::names::Names;

use self::lowering::{Lowering, MAX_RULES};
use super::tree::{Claim, Force, Math, Measure, Noun, Sign, Stated, Trait};
use crate::input::Mistake;
use crate::input::expr::{Expr, Id};
use crate::input::spec::{InputSpec, Kind, Origin, Property, Relation, Spot, Test};

/// What one claim came to.
#[derive(Clone, Default)]
pub struct Lowered {
    pub tests: Vec<Test>,
    /// Why parts of it gave no test.
    pub mistakes: Vec<Mistake>,
    pub doubts: Vec<String>,
}

/// Lowers each claim, and settles the kinds in `spec` that they show. No rule is added to it.
pub fn claims(
    spec: &mut InputSpec,
    setting: Setting,
    claims: &[Stated],
    is_rival: impl Fn(usize) -> bool,
) -> Vec<Lowered> {
    let counts: Vec<Id> = spec
        .repeats()
        .iter()
        .filter_map(|repeat| repeat.count())
        .flat_map(|count| count.bare_ids())
        .filter(|&id| spec.is_number(id))
        .collect();
    let (own_rules, mut all) = (spec.rules.len(), vec![Lowered::default(); claims.len()]);
    // The edges of "the graph" are told by their bounds, and hints and vague words only fill
    // what promises leave.
    let mut order: Vec<usize> = (0..claims.len()).collect();
    order.sort_by_key(|&at| {
        setting.is_statement.then(|| {
            (
                is_of_graph(&claims[at].claim),
                claims[at].force == Force::Hint,
                matches!(&claims[at].claim, Claim::Is(subject, _) if subject.is_vague),
            )
        })
    });
    for at in order {
        let Stated { claim, place, force } = &claims[at];
        let kinds: Vec<_> = spec.variables.iter().map(|variable| variable.kind).collect();
        let mut lowering = Lowering::new(spec, setting);
        (lowering.operands.is_rival, lowering.is_hint) = (is_rival(at), *force == Force::Hint);
        let mut tests = lowering.at(*place).claim(claim);
        let (mut mistakes, doubts) = (lowering.mistakes, lowering.operands.doubts);
        if *force == Force::Hint {
            // A hint can't make a string of what a promise compares as a number.
            let is_turned = |id: Id| kinds[id] != Kind::Text && spec.kind(id) == Kind::Text;
            let mut sides = spec.rules.iter().flat_map(|rule| rule.test.sides());
            let clashes = sides.any(|side| {
                side.bare_ids().into_iter().any(|id| is_turned(id) && spec.row_of(id).is_none())
            });
            tests.retain(|test| !clashes && mistakes.is_empty() && is_unsaid(spec, test));
            if tests.is_empty()
                && !matches!(claim, Claim::Is(_, traits) if traits.iter().all(|(found, _)| matches!(found, Trait::Kind(_) | Trait::Places(_))))
            {
                spec.variables
                    .iter_mut()
                    .zip(kinds)
                    .for_each(|(variable, kind)| variable.kind = kind);
            }
        }
        if spec.rules.len() + tests.len() > MAX_RULES {
            mistakes.push(place.mistake(format!("a spec may have {MAX_RULES} rules")));
            tests.clear();
        }
        kinds::settle(spec, &tests, &counts);
        if let Some(&id) = counts.iter().find(|&&id| spec.places(id) > 0) {
            mistakes.push(place.mistake(format!(
                "{} is a count, so it must be an integer",
                spec.variables[id].name
            )));
            spec.variables[id].kind = crate::input::spec::INTEGER;
        }
        // Later claims may ask what is known so far.
        spec.rules.extend(
            tests.iter().map(|test| crate::input::spec::Rule {
                test: test.clone(),
                origin: Origin::Declared,
            }),
        );
        all[at] = Lowered { tests, mistakes, doubts };
    }
    spec.rules.truncate(own_rules);
    suit_kinds(spec, claims, &mut all, &counts);
    add_whole_alphabets(&mut all);
    all
}

fn suit_kinds(spec: &mut InputSpec, claims: &[Stated], all: &mut [Lowered], counts: &[Id]) {
    let tests = Vec::from_iter(all.iter().flat_map(|lowered| &lowered.tests));
    let numerals = kinds::numerals(spec, &tests, counts);
    let said: Vec<Test> = all
        .iter()
        .flat_map(|lowered| &lowered.tests)
        .filter(|test| matches!(test, Test::Is(_, Property::Numeral)))
        .cloned()
        .collect();
    let starts_at_zero = |id: Id| Test::at_most(Expr::Number(0), Expr::Var(id));
    let is_stated = |&id: &Id| {
        tests.contains(&&starts_at_zero(id))
            || tests.contains(&&Test::Is(vec![id], Property::NumeralOrZero))
    };
    let from_zero: Vec<Id> = numerals.iter().copied().filter(is_stated).collect();
    let with_zero = |test| match test {
        Test::Is(ids, Property::Numeral) if from_zero.contains(&ids[0]) => {
            Test::Is(ids, Property::NumeralOrZero)
        }
        other => other,
    };
    let is_numeral = |id| said.iter().any(|test| test.ids() == [id]);
    for (lowered, stated) in all.iter_mut().zip(claims) {
        lowered.tests = lowered
            .tests
            .drain(..)
            .flat_map(|test| kinds::for_strings(spec, test, &numerals, is_numeral))
            .map(with_zero)
            .collect();
        lowered.tests.retain(|test| {
            let clash = kinds::clash(spec, test).map(|cause| stated.place.mistake(cause));
            let is_kept = clash.is_none();
            lowered.mistakes.extend(clash);
            is_kept
        });
    }
}

/// A numeral has digits, if nothing says which. Rules for a grid's diagonal and for the rest of it
/// give its alphabet between them.
fn add_whole_alphabets(all: &mut [Lowered]) {
    let tests: Vec<Test> = all.iter().flat_map(|lowered| lowered.tests.clone()).collect();
    let has_letters = |id: Id| {
        tests
            .iter()
            .any(|test| matches!(test, Test::Alphabet(own, _) | Test::Words(own, _) if *own == id))
    };
    for lowered in all {
        let whole = |test: &Test| {
            if let Test::Is(ids, Property::Numeral | Property::NumeralOrZero) = test {
                return (!has_letters(ids[0]))
                    .then(|| Test::Alphabet(ids[0], (b'0'..=b'9').collect()));
            }
            let Test::LettersAt(spot @ Spot { is_excepted: true, .. }, others) = test else {
                return None;
            };
            let own = tests.iter().find_map(|test| match test {
                Test::LettersAt(same, letters)
                    if *same == Spot { is_excepted: false, ..spot.clone() } =>
                {
                    Some(letters)
                }
                _ => None,
            })?;
            Some(Test::Alphabet(
                spot.id,
                (0..=u8::MAX).filter(|it| own.contains(it) || others.contains(it)).collect(),
            ))
        };
        let alphabets: Vec<Test> = lowered.tests.iter().filter_map(whole).collect();
        lowered.tests.extend(alphabets);
    }
}

fn is_of_graph(claim: &Claim) -> bool {
    matches!(claim, Claim::Is(subject, traits) if subject.noun == Noun::Graph || traits.iter().any(|(found, _)| found.is_of_graph()))
}

/// Whether a hint gives what no rule so far does: a bound on that side, or letters.
fn is_unsaid(spec: &InputSpec, hint: &Test) -> bool {
    let mut known = spec.rules.iter().map(|rule| &rule.test);
    match hint {
        Test::Compare(left, relation, right) if *relation != Relation::Unequal => {
            let Some(owner) = spec.owner([left, right]) else { return false };
            let is_upper = left.mentions(owner);
            !known.any(|test| match test {
                Test::Compare(left, relation, right) if *relation != Relation::Unequal => {
                    let (near, far) = if is_upper { (left, right) } else { (right, left) };
                    near.mentions(owner) || (far.mentions(owner) && (*relation == Relation::Equal || matches!(far, Expr::Abs(_)) && spec.is_number(owner)))
                }
                _ => matches!(test, Test::Among(..) | Test::Words(..)) && test.ids() == [owner],
            })
        }
        Test::Alphabet(id, _) | Test::Words(id, _) | Test::Among(id, _) => {
            !known.any(|test| matches!(test, Test::Alphabet(same, _) | Test::Words(same, _) | Test::Among(same, _) if same == id))
        }
        Test::If(..) | Test::Any(_) | Test::Path(_) | Test::Count(..) => false,
        _ => !known.any(|test| test == hint),
    }
}

/// Notes each `n` in "a string of length n" that is not itself in the input.
pub fn name_lengths(names: &mut Names, claims: &[Stated]) {
    for stated in claims {
        let Claim::Is(subject, traits) = &stated.claim else { continue };
        let [Math::Name(string)] = &subject.listed[..] else { continue };
        for (found, _) in traits {
            if let Trait::Bound(Measure::Length, Sign::EQUAL, Math::Name(length)) = found
                && names
                    .find_in_any_case(&length.name, "")
                    .or(names.find(&length.name, &length.index))
                    .is_none()
                && let Some(term) = names.find(&string.name, &string.index)
            {
                names.add_length(&length.name, term.candidates[0]);
            }
        }
    }
}

/// Adds a declared rule. Two alphabets for one string become the letters that they share.
pub fn add_rule(spec: &mut InputSpec, test: Test) {
    for rule in &mut spec.rules {
        if let (Test::Alphabet(id, known), Test::Alphabet(same, letters)) = (&mut rule.test, &test)
            && id == same
            && known.iter().any(|letter| letters.contains(letter))
        {
            return known.retain(|letter| letters.contains(letter));
        }
    }
    spec.add_rule(test, Origin::Declared);
}
