//! Letters without case or accents, and where words begin and end.

use unicode_normalization::char::decompose_canonical;

pub(crate) fn char_at(text: &str, at: usize) -> Option<char> {
    text.get(at..)?.chars().next()
}

pub(crate) fn char_before(text: &str, at: usize) -> Option<char> {
    text.get(..at)?.chars().next_back()
}

/// Whether `c` belongs to a script that is written without spaces between words.
#[inline]
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0E01}'..='\u{0EFF}' | '\u{3005}' | '\u{3041}'..='\u{30FA}'
        | '\u{30FC}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7A3}'
        | '\u{F900}'..='\u{FAFF}' | '\u{FF66}'..='\u{FF9F}' | '\u{20000}'..='\u{2FFFF}')
}

/// Whether `c` is a letter, a digit, or a mark that sits on one.
#[inline]
pub(crate) fn is_word(c: char) -> bool {
    match c {
        '\0'..='\x7F' => c.is_ascii_alphanumeric(),
        '\u{2000}'..='\u{206F}' | '\u{0964}' | '\u{0965}' => false,
        '×' | '÷' | '\u{3001}' | '\u{3002}' => false,
        'À'..='\u{024F}' | '\u{0300}'..='\u{036F}' | 'А'..='я' | '\u{0900}'..='\u{0DFF}' => true,
        '\u{0620}'..='\u{064A}' | '\u{05D0}'..='\u{05EA}' => true,
        _ => is_unspaced(c) || c.is_alphanumeric(),
    }
}

/// Whether a word can begin or end at `at`. A change between letters and digits counts, and so
/// does the hump of camelCase.
pub(crate) fn is_edge(text: &str, at: usize) -> bool {
    let bytes = text.as_bytes();
    if bytes.get(at.wrapping_sub(1)) == Some(&b' ') || bytes.get(at) == Some(&b' ') {
        return true;
    }
    let (Some(a), Some(b)) = (char_before(text, at), char_at(text, at)) else { return true };
    !is_word(a)
        || !is_word(b)
        || is_unspaced(a)
        || is_unspaced(b)
        || a.is_ascii_digit() != b.is_ascii_digit()
        || (a.is_lowercase() && b.is_uppercase())
}

/// Emits `c` in lower case and without accents. Emits nothing for a separator.
#[inline]
pub(crate) fn fold_char(c: char, mut emit: impl FnMut(char)) {
    if c.is_ascii() {
        if c.is_ascii_alphanumeric() {
            emit(c.to_ascii_lowercase());
        }
    } else if is_unspaced(c) || is_own_fold(c) {
        emit(c);
    } else if is_word(c) {
        fold_accented(c, &mut emit);
    }
}

/// The commonest letters of Russian, Hebrew, Arabic and Hindi, which need no look into Unicode's tables.
#[inline]
fn is_own_fold(c: char) -> bool {
    matches!(c, 'а'..='и' | 'к'..='я' | '\u{05D0}'..='\u{05EA}' | '\u{0627}'..='\u{064A}'
        | '\u{0900}'..='\u{0928}' | '\u{092A}'..='\u{0930}' | '\u{0935}'..='\u{0957}')
}

fn fold_accented(c: char, emit: &mut dyn FnMut(char)) {
    decompose_canonical(c, |piece| {
        for lower in piece.to_lowercase() {
            match lower {
                '\u{0300}'..='\u{036F}' | 'º' | 'ª' => {}
                'ß' => "ss".chars().for_each(&mut *emit),
                'æ' => "ae".chars().for_each(&mut *emit),
                'œ' => "oe".chars().for_each(&mut *emit),
                'ø' => emit('o'),
                'ł' => emit('l'),
                'đ' | 'ð' => emit('d'),
                'ı' => emit('i'),
                'ς' => emit('σ'),
                _ => emit(lower),
            }
        }
    });
}

/// The letters and digits of `text`, folded. Spellings of one value have the same fold.
pub(crate) fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    fold_onto(&mut folded, text);
    folded
}

/// Appends the fold of `text`.
pub(crate) fn fold_onto(folded: &mut String, text: &str) {
    text.chars().for_each(|c| fold_char(c, |f| folded.push(f)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_letter_grows_to_more_than_three_times_its_size() {
        for letter in '\0'..='\u{2FFFF}' {
            assert!(fold(&letter.to_string()).len() <= 3 * letter.len_utf8(), "{letter:?}");
        }
    }

    #[test]
    fn the_short_cut_gives_what_the_tables_give() {
        for letter in ('\0'..='\u{FFFF}').filter(|&letter| is_own_fold(letter)) {
            let mut folded = String::new();
            fold_accented(letter, &mut |piece| folded.push(piece));
            assert!(is_word(letter) && folded == letter.to_string(), "{letter:?}");
        }
    }
}
