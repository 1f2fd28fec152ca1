//! A vector reduced to its signs. Close vectors share most signs, and at 48 bytes a passage every one can be compared.

use std::collections::BinaryHeap;

use models::Vector;
use tantivy::{DocAddress, Searcher};

pub(super) const COLUMNS: [&str; models::DIMENSIONS / 64] =
    ["signs0", "signs1", "signs2", "signs3", "signs4", "signs5"];
/// Passages compared at a time, few enough to stay in the processor's cache.
const BLOCK: usize = 2048;
const SCREENING_COLUMNS: usize = 2;
/// Over 128 signs, a passage's distance strays from its share of the whole by about 4.5: this is nearly twice that.
const SCREENING_SLACK: u32 = 8;

#[derive(Clone, Copy, Default)]
pub(super) struct Sketch(pub [u64; COLUMNS.len()]);

impl Sketch {
    pub fn of(vector: &Vector) -> Self {
        let signs = |values: &[f32]| values.iter().fold(0, |bits, value| bits << 1 | u64::from(*value > 0.0));
        Self(std::array::from_fn(|column| signs(&vector.as_slice()[column * 64..][..64])))
    }

    /// The passages that differ in the fewest signs. The first columns rule most of them out.
    pub fn nearest(self, searcher: &Searcher, count: usize) -> tantivy::Result<Vec<DocAddress>> {
        let mut nearest: BinaryHeap<(u32, DocAddress)> = BinaryHeap::new();
        let mut farthest = u32::MAX;
        let mut signs = [0; BLOCK];
        for (ordinal, segment) in searcher.segment_readers().iter().enumerate() {
            // Every document has one value in each column, so rows are documents.
            let columns = COLUMNS.iter().map(|name| Ok(segment.fast_fields().u64(name)?.values));
            let columns: Vec<_> = columns.collect::<tantivy::Result<Vec<_>>>()?.into_iter().zip(self.0).collect();
            let (screening, rest) = columns.split_at(SCREENING_COLUMNS);
            for first in (0..segment.max_doc()).step_by(BLOCK) {
                let signs = &mut signs[..BLOCK.min((segment.max_doc() - first) as usize)];
                let mut distances = vec![0; signs.len()];
                for (column, own) in screening {
                    column.get_range(first.into(), signs);
                    distances
                        .iter_mut()
                        .zip(&*signs)
                        .for_each(|(distance, other)| *distance += (own ^ other).count_ones());
                }
                for (document, screened) in (first..).zip(distances) {
                    let expected = farthest / (COLUMNS.len() / SCREENING_COLUMNS) as u32;
                    if screened > expected + SCREENING_SLACK || segment.is_deleted(document) {
                        continue;
                    }
                    let remaining: u32 =
                        rest.iter().map(|(column, own)| (own ^ column.get_val(document)).count_ones()).sum();
                    if screened + remaining < farthest {
                        nearest.push((screened + remaining, DocAddress::new(ordinal as u32, document)));
                    }
                    if nearest.len() > count {
                        farthest = nearest.pop().map_or(farthest, |(distance, _)| distance);
                    }
                }
            }
        }
        Ok(nearest.into_iter().map(|(_, address)| address).collect())
    }
}
