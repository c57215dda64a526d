//! HTTP authentication: a site that asks the browser itself for a user name and a password.

use serde_json::json;
use url::Position;
use zeroize::Zeroizing;

use super::Actor;
use super::navigate::push_encoded;
use super::permission::Release;
use crate::browser::{Browser, Notice};
use crate::detect::FieldFacts;
use crate::error::{Result, error};
use crate::guard::User;
use crate::guard::policy::Destination;
use crate::kind::Kind;
use crate::mask::Masked;
use crate::page::script::ask;

/// A user name and a password, with their placeholders.
pub(super) struct Credentials {
    name: String,
    password: String,
}

impl<B: Browser, U: User> Actor<'_, B, U> {
    /// Takes `name:[PASSWORD_1]@` out of an address, and keeps it for when the site asks.
    pub(super) fn without_credentials(&mut self, written: &str) -> String {
        let (scheme, rest) = written.split_once("://").unwrap_or_default();
        let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
        let Some((pair, _)) = authority.rsplit_once('@') else { return written.into() };
        let Some((name, password)) = pair.split_once(':') else { return written.into() };
        if !password.starts_with('[')
            || self.guard.redactor.tokens(password).count() != 1
            || !password.ends_with(']')
        {
            return written.into();
        }
        self.credentials = Some(Credentials { name: name.into(), password: password.into() });
        format!("{scheme}://{}", &rest[pair.len() + 1..])
    }

    /// The placeholder of the user's one value of this kind.
    fn only_value(&self, kind: &Kind) -> Option<String> {
        let redactor = &self.guard.redactor;
        let mut slots = redactor
            .vault()
            .user_values()
            .filter(|slot| redactor.vault().entry(*slot).kind == *kind);
        match (slots.next(), slots.next()) {
            (Some(slot), None) => Some(redactor.placeholder(slot).into()),
            _ => None,
        }
    }

    fn choose_credentials(&mut self) -> Result<Credentials> {
        if let Some(credentials) = self.credentials.take() {
            return Ok(credentials);
        }
        let name = self.only_value(&Kind::USERNAME).or_else(|| self.only_value(&Kind::EMAIL));
        match (name, self.only_value(&Kind::PASSWORD)) {
            (Some(name), Some(password)) => Ok(Credentials { name, password }),
            _ => Err(error!(
                InvalidAction,
                "the site asks for a user name and a password. If the user's data has them, NAVIGATE to its address with their placeholders, as in https://name:password@host/"
            )),
        }
    }

    /// Loads the address again with the credentials, which the browser then keeps for the site.
    pub(super) async fn sign_in(&mut self, address: &str) -> Result<Masked> {
        let (url, site) = self.web_address(address)?;
        let Credentials { name, password } = self.choose_credentials()?;
        let place = Masked::fixed("the site's prompt for a password");
        self.may_commit(None, &site, &Masked::fixed("sign in")).await?;
        let name_field = FieldFacts { autocomplete: "username".into(), ..FieldFacts::default() };
        let password_field =
            FieldFacts { r#type: "password".into(), concealed: true, ..FieldFacts::default() };
        let mut releases = Vec::new();
        for (written, field) in [(&name, &name_field), (&password, &password_field)] {
            let to = Destination { site: &site, field: Some(field) };
            releases.extend(self.slots_in(written)?.into_iter().map(|slot| Release {
                slot,
                to,
                place: &place,
            }));
        }
        self.release(&releases).await?;

        let (scheme, rest) = (url.scheme(), &url[Position::BeforeHost..]);
        let mut with_credentials = Zeroizing::new(format!("{scheme}://"));
        for (written, separator) in [(&name, ':'), (&password, '@')] {
            push_encoded(
                &mut with_credentials,
                &Zeroizing::new(self.guard.redactor.restore(written)),
            );
            with_credentials.push(separator);
        }
        with_credentials.push_str(rest);
        let notices = self.load(Some(&with_credentials)).await?;
        // The address with the password must stay neither in the history nor in the page's reach.
        let request = json!({"op": "replace", "url": format!("{scheme}://{rest}")});
        let is_refused = notices.iter().any(|notice| matches!(notice, Notice::Challenge { .. }));
        match ask::<bool>(self.browser, None, request).await {
            Err(error) if error.is_fatal() && !is_refused => return Err(error),
            _ => drop(self.load(None).await?),
        }
        if is_refused {
            return Err(error!(
                InvalidAction,
                "the site asks for a user name and a password, and did not accept the user's"
            ));
        }
        Ok(Masked::fixed("the site asked for a user name and a password, and took the user's"))
    }
}
