//! The numbers of list items.

/// `format` is named as in Word.
pub fn numeral(count: u32, format: Option<&str>) -> String {
    match (format.unwrap_or("decimal"), count) {
        ("none", _) => String::new(),
        ("decimalZero", _) => format!("{count:02}"),
        ("lowerLetter", 1..=780) => letters(count),
        ("upperLetter", 1..=780) => letters(count).to_uppercase(),
        ("lowerRoman", 1..4000) => roman(count).to_lowercase(),
        ("upperRoman", 1..4000) => roman(count),
        _ => count.to_string(),
    }
}

/// After z come aa, bb and cc.
fn letters(count: u32) -> String {
    char::from(b'a' + ((count - 1) % 26) as u8).to_string().repeat(count.div_ceil(26) as usize)
}

fn roman(mut count: u32) -> String {
    const VALUES: [u32; 13] = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let mut numeral = String::new();
    for (value, symbol) in VALUES.into_iter().zip("M CM D CD C XC L XL X IX V IV I".split(' ')) {
        numeral.push_str(&symbol.repeat((count / value) as usize));
        count %= value;
    }
    numeral
}
