//! Text as lower-case words, so that matching ignores case and punctuation.

/// Words that any statement of a purpose may hold.
const UNTELLING: &str = "proceeds purpose finance fund funding funds used with that this will shall loan loans \
    borrower company agreement facility under towards payment purchase their such other part drawdown borrowing \
    utilisation advance exclusively solely including connection consistent accordance permitted provisions section \
    clause subsidiaries group";

/// A text's words, with one space before and after each.
#[derive(Debug, Clone, Default)]
pub(crate) struct Words(String);

impl Words {
    pub fn of(text: &str) -> Self {
        let mut spaced = String::from(" ");
        for word in text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()) {
            spaced.extend(word.chars().flat_map(char::to_lowercase));
            spaced.push(' ');
        }
        Self(spaced)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split_whitespace()
    }

    /// Whether a lower-case phrase stands here as whole words. A final `*` stands for any ending.
    pub fn has(&self, phrase: &str) -> bool {
        match phrase.strip_suffix('*') {
            Some(stem) => self.0.contains(&format!(" {stem}")),
            None => self.0.contains(&format!(" {phrase} ")),
        }
    }

    /// Whether any of some phrases, separated by `|`, is here.
    pub fn has_any(&self, phrases: &str) -> bool {
        self.first_of(phrases).is_some()
    }

    /// The first of some phrases, separated by `|`, that is here.
    pub fn first_of<'a>(&self, phrases: &'a str) -> Option<&'a str> {
        phrases.split('|').find(|phrase| self.has(phrase))
    }

    pub fn starts_with_any(&self, phrases: &str) -> bool {
        phrases
            .split('|')
            .any(|phrase| self.0.trim_start().strip_prefix(phrase).is_some_and(|rest| rest.starts_with(' ')))
    }

    /// These words, with each of some phrases struck out.
    pub fn without(&self, phrases: &str) -> Self {
        let present = phrases.split('|').filter(|phrase| !phrase.is_empty() && self.has(phrase));
        Self(
            present
                .fold(self.0.clone(), |text, phrase| text.replace(&format!(" {}", phrase.trim_end_matches('*')), " _")),
        )
    }

    /// How many of the telling words here are in another text too, whatever their endings, and how many are not.
    pub fn telling_words_in(&self, other: &Self) -> (usize, usize) {
        let stem = |word: &str| word.chars().take(5).collect::<String>();
        let is_telling = |word: &&str| {
            word.len() > 3 && !word.starts_with('_') && !UNTELLING.split(' ').any(|own| stem(own) == stem(word))
        };
        let (shared, own): (Vec<_>, Vec<_>) =
            self.iter().filter(is_telling).partition(|word| other.has(&format!("{}*", stem(word))));
        (shared.len(), own.len())
    }

    /// Whether most of the telling words here are in another text too.
    pub fn echoes(&self, other: &Self) -> bool {
        let (shared, own) = self.telling_words_in(other);
        shared > 0 && shared >= 2 * own
    }

    pub fn contains(&self, other: &Self) -> bool {
        other.iter().next().is_some() && self.0.contains(&other.0)
    }
}

/// A reference without its case, spaces or punctuation.
pub(crate) fn compact(reference: &str) -> String {
    reference.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_uppercase).collect()
}

/// The items of a list field.
pub(crate) fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}
