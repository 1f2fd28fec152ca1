//! A facility, as the fold of its records.

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::ledger::{Journal, Ledger};
use crate::reading::Term;
use crate::terms::TermsHistory;
use crate::{Entry, Error, EventSummary, Identity, Loan, Plan, Standing, Supersession, Terms};

/// One thing that happened to a facility. Records are stored for good: a new key needs a default, and no name may
/// change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    /// The agreement, an amendment, or a dated change of margin, fee rate or share.
    Terms(Box<Terms>),
    Standing(Standing),
    /// A plan is booked, and its notice stops waiting.
    Booking(Plan),
    /// A notice waits for a person. Recording it again updates its events and keeps its place.
    Waiting {
        notice: String,
        events: Vec<EventSummary>,
    },
    /// A notice stops waiting without being booked.
    Released {
        notice: String,
    },
    Closed {
        on: Date,
    },
    Reopened,
}

#[derive(Debug, Clone)]
pub struct Facility {
    identity: Identity,
    pub(crate) terms: TermsHistory,
    standing: Standing,
    pub(crate) journal: Journal,
    pub(crate) ledger: Ledger,
    /// In the order in which they began to wait.
    waiting: Vec<(String, Vec<EventSummary>)>,
    /// What each booked revision or withdrawal took the place of, with its own id.
    superseded: Vec<(String, Supersession)>,
    closed_on: Option<Date>,
}

impl Facility {
    /// A facility with no terms yet. Its first record is the agreement's.
    pub fn open(id: impl Into<String>) -> Self {
        Self {
            identity: Identity::new(id.into(), &[]),
            terms: TermsHistory::default(),
            standing: Standing::default(),
            journal: Journal::default(),
            ledger: Ledger::default(),
            waiting: Vec::new(),
            superseded: Vec::new(),
            closed_on: None,
        }
    }

    /// Takes a record whole, or refuses it and changes nothing.
    pub fn apply(&mut self, record: Record) -> Result<(), Error> {
        self.admits(&record)?;
        match record {
            Record::Terms(mut terms) => {
                self.standing.update(Standing::from_terms(&terms.values));
                terms.values.retain(|term, _| !Standing::TERMS.contains(term));
                self.terms.add(*terms);
                self.identity = Identity::new(self.id().to_owned(), self.terms.versions());
            }
            Record::Standing(change) => self.standing.update(change),
            Record::Booking(plan) => self.book(plan),
            Record::Waiting { notice, events } => match self.waiting.iter_mut().find(|(id, _)| *id == notice) {
                Some((_, held)) => *held = events,
                None => self.waiting.push((notice, events)),
            },
            Record::Released { notice } => self.waiting.retain(|(id, _)| *id != notice),
            Record::Closed { on } => self.closed_on = Some(on),
            Record::Reopened => self.closed_on = None,
        }
        Ok(())
    }

    /// Whether [`Self::apply`] would take a record. Ask before storing one.
    pub fn admits(&self, record: &Record) -> Result<(), Error> {
        match record {
            Record::Booking(plan) => self.journal.admits(&plan.reversals, &plan.entries),
            _ => Ok(()),
        }
    }

    fn book(&mut self, plan: Plan) {
        self.waiting.retain(|(id, _)| *id != plan.notice && Some(id) != plan.replaces.as_ref());
        self.superseded.extend(plan.supersedes.map(|marks| (plan.notice, marks)));
        for reversal in &plan.reversals {
            if let Some(entry) = self.journal.reverse(&reversal.entry) {
                self.ledger.reverse(entry);
            }
        }
        for entry in plan.entries {
            self.ledger.book(&entry);
            self.journal.book(entry);
        }
    }

