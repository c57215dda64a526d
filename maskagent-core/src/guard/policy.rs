//! The release rule: where a real value may go, and the tab may be, without the user's say.

use super::GuardOptions;
use crate::action::{Decision, Reason};
use crate::detect::{FieldFacts, Purpose};
use crate::error::{Error, ErrorKind, Result, error, quoting};
use crate::kind::Kind;
use crate::mask::{Redactor, Site, Slot};
use crate::record::{Approval, Scope};

/// Kinds that forms do not tell apart by their labels.
const KINDRED: [&[Kind]; 3] = [
    &[Kind::OTP, Kind::PIN, Kind::CVC],
    &[Kind::IBAN, Kind::ACCOUNT],
    &[Kind::SSN, Kind::TAX_ID, Kind::NATIONAL_ID],
];

/// Where a value would go.
#[derive(Clone, Copy)]
pub(super) struct Destination<'a> {
    pub site: &'a Site,
    /// `None` is for an address or a tool.
    pub field: Option<&'a FieldFacts>,
}

/// Something that needs the user's yes.
#[derive(Clone, PartialEq)]
pub(super) struct Objection {
    pub reason: Reason,
    pub site: Site,
    /// It is about the user's own data, and not about what was read on a page.
    pub own_data: bool,
}

pub(super) struct Policy {
    /// The sites that the user's data belongs to.
    allowed: Vec<Site>,
    /// The first page observed is to be one of them.
    awaits_start: bool,
    /// The sites to which the user has refused all of their data.
    barred: Vec<Site>,
    /// The only sites that the tab may be on, unless it is empty.
    confined: Vec<Site>,
    debugging_port: Option<u16>,
    /// What the options approve, on one site or on all.
    approved: Vec<(Reason, Option<Site>)>,
    /// What the user has answered with "always".
    pub remembered: Vec<Approval>,
}

/// Reads an entry of `approve`, such as `free_text@shop.example`.
fn parse_approval(text: &str) -> Result<(Reason, Option<Site>)> {
    let (name, site) = text.split_once('@').map_or((text, None), |(name, site)| (name, Some(site)));
    let reason =
        Reason::APPROVABLE.into_iter().find(|reason| reason.name() == name.replace('-', "_"));
    match (reason, site) {
        (Some(Reason::OtherSite), None) => {
            Err(error!(InvalidOption, "name the site to approve: other_site@shop.example"))
        }
        (Some(Reason::Tool), _) => Ok((Reason::Tool, site.map(Site::tool))),
        (Some(reason), _) => Ok((reason, site.map(Site::parse).transpose()?)),
        (None, _) => {
            let names = Reason::APPROVABLE.map(Reason::name).join(", ");
            Err(quoting!(
                InvalidOption,
                "cannot approve {name:?}: choose from {names}, each with an optional @SITE"
            ))
        }
    }
}

/// Whether a field asks for this kind of value.
fn asks_for(field: &FieldFacts, kind: &Kind) -> bool {
    let Purpose::Personal(asked, _) = field.purpose() else { return false };
    // "Describe your password problem" names a kind, and does not ask for it.
    let is_prompt = field.label.split_whitespace().count() > 3 && !field.concealed;
    let is_message = field.is_multiline()
        && !matches!(kind.as_str(), "ADDRESS" | "SECRET")
        && (is_prompt || kind.is_guarded());
    if is_message || (is_prompt && *kind == Kind::PASSWORD) {
        return false;
    }
    if asked == Kind::PASSWORD && field.concealed {
        return matches!(kind.as_str(), "PASSWORD" | "PIN" | "OTP" | "SECRET");
    }
    asked == *kind || KINDRED.iter().any(|kinds| kinds.contains(&asked) && kinds.contains(kind))
}

impl Policy {
    pub(super) fn new(options: &GuardOptions) -> Result<Self> {
        let parse_all = |names: &[String]| {
            names.iter().map(|name| Site::parse(name)).collect::<Result<Vec<_>>>()
        };
        let mut policy = Self {
            allowed: parse_all(&options.allow)?,
            awaits_start: !options.stored_profile,
            barred: Vec::new(),
            confined: parse_all(&options.confine)?,
            debugging_port: options.debugging_port,
            approved: options
                .approve
                .iter()
                .map(|text| parse_approval(text))
                .collect::<Result<_>>()?,
            remembered: Vec::new(),
        };
        if let Some(start) = options.start_url.as_deref().and_then(Site::of) {
            policy.start_on(&start);
        }
        Ok(policy)
    }

