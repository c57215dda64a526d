//! A server's list of models, and the choice among them.

use serde_json::Value;

use super::wire::items;

/// Up to this many billion parameters, a model still answers briskly on a laptop.
const COMFORTABLE: f64 = 15.0;

/// What a server says of a model. Each server says other things.
#[derive(Clone, Default)]
pub(super) struct Listed {
    pub name: String,
    /// Ollama forwards it to another machine.
    pub forwarded: bool,
    pub billions: Option<f64>,
    pub context_tokens: Option<usize>,
    pub vision: Option<bool>,
    pub tools: Option<bool>,
    pub thinks: Option<bool>,
    pub is_encoder: bool,
}

/// The models in Ollama's, OpenAI's or Anthropic's list.
pub(super) fn read_list(body: &str) -> Option<Vec<Listed>> {
    let list: Value = serde_json::from_str(body).ok()?;
    let models = list.get("data").or(list.get("models"))?;
    Some(items(models).filter_map(Listed::read).collect())
}

/// Billions of parameters, from "1.7B" or "135m".
fn billions(size: &str) -> Option<f64> {
    let scaled = |units: [char; 2], factor: f64| {
        let number =
            size.strip_suffix(units).filter(|n| n.starts_with(|c: char| c.is_ascii_digit()));
        Some(number?.parse::<f64>().ok()? * factor)
    };
    scaled(['B', 'b'], 1.0).or_else(|| scaled(['M', 'm'], 1e-3)).or_else(|| scaled(['T', 't'], 1e3))
}

/// Whether Ollama's description of a model names another machine that runs it.
fn is_forwarded(model: &Value) -> bool {
    model["remote_host"].as_str().is_some_and(|host| !host.is_empty())
}

impl Listed {
    /// What the name alone tells.
    pub(super) fn named(name: &str) -> Self {
        let mut sizes = name.split([':', '-', '_', '/']).filter_map(billions);
        // Ollama reads this ending whatever its case, and whatever spaces stand around it.
        let ending = name.rsplit([':', '-']).next().unwrap_or_default();
        Self {
            name: name.into(),
            forwarded: ending != name && ending.trim().eq_ignore_ascii_case("cloud"),
            // A tiny size is something else: the "1m" of "qwen2.5-1m" is the context's length.
            billions: sizes.find(|&size| size > 0.05),
            ..Self::default()
        }
    }

    fn read(model: &Value) -> Option<Self> {
        let named = Self::named(model["id"].as_str().or(model["name"].as_str())?);
        let counted = model["meta"]["n_params"].as_f64().map(|count| count / 1e9);
        let stated = model["details"]["parameter_size"].as_str().and_then(billions);
        let contexts = [
            &model["max_input_tokens"],
            &model["max_model_len"],
            &model["meta"]["n_ctx"],
            &model["context_length"],
        ];
        let context = contexts.iter().find_map(|n| n.as_u64().filter(|&n| n > 0));
        let family = model["details"]["family"].as_str().unwrap_or_default();
        let lists = |list: &Value, what: &str| Some(list.as_array()?.contains(&what.into()));
        let takes_pictures = lists(&model["architecture"]["input_modalities"], "image");
        Some(Self {
            forwarded: named.forwarded || is_forwarded(model),
            billions: counted.or(stated).or(named.billions),
            context_tokens: context.map(|n| n as usize),
            vision: model["capabilities"]["image_input"]["supported"].as_bool().or(takes_pictures),
            tools: lists(&model["supported_parameters"], "tools"),
            is_encoder: family.contains("bert"),
            ..named
        })
    }

    /// Adds what Ollama's `/api/show` says.
    pub(super) fn add_description(&mut self, shown: &Value, is_installed: bool) {
        // Ollama passes on its cloud's description as it is. Only a model on its own disk has a file.
        let is_elsewhere =
            !is_installed && shown["model_info"].is_object() && !shown["modelfile"].is_string();
        self.forwarded |= is_forwarded(shown) || is_elsewhere;
        let can = |what: &str| items(&shown["capabilities"]).any(|ability| ability == what);
        self.vision = shown["capabilities"].is_array().then(|| can("vision"));
        (self.tools, self.thinks) = (Some(can("tools")), Some(can("thinking")));
        let mut facts = shown["model_info"].as_object().into_iter().flatten();
        let trained = facts.find(|(name, _)| name.ends_with(".context_length"));
        self.context_tokens = trained.and_then(|(_, n)| n.as_u64()).map(|n| n as usize);
    }

    pub(super) fn is_called(&self, name: &str) -> bool {
        match self.name.strip_suffix(":latest") {
            Some(untagged) if !name.contains(':') => untagged.eq_ignore_ascii_case(name),
            _ => self.name.eq_ignore_ascii_case(name),
        }
    }
}

/// The local chat model most likely to do well: a general one, as large as is comfortable.
pub(super) fn pick(models: &[Listed]) -> Option<&Listed> {
    let is_named =
        |model: &Listed, words: &[&str]| words.iter().any(|word| model.name.contains(word));
    let chats = |model: &&Listed| {
        !model.forwarded && !model.is_encoder && !is_named(model, &["embed", "rerank", "guard"])
    };
    let merit = |model: &Listed| {
        let size = model.billions.unwrap_or(1.0);
        let specialist =
            if is_named(model, &["code", "base", "llava", "math", "ocr"]) { 0.3 } else { 1.0 };
        specialist * if size <= COMFORTABLE { size } else { 3.0 + COMFORTABLE / size }
    };
    models.iter().filter(chats).max_by(|a, b| merit(a).total_cmp(&merit(b)))
}
