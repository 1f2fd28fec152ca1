use rustc_hash::FxHashMap;
use tantivy::tokenizer::{self, Language, RawTokenizer, TextAnalyzer};

/// Reduces a word to the form in which it is compared.
pub(crate) struct Stemmer {
    snowball: TextAnalyzer,
    known: FxHashMap<String, String>,
}

impl Default for Stemmer {
    fn default() -> Self {
        let snowball =
            TextAnalyzer::builder(RawTokenizer::default()).filter(tokenizer::Stemmer::new(Language::English));
        Self { snowball: snowball.build(), known: FxHashMap::default() }
    }
}

impl Stemmer {
    pub fn stem(&mut self, word: &str) -> &str {
        if !self.known.contains_key(word) {
            let stem = self.reduce(&word.to_lowercase());
            self.known.insert(word.to_owned(), stem);
        }
        &self.known[word]
    }

    fn reduce(&mut self, word: &str) -> String {
        let word = match word {
            // Snowball would merge these with words that mean something else, such as "borrowing" and "rate".
            "borrower" | "borrowers" => return "borrower".to_owned(),
            "proceeding" | "proceedings" => return "proceeding".to_owned(),
            "rating" | "ratings" => return "rating".to_owned(),
            "accounting" | "legally" | "securities" | "defaulting" | "fronting" | "backed" | "listed" => {
                return word.to_owned();
            }
            "%" => "percent",
            "paid" | "payable" => "pay",
            "prepaid" => "prepay",
            "repaid" | "repayable" => "repay",
            "drawn" | "drew" => "draw",
            "lent" => "lend",
            "sold" => "sell",
            "given" | "gave" => "give",
            "sent" => "send",
            "taken" | "took" => "take",
            "withheld" => "withhold",
            "instalment" | "instalments" => "installment",
            "made" => "make",
            "cancelled" | "canceled" | "cancellation" => "cancel",
            other => other,
        };
        let folded = fold_spelling(word);
        self.snowball.token_stream(&folded).next().map_or_else(String::new, |token| token.text.clone())
    }
}

/// One spelling for American and British words, and for the letters that OCR confuses.
fn fold_spelling(word: &str) -> String {
    let letters = word.bytes().filter(u8::is_ascii_alphabetic).count();
    let misread = letters >= 3 && letters < word.len();
    let mut folded = String::with_capacity(word.len());
    for letter in word.chars() {
        match letter {
            '0' if misread => folded.push('o'),
            '1' if misread => folded.push('l'),
            '5' if misread => folded.push('s'),
            'z' if folded.ends_with('i') => folded.push('s'),
            'n' if folded.ends_with('r') => folded.replace_range(folded.len() - 1.., "m"),
            other => folded.push(other),
        }
    }
    folded
}

/// Runs of letters and digits, and the percent sign.
pub(crate) fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = &text[text.find(|c: char| c.is_alphanumeric() || c == '%')?..];
        // Nearly every word is ASCII throughout, and bytes are quicker to test than characters.
        let ascii = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let length = ascii + text[ascii..].find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len() - ascii);
        let word;
        (word, text) = text.split_at(length.max(1));
        Some(word)
    })
}

/// A word, in lower case, that says nothing of the subject.
pub(crate) fn is_filler(word: &str) -> bool {
    const FILLERS: &[&str] = &[
        "about",
        "all",
        "also",
        "am",
        "an",
        "and",
        "any",
        "anything",
        "are",
        "as",
        "at",
        "be",
        "been",
        "being",
        "but",
        "by",
        "can",
        "could",
        "did",
        "do",
        "does",
        "doesn",
        "don",
        "each",
        "for",
        "from",
        "get",
        "gets",
        "had",
        "happen",
        "happens",
        "has",
        "have",
        "he",
        "how",
        "if",
        "ii",
        "iii",
        "in",
        "into",
        "is",
        "isn",
        "it",
        "its",
        "long",
        "many",
        "may",
        "me",
        "much",
        "must",
        "my",
        "need",
        "needs",
        "no",
        "not",
        "of",
        "on",
        "or",
        "our",
        "out",
        "shall",
        "should",
        "so",
        "some",
        "something",
        "still",
        "such",
        "than",
        "that",
        "the",
        "their",
        "them",
        "then",
        "there",
        "these",
        "they",
        "this",
        "those",
        "to",
        "under",
        "up",
        "us",
        "want",
        "wants",
        "was",
        "we",
        "were",
        "what",
        "when",
        "where",
        "which",
        "who",
        "whom",
        "whose",
        "why",
        "will",
        "with",
        "would",
        "you",
        "your",
    ];
    word.len() == 1 || FILLERS.binary_search(&word).is_ok()
}
