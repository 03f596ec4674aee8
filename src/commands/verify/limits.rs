//! The values that the tests reach, beside what the statement and the validators allow.

use crate::commands::session::Session;
use crate::input::{Extremes, InputSpec};
use crate::judge::Judge;
use crate::model::report::{Flaw, ValueRange, VerifyReport};
use crate::model::{Result, VerifyNote, text, units};
use crate::problem::{InputFormat, Problem};
use crate::{files, statement};

/// What says what an input is.
enum Source {
    Statement,
    /// A spec file, which is as binding as a validator.
    Spec(String),
    /// The tests give the layout, and a statement the limits.
    Both,
    Tests,
}

/// Only the samples help to read a statement: a rule that a test breaks must not be dropped for it.
fn read(session: &Session) -> Result<Option<(InputSpec, Source)>> {
    let (problem, file) = (&session.problem, session.problem.spec_file());
    let stated = match (problem.statement.as_ref().filter(|it| Some(&*it.file) == file), file) {
        (Some(stated), _) => {
            let mut samples =
                Vec::from_iter(stated.page.samples.iter().map(|it| it.input.clone().into_bytes()));
            for case in problem.cases.iter().filter(|case| case.name.starts_with("sample")) {
                samples.push(problem.load(case)?.test.input);
            }
            let samples = Vec::from_iter(samples.iter().map(Vec::as_slice));
            let reading = statement::read_statement(stated.page.sections.wording(), &samples);
            reading.map(|spec| (spec, Source::Statement))
        }
        (None, Some(file)) => {
            let spec = statement::read_spec(&files::read_source(file)?, &[]);
            spec.ok().map(|spec| (spec, Source::Spec(files::shown(file))))
        }
        (None, None) => None,
    };
    match stated.filter(|(spec, _)| !spec.inferred) {
        None => Ok(InputFormat::of(problem, &[])?.map(|InputFormat { spec, .. }| {
            let source = if spec.has_declared_limits() { Source::Both } else { Source::Tests };
            (spec, source)
        })),
        stated => Ok(stated),
    }
}

pub fn check(session: &Session, judge: &Judge, report: &mut VerifyReport) -> Result<()> {
    let (problem, cases) = (&session.problem, &session.problem.cases);
    let Some((spec, source)) = read(session)? else {
        report.not_reached.push("the limits: the layout of the input is not known".into());
        return Ok(());
    };
    let declared = spec.without_guesses();
    let read = judge.map(session.progress, ("reading tests", cases.len()), |_, index| {
        let input = problem.load(&cases[index])?.test.input;
        Ok((spec.extremes(&input), declared.validate(&input).err()))
    })?;
    let (mut groups, mut all) = (Vec::<(&str, Extremes)>::new(), Extremes::default());
    let (mut breaches, mut unread) = (Vec::new(), 0_usize);
    for (case, (extremes, mistake)) in cases.iter().zip(read) {
        breaches.extend(mistake.map(|it| Flaw { case: case.name.clone(), detail: it.to_string() }));
        unread += usize::from(extremes.is_none());
        let (group, extremes) = (&*case.options.group, extremes.unwrap_or_default());
        all.add(&extremes);
        match groups.iter_mut().find(|(name, _)| *name == group) {
            Some((_, own)) => own.add(&extremes),
            None => groups.push((group, extremes)),
        }
    }
    report.ranges = groups.iter().flat_map(|(group, it)| rows(&spec, group, it)).collect();
    if unread > 0 {
        let unread = units::counted(unread, "test");
        report.not_reached.push(format!("the values of {unread}, whose layout was not understood"));
    }
    add_breaches(breaches, &source, report);
    report.not_reached.extend(match source {
        Source::Tests => Some("the statement's limits: none could be read; give --spec".into()),
        Source::Both => {
            Some("whether the tests keep the statement: its layout could not be read".into())
        }
        Source::Statement | Source::Spec(_) => None,
    });
    if !matches!(source, Source::Tests) {
        compare(problem, judge, &spec, (&all, unread == 0), report);
    }
    Ok(())
}

fn rows(spec: &InputSpec, group: &str, extremes: &Extremes) -> Vec<ValueRange> {
    let rows = spec.ranges(extremes).into_iter().map(|range| {
        let ([least, most], [least_allowed, most_allowed]) = (range.seen, range.allowed);
        let (group, name) = (group.into(), range.name);
        ValueRange { group, name, least, most, least_allowed, most_allowed }
    });
    rows.collect()
}

/// A statement may have been misread, so a test that breaks it is only warned of.
fn add_breaches(breaches: Vec<Flaw>, source: &Source, report: &mut VerifyReport) {
    let validity = &mut report.validity;
    match (source, breaches.first()) {
        (Source::Spec(file), _) if validity.validators.is_empty() => {
            (validity.validators, validity.checked) = (vec![file.clone()], report.cases);
            validity.invalid = breaches;
        }
        (Source::Both | Source::Tests, _) | (_, None) => {}
        (_, Some(first)) => report.head.add_notes([VerifyNote::BreaksStatement {
            cases: text::some_of(breaches.iter().map(|it| it.case.clone())),
            first: first.case.clone(),
            cause: first.detail.clone(),
        }]),
    }
}

/// The statement's limits against the tests' `extremes`, if those are whole, and against the validators.
fn compare(
    problem: &Problem,
    judge: &Judge,
    spec: &InputSpec,
    (extremes, is_whole): (&Extremes, bool),
    report: &mut VerifyReport,
) {
    let listed = |items: Vec<String>| (!items.is_empty()).then(|| items.join(", "));
    let short = listed(spec.limits_not_reached(extremes)).filter(|_| is_whole);
    report.head.add_notes(short.map(VerifyNote::LimitsNotReached));
    let unread = |it: &String| format!("the statement's sentence `{}`", text::brief(it, 100));
    report.not_reached.extend(spec.unread().iter().map(unread));
    if !judge.validates_fully {
        return;
    }
    let found = spec.disagreements(extremes, &mut judge.validity_test(problem));
    report.head.add_notes(listed(found.taken).map(VerifyNote::ValidatorIsLax));
    report.head.add_notes(listed(found.refused).map(VerifyNote::ValidatorIsStrict));
    if found.cut_short {
        report.not_reached.push("some limits were not tried on the validators, for time".into());
    }
}
