//! When a value or a clause counts as the labelled one.

use rust_decimal::Decimal;
use unicode_normalization::UnicodeNormalization;

/// These may differ from their label by a short prefix or suffix.
const NAMES: [&str; 6] = ["borrower", "agent", "deal_name", "governing_law", "fee_type", "purpose"];
/// A hit counts only for its opening, so that returning whole articles earns nothing.
const CLAUSE_CHARS: usize = 4000;
const HITS: usize = 5;

fn letters(text: &str) -> String {
    text.nfkd().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

pub fn same(field: &str, found: &str, wanted: &str) -> bool {
    if NAMES.contains(&field) {
        let mut names = [found, wanted].map(|name| letters(name).replace("nationalassociation", "na"));
        names.sort_by_key(String::len);
        let [short, long] = &names;
        let most_of_it = short.len() >= 5 && short.len() * 5 >= long.len() * 2;
        return short == long
            || (long.contains(short) && most_of_it && long.len() - short.len() <= 12.max(long.len() / 3));
    }
    match wanted.parse::<Decimal>() {
        Ok(number) if field != "account" => found.parse() == Ok(number),
        _ => letters(found) == letters(wanted),
    }
}

/// The place, from 1, of the first hit that holds one of the anchors.
pub fn rank<'a>(hits: impl Iterator<Item = &'a str>, anchors: impl Iterator<Item = &'a str>) -> Option<usize> {
    let anchors: Vec<_> = anchors.map(letters).collect();
    let mut openings = hits.take(HITS).map(|text| letters(&text.chars().take(CLAUSE_CHARS).collect::<String>()));
    openings.position(|opening| anchors.iter().any(|anchor| opening.contains(anchor))).map(|place| place + 1)
}

#[cfg(test)]
mod tests {
    use super::same;

    #[test]
    fn names_are_matched_loosely_and_figures_by_value() {
        assert!(same("agent", "Crédit Nord Bank, National Association", "CREDIT NORD BANK, N.A."));
        assert!(same("borrower", "Wrenfield Cold Storage", "Wrenfield Cold Storage, Inc."));
        assert!(!same("borrower", "Wren", "Wrenfield Cold Storage, Inc."));
        assert!(same("amount", "1500.00", "1500") && !same("amount", "150.00", "15000"));
        assert!(same("account", "0012-34", "001234") && !same("account", "1234", "001234"));
    }
}
