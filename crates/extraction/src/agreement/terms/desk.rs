//! What a desk keeps on file, where a bank's form or a schedule states it.

use itertools::Itertools;
use loans::reading::Term;

use crate::agreement::ballot::{Claim, Sheet};
use crate::agreement::entries::{Entry, Style};
use crate::agreement::source::Source;
use crate::agreement::text::{Run, Text};
use crate::values::Scan;

const KYC: &str =
    "kyc/cdd ~2 until/to/through/expiry/expires/expiration/due|kyc/cdd ~2 expiry/expiration/review/renewal date";
const FLAG: &str = "fcc/aml/sanctions flag/flagged|financial crime compliance? flag/flagged";
const RISK: &str = "risk rating/grade/level/category/classification|risk";
const SHARE: &str = "our/your/lender/desk/bank share/participation";
const OWN_ACCOUNT: &str = "borrower|your account|designated/funding/disbursement/standing/nominated/settlement account";
const OTHERS_ACCOUNT: &str = "agent|lender|lenders|firm|wire instructions|wiring|nostro|collection|collateral";

pub fn read(source: &Source, sheet: &mut Sheet) {
    let text = &source.text;
    let labels = |pattern| {
        source.ending(pattern).into_iter().map(|(entry, _)| entry).filter(|entry| entry.style == Style::Label)
    };
    let word = |entry: &Entry, meanings: &[(&str, &str)]| {
        let at = entry.body.start;
        meanings.iter().find(|(_, words)| text.is(at, words)).map(|(value, _)| Claim::new(value, at..at + 1, 5.0))
    };
    let expiries = labels(KYC).flat_map(|entry| source.values_of(entry, Scan::dates));
    let expiry = |(at, dated): (Run, crate::values::Dated)| {
        Some(Claim::new(dated.date?, at, 5.0).plus(-3.5, dated.alternative.is_some()))
    };
    sheet.decide(text, Term::KycValidUntil, expiries.filter_map(expiry));
    let flags = [("true", "true yes y flagged"), ("false", "false no none clear")];
    sheet.decide(text, Term::FinancialCrimeFlag, labels(FLAG).filter_map(|entry| word(entry, &flags)));
    let grades = [("low", "low"), ("medium", "medium moderate"), ("high", "high")];
    sheet.decide(text, Term::Risk, labels(RISK).filter_map(|entry| word(entry, &grades)));
    let shares = labels(SHARE).flat_map(|entry| source.rates_of(entry));
    sheet.decide(text, Term::SharePct, shares.map(|(at, share)| Claim::new(share.normalize(), at, 4.0)));
    sheet.decide(text, Term::Account, accounts(source));
    sheet.decide(text, Term::Identifiers, identifiers(source));
}

fn accounts(source: &Source) -> Vec<Claim> {
    let text = &source.text;
    let account = |caption: &Run| {
        let at = account_number(text, caption.end)?;
        let lead = caption.start.saturating_sub(45)..caption.end;
        let nearest = |pattern| text.within(&lead, pattern).next_back().map(|found| found.end);
        let own = nearest(OWN_ACCOUNT).filter(|own| nearest(OTHERS_ACCOUNT).is_none_or(|others| others < *own))?;
        let claim = Claim::new(text.printed(&at).replace(' ', ""), at, 2.5).plus(2.0, caption.start < own + 12);
        Some(claim.plus(1.5, text.has(&lead, "designated/disbursement/standing/nominated account")))
    };
    text.all("account number/no?|acct no?|iban").iter().filter_map(account).collect()
}

/// Figures in one group or several, perhaps led by a country's letters.
fn account_number(text: &Text, start: usize) -> Option<Run> {
    let has_digit =
        |at: usize| text.key(at).contains(|sign: char| sign.is_ascii_digit()) && !text.key(at).contains(['.', ',']);
    let is_iban = !text.is_figure(start);
    let goes_on = |at: &usize| {
        let bank_code = is_iban && *at == start + 1 && text.key(*at).len() == 4;
        (has_digit(*at) || bank_code)
            && matches!(text.gap(*at), " " | "-")
            && !text.word(*at).starts_line
            && !text.starts_cell(*at)
    };
    let at = start..start + 1 + (start + 1..).take_while(goes_on).count();
    (has_digit(start) && text.printed(&at).len() >= 4).then_some(at)
}

fn identifiers(source: &Source) -> Option<Claim> {
    let text = &source.text;
    let captions = text.within(&source.front, "cusip|isin|loanx|figi|loan/facility number/no/id/reference");
    let code = |caption: Run| {
        let is_code =
            |at: &usize| text.key(*at).len() >= 5 && text.key(*at).contains(|sign: char| sign.is_ascii_digit());
        let start =
            (caption.end..caption.end + 4).find(|at| is_code(at) || text.gap(at + 1) == "-" && is_code(&(at + 1)))?;
        Some(start..start + 1 + (start + 1..).take_while(|at| text.gap(*at) == "-").count())
    };
    let codes = captions.filter_map(code).collect_vec();
    let list = codes.iter().map(|code| text.printed(code)).unique().join(",");
    Some(Claim::new(list, codes.first()?.clone(), 5.0))
}
