//! What the model has seen of the tab.
//!
//! Each action belongs to the document that was observed. The user, or the page itself, may have
//! gone elsewhere while the model was thinking.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use super::GuardOptions;
use super::policy::Policy;
use crate::browser::{Browser, Typed};
use crate::error::{ErrorKind, Result, error};
use crate::mask::{Masked, Origin, Redactor, Site, masked};
use crate::page::script::ask;
use crate::page::{Capture, Frame, Observer, Place, View, quoted};
use crate::text::fold;

const LEAST_BUDGET: usize = 1_000;
/// How often a page is read again because a dialog opened meanwhile.
const MAX_RETRIES: usize = 3;

pub(crate) struct Sight {
    pub observer: Observer,
    /// The frames of the last observation. Empty once an action may have changed them.
    pub frames: Vec<Frame>,
    /// False for the length of a run that is about no page.
    pub has_page: bool,
    /// `SCREENSHOT` has asked for a picture with the next view.
    pub wants_picture: bool,
    /// The captions of the last view's controls, by ref.
    captions: HashMap<u32, Masked>,
    /// The last view's lines, with and without their tags.
    shown: String,
    pub(super) seen: Seen,
    /// The last observation, with which the next is compared.
    pub(super) last: Option<View>,
}

/// What the model knows to be in the tab. Before the first observation it knows of nothing, and its
/// caller answers for where an action goes.
#[derive(Clone, Default)]
pub(super) struct Seen {
    screen: Option<Screen>,
    /// The message of the browser dialog that it was last told of.
    dialog: Option<String>,
    /// It has acted since it last looked, so a page that is still to come is its own doing.
    has_acted: bool,
}

/// A document, and the place within it of an application that goes on without loading.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Screen {
    document: String,
    history_entry: String,
    route: String,
}

/// One of the browser's own `confirm` and `prompt` dialogs, which stop a page until they are answered.
pub(super) struct Dialog {
    pub site: Site,
    /// Unmasked.
    pub message: String,
    pub masked: Masked,
    pub asks_for_text: bool,
}

impl Dialog {
    /// Its message, masked and in quotes.
    pub(super) fn title(&self) -> Masked {
        quoted(&self.masked.shortened(300))
    }
}

impl Screen {
    /// Pages rewrite their query and fragment as they are used, which counts only with a new entry.
    fn new(document: &str, history_entry: &str, address: &str) -> Self {
        let route = Url::parse(address).map_or(String::new(), |url| {
            let inner = url.fragment().filter(|fragment| fragment.starts_with(['/', '!']));
            let inner = inner.and_then(|fragment| fragment.split('?').next());
            [url.path(), inner.unwrap_or_default()].concat()
        });
        Self { document: document.into(), history_entry: history_entry.into(), route }
    }

    async fn current(browser: &mut impl Browser) -> Result<Self> {
        let place: Place = ask(browser, None, json!({"op": "place"})).await?;
        Ok(Self::new(&place.document, &place.entry, &place.url))
    }
}

impl Seen {
    pub(super) fn has_page(&self) -> bool {
        self.screen.is_some()
    }

    pub(super) fn awaits_own_doing(&self) -> bool {
        self.has_acted || self.screen.is_none()
    }

    pub(super) fn note_dialog(&mut self, dialog: &Dialog) {
        self.dialog = Some(dialog.message.clone());
    }

    pub(super) fn check_dialog(&self, dialog: &Dialog) -> Result<()> {
        let has_seen_nothing = self.screen.is_none() && self.dialog.is_none();
        if has_seen_nothing || self.dialog.as_ref() == Some(&dialog.message) {
            return Ok(());
        }
        Err(error!(Refused, "the dialog is not the one that was observed: look at the page again"))
    }

    /// Refuses an action if the tab no longer shows what the model saw. `target` is the ref that it names.
    pub(super) async fn check_page(
        &self,
        browser: &mut impl Browser,
        target: Option<u32>,
    ) -> Result<()> {
        const CAUSE: &str = "the tab has gone to another page since it was observed";
        let Some(screen) = &self.screen else { return Ok(()) };
        if Screen::current(browser).await? == *screen {
            return Ok(());
        }
        Err(match target {
            Some(r#ref) => error!(
                MissingElement,
                "e{} is no longer there, as {}: use a ref from the current view", r#ref, CAUSE
            ),
            None => error!(Refused, "nothing was done, as {}: look at the page again", CAUSE),
        })
    }
}

