//! Finds the variables that a written name stands for.

use crate::input::expr::Id;
use crate::model::suggestion;

struct Name {
    /// With any fixed subscript: `x1` for `x_1`.
    full: String,
    /// Without it.
    base: String,
    id: Id,
    is_row: bool,
}

#[derive(Default)]
pub struct Names(Vec<Name>);

/// A name in a count or a rule.
#[derive(Clone)]
pub struct Term {
    /// Several, if kinds of query share the name, or if it is `x_i` and there are `x_1` and `x_2`.
    pub candidates: Vec<Id>,
    /// What is written below it, unless that is part of its name.
    pub index: String,
}

pub fn plain(index: &str) -> String {
    index.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

impl Names {
    pub fn add(&mut self, base: &str, full: &str, id: Id, is_row: bool) {
        self.0.push(Name { full: full.into(), base: base.into(), id, is_row });
    }

    /// The fixed subscript of a variable.
    pub fn suffix(&self, id: Id) -> &str {
        self.0.iter().find(|name| name.id == id).map_or("", |name| &name.full[name.base.len()..])
    }

    fn matching(&self, index: &str, test: impl Fn(&Name) -> bool) -> Option<Term> {
        let candidates: Vec<Id> =
            self.0.iter().filter(|name| test(name)).map(|name| name.id).collect();
        (!candidates.is_empty()).then(|| Term { candidates, index: index.into() })
    }

    pub fn find(&self, name: &str, index: &str) -> Option<Term> {
        let full = format!("{name}{}", plain(index));
        let without_letters = format!("{name}{}", plain(&index.replace(['i', 'j'], "")));
        // `c_i` is an element of the row `c`, even where some other value is called `ci`.
        let is_element = index.starts_with(['i', 'j', 'k', 'l']);
        (self.matching(index, |known| is_element && known.is_row && known.full == name))
            .or_else(|| self.matching("", |known| known.full == full))
            .or_else(|| self.matching(index, |known| known.full == name))
            .or_else(|| self.matching("", |known| known.full == without_letters))
            .or_else(|| self.matching("", |known| known.base == name))
            .or_else(|| {
                // `Ai` and `K1` are elements of rows.
                let (last, _) =
                    name.char_indices().last().filter(|(_, last)| "ij01".contains(*last))?;
                let is_row = |known: &Name| known.is_row && known.full == name[..last];
                self.matching(&name[last..], is_row).filter(|_| index.is_empty())
            })
    }

    /// Statements sometimes write `n` in one place and `N` in another.
    pub fn find_in_any_case(&self, name: &str, index: &str) -> Option<Term> {
        self.matching(index, |known| known.full.eq_ignore_ascii_case(name))
    }

    pub fn unknown(&self, name: &str) -> String {
        let hint = suggestion(name, self.0.iter().map(|known| &known.full));
        format!("`{name}` is not in the layout{hint}")
    }
}
