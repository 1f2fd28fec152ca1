//! The facilities and reference data, folded from the records and kept between transactions.

use std::collections::HashMap;

use loans::{Facility, Record};
use store::{Session, Shelf, Stored};

use crate::reference::{FACTS, Fact, Reference, SANCTIONS, Sanctions};
use crate::{Error, Result};

/// The books only move forward. To see an earlier state, start with new ones.
#[derive(Default)]
pub struct Books {
    pub(crate) reference: Reference,
    /// The audit entry through which the books are taken.
    seq: i64,
    facts_seq: i64,
    sanctions_seq: i64,
    facilities: HashMap<String, Held>,
}

struct Held {
    facility: Facility,
    seq: i64,
}

impl Books {
    /// Moves on to an audit entry. A facility catches up when it is next asked for.
    pub(crate) async fn advance(&mut self, session: &mut Session, seq: i64) -> Result<()> {
        if seq <= self.seq {
            return Ok(());
        }
        for Stored { seq, value, .. } in session.records::<Fact>(Shelf::Reference, FACTS, self.facts_seq, seq).await? {
            self.reference.apply(value)?;
            self.facts_seq = seq;
        }
        if let Some(list) = session.latest_between(Shelf::Reference, SANCTIONS, self.sanctions_seq, seq).await? {
            self.reference.sanctions = Some(Sanctions::new(list.value));
            self.sanctions_seq = list.seq;
        }
        self.seq = seq;
        Ok(())
    }

    /// Moves past an entry of our own that left the reference shelf alone.
    pub(crate) fn pass(&mut self, seq: i64) {
        self.seq = seq;
    }

    pub(crate) fn seq(&self) -> i64 {
        self.seq
    }

    /// A facility as it now stands, with the reference data beside it.
    pub(crate) async fn facility(&mut self, session: &mut Session, id: &str) -> Result<(&Facility, &Reference)> {
        if !self.reference.directory.contains_key(id) {
            return Err(Error::NotFound(format!("facility \"{id}\"")));
        }
        // Taken out while it catches up, so that a failure leaves no half-applied ledger behind.
        let mut held = self.facilities.remove(id).unwrap_or_else(|| Held { facility: Facility::open(id), seq: 0 });
        if held.seq < self.seq {
            for record in session.records::<Record>(Shelf::Facility, id, held.seq, self.seq).await? {
                held.facility.apply(record.value)?;
            }
            held.seq = self.seq;
        }
        Ok((&self.facilities.entry(id.to_owned()).insert_entry(held).into_mut().facility, &self.reference))
    }
}