    /// The plan by which a person undoes a booked notice.
    pub fn reversal_of(&self, notice: &str) -> Result<Plan, Error> {
        let entries = self.journal.of_notice(notice);
        if entries.is_empty() {
            return Err(Error::NotBooked(notice.to_owned()));
        }
        let mut ledger = self.ledger.clone();
        entries.iter().rev().for_each(|entry| ledger.reverse(entry));
        let undone = |loan: &&Loan| loan.periods.is_empty();
        if let Some(loan) = ledger.overpaid_by(&entries).or(ledger.billed_after(&entries).filter(undone)) {
            return Err(Error::BuiltUpon { notice: notice.to_owned(), loan: loan.name() });
        }
        let reversals = entries.iter().rev().map(|entry| entry.reversal(None)).collect();
        Ok(Plan { notice: notice.to_owned(), reversals, ..Plan::default() })
    }

    pub fn id(&self) -> &str {
        &self.identity.facility
    }

    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// The terms in force on a day.
    pub fn terms_on(&self, date: Date) -> &Terms {
        self.terms.on(date)
    }

    /// Each version of the terms in full, oldest first.
    pub fn versions(&self) -> &[Terms] {
        self.terms.versions()
    }

    pub fn standing(&self) -> &Standing {
        &self.standing
    }

    /// Every loan, repaid or not, in the order made.
    pub fn loans(&self) -> Vec<&Loan> {
        self.ledger.loans_since(Date::MIN).collect()
    }

    /// Every entry in the order booked, and whether it has been reversed.
    pub fn entries(&self) -> impl Iterator<Item = (&Entry, bool)> {
        self.journal.all()
    }

    /// The events that wait for a person.
    pub fn waiting(&self) -> impl Iterator<Item = &EventSummary> {
        self.waiting.iter().flat_map(|(_, events)| events)
    }

    /// The events that began to wait before a notice did. A later arrival must not block an earlier one.
    pub(crate) fn waiting_ahead_of(&self, notice: &str) -> impl Iterator<Item = &EventSummary> {
        self.waiting.iter().take_while(move |(id, _)| id != notice).flat_map(|(_, events)| events)
    }

    /// Each revision or withdrawal, booked or waiting, with the marks of the notice whose place it takes.
    pub(crate) fn supersessions(&self) -> impl Iterator<Item = (&str, &Supersession)> {
        let waiting = self.waiting().filter_map(|event| Some((event.notice.as_str(), event.supersedes.as_ref()?)));
        self.superseded.iter().map(|(notice, marks)| (notice.as_str(), marks)).chain(waiting)
    }

    pub fn closed_on(&self) -> Option<Date> {
        self.closed_on
    }

    /// The commitment on a day: the last that the terms stated, and the changes booked since.
    pub(crate) fn commitment(&self, ledger: &Ledger, date: Date) -> Decimal {
        let (stated_on, stated) = self.terms.stated_commitment(date);
        let changes = &ledger.commitment_changes;
        // A notice of the very change that an amendment states must not count twice.
        stated + changes.on(date) - stated_on.map_or(Decimal::ZERO, |day| changes.on(day))
    }

    /// What is undrawn on a day. Sums repaid are undrawn again unless the facility is known not to revolve.
    pub(crate) fn undrawn(&self, ledger: &Ledger, date: Date) -> Decimal {
        let used = if self.terms_on(date).revolving() == Some(false) { &ledger.drawn } else { &ledger.outstanding };
        self.commitment(ledger, date) - used.on(date)
    }

    /// The days after one on which the commitment, its use or the terms change.
    pub(crate) fn changes_after(&self, ledger: &Ledger, date: Date) -> impl Iterator<Item = Date> {
        let timelines = [&ledger.outstanding, &ledger.drawn, &ledger.commitment_changes];
        let booked = timelines.into_iter().flat_map(move |timeline| timeline.after(date).map(|(day, _)| day));
        booked.chain(self.terms.dates().filter(move |day| *day > date))
    }

    /// Whether the whole commitment has been cancelled by a day.
    pub(crate) fn is_cancelled(&self, ledger: &Ledger, date: Date) -> bool {
        self.terms_on(date).get(Term::Commitment).is_some() && self.commitment(ledger, date) <= Decimal::ZERO
    }
}
