"""A £1,200,000 fixed-rate loan on a bank's own form, with a borrower who writes plain emails."""

import textwrap
from datetime import date
from decimal import Decimal

from figures import accrued, before, months_after, uk
from scenario import Fields, Scenario, Step, drawdown_rules, email, moves

COMMITMENT, DRAWN, REPAID, RATE = 1_200_000, 750_000, 100_000, Decimal("7.25")
ACCOUNT = "60417733"
CENTRES = ("LONDON",)

DRAWN_ON = date(2025, 3, 10)
APRIL, MAY = (months_after(DRAWN_ON, months, CENTRES) for months in (1, 2))

BORROWER = "Pellinghurst Cider Company Limited"
AGREEMENT = "Fixed Rate Business Loan Agreement dated 3 March 2025"
ACCOUNTS, DESK = "Accounts <accounts@pellinghurst.example>", "Loan Operations <loans@tessalyharbor.example>"


def letter(file: str, dated: date, subject: str, body: str, agreement: str = AGREEMENT) -> str:
    if file.endswith(".eml"):
        text = f"Dear Loan Operations,\n\n{agreement}\n\n{textwrap.fill(body)}\n\nFinance Director\n{BORROWER}\n"
        return email(ACCOUNTS, DESK, dated, subject, text)
    return f""".letterhead **{BORROWER}** // Perry Lane, Ledbury, Herefordshire
{uk(dated)}
Tessaly Harbor Bank, N.A., London Branch // Loan Operations
Dear Loan Operations,
**{subject}: {agreement}**
{body}
Yours faithfully, // // Finance Director // {BORROWER}"""


def drawing(
    file: str, why: str, faults: list[str], written: str, fields: Fields, day: date, agreement: str = AGREEMENT
) -> Step:
    body = (
        f"We would like to draw {written} on {uk(day)}. We will use the money to buy bottling equipment. "
        f"Please pay it into our account number {ACCOUNT}. No event of default has happened."
    )
    text = letter(file, before(day, 3, CENTRES), "Drawdown request", body, agreement)
    return Step(file, why, drawdown_rules(faults), {"value_date": day} | fields, text, "letter a4")


def repayment(file: str, why: str, rules: list[str], amount: int, day: date, extent: str) -> Step:
    body = f"We give notice that we will repay £{amount:,} on {uk(day)}. {extent}"
    text = letter(file, before(day, 6, CENTRES), "Early repayment", body)
    return Step(file, why, rules, moves(amount, day, "GBP"), text, "letter a4")


def bill(title: str, dated: date, details: dict[str, str]) -> str:
    rows = {"Date": uk(dated), "Borrower": BORROWER, "Agreement": AGREEMENT} | details
    table = "\n".join(f"{label:20}{value}" for label, value in rows.items())
    return f"TESSALY HARBOR BANK, N.A., LONDON BRANCH\nBusiness Banking\n\n{title}\n\n{table}\n"


def interest(file: str, why: str, rules: list[str], notice_days: int, principal: int, start: date, end: date) -> Step:
    amount = accrued(RATE, 365, (principal, (end - start).days))
    details = {
        "Loan balance": f"£{principal:,.2f}",
        "Interest period": f"{uk(start)} to {uk(end)} ({(end - start).days} days)",
        "Interest rate": f"{RATE}% fixed",
        "Interest due": f"£{amount:,.2f}",
        "Due date": uk(end),
    }
    fields = moves(amount, end, "GBP", principal=principal, rate_pct=RATE, period_start=start, period_end=end)
    return Step(file, why, rules, fields, bill("INTEREST NOTICE", before(end, notice_days, CENTRES), details))


def review_fee(file: str) -> Step:
    fee, due = 1_500, date(2025, 4, 22)
    details = {"Fee type": "Annual review fee", "Fee due": f"£{fee:,.2f}", "Due date": uk(due)}
    text = bill("FEE NOTICE", before(due, 5, CENTRES), details)
    return Step(file, "the agreement says that no fee is payable", ["fee-not-payable"], moves(fee, due, "GBP"), text)


PARTIAL = "This is a part payment."
STEPS = [
    drawing("01-drawdown.pdf", "in order", [], f"£{DRAWN:,}", {"amount": DRAWN, "currency": "GBP"}, DRAWN_ON),
    interest("02-interest.txt", "31 days on a 365-day year", [], 5, DRAWN, DRAWN_ON, APRIL),
    interest("03-interest-again.txt", "the same bill, sent again later", ["duplicate"], 2, DRAWN, DRAWN_ON, APRIL),
    review_fee("04-fee.txt"),
    drawing(
        "05-drawdown-in-euro.eml",
        "the loan is in sterling only",
        ["currency"],
        "EUR 180,000",
        {"amount": 180_000, "currency": "EUR"},
        date(2025, 4, 24),
    ),
    drawing(
        "06-drawdown-words-differ.pdf",
        "the words say 215,000 and the figures 250,000",
        ["inconsistent"],
        "£250,000 (two hundred and fifteen thousand pounds)",
        {"currency": "GBP"},
        date(2025, 4, 29),
    ),
    drawing(
        "07-drawdown-other-agreement.eml",
        "the right borrower, but an agreement that the desk does not hold",
        ["facility-unknown"],
        "£90,000",
        {"amount": 90_000, "currency": "GBP"},
        date(2025, 5, 2),
        "Equipment Finance Agreement dated 14 June 2021",
    ),
    interest(
        "08-interest-on-limit.txt",
        f"accrues on the whole {COMMITMENT:,} when only {DRAWN:,} is drawn",
        ["interest-principal", "interest-amount"],
        5,
        COMMITMENT,
        APRIL,
        MAY,
    ),
    interest("09-interest.txt", "the same period on what is drawn; 10 May is a Saturday", [], 3, DRAWN, APRIL, MAY),
    repayment(
        "10-repayment-too-large.eml",
        f"only {DRAWN:,} is owed",
        ["exceeds-outstanding"],
        800_000,
        date(2025, 5, 21),
        "The money comes from the sale of our lower orchard.",
    ),
    repayment(
        "11-repayment-not-in-full.eml",
        f"said to clear the loan, but {DRAWN:,} is owed",
        ["full-repayment"],
        700_000,
        date(2025, 5, 28),
        "This repays the loan in full.",
    ),
    repayment(
        "12-repayment.eml", "above the minimum, on six business days' notice", [], REPAID, date(2025, 6, 10), PARTIAL
    ),
]

TERMS: Fields = {
    "borrower": BORROWER,
    "agreement_date": date(2025, 3, 3),
    "currency": "GBP",
    "commitment": COMMITMENT,
    "maturity_date": date(2030, 3, 11),
    "availability_end": date(2025, 9, 30),
    "revolving": "false",
    "benchmark": "fixed",
    "fixed_rate_pct": RATE,
    "day_count": "ACT/365F",
    "business_centres": ",".join(CENTRES),
    "drawdown_notice_days": 2,
    "drawdown_minimum": 50_000,
    "prepayment_notice_days": 5,
    "prepayment_minimum": 25_000,
}

DOCUMENTS = {"agreements/pellinghurst.pdf": "form a4"}
SCENARIOS = {"pellinghurst": Scenario("pellinghurst", TERMS, {"account": ACCOUNT}, STEPS, DRAWN - REPAID)}
