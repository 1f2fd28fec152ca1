//! Whether the desk's notices are being read and decided differently from before, by more than chance.

use std::collections::BTreeMap;

use desk::{Desk, Filing, NoticeField, Result, Rule, Selection, Status};
use itertools::Itertools;
use jiff::ToSpan;
use jiff::civil::Date;
use serde::Serialize;
use utoipa::ToSchema;

use crate::statistics::{median_test, rounded, share_test};

/// The chance that a report on a steady desk flags anything at all. It is shared among the report's tests.
const FALSE_ALARM_CHANCE: f64 = 0.01;
/// A week is held against this many before it.
const BASELINE_WEEKS: usize = 8;
/// Fewer notices could show nothing, and testing them would blunt the other tests.
const NOTICES_MIN: usize = 5;

#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct Drift {
    /// Each named by its Monday, oldest first.
    pub weeks: Vec<Group>,
    /// A mail's domain, or else the facility. The busiest first.
    pub senders: Vec<Group>,
    /// The program and the policy's digest, in order of first use.
    pub versions: Vec<Group>,
    /// How many comparisons had enough notices to be made.
    pub tests: usize,
    pub shifts: Vec<Shift>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = DriftGroup)]
pub struct Group {
    pub name: String,
    pub notices: usize,
    /// The mean, over notices, of the least confidence in the kind, the amount, the currency and the value date.
    pub confidence: f64,
    /// The share that went to a person because something was unsure or missing.
    pub gated: f64,
    /// The share whose reading a person mended.
    pub corrected: f64,
    /// The share that was approved in spite of a finding.
    pub overridden: f64,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = DriftShift)]
pub struct Shift {
    pub signal: Signal,
    /// The week in which it showed, unless it came with a version.
    pub week: Option<String>,
    /// Given when it shows in one sender's notices.
    pub sender: Option<String>,
    pub version: Option<String>,
    pub before: f64,
    pub after: f64,
    /// The chance of so large a gap, had nothing changed.
    pub chance: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = DriftSignal)]
pub enum Signal {
    Confidence,
    Gated,
    Corrected,
    Overridden,
}

#[derive(Debug, Clone)]
struct Notice {
    week: Date,
    sender: String,
    version: String,
    /// In the order of [`Signal::ALL`].
    values: [f64; 4],
    /// Until a person has acted, nobody knows whether it will be corrected or overridden.
    waiting: bool,
}

impl Signal {
    pub const ALL: [Self; 4] = [Self::Confidence, Self::Gated, Self::Corrected, Self::Overridden];

    fn values(self, notices: &[&Notice]) -> Vec<f64> {
        let known = notices.iter().filter(|it| !it.waiting || matches!(self, Self::Confidence | Self::Gated));
        known.map(|notice| notice.values[self as usize]).collect()
    }
}

impl Group {
    pub fn value(&self, signal: Signal) -> f64 {
        [self.confidence, self.gated, self.corrected, self.overridden][signal as usize]
    }

    fn new(name: impl ToString, notices: &[&Notice]) -> Self {
        let [confidence, gated, corrected, overridden] = Signal::ALL.map(|signal| mean(&signal.values(notices)));
        Self { name: name.to_string(), notices: notices.len(), confidence, gated, corrected, overridden }
    }
}

impl std::fmt::Display for Shift {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let what = match self.signal {
            Signal::Confidence => "Confidence".to_owned(),
            share => format!("The share {share}"),
        };
        write!(out, "{what} moved from {:.2} to {:.2}", self.before, self.after)?;
        let places = [("in the week of", &self.week), ("for", &self.sender), ("with version", &self.version)];
        places.iter().try_for_each(|(words, place)| place.iter().try_for_each(|place| write!(out, " {words} {place}")))
    }
}

impl Drift {
    pub async fn of(desk: &Desk, selection: &Selection) -> Result<Self> {
        let (gate, mut notices) = (desk.policy().checks.gate, Vec::new());
        desk.each_filing(selection, |filing| notices.extend(Notice::of(&filing, gate))).await?;
        Ok(Self::among(&notices))
    }

