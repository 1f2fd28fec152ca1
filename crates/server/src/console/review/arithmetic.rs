//! Our accrual and the notice's, in the same columns.

use desk::Kind;
use desk::view::{Document, Event, Working};
use rust_decimal::Decimal;

use crate::console::Shown;

#[derive(Default)]
pub struct Arithmetic {
    pub sides: Vec<Side>,
    /// The notice's total less ours, when there is one of each.
    pub difference: Option<String>,
}

pub struct Side {
    pub whose: &'static str,
    pub total: String,
    /// From, to, days, year, principal, rate and amount.
    pub lines: Vec<[String; 7]>,
}

impl Arithmetic {
    pub fn of(document: &Document) -> Self {
        let accrues = |event: &&Event| matches!(event.kind, Kind::Interest | Kind::Fee);
        let events: Vec<&Event> = document.contents.events.iter().filter(accrues).collect();
        let (Some(event), Some(working)) = (events.first(), document.workings.first()) else { return Self::default() };
        let currency = stated(event, "currency");
        let totals = stated(event, "amount").parse::<Decimal>().ok().zip(working.interest.parse::<Decimal>().ok());
        let difference = totals.filter(|_| events.len() == 1).and_then(|(theirs, ours)| theirs.checked_sub(ours));
        let ours = document.workings.iter().map(|working| Side::ours(working, currency));
        Self {
            sides: ours.chain(events.iter().map(|event| Side::theirs(event))).collect(),
            difference: difference.map(|difference| difference.to_string().sum(currency)),
        }
    }
}

fn stated<'a>(event: &'a Event, name: &str) -> &'a str {
    event.fields.get(name).map_or("", |field| &field.value)
}

fn line(currency: &str, [start, end, days, year, principal, rate, amount]: [&str; 7]) -> [String; 7] {
    [
        start.day(),
        end.day(),
        days.to_owned(),
        year.to_owned(),
        principal.sum(currency),
        rate.percent(),
        amount.sum(currency),
    ]
}

impl Side {
    fn ours(working: &Working, currency: &str) -> Self {
        let lines = working.slices.iter().map(|it| {
            let [days, year] = [it.days, it.year_days].map(|count| count.to_string());
            line(currency, [&it.start, &it.end, &days, &year, &it.principal, &it.rate_pct, &it.interest])
        });
        Self { whose: "Ours", total: working.interest.sum(currency), lines: lines.collect() }
    }

    fn theirs(event: &Event) -> Self {
        let (currency, year) = (stated(event, "currency"), stated(event, "day_count"));
        let rows = event.rows.iter().map(|it| {
            let days = it.days.map(|days| days.to_string());
            let (start, end, principal) = (it.start.text(), it.end.text(), it.principal.text());
            line(currency, [start, end, days.text(), year, principal, it.rate_pct.text(), it.amount.text()])
        });
        let mut lines: Vec<_> = rows.collect();
        if lines.is_empty() {
            let names = ["period_start", "period_end", "days", "day_count", "principal", "rate_pct", "amount"];
            lines.push(line(currency, names.map(|name| stated(event, name))));
        }
        Self { whose: "The notice’s", total: stated(event, "amount").sum(currency), lines }
    }
}
