//! Reads a package's YAML files, within limits.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::files;
use crate::model::{Error, Note, PackageNote, Result, nearest, text, units};

pub const MAX_BYTES: u64 = units::MIB;
const MAX_DEPTH: usize = 32;
/// Counted after aliases are expanded.
const MAX_NODES: usize = 100_000;
/// No longer key is a misspelling of a known one.
const MAX_TYPO_BYTES: usize = 40;
/// Each case may have a file of its own, so only the first few with unknown keys get a note.
const MAX_NOTES: usize = 5;

/// An empty file is the default value.
pub fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    parse(path, &text_of(path)?)
}

pub fn text_of(path: &Path) -> Result<String> {
    files::settings_text(&files::read(path, MAX_BYTES)?).map_err(|cause| Error::file(path, cause))
}

/// `path` is what an error names.
pub fn parse<T: DeserializeOwned + Default>(path: &Path, text: &str) -> Result<T> {
    let options = serde_saphyr::options! {
        with_snippet: false,
        strict_booleans: true,
        budget: serde_saphyr::budget! { max_depth: MAX_DEPTH, max_nodes: MAX_NODES },
    };
    let parsed: Option<T> =
        serde_saphyr::from_str_with_options(text, options).map_err(|error| {
            Error::file(path, error.render_with_formatter(&serde_saphyr::UserMessageFormatter))
        })?;
    Ok(parsed.unwrap_or_default())
}

/// The keys of a map that its struct has no field for.
pub type Others = BTreeMap<String, IgnoredAny>;

/// A key that looks like a typo for one in `significant` is an error, since ignoring it would change
/// verdicts. Any other that is not in `harmless` gets a note: real packages have their own keys.
pub fn check_keys(
    path: &Path,
    others: &Others,
    significant: &[&str],
    harmless: &[&str],
    notes: &mut Vec<Note>,
) -> Result<()> {
    let is_known = |key: &str| harmless.contains(&key) || significant.contains(&key);
    let unknown: Vec<&String> = others.keys().filter(|key| !is_known(key)).collect();
    for key in unknown.iter().filter(|key| key.len() <= MAX_TYPO_BYTES) {
        let known = nearest(key, significant.iter().chain(harmless));
        if let Some(meant) = known.filter(|known| significant.contains(known)) {
            return Err(Error::file(path, format!("unknown key `{key}`; did you mean `{meant}`?")));
        }
    }
    let is_of_keys = |note: &&Note| matches!(note, Note::Package(PackageNote::UnknownKeys { .. }));
    if !unknown.is_empty() && notes.iter().filter(is_of_keys).count() < MAX_NOTES {
        let keys = text::some_of(unknown.iter().map(|key| format!("`{}`", text::brief(key, 40))));
        let note = PackageNote::UnknownKeys { keys, file: files::name_of(path) }.into();
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
    Ok(())
}

/// Arguments: one string of words, a list, or a map from a program's name to either.
#[derive(Clone, Debug, PartialEq)]
pub enum Words {
    All(Vec<String>),
    ByName(BTreeMap<String, Words>),
}

impl Words {
    /// The words, where they are not by name.
    pub fn plain(&self) -> Option<&[String]> {
        match self {
            Self::All(words) => Some(words),
            Self::ByName(_) => None,
        }
    }

    /// The same, of a key that may be absent.
    pub fn list(words: &Option<Self>) -> Option<Vec<String>> {
        words.as_ref().map_or(Some(&[][..]), Self::plain).map(<[_]>::to_vec)
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        from.deserialize_any(WordsVisitor)
    }
}

struct WordsVisitor;

impl<'de> Visitor<'de> for WordsVisitor {
    type Value = Words;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string or a list of strings")
    }

    fn visit_str<E>(self, text: &str) -> std::result::Result<Words, E> {
        Ok(Words::All(text.split_whitespace().map(str::to_owned).collect()))
    }

    fn visit_u64<E>(self, number: u64) -> std::result::Result<Words, E> {
        Ok(Words::All(vec![number.to_string()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<Words, A::Error> {
        // Asking for strings keeps a number such as `0.10` as it was written.
        std::iter::from_fn(|| items.next_element::<String>().transpose())
            .collect::<std::result::Result<_, _>>()
            .map(Words::All)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> std::result::Result<Words, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose())
            .collect::<std::result::Result<_, _>>()
            .map(Words::ByName)
    }
}