    /// What to say when there is no shift.
    pub fn quiet_words(&self) -> &'static str {
        if self.tests == 0 {
            "There are too few notices to tell a shift from chance."
        } else {
            "No shift beyond chance."
        }
    }

    fn among(notices: &[Notice]) -> Self {
        let (all, mut tests) = (notices.iter().collect_vec(), Vec::new());
        let weeks = grouped(&all, |notice| notice.week);
        test_weeks(&weeks, None, &mut tests);
        let mut senders = grouped(&all, |notice| notice.sender.clone());
        // Senders differ by nature, so each is held only against its own past.
        for (sender, notices) in senders.iter().filter(|_| senders.len() > 1) {
            test_weeks(&grouped(notices, |notice| notice.week), Some(sender), &mut tests);
        }
        let mut versions = grouped(&all, |notice| notice.version.clone());
        let first_uses = notices.iter().map(|notice| &notice.version).unique().collect_vec();
        versions.sort_by_cached_key(|(version, _)| first_uses.iter().position(|used| *used == version));
        for ((_, before), (version, after)) in versions.iter().tuple_windows() {
            tests.extend(test(before, after).map(|shift| Shift { version: Some(version.clone()), ..shift }));
        }
        let count = tests.len();
        tests.retain(|shift| shift.chance < FALSE_ALARM_CHANCE / count as f64);
        senders.sort_by_key(|(_, notices)| std::cmp::Reverse(notices.len()));
        Self {
            weeks: groups(&weeks),
            senders: groups(&senders),
            versions: groups(&versions),
            tests: count,
            shifts: tests,
        }
    }
}

type Grouped<'n, Key> = Vec<(Key, Vec<&'n Notice>)>;

fn grouped<'n, Key: Ord>(notices: &[&'n Notice], key: impl Fn(&Notice) -> Key) -> Grouped<'n, Key> {
    let mut groups = BTreeMap::<Key, Vec<&Notice>>::new();
    notices.iter().for_each(|notice| groups.entry(key(notice)).or_default().push(notice));
    groups.into_iter().collect()
}

fn groups(grouped: &Grouped<impl std::fmt::Display>) -> Vec<Group> {
    grouped.iter().map(|(name, notices)| Group::new(name, notices)).collect()
}

fn test_weeks(weeks: &Grouped<Date>, sender: Option<&String>, tests: &mut Vec<Shift>) {
    for (place, (week, notices)) in weeks.iter().enumerate() {
        let before = weeks[place.saturating_sub(BASELINE_WEEKS)..place].iter().flat_map(|(_, notices)| notices);
        let named = |shift| Shift { week: Some(week.to_string()), sender: sender.cloned(), ..shift };
        tests.extend(test(&before.copied().collect_vec(), notices).map(named));
    }
}

fn test(before: &[&Notice], after: &[&Notice]) -> impl Iterator<Item = Shift> {
    Signal::ALL.into_iter().filter_map(move |signal| {
        let [before, after] = [before, after].map(|notices| signal.values(notices));
        if before.len().min(after.len()) < NOTICES_MIN {
            return None;
        }
        let share = |values: &[f64]| (values.iter().sum::<f64>() as u64, values.len() as u64);
        let chance = match signal {
            Signal::Confidence => median_test(&before, &after),
            _ => share_test(share(&before), share(&after)),
        };
        Some(Shift {
            signal,
            week: None,
            sender: None,
            version: None,
            before: mean(&before),
            after: mean(&after),
            chance,
        })
    })
}

fn mean(values: &[f64]) -> f64 {
    rounded(values.iter().fold(0.0, |sum, value| sum + value) / values.len().max(1) as f64)
}

