//! A JSON Schema of the caller's, for extracted data or a tool's arguments.
//!
//! A model writes placeholders where the caller expects values, so only the structure is checked.
//! A test of a real value's length or pattern would tell the model something about it.

use serde_json::{Map, Value};

use crate::error::{Result, error, quoting};
use crate::mask::{Masked, MaskedJson, Redactor};
use crate::text::listed;

const MAX_DEPTH: usize = 32;
const MAX_NODES: usize = 5_000;
/// Keywords whose values are data or prose, and not schemas.
const WORDS: [&str; 5] = ["description", "title", "enum", "const", "required"];
const KEPT: [&str; 5] = ["type", "minimum", "maximum", "minItems", "maxItems"];
const NESTED: [&str; 5] = ["items", "additionalProperties", "anyOf", "oneOf", "allOf"];

/// The schema with its references resolved, and only the keywords that are checked.
#[derive(Clone)]
pub(crate) struct Shape(Value);

fn resolve(schema: &Value, root: &Value, depth: usize, left: &mut usize) -> Result<Value> {
    if *left == 0 || depth > MAX_DEPTH {
        return Err(error!(
            InvalidOption,
            "the schema refers to itself, or is past {} levels or {} parts", MAX_DEPTH, MAX_NODES
        ));
    }
    *left -= 1;
    let mut inner = |schema: &Value| resolve(schema, root, depth + 1, left);
    let keywords = match schema {
        Value::Bool(_) => return Ok(schema.clone()),
        Value::Array(all) if depth > 0 => return all.iter().map(inner).collect(),
        Value::Object(keywords) => keywords,
        _ => return Err(error!(InvalidOption, "a JSON Schema must be an object")),
    };
    let mut kept = Map::new();
    for (key, value) in keywords {
        let value = match (key.as_str(), value) {
            ("$ref", _) => {
                let target = value.as_str().and_then(|path| root.pointer(path.strip_prefix('#')?));
                let target = target.ok_or_else(|| {
                    error!(InvalidOption, "a $ref of the schema does not point into it")
                })?;
                kept.extend(inner(target)?.as_object().cloned().unwrap_or_default());
                continue;
            }
            ("properties", Value::Object(all)) => all
                .iter()
                .map(|(name, schema)| Ok((name.clone(), inner(schema)?)))
                .collect::<Result<_>>()?,
            (key, _) if NESTED.contains(&key) => inner(value)?,
            (key, _) if WORDS.contains(&key) || KEPT.contains(&key) => value.clone(),
            _ => continue,
        };
        kept.insert(key.clone(), value);
    }
    Ok(kept.into())
}

/// A schema with its keywords as literals, and all that the caller wrote passed through the redactor.
fn mask(schema: &Value, redactor: &mut Redactor) -> MaskedJson {
    const TYPES: &str = "object array string number integer boolean null";
    let keywords = match schema {
        Value::Object(keywords) => keywords,
        Value::Array(all) => {
            return MaskedJson::List(all.iter().map(|item| mask(item, redactor)).collect());
        }
        other => return MaskedJson::converted(other, &mut |text| redactor.mask(text)),
    };
    let mut masked = MaskedJson::object([]);
    for (key, value) in keywords {
        let mut known = WORDS.into_iter().chain(KEPT).chain(NESTED).chain(["properties"]);
        let Some(keyword) = known.find(|keyword| keyword == key) else { continue };
        let value = match (keyword, value) {
            ("properties", Value::Object(all)) => {
                let property =
                    |(name, inner): (&String, &Value)| (redactor.mask(name), mask(inner, redactor));
                MaskedJson::Object(all.iter().map(property).collect())
            }
            _ if NESTED.contains(&keyword) => mask(value, redactor),
            _ => MaskedJson::converted(value, &mut |text| match listed(text, TYPES) {
                Some(name) if keyword == "type" => Masked::fixed(name),
                _ => redactor.mask(text),
            }),
        };
        masked.set(keyword, value);
    }
    masked
}

fn has_type(value: &Value, name: &Value) -> bool {
    match name.as_str() {
        Some("object") => value.is_object(),
        Some("array") => value.is_array(),
        Some("string") => value.is_string(),
        Some("number") => value.is_number(),
        Some("integer") => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        Some("boolean") => value.is_boolean(),
        Some("null") => value.is_null(),
        _ => name.as_array().is_none_or(|names| names.iter().any(|name| has_type(value, name))),
    }
}

/// Checks a model's value against a [masked](Shape::masked) schema. `path` names it in the error.
pub(crate) fn check_shape(value: &Value, schema: &Value, path: &str) -> Result<()> {
    let list = |key: &str| schema[key].as_array().into_iter().flatten();
    let within = |size: Option<f64>, least: &str, most: &str| {
        size.is_none_or(|size| {
            schema[least].as_f64().is_none_or(|least| size >= least)
                && schema[most].as_f64().is_none_or(|most| size <= most)
        })
    };
    let fits_any = |key| {
        schema[key].is_null() || list(key).any(|inner| check_shape(value, inner, path).is_ok())
    };
    let missing = list("required")
        .find(|key| value.is_object() && key.as_str().is_some_and(|key| value.get(key).is_none()));
    let fault = match missing {
        _ if *schema == false => Some("is not allowed".into()),
        _ if !has_type(value, &schema["type"]) => {
            Some(format!("must be of type {}", schema["type"]))
        }
        Some(key) => Some(format!("lacks {key}")),
        _ if schema["enum"].is_array() && !list("enum").any(|choice| choice == value) => {
            Some(format!("must be one of {}", schema["enum"]))
        }
        _ if schema.get("const").is_some_and(|only| only != value) => {
            Some(format!("must be {}", schema["const"]))
        }
        _ if !within(value.as_f64(), "minimum", "maximum") => Some("is out of range".into()),
        _ if !within(value.as_array().map(|all| all.len() as f64), "minItems", "maxItems") => {
            Some("has too few or too many items".into())
        }
        _ if !fits_any("anyOf") || !fits_any("oneOf") => Some("fits none of its forms".into()),
        _ => None,
    };
    if let Some(fault) = fault {
        return Err(quoting!(InvalidAction, "{path:.200} {fault:.400}"));
    }
    list("allOf").try_for_each(|inner| check_shape(value, inner, path))?;
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        check_shape(item, &schema["items"], &format!("{path}[{index}]"))?;
    }
    for (key, item) in value.as_object().into_iter().flatten() {
        let inner = schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
        check_shape(item, inner, &format!("{path}.{key}"))?;
    }
    Ok(())
}

impl Shape {
    pub(crate) fn new(schema: &Value) -> Result<Self> {
        resolve(schema, schema, 0, &mut MAX_NODES.clone()).map(Self)
    }

    /// The schema as a model may see it.
    pub(crate) fn masked(&self, redactor: &mut Redactor) -> MaskedJson {
        mask(&self.0, redactor)
    }
}
