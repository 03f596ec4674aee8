//! Names the values of an inferred layout as a statement might.

use crate::input::bounds::Bounds;
use crate::input::expr::Id;
use crate::input::spec::{InputSpec, Kind, Origin, Test};

pub fn name_values(spec: &mut InputSpec) {
    let bounds = Bounds::new(spec);
    let counts = |id: Id, part: &str| {
        let is_counted =
            |repeat: Id| bounds.of[repeat].count.as_ref().is_some_and(|count| count.mentions(id));
        spec.ids().any(|repeat| spec.variables[repeat].name == part && is_counted(repeat))
    };
    let is_limit = |id: Id| {
        spec.rules.iter().any(|rule| {
            matches!(&rule.test, Test::Compare(left, _, right) if rule.origin == Origin::Shown && right.mentions(id) && left.ids().iter().any(|&other| spec.scope(other) > spec.scope(id)))
        })
    };
    let is_graph = |id: Id| {
        spec.rules.iter().any(|rule| matches!(&rule.test, Test::Is(ids, property) if property.is_of_graph() && ids.contains(&id)))
    };
    let mut names: Vec<String> = Vec::new();
    for id in spec.ids() {
        let has_mates = spec.scope(id).is_some_and(|scope| spec.inside(scope).len() > 1);
        let letters = match () {
            () if !spec.is_value(id) => {
                names.push(spec.variables[id].name.clone());
                continue;
            }
            () if counts(id, "case") => "T",
            () if counts(id, "query") => "Q",
            () if spec.kind(id) == Kind::Text => "STUV",
            () if bounds.of[id].is_count || is_limit(id) => "NMQKL",
            () if is_graph(id) => "uvpq",
            () if spec.is_in_row(id) && has_mates => "abcdefghxyzw",
            () if spec.is_in_row(id) => "ABCDEFG",
            () => "XYZWPR",
        };
        let plain = letters.chars().map(String::from);
        let numbered = (2..).map(|number| format!("{}{number}", &letters[..1]));
        names.extend(plain.chain(numbered).find(|name| !names.contains(name)));
    }
    spec.variables.iter_mut().zip(names).for_each(|(variable, name)| variable.name = name);
}
