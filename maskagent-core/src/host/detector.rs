//! A detector that is written in a host's language.

use crate::detect::{CustomDetector, Finding};
use crate::error::{Error, ErrorKind, error};
use crate::text::Unit;

/// Kind, start and end.
pub type Span = (String, i64, i64);

/// `function` gives a text's spans in the host's `unit`, or the name of the exception that it raised.
pub fn hosts_detector(
    unit: Unit,
    function: impl Fn(&str) -> Result<Vec<Span>, String> + Send + Sync + 'static,
) -> CustomDetector {
    CustomDetector::new(move |text| {
        let spans = function(text).map_err(|name| {
            let message =
                format!("your detector failed with {name:.60}, so nothing was masked or sent");
            Error::new(ErrorKind::Detector, message)
        })?;
        Finding::from_units(text, unit, spans).map_err(|_| {
            error!(Detector, "your detector gave a kind that is not valid: write it like DRUG_NAME")
        })
    })
}
