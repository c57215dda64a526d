//! Email messages. Each header and each part is decoded, masked as what it is, and encoded again.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mailparse::{DispositionType, MailAddr, MailHeader, MailHeaderMap, ParsedMail, SingleInfo};

use super::{FileOptions, Format, Mode, Remarks};
use crate::detect::{could_be_name, is_ordinary};
use crate::error::{Result, error};
use crate::kind::Kind;
use crate::mask::{Origin, Redactor};
use crate::text::{among, clipped};

const ADDRESS_HEADERS: &str =
    "from to cc bcc reply-to sender resent-from resent-to resent-cc disposition-notification-to";
/// These are written anew for each part.
const CONTENT_HEADERS: &str =
    "content-type content-transfer-encoding content-disposition content-length content-md5";
const HARMLESS_HEADERS: &str = "date mime-version";
/// The parser goes one call deeper for each container, with no limit of its own.
const MAX_CONTAINERS: usize = 200;

/// Whether a file is email, by its name or else by how it begins.
pub fn is_mail(name: &str, start: &[u8]) -> bool {
    let start = start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(start);
    let has_mail_headers = || {
        let headers = mailparse::parse_headers(split_envelope(start).1)
            .map(|(headers, _)| headers)
            .unwrap_or_default();
        headers.first().is_some_and(|first| !first.get_key().contains(' '))
            && headers.get_first_header("from").is_some()
            && ["mime-version", "content-transfer-encoding"]
                .iter()
                .any(|key| headers.get_first_header(key).is_some())
    };
    name.rsplit_once('.').is_some_and(|(_, ending)| among(ending, "eml mbox")) || has_mail_headers()
}

/// Whether these first lines are the headers of a message, of which more are to come.
pub fn may_be_start_of_mail(start: &[u8]) -> bool {
    const USUAL: &str = "from to cc bcc sender reply-to date subject received return-path delivered-to \
        message-id mime-version content-type content-transfer-encoding dkim-signature arc-seal";
    let start = start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(start);
    let headers = String::from_utf8_lossy(split_envelope(start).1);
    let lines = headers.split_inclusive('\n').filter(|line| line.ends_with('\n'));
    let mut names = lines
        .filter(|line| !line.starts_with([' ', '\t']))
        .map(|line| line.split_once(':').map(|(name, _)| name).filter(|name| !name.contains(' ')));
    let begins_like_mail = match names.next() {
        Some(name) => name.is_some_and(|name| among(name, USUAL) || name.starts_with("X-")),
        None => start.starts_with(b"From "),
    };
    begins_like_mail && names.all(|name| name.is_some())
}

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// The line `From …` with which each message of a mailbox begins, and the rest.
fn split_envelope(message: &[u8]) -> (&[u8], &[u8]) {
    let end = memchr::memchr(b'\n', message).filter(|_| message.starts_with(b"From "));
    message.split_at(end.map_or(0, |end| end + 1))
}

fn messages_in(file: &[u8]) -> Vec<&[u8]> {
    let mut starts = vec![0];
    if file.starts_with(b"From ") {
        starts.extend(memchr::memmem::find_iter(file, b"\nFrom ").map(|at| at + 1));
    }
    starts.push(file.len());
    starts.windows(2).map(|pair| &file[pair[0]..pair[1]]).collect()
}

fn mailboxes(header: &MailHeader) -> Vec<SingleInfo> {
    if !among(&header.get_key(), ADDRESS_HEADERS) {
        return Vec::new();
    }
    let addresses =
        mailparse::addrparse_header(header).map(|list| list.into_inner()).unwrap_or_default();
    let members = |address| match address {
        MailAddr::Single(single) => vec![single],
        MailAddr::Group(group) => group.addrs,
    };
    addresses.into_iter().flat_map(members).collect()
}

/// A part's text, if it has one that can be decoded.
fn text_of(part: &ParsedMail, format: Option<Format>) -> Option<String> {
    let encoding =
        part.headers.get_first_value("content-transfer-encoding").unwrap_or("7bit".into());
    let is_textual = part.ctype.mimetype.starts_with("text/") && part.ctype.mimetype != "text/rtf";
    let is_report = part.ctype.mimetype.ends_with("delivery-status");
    if !among(encoding.trim(), "7bit 8bit binary base64 quoted-printable")
        || !(is_textual || is_report || format.is_some())
    {
        return None;
    }
    // Mail programs often send UTF-8 without saying so.
    let undeclared =
        part.get_body_raw().ok().filter(|_| !part.ctype.params.contains_key("charset"));
    let text = undeclared
        .and_then(|bytes| String::from_utf8(bytes).ok())
        .or_else(|| part.get_body().ok())?;
    (!text.contains('\0')).then_some(text)
}

