//! Prints a known event in varied layouts, labels and spellings, and reads it back.

use jiff::ToSpan;
use jiff::civil::{Date, date};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rust_decimal::Decimal;

use super::{faults, read_bytes};

type Words = &'static [&'static str];

/// A kind, its titles, and the labels of its amount and of its value date.
#[rustfmt::skip]
const KINDS: [(&str, Words, Words, Words); 6] = [
    ("drawdown", &["Drawdown Notice", "NOTICE OF BORROWING", "Utilisation Request"], &["Amount", "Principal amount", "Amount of Borrowing", "Global Amount"], &["Value date", "Borrowing Date", "Funding date", "Effective"]),
    ("repayment", &["Prepayment Notice", "PRINCIPAL PAYDOWN", "Repayment advice"], &["Amount", "Principal repaid", "Paydown amount", "Sum to be prepaid"], &["Value date", "Prepayment date", "Payment Date", "Effective Date"]),
    ("interest", &["Interest Notice", "INTEREST PAYMENT ADVICE", "Interest invoice"], &["Interest due", "Total interest", "Amount payable", "Interest Amount"], &["Due date", "Payment date", "Value Date", "Payable on"]),
    ("fee", &["Commitment Fee Notice", "FEE ADVICE", "Fee payment"], &["Fee amount", "Amount due", "Total fee"], &["Due date", "Payment date", "Settlement date"]),
    ("rate_set", &["Rate Set Notice", "RATE FIXING ADVICE", "Rate reset"], &["Loan amount", "Principal", "Outstanding balance", "Global Amount"], &["Effective date", "Rate effective", "Value date"]),
    ("rollover", &["Rollover Notice", "NOTICE OF CONTINUATION", "Loan repricing"], &["Amount", "Amount to be continued", "New loan amount"], &["Rollover date", "Effective Date", "Value date"]),
];

/// A stream of choices drawn from the test's seed.
struct Picks(std::vec::IntoIter<usize>);

impl Picks {
    fn among<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.0.next().unwrap() % options.len()]
    }
}

fn sum(style: usize, currency: &str, value: Decimal) -> String {
    let plain = format!("{value:.2}");
    let (whole, cents) = plain.split_once('.').unwrap();
    let grouped = |mark| itertools::join(whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy), mark);
    match style {
        0 => format!("{currency} {}.{cents}", grouped(",")),
        1 => format!("{}.{cents} {currency}", grouped(",")),
        2 => format!("{currency} {},{cents}", grouped(".")),
        3 => format!("{currency} {},{cents}", grouped(" ")),
        4 => format!("{currency}{plain}"),
        _ => format!("{currency} {}.{cents}", grouped("'")),
    }
}

fn lay_out(layout: usize, entries: &[(&str, String)]) -> String {
    let each = |line: &dyn Fn(&str, &str) -> String| {
        entries.iter().map(|(label, value)| line(label, value)).collect::<String>()
    };
    match layout {
        0 => each(&|label, value| format!("{label}: {value}\n")),
        1 => each(&|label, value| format!("{label:<30}{value}\n")),
        2 => each(&|label, value| format!("{label} {} {value}\n", ".".repeat(30 - label.len()))),
        3 => each(&|label, value| format!("{label}:\n{value}\n")),
        4 => each(&|label, value| format!("| {label} | {value} |\n")),
        5 => format!(
            "<html><table>{}</table></html>",
            each(&|label, value| format!("<tr><td>{label}</td><td>{value}</td></tr>"))
        ),
        6 => entries
            .chunks(2)
            .map(|row| {
                itertools::join(row.iter().map(|(label, value)| format!("{:<60}", format!("{label}: {value}"))), "")
                    + "\n"
            })
            .collect(),
        _ => entries
            .chunks(3)
            .map(|row| {
                let (labels, values): (String, String) =
                    row.iter().map(|(label, value)| (format!("{label:<46}"), format!("{value:<46}"))).unzip();
                format!("{labels}\n{values}\n\n")
            })
            .collect(),
    }
}

/// The notice, and what it should be read as.
fn print(mut picks: Picks, issued: Date, cents: i64, rate: Decimal) -> (String, String) {
    let (kind, titles, amount_labels, date_labels) = picks.among(&KINDS);
    let (style, currency) = (picks.among(&[0, 1, 2, 3, 4, 5]), picks.among(&["USD", "EUR", "GBP", "AUD"]));
    let spelling = picks.among(&["%d-%b-%Y", "%B %-d, %Y", "%-d %B %Y", "%Y-%m-%d", "%d.%m.%Y", "%d%b%y"]);
    let day = |day: Date| day.strftime(spelling).to_string();
    let (value_date, amount) = (issued + 3.days(), Decimal::new(cents, 2));
    let (borrower, share) = (
        picks.among(&["Alder Tools, Inc.", "TEST BORROWER 7", "Birch & Sons Limited"]),
        (amount / Decimal::TEN).round_dp(2),
    );
    let mut entries = vec![
        (picks.among(&["Notice date", "Date", "Date of notice"]), day(issued)),
        (picks.among(&["Borrower", "Obligor", "Customer name"]), borrower.to_owned()),
        (picks.among(&["Deal", "Deal name"]), "ALDER 250MM MAR22".to_owned()),
        (picks.among(amount_labels), sum(style, currency, amount)),
        (picks.among(&["Your share", "Lender amount", "Your portion"]), sum(style, currency, share)),
        (picks.among(date_labels), day(value_date)),
    ];
    let mut expected = format!(
        "{kind}; notice_date={issued}; borrower={borrower}; deal_name=ALDER 250MM MAR22; currency={currency}; \
         amount={amount}; lender_share_amount={share}; value_date={value_date}"
    );
    if kind != "repayment" {
        let accrued = matches!(kind, "interest" | "fee");
        let (start, end) =
            if accrued { (value_date - 91.days(), value_date) } else { (value_date, value_date + 91.days()) };
        let link = picks.among(&["to", "-", "until"]);
        entries.push((picks.among(&["Period", "Accrual period"]), format!("{} {link} {}", day(start), day(end))));
        let printed = if matches!(style, 2 | 3) { rate.to_string().replace('.', ",") } else { rate.to_string() };
        entries.push((
            picks.among(&["Rate", "All-in rate", "Applicable rate"]),
            printed + picks.among(&["%", " %", " per cent"]),
        ));
        expected += &format!("; period_start={start}; period_end={end}; rate_pct={rate}");
    }
    let (layout, title) = (picks.among(&[0, 1, 2, 3, 4, 5, 6, 7]), picks.among(titles));
    let body = lay_out(layout, &entries);
    (
        if layout == 5 {
            body.replace("<table>", &format!("<h1>{title}</h1><table>"))
        } else {
            format!("{title}\n\n{body}")
        },
        expected,
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_printed_event_is_read_back(
        picks in prop::collection::vec(0..5040_usize, 24),
        days in 0..1500_i32,
        cents in 1_000_000..50_000_000_000_i64,
        rate in 10_000..1_200_000_i64,
    ) {
        let (text, expected) = print(Picks(picks.into_iter()), date(2022, 1, 1) + days.days(), cents, Decimal::new(rate, 5));
        let notices = read_bytes(text.as_bytes());
        prop_assert_eq!((notices.len(), notices[0].events.len(), notices[0].doubts.len()), (1, 1, 0), "{}", text);
        prop_assert_eq!(faults(&notices[0].events[0], &expected), [""; 0], "{}", text);
    }
}
