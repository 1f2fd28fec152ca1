//! The borrower's account, or any payee's wire details, differ from those on file. Case, spaces and dashes are ignored,
//! a masked number is compared by its last digits, and a British or Irish IBAN matches the account that it holds.
//!
//! Where nothing is on file for the agent or a lender, the details are compared with those of the last notice booked.
//! A drawdown to a borrower with no account on file always asks. Payments are made only to details on file.
//!
//! The bank, its code and the beneficiary are compared too. A drawdown's beneficiary must be the borrower, unless
//! another is on file.

use super::Report;
use crate::case::Case;
use crate::identity::same_party;
use crate::reading::{Kind, NoticeField, Payee, Term, Topic};
use crate::words::{Words, compact};
use crate::{Finding, Rule, Wire};

/// How many booked notices are searched for a payee's last details.
const NOTICES_SEARCHED: usize = 200;
const MASKED_DIGITS_MIN: usize = 4;
/// A British or Irish IBAN is this long, and ends in an account number of eight digits.
const IBAN_CHARS: usize = 22;
const IBAN_ACCOUNT_DIGITS: usize = 8;

pub(super) fn check(case: &Case<'_>, report: &mut Report) {
    let stated = case.event.text(NoticeField::Account);
    let on_file = case.facility.standing().details_of(Payee::Borrower, case.currency);
    match (stated, &on_file) {
        (Some(stated), Some(held)) if !same_account(stated, &held.account) => {
            report
                .raise(differs(case, "borrower's account", &held.account, stated).resting_on(&[NoticeField::Account]));
        }
        (_, None) if case.is(Kind::Drawdown) && case.share_pct().is_none() => {
            let finding =
                Finding::new(Rule::Account, "No account is on file for the borrower.").expected("an account on file");
            report.raise_on_a_desk(Rule::Account, Finding { found: stated.map(str::to_owned), ..finding });
        }
        _ => {}
    }
    let quoted = case.event.notice.wires.iter().filter(|_| !case.event.is_linked());
    for wire in quoted.filter_map(|details| Wire::quoted(details, case.currency)) {
        let is_stated = stated.is_some_and(|stated| same_account(stated, &wire.account));
        // The account field has been compared above, and a person who types it overrides what was read.
        let settled = is_stated || (wire.payee == Payee::Borrower && case.event.is_typed(NoticeField::Account));
        let known = known_details(case, if is_stated { Payee::Borrower } else { wire.payee });
        match known.iter().find(|held| same_account(&wire.account, &held.account)) {
            Some(held) => {
                check_routing(case, &wire, held, report);
                check_names(case, &wire, held, report);
            }
            None if settled => {}
            None => known
                .first()
                .into_iter()
                .for_each(|held| report.raise(differs(case, account_name(wire.payee), &held.account, &wire.account))),
        }
    }
}

fn check_names(case: &Case<'_>, wire: &Wire, held: &Wire, report: &mut Report) {
    let borrower = case.terms.get(Term::Borrower).filter(|_| held.payee == Payee::Borrower && case.is(Kind::Drawdown));
    let beneficiary =
        wire.beneficiary.as_deref().filter(|name| !Words::of(name).has("the borrower") && compact(name) != "BORROWER");
    let names = [
        ("beneficiary", beneficiary, held.beneficiary.as_deref().or(borrower)),
        ("bank", wire.bank.as_deref(), held.bank.as_deref()),
    ];
    for (what, quoted, known) in names {
        if let Some((quoted, known)) = quoted.zip(known).filter(|(quoted, known)| !same_party(quoted, known)) {
            report.raise(differs(case, what, known, quoted));
        }
    }
}

fn check_routing(case: &Case<'_>, wire: &Wire, held: &Wire, report: &mut Report) {
    let Some((quoted, known)) = wire.routing.as_deref().zip(held.routing.as_deref()) else { return };
    // A bank has several kinds of code, and only two of one kind can differ.
    let kind = |code: &str| compact(code).chars().all(|letter| letter.is_ascii_digit()).then(|| compact(code).len());
    let head = |code: &str| compact(code).chars().take(kind(code).unwrap_or(8)).collect::<String>();
    if kind(quoted) == kind(known) && head(quoted) != head(known) {
        report.raise(differs(case, "bank code", known, quoted));
    }
}

/// The details against which a payee's are compared. Those of an unnamed payee may be anyone's.
fn known_details(case: &Case<'_>, payee: Payee) -> Vec<Wire> {
    let last_booked = |payee| {
        let entries = case.facility.journal.quoting_wires().take(NOTICES_SEARCHED);
        let mut own = entries.map(|entry| {
            entry.wires.iter().filter(|wire| wire.serves(payee, case.currency)).cloned().collect::<Vec<_>>()
        });
        own.find(|wires| !wires.is_empty()).unwrap_or_default()
    };
    let of = |payee| match case.facility.standing().details_of(payee, case.currency) {
        Some(held) if held.routing.is_some() => vec![held],
        Some(held) => last_booked(payee)
            .into_iter()
            .filter(|wire| same_account(&wire.account, &held.account))
            .chain([held.clone()])
            .collect(),
        None => last_booked(payee),
    };
    if payee != Payee::Unknown {
        return of(payee);
    }
    let mut known: Vec<Wire> = [Payee::Unknown, Payee::Agent, Payee::Lender].into_iter().flat_map(of).collect();
    if !known.is_empty()
        || (case.is(Kind::Drawdown) && case.share_pct().is_none() && case.event.text(NoticeField::Account).is_none())
    {
        known.extend(of(Payee::Borrower));
    }
    known
}

fn account_name(payee: Payee) -> &'static str {
    match payee {
        Payee::Borrower => "borrower's account",
        Payee::Agent => "agent's account",
        Payee::Lender => "lender's account",
        Payee::Unknown => "payee's account",
    }
}

fn differs(case: &Case<'_>, what: &str, known: &str, quoted: &str) -> Finding {
    let message = format!(
        "The notice gives the {what} as {quoted}, but the desk has {known}. Call back on a number already on file."
    );
    let clause = case.terms.topic_clause(Topic::NoticeMechanics).filter(|_| case.is(Kind::Drawdown));
    Finding::new(Rule::Account, message).expected(known).found(quoted).citing(clause)
}

fn same_account(one: &str, other: &str) -> bool {
    let ends_in = |short: &str, long: &str| {
        let masked = short.contains(['*', '•', '…']) || short.contains("..") || compact(short).contains("XX");
        let shown = compact(short.rsplit(['*', '•', '…', 'x', 'X']).next().filter(|_| masked).unwrap_or(short));
        let whole = compact(long);
        let holds_account = whole.len() == IBAN_CHARS && (whole.starts_with("GB") || whole.starts_with("IE"));
        let enough =
            (masked && shown.len() >= MASKED_DIGITS_MIN) || (holds_account && shown.len() == IBAN_ACCOUNT_DIGITS);
        enough && whole.ends_with(&shown)
    };
    compact(one) == compact(other) || ends_in(one, other) || ends_in(other, one)
}