impl Notice {
    fn of(filing: &Filing, gate: f64) -> Option<Self> {
        let (Filing { row, verdict, .. }, reading) = (filing, filing.reading.as_ref()?);
        let fields = &reading.content.notice()?.events.first()?.fields;
        let key_fields = [NoticeField::Amount, NoticeField::Currency, NoticeField::ValueDate];
        let confidences = key_fields.iter().filter_map(|name| fields.get(name)).map(|field| field.confidence.get());
        let confidence = confidences.fold(reading.kind.confidence.get(), f64::min);

        let (rules, corrections) =
            (verdict.judgement.decision.findings.iter().map(|it| it.rule), &verdict.inputs.corrections.0);
        let is_doubt = |rule: Rule| matches!(rule, Rule::LowConfidence | Rule::MissingField);
        let mended = crate::corrections::mended(filing).collect_vec();
        // Typing a field clears the finding that asked for it.
        let typed_over_doubt = corrections.iter().any(|(name, it)| match it.was_confidence {
            Some(confidence) => confidence.get() < gate,
            None => mended.contains(&name),
        });
        let gated = typed_over_doubt || rules.clone().any(is_doubt);
        let overridden =
            verdict.status == Status::Posted && rules.clone().any(|it| it != Rule::SignOff && !is_doubt(it));

        // Backfilled history arrives all at once, so it counts on its own date.
        let own_date = fields.get(&NoticeField::NoticeDate).or(fields.get(&NoticeField::ValueDate));
        let own_date = own_date.filter(|_| verdict.inputs.is_backfilled()).and_then(|date| date.value.parse().ok());
        let day: Date = own_date.or_else(|| row.uploaded_at.get(..10)?.parse().ok())?;
        let domain =
            reading.sender.as_ref().and_then(|from| from.rsplit_once('@')).map(|it| it.1.trim_end_matches('>'));
        let sender = domain.or(verdict.judgement.facility.as_deref()).unwrap_or("unknown");
        Some(Self {
            week: day.saturating_sub(i64::from(day.weekday().to_monday_zero_offset()).days()),
            sender: sender.to_lowercase(),
            version: format!("{} {}", reading.run.program, verdict.basis.policy),
            values: [confidence, gated.into(), (!mended.is_empty()).into(), overridden.into()],
            waiting: verdict.status == Status::Review,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Twelve weeks of 4 senders with 15 notices each, of which a tenth are unsure. `worse` raises that to 60%.
    fn history(mut seed: u64, worse: impl Fn(i64, i64) -> bool) -> Vec<Notice> {
        let mut random = || {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (seed >> 11) as f64 / (1_u64 << 53) as f64
        };
        let notice = |(week, sender, _): (i64, i64, i64)| {
            let unsure = random() < if worse(week, sender) { 0.6 } else { 0.1 };
            let confidence = if unsure { 0.5 } else { 0.9 } + (random() * 5.0).floor() / 50.0;
            Notice {
                week: jiff::civil::date(2025, 1, 6) + week.weeks(),
                sender: format!("bank-{sender}"),
                version: format!("0.{}", week / 6),
                values: [confidence, unsure.into(), (unsure && random() < 0.5).into(), (random() < 0.05).into()],
                waiting: false,
            }
        };
        itertools::iproduct!(0..12, 0..4, 0..15).map(notice).collect()
    }

    fn desks_flagged(worse: impl Fn(i64, i64) -> bool + Copy, wanted: impl Fn(&Shift) -> bool) -> usize {
        (0..100).filter(|&seed| Drift::among(&history(seed, worse)).shifts.iter().any(&wanted)).count()
    }

    #[test]
    fn steady_desks_are_left_alone() {
        assert_eq!(desks_flagged(|_, _| false, |_| true), 0);
    }

    #[test]
    fn a_planted_change_is_caught_in_its_week_its_version_or_its_sender() {
        let in_last_week = |shift: &Shift| shift.week.as_deref() == Some("2025-03-24");
        let in_week = desks_flagged(|week, _| week == 11, |shift| in_last_week(shift) && shift.sender.is_none());
        let in_version = desks_flagged(|week, _| week >= 6, |shift| shift.version.as_deref() == Some("0.1"));
        let in_sender =
            desks_flagged(|week, sender| week == 11 && sender == 2, |it| it.sender.as_deref() == Some("bank-2"));
        assert_eq!([in_week, in_version, in_sender], [100, 100, 68]);
    }
}
