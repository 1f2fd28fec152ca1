//! One reader for each family of terms. A reader claims values and gives each points for the cues around it.

mod action;
mod amounts;
mod benchmark;
mod calendar;
mod commitment;
mod conventions;
mod currency;
mod dates;
mod day_count;
mod desk;
mod fees;
mod grid;
mod law;
mod names;
mod notice;
mod opening;
mod parties;
mod pricing;
mod table;
mod tenors;
mod timetable;

pub use benchmark::other_options;
pub use commitment::other_facilities;
pub use grid::Grids;
pub use opening::{TITLE, title_at};

use super::ballot::Sheet;
use super::scope::Focus;
use super::source::Source;

/// The terms that hold for the whole agreement, and the loans that its plain terms describe.
pub fn of_deal(source: &Source) -> (Sheet, Focus) {
    let mut sheet = Sheet::default();
    opening::read(source, &mut sheet);
    parties::read(source, &mut sheet);
    law::read(source, &mut sheet);
    desk::read(source, &mut sheet);
    let currency = currency::read_base(source, &mut sheet);
    let benchmark = benchmark::read(source, currency, &mut sheet);
    (
        sheet,
        Focus {
            benchmark,
            currency,
            in_base_currency: true,
            facility: commitment::main_facility(source),
            is_main_facility: true,
        },
    )
}

/// What the agreement states for any kind of loan, found once.
pub struct Statements {
    pub grids: Grids,
    periods: Vec<notice::Period>,
    sums: Vec<amounts::Sum>,
}

impl Statements {
    pub fn find(source: &Source) -> Self {
        Self { grids: Grids::find(source), periods: notice::periods(source), sums: amounts::sums(source) }
    }

    /// Adds the terms of the loans in focus.
    pub fn read(&self, source: &Source, focus: &Focus, sheet: &mut Sheet) {
        commitment::read(source, focus, sheet);
        currency::read_offered(source, focus, sheet);
        dates::read(source, focus, sheet);
        pricing::read(source, focus, &self.grids, sheet);
        conventions::read(source, focus, sheet);
        day_count::read(source, focus, sheet);
        calendar::read(source, focus, sheet);
        tenors::read(source, focus, sheet);
        notice::read(source, focus, &self.periods, sheet);
        amounts::read(source, focus, &self.sums, sheet);
    }
}
