//! A browser over pages in memory. It answers in place of `page-script/src/main.ts`.

use maskagent_core::{Browser, BrowserCall, Result};
use serde_json::{Value, json};

use super::page::{Element, Page, page, text};

/// Each element has a band of the viewport to itself, so a point tells which one is meant.
const ROW_HEIGHT: usize = 20;
const STAND_IN: &str = "\u{fffc}";

pub struct FakeBrowser {
    pub page: Page,
    /// What an address leads to. Any other address gives a page of thanks.
    pub other_pages: Vec<Page>,
    /// Each value that was typed or chosen.
    pub entered: Vec<String>,
    /// The id, or else the caption, of each element that was clicked.
    pub clicked: Vec<String>,
    /// The names and values that forms have sent, less the empty ones.
    pub submitted: Value,
    /// The addresses that were loaded by an action.
    pub visited: Vec<String>,
    document: usize,
    next_ref: u64,
    focus: Option<usize>,
}

impl Browser for FakeBrowser {
    async fn call(&mut self, call: BrowserCall<'_>) -> Result<Value> {
        match call {
            BrowserCall::Script { request, .. } => {
                let answer = self.answer(&serde_json::from_str(request).unwrap());
                return Ok(answer.to_string().into());
            }
            BrowserCall::Click { y, .. } => self.click(row_at(y)),
            BrowserCall::Navigate { url } => self.load(url),
            BrowserCall::Press { key } if json!(key)["key"] == "Enter" => self.submit(None),
            BrowserCall::Begin
            | BrowserCall::Dialog
            | BrowserCall::Hover { .. }
            | BrowserCall::Run { .. }
            | BrowserCall::Settle
            | BrowserCall::Survey { .. } => {}
            other => panic!("the fake browser does not know the call {}", json!(other)["call"]),
        }
        Ok(Value::Null)
    }
}

/// What the page does.
impl FakeBrowser {
    pub fn new(page: Page) -> Self {
        Self {
            page,
            other_pages: Vec::new(),
            entered: Vec::new(),
            clicked: Vec::new(),
            submitted: json!({}),
            visited: Vec::new(),
            document: 1,
            next_ref: 1,
            focus: None,
        }
    }

    /// Puts a new document into the tab.
    pub fn show(&mut self, page: Page) {
        self.page = page;
        self.document += 1;
        self.focus = None;
    }

    pub fn value_of(&self, selector: &str) -> &str {
        &self.page.elements.iter().find(|element| element.matches(selector)).unwrap().value
    }

    fn load(&mut self, url: &str) {
        self.visited.push(url.into());
        let known = self.other_pages.iter().find(|page| page.url == url).cloned();
        self.show(known.unwrap_or_else(|| page([text("Thanks")]).at(url)));
    }

    fn click(&mut self, row: usize) {
        let element = self.page.elements[row].clone();
        self.clicked.push(if element.id.is_empty() { &element.text } else { &element.id }.clone());
        if let Some(handler) = &element.on_click {
            let url = self.page.url.clone();
            handler(&mut self.page);
            if self.page.url != url {
                self.load(&self.page.url.clone());
            }
        } else if element.is_box() {
            self.page.elements[row].checked = !element.checked;
        } else if element.submits() {
            self.submit(Some(row));
        } else if element.role == "link" && !element.href.ends_with('#') {
            self.load(&element.href);
        }
    }

    fn submit(&mut self, button: Option<usize>) {
        if self.page.elements.iter().any(Element::is_invalid) {
            return;
        }
        for (row, element) in self.page.elements.iter().enumerate() {
            let is_sent = element.is_field() || element.checked || button == Some(row);
            if is_sent && !element.value.is_empty() {
                self.submitted[&element.name] = element.value.as_str().into();
            }
        }
        self.load(url::Url::parse(&self.page.url).unwrap().join("/sent").unwrap().as_str());
    }
}

