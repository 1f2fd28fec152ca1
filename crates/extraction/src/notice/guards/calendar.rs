//! What stands beside a date and belies it: a year that cannot be right, or the wrong day of the week.

use loans::reading::NoticeField::{NoticeDate, PeriodEnd, PeriodStart, ValueDate};

use super::{dispute, quote};
use crate::notice::draft::Draft;
use crate::notice::facts::{Facts, Mention};

const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

pub fn check(facts: &Facts, draft: &mut Draft) {
    for field in [ValueDate, NoticeDate, PeriodStart, PeriodEnd] {
        let Some(date) = draft.main().get(field).and_then(|choice| choice.mention(facts)) else { continue };
        if let Some(end) = unread_year_end(facts, date) {
            let bytes = date.bytes.start..end;
            dispute(facts, draft, field, format!("The year in {} cannot be right.", quote(facts, &bytes)), &bytes);
        }
    }
    let Some(day) = draft.main().value::<jiff::civil::Date>(ValueDate) else { return };
    if let Some(date) =
        draft.main().get(ValueDate).and_then(|choice| choice.mention(facts)).filter(|date| has_rival(facts, date))
    {
        let line = &facts.sentences[date.sentence].bytes;
        dispute(facts, draft, ValueDate, format!("The notice gives a choice of days: {}.", quote(facts, line)), line);
    }
    let actual = WEEKDAYS[usize::from(day.weekday().to_monday_zero_offset().unsigned_abs())];
    let mut repeats = facts.dates().filter(|(_, other)| *other == day);
    if let Some((date, stated)) =
        repeats.find_map(|(date, _)| Some((date, weekday(facts, date).filter(|stated| *stated != actual)?)))
    {
        dispute(
            facts,
            draft,
            ValueDate,
            format!("The notice calls {day} a {stated}, but it is a {actual}."),
            &date.bytes,
        );
    }
}

/// "November 14 or 17", or "14 or 17 November".
fn has_rival(facts: &Facts, date: &Mention) -> bool {
    let (before, after) = (&facts.text[..date.bytes.start], &facts.text[date.bytes.end..]);
    after.strip_prefix(" or ").is_some_and(|rest| rest.starts_with(char::is_numeric))
        || before
            .strip_suffix(" or ")
            .is_some_and(|rest| rest.trim_end_matches(char::is_lowercase).ends_with(char::is_numeric))
}

/// Where the digits end that follow a day whose year had to be inferred.
fn unread_year_end(facts: &Facts, date: &Mention) -> Option<usize> {
    let rest = facts.text[date.bytes.end..].trim_start_matches([' ', ',', '-', '/']);
    let after = rest.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let runs_on = after.strip_prefix([',', '.', ':']).is_some_and(|more| more.starts_with(char::is_numeric));
    (date.inferred && (3..=6).contains(&(rest.len() - after.len())) && !runs_on).then(|| facts.text.len() - after.len())
}

/// The day of the week that is named just before a date, or in brackets after it.
fn weekday(facts: &Facts, date: &Mention) -> Option<&'static str> {
    let before = facts.text[..date.bytes.start].trim_end_matches([' ', ',', '.', '(']);
    let before = before.strip_suffix(" the").unwrap_or(before).rsplit(|sign: char| !sign.is_alphabetic()).next();
    let after = facts.text[date.bytes.end..].trim_start_matches(' ').strip_prefix('(');
    let after =
        after.and_then(|inside| inside.trim_start_matches("a ").split(|sign: char| !sign.is_alphabetic()).next());
    before.into_iter().chain(after).filter(|word| word.len() >= 3).find_map(|word| {
        WEEKDAYS.into_iter().find(|name| name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word)))
    })
}
