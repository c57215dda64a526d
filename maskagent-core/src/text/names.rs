//! The small words in and around people's names.

use super::WordList;

pub(crate) const TITLES: WordList =
    WordList::new("mr mrs ms miss mx dr prof sir dame herr frau mme mlle sr sra shri smt");
/// Words that follow a name without being a part of it.
pub(crate) const SUFFIXES: WordList = WordList::new("jr sr ii iii iv phd md esq rn np dds mba cpa");
/// Words that begin a family name, as in "van der Berg".
pub(crate) const PARTICLES: WordList = WordList::new(
    "van von der den de del della di da do dos das du la le al el bin ibn ter ten zu af",
);
