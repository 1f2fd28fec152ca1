//! The words that identify a party, apart from how its name happens to be written.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A name's words in small Latin letters, without its legal form and joining words.
#[derive(Debug)]
pub(crate) struct Name {
    /// Separated by single spaces.
    text: String,
    pub has_legal_form: bool,
}

impl Name {
    pub fn new(written: &str) -> Self {
        let plain = plain_words(written);
        let words = || plain.split(' ').filter(|word| !matches!(*word, "the" | "of" | "and" | "de" | "al" | "el"));
        let kept: Vec<&str> = words().filter(|word| !is_legal_form(word)).map(spelt_out).collect();
        let has_legal_form = words().any(is_legal_form);
        // "The Limited" has no other words to go by.
        Self { text: if kept.is_empty() { plain.clone() } else { kept.join(" ") }, has_legal_form }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn words(&self) -> impl Iterator<Item = &str> + Clone {
        self.text.split(' ').filter(|word| !word.is_empty())
    }

    pub fn letters(&self) -> impl Iterator<Item = u8> + Clone {
        self.text.bytes().filter(|&byte| byte != b' ')
    }
}

/// Lower-cases, drops accents, and leaves single spaces between words. Stops and apostrophes join, so that `S.A.` is `sa`.
pub(crate) fn plain_words(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.nfkd().flat_map(char::to_lowercase) {
        match character {
            'a'..='z' | '0'..='9' => plain.push(character),
            '.' | '\'' | '’' | 'ʼ' | '`' | '\u{AD}' | '\u{200B}'..='\u{200D}' | '\u{FEFF}' => {}
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            'þ' => plain.push_str("th"),
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' | 'ð' => plain.push('d'),
            'ı' => plain.push('i'),
            // A letter lost to the file's encoding counts as one misspelt.
            char::REPLACEMENT_CHARACTER => plain.push('x'),
            _ if is_combining_mark(character) => {}
            _ if character.is_alphabetic() => plain.push(character),
            _ if !plain.is_empty() && !plain.ends_with(' ') => plain.push(' '),
            _ => {}
        }
    }
    plain.truncate(plain.trim_end().len());
    plain
}

#[rustfmt::skip]
fn is_legal_form(word: &str) -> bool {
    matches!(word,
        "inc" | "incorporated" | "corp" | "corporation" | "co" | "company" | "ltd" | "limited" | "liability" | "llc"
        | "llp" | "lp" | "plc" | "public" | "private" | "pvt" | "pte" | "pty" | "joint" | "stock" | "open" | "closed"
        | "jsc" | "pjsc" | "ojsc" | "cjsc" | "ooo" | "oao" | "zao" | "pao" | "ao" | "sa" | "sas" | "sarl" | "srl"
        | "spa" | "sl" | "sal" | "cv" | "ltda" | "cia" | "ag" | "gmbh" | "kg" | "bv" | "nv" | "ab" | "oy" | "sdn"
        | "bhd" | "fze" | "fzc" | "fzco" | "dmcc" | "wll")
}

/// Words that many unrelated companies add to their names.
#[rustfmt::skip]
pub(crate) fn is_generic(word: &str) -> bool {
    matches!(word,
        "group" | "holding" | "holdings" | "international" | "global" | "trading" | "enterprise" | "enterprises"
        | "industries" | "services" | "investment" | "investments" | "partners" | "bank" | "finance")
}

fn spelt_out(word: &str) -> &str {
    match word {
        "intl" => "international",
        "natl" => "national",
        "grp" => "group",
        "hldgs" => "holdings",
        "mfg" => "manufacturing",
        "bros" => "brothers",
        "svcs" => "services",
        _ => word,
    }
}
