//! Pages in memory: a list of elements, each on a line of its own. A page is one form.

use std::rc::Rc;

pub const SHOP: &str = "https://shop.example/";

type Handler = Rc<dyn Fn(&mut Page)>;

#[derive(Clone)]
pub struct Page {
    pub url: String,
    pub title: String,
    pub elements: Vec<Element>,
}

/// A line of text, or a control.
#[derive(Clone, Default)]
pub struct Element {
    /// It is empty for text.
    pub role: &'static str,
    /// The browser gives a control its ref when it first reports it.
    pub r#ref: Option<u64>,
    /// The text, or the control's caption or label.
    pub text: String,
    pub id: String,
    pub name: String,
    pub r#type: &'static str,
    pub autocomplete: &'static str,
    pub group: &'static str,
    pub max_length: Option<usize>,
    pub value: String,
    /// Each option's value and label.
    pub options: Vec<(&'static str, &'static str)>,
    pub href: String,
    pub checked: bool,
    pub disabled: bool,
    pub required: bool,
    pub hidden: bool,
    /// What stands between it and the element before, if that is not a line break.
    pub separator: Option<char>,
    pub on_click: Option<Handler>,
}

pub fn page(elements: impl IntoIterator<Item = Element>) -> Page {
    Page { url: SHOP.into(), title: String::new(), elements: elements.into_iter().collect() }
}

impl Page {
    pub fn at(self, url: &str) -> Self {
        Self { url: url.into(), ..self }
    }

    pub fn titled(self, title: &str) -> Self {
        Self { title: title.into(), ..self }
    }
}

pub fn text(text: &str) -> Element {
    Element { text: text.into(), ..Element::default() }
}

/// An input of this type, or a `textarea`. Its name is also its id.
pub fn field(r#type: &'static str, name: &str) -> Element {
    Element { role: "textbox", r#type, name: name.into(), ..Element::default() }.id(name)
}

pub fn select(name: &str, options: &[(&'static str, &'static str)]) -> Element {
    let value = options[0].0.into();
    Element { role: "select", options: options.into(), value, ..field("select", name) }
}

pub fn checkbox(name: &str, label: &str) -> Element {
    Element { role: "checkbox", ..field("checkbox", name) }.label(label).value("on")
}

pub fn radio(name: &str, label: &str) -> Element {
    Element { role: "radio", r#type: "radio", ..checkbox(name, label) }
}

pub fn button(caption: &str) -> Element {
    Element { role: "button", ..text(caption) }
}

/// A button that sends the form.
pub fn submit(caption: &str) -> Element {
    Element { r#type: "submit", ..button(caption) }
}

pub fn link(caption: &str, href: &str) -> Element {
    Element { role: "link", href: href.into(), ..text(caption) }
}

impl Element {
    pub fn id(self, id: &str) -> Self {
        Self { id: id.into(), ..self }
    }

    pub fn name(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    pub fn label(self, label: &str) -> Self {
        Self { text: label.into(), ..self }
    }

    pub fn value(self, value: &str) -> Self {
        Self { value: value.into(), ..self }
    }

    pub fn group(self, group: &'static str) -> Self {
        Self { group, ..self }
    }

    pub fn same_line(self) -> Self {
        Self { separator: Some(' '), ..self }
    }

    pub fn next_cell(self) -> Self {
        Self { separator: Some('\t'), ..self }
    }

    /// The page's script. If it changes the page's `url`, the browser goes there.
    pub fn on_click(self, handler: impl Fn(&mut Page) + 'static) -> Self {
        Self { on_click: Some(Rc::new(handler)), ..self }
    }

    pub fn is_field(&self) -> bool {
        matches!(self.role, "textbox" | "select")
    }

    pub fn is_box(&self) -> bool {
        matches!(self.role, "checkbox" | "radio")
    }

    pub fn submits(&self) -> bool {
        self.r#type == "submit"
    }

    pub fn is_invalid(&self) -> bool {
        self.r#type == "email" && !self.value.is_empty() && !self.value.contains('@')
    }

    /// The only selectors are `#id` and the name of a tag.
    pub fn matches(&self, selector: &str) -> bool {
        match selector {
            "input" => self.is_box() || (self.role == "textbox" && self.r#type != "textarea"),
            "a" => self.role == "link",
            "button" | "select" => self.role == selector,
            _ => selector.strip_prefix('#').expect("a selector that the fake knows") == self.id,
        }
    }
}
