//! The two buffers of an Arrow column of the type `large_string`: 64-bit offsets, and the texts.

/// `None` if the buffers do not fit each other, or are not UTF-8.
pub fn texts<'a>(offsets: &[u8], content: &'a [u8]) -> Option<Vec<&'a str>> {
    let offset = |bytes: [u8; 8]| usize::try_from(i64::from_ne_bytes(bytes)).ok();
    let offsets = offsets.as_chunks().0;
    // A slice of a column has offsets into all of it, and only its own content is passed.
    let first = offset(*offsets.first()?)?;
    let content = str::from_utf8(content).ok()?;
    let place = |bytes| offset(bytes)?.checked_sub(first);
    offsets.windows(2).map(|pair| content.get(place(pair[0])?..place(pair[1])?)).collect()
}

pub fn buffers(texts: &[String]) -> (Vec<u8>, String) {
    let (mut offsets, mut end) = (0i64.to_ne_bytes().to_vec(), 0);
    for text in texts {
        end += text.len() as i64;
        offsets.extend(end.to_ne_bytes());
    }
    (offsets, texts.concat())
}
