//! A redactor as encrypted bytes, so that its placeholders outlive its process.
//!
//! The bytes are [`MAGIC`], one byte for the version, a random nonce, and JSON that is encrypted
//! with XChaCha20-Poly1305. The first two are authenticated with it.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use zeroize::Zeroizing;

use super::vault::{Replies, SavedReplies};
use super::{Redactor, SavedValue};
use crate::detect::Options;
use crate::error::{Result, error, quoting};
use crate::json::{check_version, from_json};

const MAGIC: &[u8] = b"MaskAgent vault\n";
const VERSION: u8 = 1;
const NONCE_LEN: usize = 24;
const KEY_LEN: usize = 32;

/// The 32 random bytes with which a saved vault is encrypted.
#[derive(Clone)]
pub struct VaultKey(Zeroizing<[u8; KEY_LEN]>);

#[derive(Serialize, Deserialize)]
struct Content {
    options: Map<String, Value>,
    values: Vec<SavedValue>,
    replies: SavedReplies,
}

fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

fn from_hex(text: &str) -> Option<Vec<u8>> {
    let byte_at = |at: usize| u8::from_str_radix(text.get(at..at + 2)?, 16).ok();
    (0..text.len()).step_by(2).map(byte_at).collect()
}

impl VaultKey {
    /// A new random key.
    pub fn generate() -> Self {
        Self::from(random())
    }

    /// Reads a key in Base64 or hex, as `openssl rand -base64 32` prints one. A passphrase is
    /// refused, because it could be guessed.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim().trim_end_matches('=');
        let readings =
            [from_hex(text), STANDARD_NO_PAD.decode(text).ok(), URL_SAFE_NO_PAD.decode(text).ok()];
        let readings = Zeroizing::new(readings);
        let key =
            readings.iter().flatten().find_map(|bytes| <[u8; KEY_LEN]>::try_from(&bytes[..]).ok());
        key.map(Self::from).ok_or_else(|| {
            error!(
                InvalidOption,
                "a vault's key is 32 random bytes, in Base64 or hex: make one with `maskagent key` or `openssl rand -base64 32`"
            )
        })
    }

    /// The key as [`parse`](Self::parse) reads it.
    pub fn to_base64(&self) -> String {
        URL_SAFE_NO_PAD.encode(&self.0[..])
    }

    fn cipher(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new((&*self.0).into())
    }
}

impl From<[u8; KEY_LEN]> for VaultKey {
    fn from(bytes: [u8; KEY_LEN]) -> Self {
        Self(Zeroizing::new(bytes))
    }
}

impl fmt::Debug for VaultKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("VaultKey")
    }
}

fn decrypt(saved: &[u8], key: &VaultKey) -> Result<Zeroizing<Vec<u8>>> {
    let Some([version, rest @ ..]) = saved.strip_prefix(MAGIC) else {
        return Err(error!(InvalidOption, "that is not a saved vault"));
    };
    check_version(&json!({"version": version}), "vault", VERSION.into())?;
    let opened = rest.split_first_chunk::<NONCE_LEN>().and_then(|(nonce, encrypted)| {
        let payload = Payload { msg: encrypted, aad: &saved[..=MAGIC.len()] };
        key.cipher().decrypt(nonce.into(), payload).ok()
    });
    opened.map(Zeroizing::new).ok_or_else(|| {
        error!(InvalidOption, "the vault does not open: the key is wrong, or the vault is damaged")
    })
}

impl Redactor {
    /// Its values and options, encrypted, for [`load`](Self::load).
    ///
    /// ```
    /// use maskagent_core::{Redactor, VaultKey};
    ///
    /// let (mut redactor, key) = (Redactor::default(), VaultKey::generate());
    /// redactor.mask("mail ann@example.com");
    /// let saved = redactor.save(&key);
    /// assert_eq!(Redactor::load(&saved, &key)?.restore("[EMAIL_1]"), "ann@example.com");
    /// # Ok::<(), maskagent_core::Error>(())
    /// ```
    pub fn save(&self, key: &VaultKey) -> Vec<u8> {
        let content = Content {
            options: json!(self.options()).as_object().cloned().unwrap_or_default(),
            values: self.save_values(true, ""),
            replies: self.vault.replies.save(),
        };
        let plain = Zeroizing::new(serde_json::to_vec(&content).expect("its keys are strings"));
        let (header, nonce) = ([MAGIC, &[VERSION]].concat(), random::<NONCE_LEN>());
        let encrypted =
            key.cipher().encrypt((&nonce).into(), Payload { msg: &plain, aad: &header });
        [&header[..], &nonce, &encrypted.expect("a vault is far below the cipher's limit")].concat()
    }

    /// The redactor that was saved, with the same placeholders and options.
    pub fn load(saved: &[u8], key: &VaultKey) -> Result<Self> {
        Self::load_with(saved, key, Map::new())
    }

    /// Like [`load`](Self::load). Each of the `changed` options, as an options file has them, takes
    /// the place of the saved one.
    pub fn load_with(saved: &[u8], key: &VaultKey, changed: Map<String, Value>) -> Result<Self> {
        let plain = decrypt(saved, key)?;
        let mut content: Content = from_json(&String::from_utf8_lossy(&plain))
            .map_err(|cause| quoting!(InvalidOption, "the vault is damaged: {cause}"))?;
        content.options.extend(changed);
        let mut redactor = Self::new(Options::from_json(&json!(content.options).to_string())?)?;
        redactor.load_values(content.values)?;
        redactor.vault.replies = Replies::load(content.replies);
        Ok(redactor)
    }
}
