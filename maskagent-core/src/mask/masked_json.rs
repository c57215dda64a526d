//! JSON that a model may see, such as a schema. Each of its strings and keys is [`Masked`].

use serde_json::{Number, Value};

use super::{Masked, Redactor, masked};

#[derive(Clone, Default)]
pub(crate) enum MaskedJson {
    #[default]
    Null,
    Flag(bool),
    Number(Number),
    Text(Masked),
    List(Vec<Self>),
    Object(Vec<(Masked, Self)>),
}

impl MaskedJson {
    /// JSON that is part of the program, such as the table of actions.
    pub(crate) fn fixed(value: &'static Value) -> Self {
        Self::converted(value, &mut Masked::fixed)
    }

    /// `value`, with each of its strings and keys passed through `mask`.
    pub(crate) fn converted<'a>(value: &'a Value, mask: &mut dyn FnMut(&'a str) -> Masked) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Flag(*flag),
            Value::Number(number) => Self::Number(number.clone()),
            Value::String(text) => Self::Text(mask(text)),
            Value::Array(items) => {
                Self::List(items.iter().map(|item| Self::converted(item, mask)).collect())
            }
            Value::Object(map) => Self::Object(
                map.iter().map(|(key, item)| (mask(key), Self::converted(item, mask))).collect(),
            ),
        }
    }

    pub(crate) fn object<const N: usize>(entries: [(&'static str, Self); N]) -> Self {
        Self::Object(entries.map(|(key, value)| (Masked::fixed(key), value)).into())
    }

    pub(crate) fn texts(texts: impl IntoIterator<Item = Masked>) -> Self {
        Self::List(texts.into_iter().map(Self::Text).collect())
    }

    /// The keys and values of an object.
    pub(crate) fn entries(&self) -> &[(Masked, Self)] {
        if let Self::Object(entries) = self { entries } else { &[] }
    }

    pub(crate) fn get(&self, key: &str) -> &Self {
        let entry = self.entries().iter().find(|(name, _)| *name == key);
        entry.map_or(&Self::Null, |(_, value)| value)
    }

    /// Replaces the value under a key of an object, or adds it at the end.
    pub(crate) fn set(&mut self, key: &'static str, value: Self) {
        let Self::Object(entries) = self else { return };
        match entries.iter_mut().find(|(name, _)| *name == key) {
            Some((_, old)) => *old = value,
            None => entries.push((Masked::fixed(key), value)),
        }
    }

    /// Written out as JSON.
    pub(crate) fn to_text(&self) -> Masked {
        let entry =
            |(key, item): &(Masked, Self)| masked!("{}:{}", key.json_string(), item.to_text());
        match self {
            Self::Text(text) => text.json_string(),
            Self::List(items) => {
                masked!("[{}]", Masked::join(items.iter().map(Self::to_text), ","))
            }
            Self::Object(entries) => {
                masked!("{{}}", Masked::join(entries.iter().map(entry), ","))
            }
            Self::Null | Self::Flag(_) | Self::Number(_) => {
                let mut text = Masked::default();
                text.exempt(&self.to_value().to_string());
                text
            }
        }
    }

    pub(crate) fn to_value(&self) -> Value {
        self.to_value_with(&mut Masked::to_string)
    }

    /// As it is sent: with the values masked that became known after it was made.
    pub(crate) fn rescanned(&self, redactor: &mut Redactor) -> Value {
        self.to_value_with(&mut |text| redactor.rescan(text).into())
    }

    fn to_value_with(&self, write: &mut dyn FnMut(&Masked) -> String) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Flag(flag) => Value::Bool(*flag),
            Self::Number(number) => Value::Number(number.clone()),
            Self::Text(text) => Value::String(write(text)),
            Self::List(items) => items.iter().map(|item| item.to_value_with(write)).collect(),
            Self::Object(entries) => {
                entries.iter().map(|(key, item)| (write(key), item.to_value_with(write))).collect()
            }
        }
    }
}

impl From<&'static str> for MaskedJson {
    fn from(text: &'static str) -> Self {
        Self::Text(Masked::fixed(text))
    }
}

impl From<usize> for MaskedJson {
    fn from(number: usize) -> Self {
        Self::Number(number.into())
    }
}
