//! Embeds a table so that none of its rows lies in two cache lines.

#[repr(C, align(64))]
pub(super) struct Aligned<const LEAD: usize, Bytes: ?Sized> {
    pub lead: [u8; LEAD],
    pub bytes: Bytes,
}

/// The bytes of a file, of which the one at offset `first_row` begins a cache line.
macro_rules! include_aligned {
    ($file:literal, first_row: $offset:expr) => {{
        use $crate::detect::words::aligned::Aligned;
        const LEAD: usize = 64 - $offset % 64;
        static FILE: &Aligned<LEAD, [u8]> =
            &Aligned { lead: [0; LEAD], bytes: *include_bytes!($file) };
        &FILE.bytes
    }};
}
pub(super) use include_aligned;
