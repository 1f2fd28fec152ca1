//! What a notice says of the balance around its event, and of the lender's percentage.

use itertools::Itertools;
use loans::reading::Kind;
use loans::reading::NoticeField::{self, BalanceBefore, FullRepayment, LenderShareAmount, LenderSharePct};
use rust_decimal::Decimal;

use super::cues::{Cue, Hit};
use super::dispute;
use crate::notice::choice::{Bid, choose};
use crate::notice::draft::Draft;
use crate::notice::facts::{Facts, Mention};
use crate::notice::fields::sums;
use crate::notice::vocabulary::Concept::{self, *};

pub fn check(facts: &Facts, hits: &[Hit], draft: &mut Draft) {
    read_percentage(facts, draft);
    let kind = draft.main().kind();
    if !matches!(kind, Kind::Repayment | Kind::Drawdown) {
        return;
    }
    let (before, after) = (balance(facts, Old, New), balance(facts, New, Old));
    if kind == Kind::Repayment {
        let cleared = hits.iter().find(|hit| hit.cue == Cue::Cleared && !hit.sentence.concepts.any(&[Interest, Fee]));
        let cleared = cleared
            .map(|hit| &hit.sentence.bytes)
            .or(after.filter(|(_, left)| left.is_zero()).map(|(sum, _)| &sum.bytes));
        let main = &mut draft.events[0];
        if main.get(FullRepayment).is_none() {
            main.set(FullRepayment, choose(facts, cleared.map(|bytes| Bid::at(bytes.clone(), "true".to_owned(), 4.5))));
        }
        main.set(BalanceBefore, choose(facts, before.map(|(sum, value)| Bid::on(sum, value, 4.5))));
    }
    let Some(((_, before), (last, after))) = before.zip(after) else { return };
    let Some(amount) = draft.main().value::<Decimal>(NoticeField::Amount) else { return };
    let step = if kind == Kind::Repayment { before - after } else { after - before };
    let moves_alone = draft.events[1..].iter().all(|event| matches!(event.kind(), Kind::Interest | Kind::Fee));
    if moves_alone && step != amount && Some(step) != draft.main().value(LenderShareAmount) {
        let message = format!("The balance goes from {before} to {after}, but the amount is {amount}.");
        dispute(facts, draft, NoticeField::Amount, message, &last.bytes);
    }
}

/// The one balance that the notice gives for one side of its event.
fn balance<'a>(facts: &'a Facts, side: Concept, other: Concept) -> Option<(&'a Mention, Decimal)> {
    let stated = facts.sums().filter(|(sum, _)| {
        sum.label.has(side)
            && sum.label.any(&[Balance, Principal])
            && !sum.label.any(&[other, Commitment, Available, Aside, Interest, Fee, Your])
            && !sums::is_share(sum)
            && !sum.hedged
            && !facts.text[sum.label_bytes.clone()].to_lowercase().contains("original")
    });
    stated.unique_by(|(_, value)| *value).exactly_one().ok()
}

/// A share given as a percentage, where no sum bears it out.
fn read_percentage(facts: &Facts, draft: &mut Draft) {
    let stated = facts
        .rates()
        .filter(|(rate, _)| rate.label.has(Share) && rate.label.only(&[Share, Your, Lender, Percent, Commitment]));
    let Ok((rate, percent)) = stated.unique_by(|(_, percent)| *percent).exactly_one() else { return };
    let main = draft.main();
    match main.value::<Decimal>(NoticeField::Amount).zip(main.value::<Decimal>(LenderShareAmount)) {
        // A share of interest or of a fee follows the holding from day to day, and the desk checks that.
        Some((whole, part)) if matches!(main.kind(), Kind::Drawdown | Kind::Repayment | Kind::Rollover) => {
            let implied = part.checked_div(whole).and_then(|ratio| ratio.checked_mul(Decimal::ONE_HUNDRED));
            if implied.is_some_and(|implied| (implied - percent).abs() > Decimal::new(1, percent.scale().min(2))) {
                let message = format!("The share is given as {percent}%, but {part} is not that much of {whole}.");
                dispute(facts, draft, LenderShareAmount, message, &rate.bytes);
            }
        }
        _ => draft.events[0].set(LenderSharePct, choose(facts, [Bid::on(rate, percent, 4.5)])),
    }
}
