//! Converts byte offsets to and from the offsets of Python and JavaScript.

/// What another language counts when it indexes a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Python.
    CodePoint,
    /// JavaScript.
    Utf16,
}

/// How many bytes `seek` skips at once. They hold at most as many units, so a `u8` can count them.
const STRIDE: usize = 64;

/// Converts between byte offsets and another [`Unit`], in linear time for rising offsets.
pub struct Offsets<'a> {
    text: &'a str,
    unit: Unit,
    ascii: bool,
    byte: usize,
    count: usize,
}

impl<'a> Offsets<'a> {
    /// A converter for offsets into `text`.
    pub fn new(text: &'a str, unit: Unit) -> Self {
        Self { text, unit, ascii: text.is_ascii(), byte: 0, count: 0 }
    }

    /// The offset in units of a byte offset.
    pub fn in_units(&mut self, byte: usize) -> usize {
        if self.ascii {
            return byte;
        }
        self.seek(|at, _| at.cmp(&byte));
        self.count
    }

    /// The byte offset of an offset in units. One past the end gives the end.
    pub fn in_bytes(&mut self, units: usize) -> usize {
        if self.ascii {
            return units.min(self.text.len());
        }
        self.seek(|_, count| count.cmp(&units));
        self.byte
    }

    fn seek(&mut self, compare: impl Fn(usize, usize) -> std::cmp::Ordering) {
        let unit = self.unit;
        let width = |c: char| if unit == Unit::Utf16 { c.len_utf16() } else { 1 };
        for c in self.text[..self.byte].chars().rev() {
            if compare(self.byte, self.count).is_le() {
                break;
            }
            self.byte -= c.len_utf8();
            self.count -= width(c);
        }
        // Far ahead, whole stretches are counted by their bytes, which is several times as fast.
        let extra = u8::from(unit == Unit::Utf16);
        while compare(self.byte + STRIDE, self.count + STRIDE).is_le()
            && self.byte + STRIDE <= self.text.len()
        {
            let end = super::floor_boundary(self.text, self.byte + STRIDE);
            let units = |sum: u8, &byte: &u8| {
                sum + u8::from(byte & 0xC0 != 0x80) + (u8::from(byte >= 0xF0) & extra)
            };
            self.count += usize::from(self.text.as_bytes()[self.byte..end].iter().fold(0, units));
            self.byte = end;
        }
        for c in self.text[self.byte..].chars() {
            if compare(self.byte, self.count).is_ge() {
                break;
            }
            self.byte += c.len_utf8();
            self.count += width(c);
        }
    }
}
