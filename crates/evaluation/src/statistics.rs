//! Intervals and exact tests, since most samples here are small.

/// Wilson's 95% interval for a share.
pub fn interval(count: u64, of: u64) -> [f64; 2] {
    const Z: f64 = 1.959_964;
    let (count, of) = (count as f64, of as f64);
    let spread = Z * (count * (of - count) / of.max(1.0) + Z * Z / 4.0).sqrt();
    [-spread, spread].map(|side| ((count + Z * Z / 2.0 + side) / (of + Z * Z)).clamp(0.0, 1.0))
}

/// The two-sided sign test: the chance of so lopsided a split of gains and losses, were a change neutral.
pub fn sign_test(gained: u64, lost: u64) -> f64 {
    let flips = gained + lost;
    two_sided(0..=flips, gained, |heads| (flips - heads) as f64 / (heads + 1) as f64)
}

/// Fisher's exact test, two-sided: the chance of so large a gap between two `(count, of)`, were their shares one.
pub fn share_test((count, of): (u64, u64), (other_count, other_of): (u64, u64)) -> f64 {
    let both = count + other_count;
    let ratio = |k: u64| ((of - k) * (both - k)) as f64 / ((k + 1) * (other_of + k + 1 - both)) as f64;
    two_sided(both.saturating_sub(other_of)..=both.min(of), count, ratio)
}

/// Mood's test: whether two samples fall alike on either side of their joint middle. Ties do it no harm.
pub fn median_test(one: &[f64], other: &[f64]) -> f64 {
    let mut both = [one, other].concat();
    both.sort_by(f64::total_cmp);
    let cuts = (1..both.len()).filter(|&at| both[at - 1] < both[at]);
    let Some(cut) = cuts.min_by_key(|at| at.abs_diff(both.len() / 2)) else { return 1.0 };
    let below =
        |sample: &[f64]| (sample.iter().filter(|&&value| value < both[cut]).count() as u64, sample.len() as u64);
    share_test(below(one), below(other))
}

/// The chance of all outcomes no likelier than the one seen. `ratio(k)` is the chance of `k + 1` over that of `k`.
fn two_sided(outcomes: std::ops::RangeInclusive<u64>, seen: u64, ratio: impl Fn(u64) -> f64) -> f64 {
    let mut logs = vec![0.0];
    (*outcomes.start()..*outcomes.end()).for_each(|k| logs.push(logs[logs.len() - 1] + ratio(k).ln()));
    let (top, own) = (logs.iter().copied().fold(f64::MIN, f64::max), logs[(seen - outcomes.start()) as usize]);
    let mass = |most: f64| logs.iter().filter(|&&log| log <= most + 1e-9).map(|log| (log - top).exp()).sum::<f64>();
    mass(own) / mass(top)
}

pub fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_worked_values() {
        assert_eq!(interval(81, 263).map(rounded), [0.2553, 0.3662]);
        assert_eq!(interval(0, 20).map(rounded), [0.0, 0.1611]);
        assert_eq!(interval(0, 0).map(rounded), [0.0, 1.0]);
    }

    #[test]
    fn exact_tests_match_counting() {
        assert_eq!(rounded(sign_test(1, 9)), rounded(2.0 * (1.0 + 10.0) / 1024.0));
        assert_eq!(sign_test(0, 0), 1.0);
        // Of the 70 ways to pick four cups of eight, 2 are all right or all wrong, and 32 are one cup off that.
        assert_eq!(rounded(share_test((4, 4), (0, 4))), rounded(2.0 / 70.0));
        assert_eq!(rounded(share_test((3, 4), (1, 4))), rounded(34.0 / 70.0));
        assert_eq!(rounded(median_test(&[0.1, 0.2, 0.2, 0.2], &[0.9; 4])), rounded(2.0 / 70.0));
        assert_eq!(median_test(&[0.9; 4], &[0.9; 9]), 1.0);
    }
}
