//! What the lexicon of other languages knows of a word. `training/world/build_lexicon.py` sets the bits.

/// Each is a small grade. All are zero for an unknown word.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Grades(pub u16);

impl Grades {
    pub(crate) fn is_known(self) -> bool {
        self.0 != 0
    }

    /// How much it is used like a person's name, 0 to 7.
    pub(crate) fn person(self) -> u32 {
        self.bits(0, 3)
    }

    /// How much like a place and how much like an organisation, in two bits each.
    pub(crate) fn place_and_group(self) -> u32 {
        self.bits(3, 4)
    }

    /// How often it has a capital, 1 to 3, or 0 if that is not known.
    pub(crate) fn capitals(self) -> u32 {
        self.bits(7, 2)
    }

    /// How frequent it is, 1 to 4, or 0 for an unknown word.
    pub(crate) fn frequency(self) -> u32 {
        self.bits(9, 2) + u32::from(self.is_known())
    }

    /// One bit for being on a list of given names, and one for a list of family or whole names.
    pub(crate) fn listed(self) -> u32 {
        self.bits(11, 2)
    }

    /// 1 if it shows that a text is not English, -1 if it shows that it is, and otherwise 0.
    pub(crate) fn foreignness(self) -> i32 {
        self.bits(14, 1) as i32 - self.bits(13, 1) as i32
    }

    fn bits(self, lowest: u32, count: u32) -> u32 {
        u32::from(self.0) >> lowest & ((1 << count) - 1)
    }
}
