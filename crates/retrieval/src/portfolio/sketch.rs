//! A vector reduced to its signs. Close vectors share most signs, and at 48 bytes a passage every one can be compared.

use std::collections::BinaryHeap;

use models::Vector;
use tantivy::{DocAddress, Searcher};

pub(super) const COLUMNS: [&str; models::DIMENSIONS / 64] =
    ["signs0", "signs1", "signs2", "signs3", "signs4", "signs5"];
/// Passages compared at a time, few enough to stay in the processor's cache.
const BLOCK: usize = 2048;

#[derive(Clone, Copy, Default)]
pub(super) struct Sketch(pub [u64; COLUMNS.len()]);

impl Sketch {
    pub fn of(vector: &Vector) -> Self {
        let signs = |values: &[f32]| values.iter().fold(0, |bits, value| bits << 1 | u64::from(*value > 0.0));
        Self(std::array::from_fn(|column| signs(&vector.as_slice()[column * 64..][..64])))
    }

    /// The passages that differ in the fewest signs.
    pub fn nearest(self, searcher: &Searcher, count: usize) -> tantivy::Result<Vec<DocAddress>> {
        let mut nearest: BinaryHeap<(u32, DocAddress)> = BinaryHeap::new();
        let mut signs = [0; BLOCK];
        for (ordinal, segment) in searcher.segment_readers().iter().enumerate() {
            let columns = COLUMNS.iter().map(|name| segment.fast_fields().column_first_or_default::<u64>(name));
            let columns = columns.collect::<tantivy::Result<Vec<_>>>()?;
            for first in (0..segment.max_doc()).step_by(BLOCK) {
                let signs = &mut signs[..BLOCK.min((segment.max_doc() - first) as usize)];
                let mut distances = vec![0; signs.len()];
                for (column, own) in columns.iter().zip(self.0) {
                    column.get_range(first.into(), signs);
                    distances
                        .iter_mut()
                        .zip(&*signs)
                        .for_each(|(distance, other)| *distance += (own ^ other).count_ones());
                }
                for (document, distance) in (first..).zip(distances) {
                    let closer = nearest.len() < count || nearest.peek().is_some_and(|farthest| distance < farthest.0);
                    if closer && !segment.is_deleted(document) {
                        nearest.push((distance, DocAddress::new(ordinal as u32, document)));
                    }
                    if nearest.len() > count {
                        nearest.pop();
                    }
                }
            }
        }
        Ok(nearest.into_iter().map(|(_, address)| address).collect())
    }
}