/// The page script's requests, one function each.
impl FakeBrowser {
    fn answer(&mut self, request: &Value) -> Value {
        let document = request["document"].as_str().unwrap_or_default();
        if !document.is_empty() && document != self.document.to_string() {
            return "another document".into();
        }
        if let Some(next_ref) = request["nextRef"].as_u64() {
            self.give_refs(next_ref);
        }
        let op = request["op"].as_str().unwrap();
        if let Some(r#ref) = request["ref"].as_u64() {
            let row = self.page.elements.iter().position(|element| element.r#ref == Some(r#ref));
            return row.map_or(Value::Null, |row| self.answer_about(row, op, request));
        }
        match op {
            "snapshot" => self.snapshot(),
            "place" => self.place(),
            "testedValues" => json!([]),
            "find" => self.find(request["selector"].as_str().unwrap()),
            "receiverAt" => self.receiver(row_at(request["point"][1].as_f64().unwrap())),
            "receiverOfKey" => self.receiver_of_key(),
            "focus" => self.focus(),
            "scroll" | "clickMissed" => json!(false),
            "pause" => json!(0),
            "complaints" => json!({"fields": [], "status": 200, "nextRef": request["nextRef"]}),
            _ => panic!("the fake browser does not know the request {op}"),
        }
    }

    fn answer_about(&mut self, row: usize, op: &str, request: &Value) -> Value {
        match op {
            "inspect" => self.inspect(row),
            "aim" => json!({"point": [10, row * ROW_HEIGHT]}),
            "expectClick" => json!(true),
            "pickDate" => json!("no calendar"),
            "receiver" => self.receiver(row),
            "takeFocus" => self.take_focus(row),
            "type" => self.type_into(row, request["text"].as_str().unwrap()),
            "choose" => self.choose(row, request["index"].as_u64().unwrap() as usize),
            _ => panic!("the fake browser does not know the request {op} about an element"),
        }
    }

    fn give_refs(&mut self, least: u64) {
        self.next_ref = self.next_ref.max(least);
        for element in &mut self.page.elements {
            if !element.role.is_empty() && element.r#ref.is_none() {
                element.r#ref = Some(self.next_ref);
                self.next_ref += 1;
            }
        }
    }

    fn shown(&self) -> impl Iterator<Item = (usize, &Element)> {
        self.page.elements.iter().enumerate().filter(|(_, element)| !element.hidden)
    }

    fn snapshot(&self) -> Value {
        let offset = |text: &str| text.encode_utf16().count();
        let (mut text, mut nodes) = (String::new(), Vec::new());
        for (row, element) in self.shown() {
            if !text.is_empty() {
                text.push(element.separator.unwrap_or('\n'));
            }
            // As in the script, a stand-in marks the place of a control that holds no text.
            let (before, inside, after) = match element.text.as_str() {
                label if element.is_field() => (label, STAND_IN, ""),
                label if element.is_box() => ("", STAND_IN, label),
                caption => ("", caption, ""),
            };
            let start = offset(&text) + offset(before);
            text.extend([before, inside, after]);
            if !element.role.is_empty() {
                nodes.push(node(element, row, start, start + offset(inside)));
            }
        }
        json!({
            "place": self.place(), "title": self.page.title, "text": text, "nodes": nodes,
            "tags": [], "heights": [], "viewport": [1280, 720], "scroll": [0, 0],
            "skipped": [false, false], "rest": "", "otherFields": [], "nextRef": self.next_ref,
        })
    }

    fn place(&self) -> Value {
        let (url, document) = (&self.page.url, self.document.to_string());
        let origin = url::Url::parse(url).unwrap().origin().ascii_serialization();
        json!({"document": document, "entry": document, "url": url, "origin": origin, "inherits": false})
    }

