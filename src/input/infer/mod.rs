//! Learns from samples what a spec does not say: its whole layout, or only kinds and rules.

mod build;
mod kinds;
mod naming;
mod patterns;
mod ranges;
mod search;
mod shape;
mod survey;

use self::ranges::Ranges;
use super::bounds::Bounds;
use super::document::Document;
use super::error::Mistake;
use super::read::read;
use super::spec::{InputSpec, Kind, Origin, Property, Relation, Spacing, Test};
use super::validate::Validator;

/// A sample's place in its list, and what is wrong with it.
pub type Misfit = (usize, Mistake);

/// The simplest spec that all the samples keep. `None` if they are all blank.
pub fn infer(samples: &[&[u8]]) -> Option<InputSpec> {
    let mut samples = samples.to_vec();
    samples.retain(|sample| !sample.trim_ascii().is_empty());
    let lines: Vec<_> = samples
        .iter()
        .map(|sample| shape::lines(sample))
        .filter(|lines| !lines.is_empty())
        .collect();
    if lines.is_empty() {
        return None;
    }
    let mut spec = complete(build::spec(&search::simplest(&lines), &lines), &samples).ok()?;
    naming::name_values(&mut spec);
    Some(spec)
}

fn read_all(spec: &InputSpec, samples: &[&[u8]]) -> Result<Vec<Document>, Misfit> {
    let document = |(at, sample): (usize, &&[u8])| {
        read(spec, sample).map(|reading| reading.document).map_err(|mistake| (at, mistake))
    };
    samples.iter().enumerate().map(document).collect()
}

/// Gives every variable a kind and bounds, and every string its letters.
pub fn complete(mut spec: InputSpec, samples: &[&[u8]]) -> Result<InputSpec, Misfit> {
    let words = read_all(&spec, samples)?;
    let unsure = kinds::settle(&mut spec, &words);
    let mut documents = read_all(&spec, samples)?;
    let strings: Vec<_> =
        unsure.into_iter().filter(|&id| kinds::is_digit_string(&spec, &documents, id)).collect();
    if !strings.is_empty() {
        strings.into_iter().for_each(|id| spec.variables[id].kind = Kind::Text);
        documents = read_all(&spec, samples)?;
    }

    // A row of characters has its length from the layout, which is no rule about its letters.
    let mut is_free = vec![true; spec.variables.len()];
    for rule in &spec.rules {
        if !matches!(&rule.test, Test::Compare(left, Relation::Equal, _) if left.ids().iter().all(|&id| spec.kind(id) == Kind::Text))
        {
            rule.test.ids().into_iter().for_each(|id| is_free[id] = false);
        }
    }
    for id in spec.ids() {
        let has_letters = spec.rules.iter().any(|rule| matches!(rule.test, Test::Alphabet(other, _) | Test::Words(other, _) if other == id));
        if spec.kind(id) == Kind::Text && !has_letters {
            spec.rules.extend(patterns::of_text(&spec, &documents, id, is_free[id]));
        }
    }
    let mut of_rows: Vec<_> = spec
        .ids()
        .filter(|&id| is_free[id] && spec.is_value(id))
        .flat_map(|id| patterns::of_row(&spec, &documents, id))
        .collect();
    // A sure permutation settles its own bounds.
    spec.rules.extend(of_rows.extract_if(.., |rule| {
        rule.origin == Origin::Shown && matches!(rule.test, Test::Is(_, Property::Permutation))
    }));

    let (bounds, surveys) = (Bounds::new(&spec), survey::survey(&spec, &documents));
    let ranges =
        Ranges { spec: &spec, bounds: &bounds, surveys: &surveys, is_free: &is_free }.rules();
    spec.rules.extend(ranges);
    let of_groups = patterns::of_groups(&spec, &documents, &is_free);
    // The order in which edges are listed means nothing.
    let in_graphs: Vec<_> = (of_groups.iter())
        .filter(|rule| rule.origin == Origin::Shown && matches!(&rule.test, Test::Is(_, property) if property.is_of_graph() || property.is_of_matrix()))
        .flat_map(|rule| rule.test.ids())
        .collect();
    of_rows.retain(|rule| !in_graphs.contains(&rule.test.ids()[0]));
    spec.rules.extend(of_rows.into_iter().chain(of_groups));

    // A guess that some sample breaks is no use, whatever led to it.
    let validator = Validator::new(spec.clone());
    let broken: Vec<Vec<bool>> =
        documents.iter().map(|document| validator.broken_rules(document)).collect();
    let mut kept = (0..).map(|rule| broken.iter().all(|broken| !broken[rule]));
    spec.rules.retain(|rule| kept.next() == Some(true) || rule.origin == Origin::Declared);
    spec.spacing = Spacing::learn(&spec, samples);
    Ok(spec)
}
