//! Fills a new data folder with invented facilities and notices, for measuring a large desk.
//!
//! ```sh
//! cargo run --release -p desk --example large_desk -- FOLDER [FACILITIES] [NOTICES_EACH] [SEED]
//! ```
//!
//! Each facility is a fixed-rate revolver with one drawdown and then a bill for interest each month, of which one in
//! fifty is wrong and waits in the queue. All of it is written as text, and goes through the desk like any upload.

use std::error::Error;
use std::path::{Path, PathBuf};

use desk::{Actor, Desk, Review, Role, Selection, with_thousands};
use finance::{Calendar, Centre};
use jiff::ToSpan;
use jiff::civil::{Date, date};
use rust_decimal::{Decimal, RoundingStrategy};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FIRST_SIGNING: Date = date(2018, 1, 2);
const SYLLABLES: [&str; 20] = [
    "bar", "cal", "dor", "fen", "gal", "hol", "jas", "kel", "lum", "mar", "nor", "pel", "quin", "ros", "sel", "tor",
    "ul", "ver", "wen", "zan",
];
const TRADES: [&str; 7] = ["Foods", "Marine", "Timber", "Optics", "Freight", "Textiles", "Ceramics"];

/// SplitMix64, so that a seed gives the same desk in every release.
struct Random(u64);

struct Deal {
    borrower: String,
    signed: Date,
    drawn_on: Date,
    principal: Decimal,
    rate_pct: Decimal,
}

#[tokio::main]
async fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let folder = Path::new(arguments.first().filter(|it| !Path::new(it).exists()).ok_or("name a new folder")?);
    let number = |at: usize, default: u32| arguments.get(at).map_or(Ok(default), |typed| typed.parse());
    let (facilities, notices_each, mut random) = (number(1, 1000)?, number(2, 100)?, Random(number(3, 1)?.into()));
    let deals = (0..facilities).map(|_| Deal::new(&mut random)).collect::<Result<Vec<_>>>()?;

    let desk = Desk::open(folder, None).await?;
    ingest(&desk, deals.iter().map(Deal::agreement)).await?;
    approve_all(&desk, &[("kyc_valid_until", "2060-01-01"), ("account", "4410000001")]).await?;
    ingest(&desk, deals.iter().map(Deal::drawdown)).await?;
    approve_all(&desk, &[]).await?;
    for month in 1..notices_each {
        let bills = deals.iter().map(|deal| deal.bill(month.into(), random.below(50) == 0));
        ingest(&desk, bills.collect::<Result<Vec<_>>>()?).await?;
        eprint!("\r{} notices", (month + 1) * facilities);
    }
    let queued = desk.count_documents(&Selection { queued: true, ..Selection::default() }).await?;
    println!("\n{} documents, {queued} of them in the queue", desk.count_documents(&Selection::default()).await?);
    desk.close().await;
    Ok(())
}

async fn ingest(desk: &Desk, texts: impl IntoIterator<Item = String>) -> Result<()> {
    let (folder, mut files) = (tempfile::tempdir()?, Vec::<PathBuf>::new());
    for (number, text) in texts.into_iter().enumerate() {
        files.push(folder.path().join(format!("{number}.txt")));
        std::fs::write(&files[number], text)?;
    }
    for ingested in desk.ingest(&Actor::new("maker", Role::Admin)?, &files, true, &|_| {}).await? {
        ingested?.map_err(|failure| failure.error.message)?;
    }
    Ok(())
}

async fn approve_all(desk: &Desk, set: &[(&str, &str)]) -> Result<()> {
    let set = set.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
    let (checker, review) =
        (Actor::new("checker", Role::Checker)?, Review { reason: "In order".into(), set, seen: None });
    for waiting in desk.documents(&Selection { queued: true, ..Selection::default() }, None, u32::MAX - 1).await?.items
    {
        desk.approve(&checker, waiting.id, &review).await?;
    }
    Ok(())
}

impl Random {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed ^ (mixed >> 31)) % bound
    }
}

fn business_day(date: Date) -> Result<Date> {
    Ok(Calendar::new([Centre::UsFed]).following(date)?)
}

fn written(date: Date) -> String {
    date.strftime("%B %-d, %Y").to_string()
}

impl Deal {
    fn new(random: &mut Random) -> Result<Self> {
        let mut word = || {
            let word = [(); 3].map(|()| SYLLABLES[random.below(20) as usize]).concat();
            word[..1].to_uppercase() + &word[1..]
        };
        let name = [word(), word()].join(" ");
        let signed = business_day(FIRST_SIGNING + (random.below(200) as i64).days())?;
        Ok(Self {
            borrower: format!("{name} {}, Inc.", TRADES[random.below(7) as usize]),
            signed,
            drawn_on: business_day(signed + 14.days())?,
            principal: Decimal::from((2 + random.below(40)) * 1_000_000),
            rate_pct: Decimal::new(400 + 5 * random.below(80) as i64, 2),
        })
    }

    fn agreement(&self) -> String {
        include_str!("../../../corpus/demo/quillmoor.txt")
            .replace("Quillmoor Paper Mills, Inc.", &self.borrower)
            .replace("September 8, 2025", &written(self.signed))
            .replace("September 8, 2031", &written(self.signed + 20.years()))
            .replace("25,000,000", &with_thousands(self.principal * Decimal::TWO))
            .replace("\"Applicable Margin\" means 2.125% per annum.\n\n", "")
            .replace("\"Interest Period\" means a period of one or three months.\n\n", "")
            .replace(
                "Term SOFR for\nits Interest Period plus the Applicable Margin",
                &format!("a fixed rate of\n{}% per annum", self.rate_pct),
            )
    }

    fn notice(&self, title: &str, dated: Date, lines: String) -> String {
        let (dated, borrower, signed) = (written(dated), &self.borrower, written(self.signed));
        format!(
            "{title}\n\nDate: {dated}\nBorrower: {borrower}\nRevolving Credit Agreement dated as of {signed}\n\n{lines}"
        )
    }

    fn drawdown(&self) -> String {
        let (amount, on) = (with_thousands(self.principal), written(self.drawn_on));
        let lines = format!("Amount: USD {amount}.00\nBorrowing date: {on}\nPurpose: working capital\n");
        self.notice("BORROWING REQUEST", self.signed, lines)
    }

    /// A wrong bill counts the year as 365 days.
    fn bill(&self, month: i64, wrong: bool) -> Result<String> {
        let start = business_day(self.drawn_on + (month - 1).months())?;
        let end = business_day(self.drawn_on + month.months())?;
        let yearly = self.principal * self.rate_pct / Decimal::ONE_HUNDRED;
        let interest = yearly * Decimal::from((end - start).get_days()) / Decimal::from(if wrong { 365 } else { 360 });
        let mut interest = interest.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero);
        interest.rescale(2);
        let lines = format!(
            "Interest period: {} to {end}\nPrincipal: USD {}.00\nInterest rate: {}%\nInterest due: USD {}\nPayment date: {end}\n",
            written(start),
            with_thousands(self.principal),
            self.rate_pct,
            with_thousands(interest),
            end = written(end),
        );
        Ok(self.notice("INTEREST PAYMENT NOTICE", end - 3.days(), lines))
    }
}
