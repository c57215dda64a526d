//! Asks a page what it has against a form that was sent.

use serde::Deserialize;
use serde_json::json;

use crate::browser::Browser;
use crate::error::Result;
use crate::guard::Guard;
use crate::mask::Origin;
use crate::page::script::ask;
use crate::record::Rejection;

const MAX_LISTED: usize = 10;

/// The page script's answer to `complaints`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Complaints {
    /// Each field's ref, with what is said about it.
    fields: Vec<(u32, String)>,
    /// The HTTP status with which the document came.
    status: usize,
    next_ref: u32,
}

impl Guard {
    /// The complaints about the fields of the page that was read last, and that page's HTTP status.
    pub(crate) async fn rejections(
        &mut self,
        browser: &mut impl Browser,
    ) -> Result<(Vec<Rejection>, usize)> {
        let (mut rejections, mut status) = (Vec::new(), None);
        for frame in &self.sight.frames {
            let request = json!({"op": "complaints", "nextRef": self.sight.observer.next_ref});
            let complaints: Complaints = match ask(browser, frame.id.as_deref(), request).await {
                Ok(complaints) => complaints,
                Err(error) if error.is_fatal() => return Err(error),
                Err(_) => continue,
            };
            self.sight.observer.next_ref = self.sight.observer.next_ref.max(complaints.next_ref);
            status.get_or_insert(complaints.status);
            for (r#ref, reason) in complaints.fields {
                let reason =
                    self.redactor.mask_from(&reason, Origin::Page(&frame.site)).shortened(300);
                rejections.push(Rejection { field: self.sight.caption_of(r#ref), reason });
            }
        }
        rejections.truncate(MAX_LISTED);
        Ok((rejections, status.unwrap_or_default()))
    }
}