    /// Allows the site, if it is the first one and the data was given for it.
    pub(super) fn start_on(&mut self, site: &Site) {
        if std::mem::take(&mut self.awaits_start) {
            self.allowed.push(site.clone());
        }
    }

    pub(super) fn allows(&self, site: &Site) -> bool {
        self.allowed.contains(site)
    }

    /// The port answers under every spelling of the machine's address, so the host does not count.
    pub(super) fn check_port(&self, site: &Site) -> Result<()> {
        if self.debugging_port.is_some() && site.port() == self.debugging_port {
            return Err(error!(Refused, "that is the browser's own debugging port"));
        }
        Ok(())
    }

    pub(super) fn may_visit(&self, site: &Site) -> Result<()> {
        self.check_port(site)?;
        if self.confined.is_empty() || self.confined.contains(site) {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::Refused,
            format!("{} is not one of the sites in `confine`", site.as_str()),
        ))
    }

    pub(super) fn is_approved(&self, reason: Reason, site: &Site, scope: Scope) -> bool {
        let by_option = |(approved, only_on): &(Reason, Option<Site>)| {
            *approved == reason && only_on.as_ref().is_none_or(|only_on| only_on == site)
        };
        let by_user = |approval: &Approval| {
            approval.reason == reason
                && approval.site == *site
                && [scope, Scope::Anything].contains(&approval.scope)
        };
        self.approved.iter().any(by_option) || self.remembered.iter().any(by_user)
    }

    /// Whether the user has said no to this for good.
    pub(super) fn is_barred(&self, objection: &Objection) -> bool {
        objection.is_about_own_data() && self.barred.contains(&objection.site)
    }

    /// Keeps whatever of an answer holds beyond this step.
    pub(super) fn learn(&mut self, objection: &Objection, scopes: &[Scope], decision: Decision) {
        let (reason, site) = (objection.reason, &objection.site);
        match decision {
            Decision::Always if reason != Reason::Script => {
                self.remembered.extend(scopes.iter().map(|&scope| Approval {
                    reason,
                    site: site.clone(),
                    scope,
                }));
            }
            Decision::AllOwnData if objection.is_about_own_data() => {
                self.allowed.push(site.clone())
            }
            Decision::NoOwnData if objection.is_about_own_data() => self.barred.push(site.clone()),
            _ => {}
        }
    }

    /// What speaks against putting a value there.
    pub(super) fn objections(
        &self,
        redactor: &Redactor,
        slot: Slot,
        to: Destination,
    ) -> Result<Vec<Objection>> {
        let entry = redactor.vault().entry(slot);
        if entry.is_withdrawn() {
            return Err(error!(
                Refused,
                "the user has deleted or changed that value: use their data as it is now"
            ));
        }
        if entry.kind == Kind::PASSWORD && !entry.from_user {
            return Err(error!(
                Refused,
                "only a password that the user handed over can be typed: give it as data"
            ));
        }
        let belongs = entry.sites.contains(to.site) || (entry.from_user && self.allows(to.site));
        let checks = match to.field {
            None if to.site.tool_name().is_some() => vec![(Reason::Tool, !belongs)],
            None => vec![(Reason::OtherSite, !belongs), (Reason::IntoUrl, true)],
            Some(field) => {
                let (purpose, suits) = (field.purpose(), asks_for(field, &entry.kind));
                // What a search or filter does with a day or a year cannot be masked, and would show it.
                let would_show =
                    purpose == Purpose::Public && entry.kind.is_date() && redactor.is_short(slot);
                let is_free_text = purpose == Purpose::FreeText || (field.is_multiline() && !suits);
                vec![
                    (Reason::OtherSite, !belongs),
                    (Reason::OtherField, (entry.kind.is_guarded() && !suits) || would_show),
                    (Reason::FreeText, is_free_text && entry.from_user && !entry.for_free_text),
                ]
            }
        };
        let failed = checks.into_iter().filter(|(_, applies)| *applies);
        Ok(failed
            .map(|(reason, _)| Objection {
                reason,
                site: to.site.clone(),
                own_data: entry.from_user,
            })
            .collect())
    }
}

impl Objection {
    /// Whether naming the site in `allow` would settle it.
    pub(super) fn is_about_own_data(&self) -> bool {
        self.reason == Reason::OtherSite && self.own_data
    }
}
