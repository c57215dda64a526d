//! Ollama's list of installed models, and the choice among them.

use serde::Deserialize;

/// Up to this many billion parameters, a model still answers briskly on a laptop.
const COMFORTABLE: f64 = 15.0;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Installed {
    pub name: String,
    remote_host: Option<String>,
    details: Details,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Details {
    family: String,
    parameter_size: String,
}

pub(super) fn is_cloud_name(name: &str) -> bool {
    name.ends_with(":cloud") || name.ends_with("-cloud")
}

impl Installed {
    pub(super) fn is_called(&self, name: &str) -> bool {
        let own = self.name.strip_suffix(":latest").filter(|_| !name.contains(':'));
        own.unwrap_or(&self.name).eq_ignore_ascii_case(name)
    }

    pub(super) fn is_remote(&self) -> bool {
        is_cloud_name(&self.name) || self.remote_host.as_ref().is_some_and(|host| !host.is_empty())
    }

    /// Its size in billions of parameters, from "1.7B" or "135M".
    pub(super) fn billions(&self) -> Option<f64> {
        let size = &self.details.parameter_size;
        let scaled =
            |unit, factor: f64| Some(size.strip_suffix(unit)?.parse::<f64>().ok()? * factor);
        scaled('B', 1.0).or_else(|| scaled('M', 1e-3)).or_else(|| scaled('T', 1e3))
    }
}

/// The local chat model most likely to do well: a general one, as large as is comfortable.
pub(super) fn pick(models: &[Installed]) -> Option<&Installed> {
    let is_named =
        |model: &Installed, words: &[&str]| words.iter().any(|word| model.name.contains(word));
    let chats = |model: &&Installed| {
        !model.is_remote()
            && !model.details.family.contains("bert")
            && !is_named(model, &["embed", "rerank", "guard"])
    };
    let merit = |model: &Installed| {
        let size = model.billions().unwrap_or(1.0);
        let specialist =
            if is_named(model, &["code", "base", "llava", "math", "ocr"]) { 0.3 } else { 1.0 };
        specialist * if size <= COMFORTABLE { size } else { 3.0 + COMFORTABLE / size }
    };
    models.iter().filter(chats).max_by(|a, b| merit(a).total_cmp(&merit(b)))
}
