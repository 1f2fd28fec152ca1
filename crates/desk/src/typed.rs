//! Values as people type them.

use std::fmt::Display;
use std::str::FromStr;

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use loans::reading::{NoticeField, Term};

use crate::{Error, Result};

const REASON_CHARS_MAX: usize = 4000;

pub(crate) fn field<T: FromStr<Err: Display>>(name: NoticeField, typed: &str) -> Result<T> {
    parsed(loans::typed_field(name, typed)?)
}

pub(crate) fn term<T: FromStr<Err: Display>>(name: Term, typed: &str) -> Result<T> {
    parsed(loans::typed_term(name, typed)?)
}

fn parsed<T: FromStr<Err: Display>>(normal: String) -> Result<T> {
    normal.parse().map_err(|cause| Error::Invalid(format!("\"{normal}\" cannot be used here: {cause}")))
}

/// A date in any spelling that cannot be mistaken.
pub fn date(typed: &str) -> Result<Date> {
    Ok(loans::typed_date(typed)?)
}

pub fn today() -> Date {
    ZonedDateTime::now().date()
}

/// A time that has passed: with an offset, a zone's name, or else in this machine's zone.
pub(crate) fn instant(typed: &str) -> Result<Timestamp> {
    let invalid = |cause| Error::Invalid(format!("the time received cannot be \"{typed}\": {cause}"));
    let (time, zone) = match typed.rsplit_once(' ').map(|(time, zone)| (time, TimeZone::get(zone))) {
        Some((time, Ok(zone))) => (time, zone),
        _ => (typed, TimeZone::system()),
    };
    let in_zone = |_| time.parse::<DateTime>()?.to_zoned_datetime(zone).map(|zoned| zoned.timestamp());
    match typed.parse::<Timestamp>().or_else(in_zone) {
        Ok(instant) if instant > Timestamp::now() => Err(invalid("it is still to come")),
        // A bare date would count as midnight, and so pass any cut-off.
        Ok(instant) if typed.contains(':') => Ok(instant),
        _ => Err(invalid("write it as 2026-03-02 10:45 America/New_York, or 2026-03-02T10:45-05:00")),
    }
}

/// Why a person acted, fit for the audit trail.
pub(crate) fn reason(typed: &str) -> Result<String> {
    let reason = typed.trim().replace('\0', " ");
    if reason.is_empty() || reason.chars().count() > REASON_CHARS_MAX {
        return Err(Error::Invalid(format!("give a reason, of at most {REASON_CHARS_MAX} characters")));
    }
    Ok(reason)
}
