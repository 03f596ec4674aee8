//! A YAML document of any shape.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

/// A YAML value. Unlike JSON's, a map's key may be a number, or null for a test with no name.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a key must be a name or a whole number")]
pub enum Node {
    Map(BTreeMap<Option<Key>, Node>),
    List(Vec<Node>),
    Scalar(Value),
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(untagged)]
pub enum Key {
    Text(String),
    Number(i64),
    Flag(bool),
}

impl Node {
    pub fn into_value(self) -> Value {
        let name = |key| match key {
            Some(Key::Text(text)) => text,
            Some(Key::Number(number)) => number.to_string(),
            Some(Key::Flag(flag)) => flag.to_string(),
            None => String::new(),
        };
        match self {
            Self::Map(map) => {
                map.into_iter().map(|(key, it)| (name(key), it.into_value())).collect()
            }
            Self::List(items) => items.into_iter().map(Self::into_value).collect(),
            Self::Scalar(value) => value,
        }
    }
}
