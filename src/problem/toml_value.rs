//! What the readers of `flipjudge.toml`'s parts have in common.

use toml::Value;

use crate::model::suggestion;

/// The strings of a value that is one, or a list of them.
pub fn strings(value: &Value) -> Option<Vec<String>> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().map(|item| item.as_str().map(str::to_owned)).collect()
}

/// Names the nearest of the `known` keys, or else all of them.
pub fn unknown_key(key: &str, known: &[&str]) -> String {
    match suggestion(key, known) {
        hint if hint.is_empty() => {
            format!("unknown key `{key}`; the keys are {}", known.join(", "))
        }
        hint => format!("unknown key `{key}`{hint}"),
    }
}