struct Writer<'a> {
    redactor: &'a mut Redactor,
    options: FileOptions,
    newline: &'static str,
    output: Vec<u8>,
    remarks: Remarks,
}

impl Writer<'_> {
    fn line(&mut self, text: &str) {
        self.output.extend([text, self.newline].concat().bytes());
    }

    /// A short text, which stays on one line whatever it or its values hold.
    fn convert_line(&mut self, text: &str) -> String {
        let converted = match self.options.mode {
            Mode::Redact => self.redactor.redact(text),
            Mode::Mask => self.redactor.mask(text).into(),
            Mode::Restore => {
                self.remarks.note_unknown(self.redactor, text);
                self.redactor.restore(text)
            }
        };
        converted.replace(['\r', '\n'], " ")
    }

    fn file(&mut self, file: &[u8]) -> Result<()> {
        for message in messages_in(file) {
            let (envelope, message) = split_envelope(message);
            if !envelope.is_empty() {
                let envelope = self.convert_line(String::from_utf8_lossy(envelope).trim_end());
                self.line(&envelope);
            }
            self.message(message, 0)?;
        }
        Ok(())
    }

    fn message(&mut self, message: &[u8], depth: usize) -> Result<()> {
        if depth + memchr::memmem::find_iter(&message.to_ascii_lowercase(), b"boundary").count()
            > MAX_CONTAINERS
        {
            return Err(error!(
                Limit,
                "a message may have up to {} containers of parts", MAX_CONTAINERS
            ));
        }
        let parsed = mailparse::parse_mail(message)
            .map_err(|_| error!(InvalidOption, "it is no email: its headers cannot be read"))?;
        self.part(&parsed, depth)
    }

    fn header(&mut self, header: &MailHeader) {
        let (key, mut value) = (header.get_key(), header.get_value());
        let mailboxes =
            if self.options.mode == Mode::Restore { Vec::new() } else { mailboxes(header) };
        for name in mailboxes.iter().filter_map(|mailbox| mailbox.display_name.as_deref()) {
            let is_role = name.split(' ').all(is_ordinary) && !could_be_name(name);
            if self.options.mode == Mode::Mask && !is_role && !name.contains('@') {
                self.redactor.learn_value(&Kind::PERSON, None, name, Origin::Elsewhere);
            }
        }
        if !mailboxes.is_empty() {
            // This puts each name in quotes, where a placeholder's brackets do no harm.
            value = mailboxes.iter().map(SingleInfo::to_string).collect::<Vec<_>>().join(", ");
        }
        let whole = if among(&key, HARMLESS_HEADERS) {
            format!("{key}: {value}")
        } else {
            self.convert_line(&format!("{key}: {value}"))
        };
        let raw = String::from_utf8_lossy(header.get_value_raw());
        if whole == format!("{key}: {value}") && mailboxes.is_empty() && !raw.is_empty() {
            self.line(&format!("{key}: {raw}"));
        } else {
            self.line(&whole);
        }
    }

    fn part(&mut self, part: &ParsedMail, depth: usize) -> Result<()> {
        for header in
            part.headers.iter().filter(|header| !among(&header.get_key(), CONTENT_HEADERS))
        {
            self.header(header);
        }
        let mimetype = self.convert_line(&part.ctype.mimetype);
        if let (Some(boundary), [_, ..]) = (part.ctype.params.get("boundary"), &part.subparts[..]) {
            self.line(&format!(
                "Content-Type: {mimetype}; boundary=\"{boundary}\"{}",
                self.newline
            ));
            for inner in &part.subparts {
                self.line(&format!("--{boundary}"));
                self.part(inner, depth + 1)?;
                self.line("");
            }
            self.line(&format!("--{boundary}--"));
            return Ok(());
        }
        let disposition = part.get_content_disposition();
        let name = disposition.params.get("filename").or(part.ctype.params.get("name"));
        let is_message =
            part.ctype.mimetype == "message/rfc822" || name.is_some_and(|name| is_mail(name, b""));
        let format = match part.ctype.mimetype.as_str() {
            "text/html" => Some(Format::Html),
            "text/csv" | "text/tab-separated-values" => Some(Format::Csv),
            "application/json" => Some(Format::Json),
            _ => name.and_then(|name| Format::of_name(name)),
        };
        let name = name.map(|name| self.convert_line(name).replace(['"', '\\'], "'"));
        let (text, message) =
            (text_of(part, format), part.get_body_raw().ok().filter(|_| is_message));
        if text.is_none() && message.is_none() {
            self.drop_part(name.as_deref(), &mimetype);
            return Ok(());
        }
        let how = if disposition.disposition == DispositionType::Attachment {
            "attachment"
        } else {
            "inline"
        };
        if let Some(name) = name {
            self.line(&format!("Content-Disposition: {how}; filename=\"{name}\""));
        }
        if let Some(message) = message {
            self.line(&format!("Content-Type: message/rfc822{}", self.newline));
            return self.message(&message, depth + 1);
        }
        let options = FileOptions { format, ..self.options.clone() };
        let (text, remarks) = self.redactor.convert(&text.unwrap_or_default(), options)?;
        self.remarks.used_columns.extend(remarks.used_columns);
        self.remarks.unknown_placeholders.extend(remarks.unknown_placeholders);
        self.line(&format!("Content-Type: {mimetype}; charset=utf-8"));
        self.body(
            &text,
            &part.headers.get_first_value("content-transfer-encoding").unwrap_or_default(),
        );
        Ok(())
    }

    fn drop_part(&mut self, name: Option<&str>, mimetype: &str) {
        let what =
            name.map_or(mimetype.into(), |name| format!("{}, {mimetype}", clipped(name, 200)));
        self.remarks
            .notes
            .push(format!("has an attachment that cannot be read, which is dropped ({what})"));
        self.line(&format!("Content-Type: text/plain; charset=utf-8{}", self.newline));
        self.line(&format!("(An attachment that cannot be masked was dropped here: {what}.)"));
    }

    /// Writes the last header and the text, in the encoding that the part had.
    fn body(&mut self, text: &str, encoding: &str) {
        let encoding = encoding.trim().to_ascii_lowercase();
        // Other encodings cannot keep a line from being taken for the start of a part or a message.
        let has_risky_line = text
            .lines()
            .any(|line| line.starts_with("From ") || line.starts_with("--") && line.len() > 3);
        if encoding == "base64"
            || (has_risky_line
                && (encoding == "quoted-printable" || self.options.mode == Mode::Restore))
        {
            self.line(&format!("Content-Transfer-Encoding: base64{}", self.newline));
            text.as_bytes().chunks(57).for_each(|bytes| self.line(&STANDARD.encode(bytes)));
        } else if encoding == "quoted-printable" {
            self.line(&format!("Content-Transfer-Encoding: quoted-printable{}", self.newline));
            let encoded =
                quoted_printable::encode_to_str(text.replace("\r\n", "\n").replace('\n', "\r\n"));
            self.output.extend(encoded.replace("\r\n", self.newline).bytes());
        } else {
            self.line(&format!("Content-Transfer-Encoding: 8bit{}", self.newline));
            self.output.extend(text.bytes());
        }
    }
}

impl Redactor {
    /// Masks, redacts or restores an `.eml` or `.mbox` file. An attachment that is no text is
    /// dropped, and the remarks say so. The options' `format` has no effect.
    pub fn convert_mail(
        &mut self,
        file: &[u8],
        options: FileOptions,
    ) -> Result<(Vec<u8>, Remarks)> {
        let file = file.strip_prefix(BYTE_ORDER_MARK).unwrap_or(file);
        let newline = if memchr::memmem::find(file, b"\r\n").is_some() { "\r\n" } else { "\n" };
        let write = |redactor: &mut Self, mode: Mode| {
            let options = FileOptions { mode, ..options.clone() };
            let mut writer = Writer {
                redactor,
                options,
                newline,
                output: Vec::new(),
                remarks: Remarks::default(),
            };
            writer.file(file).map(|()| (writer.output, writer.remarks))
        };
        let mut scratch = (options.mode == Mode::Redact).then(|| self.clone());
        let redactor = scratch.as_mut().unwrap_or(self);
        // A first round learns the values, since the last part may give away one in the subject.
        if options.mode != Mode::Restore {
            write(redactor, Mode::Mask)?;
        }
        write(redactor, options.mode)
    }
}