    fn find(&self, selector: &str) -> Value {
        let matching = self.shown().filter(|(_, element)| element.matches(selector));
        let refs: Vec<_> = matching.map(|(_, element)| element.r#ref).collect();
        json!({"refs": refs, "count": refs.len(), "nextRef": self.next_ref})
    }

    fn inspect(&self, row: usize) -> Value {
        let element = &self.page.elements[row];
        let text = if element.is_field() || element.is_box() { "" } else { &element.text };
        let node = node(element, row, 0, 0);
        json!({"node": node, "text": text, "place": self.place(), "rendered": !element.hidden, "boxes": [], "nextRef": self.next_ref})
    }

    fn receiver(&self, row: usize) -> Value {
        let element = &self.page.elements[row];
        json!({
            "ref": element.r#ref, "role": element.role, "captions": [element.text], "hint": "",
            "href": element.href, "checked": element.checked, "scripted": element.on_click.is_some(),
            "opens": false, "submits": element.submits(), "opaque": false,
            "around": self.surroundings(),
        })
    }

    /// Enter in a field goes to the form's button, or else to the form.
    fn receiver_of_key(&self) -> Value {
        if let Some(row) = self.page.elements.iter().position(Element::submits) {
            return self.receiver(row);
        }
        let mut form = self.receiver(self.focus.expect("a field has the focus"));
        form["role"] = "form".into();
        form["captions"] = json!([]);
        form["submits"] = true.into();
        form
    }

    fn surroundings(&self) -> Value {
        let fields = self.page.elements.iter().filter(|element| element.is_field());
        let fields: Vec<_> = fields.map(|field| (facts(field), !field.value.is_empty())).collect();
        json!({
            "inDialog": false, "hasSubmit": self.page.elements.iter().any(Element::submits),
            "fields": fields, "chosen": [], "frames": [], "headings": [], "prose": [],
        })
    }

    fn focus(&self) -> Value {
        let Some(row) = self.focus else { return json!({"nextRef": self.next_ref}) };
        let element = &self.page.elements[row];
        json!({
            "ref": element.r#ref, "editable": element.role == "textbox",
            "empty": element.value.is_empty(), "nextRef": self.next_ref,
        })
    }

    fn take_focus(&mut self, row: usize) -> Value {
        self.focus = Some(row);
        json!(true)
    }

    fn type_into(&mut self, row: usize, text: &str) -> Value {
        self.focus = Some(row);
        self.page.elements[row].value = text.into();
        self.entered.push(text.into());
        json!({"value": text, "given": text})
    }

    fn choose(&mut self, row: usize, index: usize) -> Value {
        let element = &mut self.page.elements[row];
        element.value = element.options[index].0.into();
        self.entered.push(element.value.clone());
        json!(true)
    }
}

fn row_at(y: f64) -> usize {
    y as usize / ROW_HEIGHT
}

fn node(element: &Element, row: usize, start: usize, end: usize) -> Value {
    let states = [
        ("checked", element.checked),
        ("disabled", element.disabled),
        ("required", element.required),
        ("submit", element.submits()),
        ("invalid", element.is_invalid()),
    ];
    let states: Vec<_> = states.iter().filter(|(_, holds)| *holds).map(|(name, _)| name).collect();
    json!({
        "role": element.role, "ref": element.r#ref, "start": start, "end": end, "states": states,
        "name": if element.is_box() { &element.text } else { "" },
        "group": if element.is_box() { element.group } else { "" },
        "href": element.href, "rect": [0, row * ROW_HEIGHT, 200, ROW_HEIGHT],
        "field": element.is_field().then(|| describe_field(element)),
    })
}

fn describe_field(field: &Element) -> Value {
    let mut described =
        json!({"facts": facts(field), "value": field.value, "maxLength": field.max_length});
    let mut options = Vec::new();
    for (value, label) in &field.options {
        let selected = *value == field.value;
        options.push(json!({"value": value, "label": label, "selected": selected}));
        if selected {
            described["value"] = json!(label);
        }
    }
    if field.role == "select" {
        described["options"] = options.into();
    }
    described
}

fn facts(field: &Element) -> Value {
    json!({
        "type": field.r#type, "name": field.name, "id": field.id, "label": field.text,
        "autocomplete": field.autocomplete, "group": field.group,
        "concealed": field.r#type == "password",
    })
}
