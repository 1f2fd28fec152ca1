//! The places that agreements name for their law, their holidays and their clocks.

use std::sync::LazyLock;

use itertools::Itertools;

use super::text::{Run, Text};

pub struct Place {
    /// The jurisdiction.
    pub name: &'static str,
    /// Its calendar, or its own name when there is none.
    pub centre: &'static str,
    /// Empty when the place has several.
    pub zone: &'static str,
    spellings: Vec<String>,
}

static PLACES: LazyLock<Vec<Place>> = LazyLock::new(|| {
    let place = |line: &'static str| {
        let (name, centre, zone, others) = line.split('|').map(str::trim).collect_tuple()?;
        let spellings = others.split(',').chain([name]).map(|it| it.trim().to_lowercase()).filter(|it| !it.is_empty());
        Some(Place {
            name,
            centre: if centre.is_empty() { name } else { centre },
            zone,
            spellings: spellings.collect(),
        })
    };
    include_str!("places.txt").lines().filter(|line| !line.starts_with('#')).filter_map(place).collect()
});
static PATTERN: LazyLock<String> = LazyLock::new(|| PLACES.iter().flat_map(|place| &place.spellings).join("|"));

/// The places named in some words, in order.
pub fn places(text: &Text, run: &Run) -> Vec<(Run, &'static Place)> {
    let place = |found: Run| {
        let keys = text.keys(found.clone());
        Some((found, PLACES.iter().find(|place| place.spellings.contains(&keys))?))
    };
    text.within(run, &PATTERN).dedup_by(|longer, part| part.start < longer.end).filter_map(place).collect()
}
