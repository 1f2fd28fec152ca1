//! Mends the words that OCR misread, using the document's own vocabulary as the dictionary.

use rustc_hash::FxHashMap;

use super::Word;

/// What OCR prints, and the letter that stood there.
const CONFUSIONS: [(&str, &str); 9] =
    [("rn", "m"), ("1", "l"), ("1", "i"), ("0", "o"), ("5", "s"), ("c", "e"), ("l", "i"), ("b", "h"), ("cl", "d")];
/// Below this share the likely misreadings are real words, such as `fall` beside `fail`.
const MISREAD_SHARE_MIN: f64 = 0.004;
/// How many times commoner than its misreading a word must be.
const COMMONER_MIN: usize = 3;

#[derive(Clone, Copy)]
struct Mend {
    id: u32,
    offset: usize,
    printed: &'static str,
    meant: &'static str,
}

/// Gives the share of the words that were mended.
pub(super) fn mend(plain: &mut String, words: &mut [Word], spellings: &[String]) -> f64 {
    let mut counts = vec![0; spellings.len()];
    words.iter().for_each(|word| counts[word.id as usize] += 1);
    let common = spellings.iter().zip(0..).filter(|(_, id)| counts[*id as usize] >= COMMONER_MIN);
    let common: FxHashMap<&str, u32> = common.map(|(key, id)| (key.as_str(), id)).collect();
    let mut attempt = String::new();
    let mut mend_of = |(key, count): (&String, &usize)| {
        let is_word = key.len() > 1 && key.bytes().any(|byte| byte.is_ascii_alphabetic()) && key.is_ascii();
        (0..key.len()).filter(|_| is_word).find_map(|offset| {
            let mut confusions = CONFUSIONS.iter().filter(|(printed, _)| key[offset..].starts_with(printed));
            confusions.find_map(|&(printed, meant)| {
                attempt.clear();
                attempt.extend([&key[..offset], meant, &key[offset + printed.len()..]]);
                let id = *common.get(attempt.as_str()).filter(|id| counts[**id as usize] >= COMMONER_MIN * count)?;
                Some(Mend { id, offset, printed, meant })
            })
        })
    };
    let mends: Vec<Option<Mend>> = spellings.iter().zip(&counts).map(&mut mend_of).collect();
    let misread: usize = mends.iter().zip(&counts).filter(|(mend, _)| mend.is_some()).map(|(_, count)| count).sum();
    let share = misread as f64 / words.len().max(1) as f64;
    if share < MISREAD_SHARE_MIN {
        return 0.0;
    }
    for word in words {
        let Some(Mend { id, offset, printed, meant }) = mends[word.id as usize] else { continue };
        word.id = id;
        let (start, end) = (word.start as usize + offset, word.end as usize);
        if plain.get(start..end).is_some_and(|rest| rest.starts_with(printed)) {
            // The padding keeps every later byte where the document has it.
            let padding = " ".repeat(printed.len() - meant.len());
            let mended = [meant, &plain[start + printed.len()..end], &padding].concat();
            plain.replace_range(start..end, &mended);
        }
    }
    share
}
