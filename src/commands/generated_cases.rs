//! Makes a number of cases: with the problem's generator, or else from its spec or samples.

use std::path::Path;

use super::session::Session;
use crate::files;
use crate::judge::Role;
use crate::model::{Case, Data, FuzzNote, JudgingNote, Note, Result};
use crate::problem::InputFormat;
use crate::search::{self, Harness};

/// The inputs are written to `folder`.
pub fn make(session: &Session, count: usize, folder: &Path) -> Result<(Vec<Case>, Vec<Note>)> {
    let (problem, seed, count) = (&session.problem, session.seed(), count as u64);
    let format = match (&problem.helpers.generator, session.spec_file()) {
        (Some(_), None) => None,
        (_, file) => Some(InputFormat::required(problem, file)?),
    };
    let source =
        if problem.helpers.generator.is_some() { Role::Generator } else { Role::Reference };
    let roles = [source, Role::Validator];
    let plan = session.plan(&[], &roles, count);
    let judge = session.assemble(plan)?;
    let name = |place: u64| format!("{}{seed}-{}", Case::GENERATED, place + 1);
    let keep = |place: u64, input: Result<&[u8]>| {
        let input = input.map_err(|error| error.on_case(&name(place)))?;
        files::replace(&folder.join(name(place)), input)
    };
    let harness = Harness::new(session.setup(&judge, plan));
    let made = search::make_cases(&harness, format.as_ref(), count, &keep)?;

    let mut notes = judge.log.notes();
    if judge.generator.is_some() {
        notes.extend(JudgingNote::of_repeats(made.distinct, count).map(Into::into));
    } else if !judge.validates_fully {
        notes.extend(format.iter().flat_map(InputFormat::doubts).map(Into::into));
        notes.extend(format.and_then(|format| format.note()).map(Into::into));
    }
    notes.extend(made.notes.into_iter().map(Into::into));
    notes.extend((made.smaller > 0).then(|| FuzzNote::MadeSmaller(made.smaller).into()));
    let case = |name: String| Case {
        options: problem.case_options.clone(),
        validated: true,
        ..Case::new(&name, Data::File(folder.join(&name)), None)
    };
    Ok(((0..count).map(name).map(case).collect(), notes))
}
