//! HTML's character references, such as `&amp;` and `&#64;`.
//!
//! The standard has over 2,000 names, and their table would not fit into the wasm module. These are
//! the ones for ASCII signs and Latin letters. Any other reference stays as it is written.

use super::run_end;

/// The names of U+00A0 to U+00FF, in order.
const LATIN: &str = "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr \
    deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest \
    Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml \
    ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig \
    agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml \
    eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml";
/// Further names, each after its character. The commonest come first.
const OTHERS: &str = "&amp <lt >gt \"quot 'apos \u{A0}nbsp @commat .period +plus -hyphen _lowbar :colon \
    ,comma /sol (lpar )rpar !excl #num $dollar %percnt *ast ;semi =equals ?quest [lsqb [lbrack \\bsol \
    ]rsqb ]rbrack ^Hat `grave {lcub {lbrace |verbar |vert }rcub }rbrace –ndash —mdash ‘lsquo ’rsquo \
    “ldquo ”rdquo •bull …hellip €euro ŒOElig œoelig ŁLstrok łlstrok \u{2002}ensp \u{2003}emsp \
    \u{2009}thinsp \u{200C}zwnj \u{200D}zwj";
/// What follows a letter in a name such as `gbreve`, each after its combining mark.
const ACCENTS: &str = "\u{301}acute \u{302}circ \u{303}tilde \u{304}macr \u{306}breve \u{307}dot \
    \u{30A}ring \u{30B}dblac \u{30C}caron \u{327}cedil \u{328}ogon";

/// A character reference that was read.
pub(crate) struct Entity {
    pub character: char,
    /// The combining mark that follows the character, for a letter such as `&gbreve;`.
    pub accent: Option<char>,
    /// How many bytes it takes in the source.
    pub len: usize,
}

fn look_up(table: &str, name: &str) -> Option<char> {
    table.split(' ').find_map(|entry| entry.strip_suffix(name)?.parse().ok())
}

fn named(name: &str) -> Option<(char, Option<char>)> {
    if let Some(character) = look_up(OTHERS, name) {
        return Some((character, None));
    }
    if let Some(index) = LATIN.split(' ').position(|entry| entry == name) {
        return Some((char::from(0xA0 + index as u8), None));
    }
    let letter = name.chars().next()?;
    Some((letter, Some(look_up(ACCENTS, &name[1..])?)))
}

/// The reference at the start of `text`, which begins with `&`.
pub(crate) fn entity_at(text: &str) -> Option<Entity> {
    let bytes = text.as_bytes();
    let end = match bytes {
        [_, b'#', b'x' | b'X', ..] => run_end(bytes, 3, 8, |b| b.is_ascii_hexdigit()),
        [_, b'#', ..] => run_end(bytes, 2, 8, |b| b.is_ascii_digit()),
        _ => run_end(bytes, 1, 12, |b| b.is_ascii_alphanumeric()),
    };
    let name = &text[1..end];
    let is_closed = text[end..].starts_with(';');
    let (character, accent) = match name.as_bytes() {
        [b'#', b'x' | b'X', ..] => {
            (char::from_u32(u32::from_str_radix(&name[2..], 16).ok()?)?, None)
        }
        [b'#', ..] => (char::from_u32(name[1..].parse().ok()?)?, None),
        // In an address, `&copy=1` is no copyright sign.
        _ if !is_closed => return None,
        _ => named(name)?,
    };
    Some(Entity { character, accent, len: end + usize::from(is_closed) })
}
