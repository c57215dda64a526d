//! Plain text: placeholders and their look-alikes, and the vector paths.

use maskagent_core::host::with_each_instruction_set;
use maskagent_core::{Options, Redactor, RestoreStream};

use crate::{assert_hidden, pieces, redactor};

pub fn placeholders(text: &str) {
    let mut redactor = redactor();
    let mut stream = RestoreStream::default();
    let streamed: String = pieces(text).iter().map(|piece| stream.push(&redactor, piece)).collect();
    assert_eq!(streamed + &stream.finish(&redactor), redactor.restore(text));

    assert_hidden(&redactor.redact(text));
    let masked = redactor.mask(text);
    assert_hidden(&masked);
    assert_eq!(redactor.restore(&masked), text, "by way of {masked:?}");
}

pub fn vectors(text: &str) {
    let results = with_each_instruction_set(|| {
        let options = Options::default().region("DE").term("Project Falcon");
        let mut redactor = Redactor::new(options).expect("the options are valid");
        (redactor.detect(text), redactor.mask(text))
    });
    let portable = &results[0];
    results.iter().for_each(|result| assert_eq!(result, portable));
}
