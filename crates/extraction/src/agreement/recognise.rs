//! Tells agreements and amendments from the notices that cite them, and from other papers.

use documents::Document;
use evidence::{Cited, Confidence};
use loans::reading::Kind;

use super::terms::{TITLE, title_at};
use super::text::{Run, Text};

/// The cover, contents and first definitions of the longest agreement show what it is.
const BYTES_READ_MAX: usize = 24_000;
/// A notice may put the name of its agreement this far above its own.
const SUBTITLE_WORDS: usize = 25;
/// A filing's header or a website's summary may stand before the title.
const HEAD_WORDS: usize = 450;
/// No notice runs so long.
const NOTICE_WORDS_MAX: usize = 2500;

pub const AMENDMENT_TITLE: &str =
    "amendment|amending/modification/supplemental/variation/extension/increase agreement/letter/deed|deed of variation";
const AMENDS: &str = "is/are/be hereby? further? temporarily? amended/modified/extended/increased/replaced/changed/reduced|agree* to amend|hereby amend*/increase*/extend*/reduce*|\
    amended as follows|wish* to amend|amendments to|margin/rate/fee/commitment/commitments/date shall/will now? be";
const NOTICE_TITLE: &str =
    "notice|request|advice|invoice|statement|certificate|confirmation|demand|reminder|notification";
const NOTICE_WORDING: &str = "we refer to|reference is made|refers to the|hereby ~2 request*/notif*/gives|please be advised|\
    please note/remit/pay|we wish to borrow|we hereby|effective ~6 will|we will remit/credit/debit";
const OTHER_TITLE: &str = "guaranty|guarantee|security/pledge/intercreditor/subordination/purchase/employment/lease/master/services agreement|\
    assignment and assumption/acceptance|term sheet|form 10/8|annual report|indenture|debenture";

/// The subjects that a credit agreement covers. A notice touches only a few.
const HALLMARKS: &[&str] = &[
    "governing law|governed by|law applies|laws of the state",
    "conditions precedent|conditions of/to lending/utilisation/borrowing/drawdown/drawing/all/each",
    "events of default|event of default",
    "representations|represents and warrants",
    "covenants|undertakings|undertakes",
    "prepay*|early repayment|repay* early",
    "maturity|expiration date|final repayment|termination date|repayment date|repaid/repayable/due ~3 on",
    "commitment|commitments|committed/facility/loan amount|facility/credit limit",
    "agree* to make/lend/provide/offer|make* available|pleased to offer|promise* to pay|shall/will/must/may repay|will provide/lend",
    "means|shall mean|definitions",
    "purpose|use of proceeds",
    "interest rate|rate of interest|margin|bear* interest|interest ~8 charged/computed/calculated",
    "in witness|accepted and agreed|signed for/by|parties",
];

/// Whether a document is an agreement or an amendment, citing its title. `None` for anything else.
pub fn recognise(document: &Document) -> Option<Cited<Kind>> {
    let unread = BYTES_READ_MAX.min(document.text.len())..document.text.len();
    let text = Text::new(document, &[unread], &[]);
    let head = 0..HEAD_WORDS;
    let title = |pattern: &str| text.within(&head, pattern).find(|found| is_title(&text, found));
    let start = |title: &Option<Run>| title.as_ref().map_or(usize::MAX, |title| title.start);
    let is_long = text.len() > NOTICE_WORDS_MAX;
    let made = || {
        text.first(&head, "this agreement is? dated/made ~12 between")
            .filter(|_| text.all("borrower|borrowers").len() > 2)
    };
    let by_letter =
        || text.within(&head, AMENDMENT_TITLE).find(|found| text.is(text.line(found.start).start, "re subject"));
    let (agreement, amendment) = (title(TITLE).or_else(made), title(AMENDMENT_TITLE).or_else(by_letter));
    let first = start(&agreement).min(start(&amendment));
    let is_label = |found: &Run| text.gap(found.end).contains(':');
    let notice = text.within(&head, NOTICE_TITLE).find(|found| is_title(&text, found) && !is_label(found));
    if start(&notice) < first.saturating_add(SUBTITLE_WORDS) && !is_long
        || start(&title(OTHER_TITLE).filter(|other| !text.has(&text.line(other.start), "credit|loan|facilit*"))) < first
    {
        return None;
    }
    let cite =
        |kind, title: &Run, odds: f64| Some(Cited::read(kind, Confidence::new(odds / (1.0 + odds)), text.quote(title)));
    let edits = text.all(AMENDS).len();
    // `Credit Agreement: Amendment No. 1` is an amendment, and `Credit Agreement as amended by Amendment No. 1` is not.
    let amends = |title: &&Run| {
        title.start <= start(&agreement).saturating_add(12)
            && !text.follows(title.start, 4, "amended by|through|pursuant to|conformed")
    };
    if let Some(title) = amendment.as_ref().filter(amends).filter(|_| edits > 0 && !text.all(TITLE).is_empty()) {
        return cite(Kind::Amendment, title, 8.0 * edits.min(4) as f64);
    }
    let hallmarks = HALLMARKS.iter().filter(|words| !text.all(words).is_empty()).count();
    let needed = match (&agreement, is_long) {
        (Some(_), true) => 6,
        (Some(_), false) if !text.has(&head, NOTICE_WORDING) => 4,
        (None, true) if text.all("borrower|borrowers").len() > 10 => 9,
        _ if text.has(&head, NOTICE_WORDING) => 11,
        _ => 9,
    };
    let title = agreement.or_else(|| text.all(TITLE).first().cloned()).unwrap_or(0..1);
    cite(Kind::Agreement, &title, 3.0 * 2.0_f64.powi(hallmarks as i32 - needed as i32)).filter(|_| hallmarks >= needed)
}

/// Whether some words head the document, and do not merely cite another.
fn is_title(text: &Text, ending: &Run) -> bool {
    let title = title_at(text, ending);
    let line = text.line(ending.start);
    let shouts = !text.printed(ending).contains(char::is_lowercase);
    let cites = text.follows(title.start, 0, "the|that certain|under|re|to|ref|reference")
        && !text.word(title.start).starts_line;
    let heads = line.len() <= 12 && title.start <= line.start + 4;
    let is_value = line.start < title.start && text.gap(title.start).contains(':');
    let opens = text.follows(title.start, 0, "this") || text.word(title.start).starts_paragraph && shouts;
    text.word(ending.start).capital
        && !cites
        && !is_value
        && (heads || opens && shouts || opens && text.precedes(ending.end, 8, "dated|made|entered"))
}
