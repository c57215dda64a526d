//! The values that the user hands over, by key.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;
use zeroize::Zeroizing;

/// The user's own values, each under a key that says what it is.
///
/// ```
/// let data = maskagent_core::Data::from([("name", "Ann Keller"), ("email", "ann@example.com")]);
/// assert_eq!(format!("{data:?}"), "Data(2 values)");
/// ```
#[derive(Clone, Default, JsonSchema)]
#[schemars(inline, with = "serde_json::Map<String, Value>", description = "")]
pub struct Data(Vec<(String, Zeroizing<String>)>);

impl Data {
    /// Adds a value, or replaces the one under the same key.
    pub fn insert(&mut self, key: impl Into<String>, value: impl Into<String>) {
        let (key, value) = (key.into(), Zeroizing::new(value.into()));
        match self.0.iter_mut().find(|(known, _)| *known == key) {
            Some((_, old)) => *old = value,
            None => self.0.push((key, value)),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    fn flatten(&mut self, key: String, value: Value) {
        let child = |name: &str| format!("{key} {name}").trim_start().to_owned();
        match value {
            Value::Null => {}
            Value::String(text) => self.insert(key, text),
            Value::Object(map) => map.into_iter().for_each(|(k, v)| self.flatten(child(&k), v)),
            Value::Array(items) => {
                (1..).zip(items).for_each(|(n, v)| self.flatten(child(&format!("#{n}")), v));
            }
            other => self.insert(key, other.to_string()),
        }
    }
}

impl<K: Into<String>, V: Into<String>> FromIterator<(K, V)> for Data {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let mut data = Self::default();
        pairs.into_iter().for_each(|(key, value)| data.insert(key, value));
        data
    }
}

impl<K: Into<String>, V: Into<String>, const N: usize> From<[(K, V); N]> for Data {
    fn from(pairs: [(K, V); N]) -> Self {
        pairs.into_iter().collect()
    }
}

/// Reads a JSON object. Nested keys are joined, so `{"card": {"number": ..}}` gives "card number".
impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        if !value.is_object() {
            return Err(de::Error::custom("data must map keys to values"));
        }
        let mut data = Self::default();
        data.flatten(String::new(), value);
        Ok(data)
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Data({} values)", self.0.len())
    }
}