impl Sight {
    pub(super) fn new(options: &GuardOptions) -> Result<Self> {
        if options.budget.is_some_and(|budget| budget < LEAST_BUDGET) {
            return Err(error!(
                InvalidOption,
                "the view's budget must be at least {} bytes", LEAST_BUDGET
            ));
        }
        Ok(Self {
            observer: Observer::new(
                options.budget,
                options.show_pictures,
                options.picture_reader.clone(),
            ),
            frames: Vec::new(),
            has_page: true,
            wants_picture: false,
            captions: HashMap::default(),
            shown: String::new(),
            seen: Seen::default(),
            last: None,
        })
    }

    pub(super) async fn open_dialog(
        &self,
        browser: &mut impl Browser,
        redactor: &mut Redactor,
    ) -> Result<Option<Dialog>> {
        if !self.has_page {
            return Ok(None);
        }
        let Some(dialog) = browser.open_dialog().await? else { return Ok(None) };
        let site = Site::of(&dialog.url).unwrap_or_else(|| Site::anonymous("dialog"));
        let masked = redactor.mask_from(&dialog.message, Origin::Page(&site));
        Ok(Some(Dialog {
            site,
            masked,
            asks_for_text: dialog.r#type == "prompt",
            message: dialog.message,
        }))
    }

    /// Reads the page, or the dialog that stops it.
    pub(super) async fn read(
        &mut self,
        browser: &mut impl Browser,
        redactor: &mut Redactor,
        policy: &mut Policy,
        capture: Option<Capture>,
    ) -> Result<View> {
        if !self.has_page {
            self.frames.clear();
            return Ok(View::of_nothing());
        }
        let mut retries = 0;
        loop {
            if let Some(dialog) = self.open_dialog(browser, redactor).await? {
                self.seen.note_dialog(&dialog);
                return Ok(View::of_dialog(&dialog.masked, dialog.asks_for_text));
            }
            let observed = match capture.filter(|capture| capture.full_page) {
                Some(capture) => self.observer.observe_full_page(browser, redactor, capture).await,
                None => self.observer.observe(browser, redactor, capture).await,
            };
            match observed {
                Err(error) if error.kind() == ErrorKind::Dialog && retries < MAX_RETRIES => {
                    browser.wait_until_settled().await?;
                    retries += 1;
                }
                observed => {
                    let view = self.adopt(observed?, policy)?;
                    self.last.insert(view.clone()).screenshot = None;
                    return Ok(view);
                }
            }
        }
    }

    /// Makes an observation the one that actions refer to.
    pub(super) fn adopt(
        &mut self,
        (view, frames): (View, Vec<Frame>),
        policy: &mut Policy,
    ) -> Result<View> {
        let top = &frames[0];
        policy.may_visit(&top.site)?;
        policy.start_on(&top.site);
        let lines = view.all_lines();
        let controls = lines.iter().flat_map(|line| &line.controls);
        self.captions = controls.map(|control| (control.r#ref, control.caption())).collect();
        self.shown =
            lines.iter().flat_map(|line| [line.text.as_str(), "\n", &line.words, "\n"]).collect();
        let screen = Screen::new(&top.document, &top.entry, &self.observer.url);
        self.seen = Seen { screen: Some(screen), ..Seen::default() };
        self.frames = frames;
        Ok(view)
    }

    /// The model's action may have changed the page. That page is read again before the next action,
    /// and counts as one that the model knows.
    pub(super) async fn move_on(&mut self, browser: &mut impl Browser) -> Result<()> {
        self.frames.clear();
        if !self.seen.has_page() {
            return Ok(());
        }
        self.seen.has_acted = true;
        match Screen::current(browser).await {
            Ok(screen) => self.seen.screen = Some(screen),
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            // The action is done, and the next one finds out what is wrong with the page.
            Err(_) => {}
        }
        Ok(())
    }

    /// The page that the model knows to be in the tab.
    pub(super) fn screen(&self) -> Option<&Screen> {
        self.seen.screen.as_ref().filter(|_| self.has_page)
    }

    /// Whether the last observation had this control.
    pub(super) fn has(&self, r#ref: u32) -> bool {
        self.captions.contains_key(&r#ref)
    }

    /// Whether the last view had this text in it.
    pub(super) fn has_shown(&self, text: &Masked) -> bool {
        fold(&self.shown).contains(&fold(text))
    }

    /// What the view calls an element. Its own text, out of its context, could be half of a value,
    /// or one without its label.
    pub(super) fn caption_of(&self, r#ref: u32) -> Masked {
        self.captions.get(&r#ref).map_or_else(Masked::default, |caption| caption.shortened(60))
    }

    /// An element's ref and caption, as in `e4 "Email"`.
    pub(super) fn title_of(&self, r#ref: u32) -> Masked {
        let caption = self.caption_of(r#ref);
        if caption.is_empty() {
            masked!("e{}", r#ref)
        } else {
            masked!("e{} {}", r#ref, quoted(&caption))
        }
    }
}
