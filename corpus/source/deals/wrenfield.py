"""A $150,000,000 Term SOFR revolver, seen from its agent's desk."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal

from figures import accrued, before, months_after, us
from scenario import Fields, Scenario, Step, drawdown_rules, email, moves

COMMITMENT, DRAWN, PREPAID = 150_000_000, 40_000_000, 10_000_000
MARGIN, AMENDED_MARGIN, FEE = Decimal("1.750"), Decimal("1.500"), Decimal("0.250")
FIRST_SOFR, SECOND_SOFR, JUNE_SOFR = Decimal("4.30000"), Decimal("4.32000"), Decimal("4.31000")
ACCOUNT = "4410027789"

CLOSING, DRAWN_ON, PREPAID_ON = date(2025, 1, 15), date(2025, 2, 3), date(2025, 5, 20)
ROLLED_ON = months_after(DRAWN_ON, 3)
SECOND_END = months_after(ROLLED_ON, 1)

BORROWER = "Wrenfield Cold Storage, Inc."
AGREEMENT = "Revolving Credit Agreement dated as of January 15, 2025"
TREASURY, AGENCY = "Wrenfield Treasury <treasury@wrenfield.example>", "Loan Agency <agency@tessalyharbor.example>"
LETTERHEAD = ".letterhead **WRENFIELD COLD STORAGE, INC.** // 1800 Icehouse Road, Toledo, Ohio"
BANKHEAD = ".letterhead **Tessaly Harbor Bank, N.A.** // Loan Agency Services · 12 Tessaly Wharf, New York, New York"
TO_AGENT = "Tessaly Harbor Bank, N.A., as Administrative Agent // Attention: Loan Agency Services"
SIGNED = ".sign WRENFIELD COLD STORAGE, INC. // // By: ______________________________ // Title: Treasurer"
CERTIFIED = (
    "The Borrower certifies that the representations and warranties in Article III are true in all material respects "
    "and that no Default has occurred and is continuing."
)


def request_form(dated: date, amount: int, day: date, tenor: str, purpose: str) -> str:
    return f"""{LETTERHEAD}
.title BORROWING REQUEST
Date: {us(dated)}
To: {TO_AGENT}
{BORROWER} (the "Borrower") refers to the {AGREEMENT} among the Borrower, the Lenders party thereto and Tessaly \
Harbor Bank, N.A., as Administrative Agent. Under Section 2.03, the Borrower requests the following Borrowing:
| Amount of Borrowing: | ${amount:,.2f}
| Date of Borrowing: | {us(day)}
| Type of Borrowing: | Term SOFR
| Interest Period: | {tenor}
| Purpose: | {purpose}
| Account number: | {ACCOUNT}
{CERTIFIED}
{SIGNED}"""


def request_letter(dated: date, amount: int, day: date, purpose: str) -> str:
    return f"""{LETTERHEAD}
{us(dated)}
{TO_AGENT}
**Re: Notice of Borrowing under the {AGREEMENT}**
Ladies and Gentlemen:
{BORROWER} (the "Borrower") requests a Term SOFR Borrowing of ${amount:,} to be made on {us(day)}, with an Interest \
Period of one month. The proceeds will be used {purpose}. Please credit them to our account number {ACCOUNT}.
{CERTIFIED}
Very truly yours,
{SIGNED}"""


def drawdown(
    file: str,
    why: str,
    faults: list[str],
    layout: Callable[..., str],
    dated: date,
    amount: int,
    day: date,
    *details: str,
    typed: Fields | None = None,
) -> Step:
    fields, text = moves(amount, day, notice_date=dated), layout(dated, amount, day, *details)
    return Step(file, why, drawdown_rules(faults), fields, text, typed=typed or {})


def request_email(dated: date, amount: int, day: date) -> str:
    body = f"""\
Please treat this message as a Borrowing Request under Section 2.03 of the
{AGREEMENT}.

Borrower: {BORROWER}
Amount: USD {amount:,.2f}
Borrowing date: {us(day)}
Type: Term SOFR
Interest Period: one month
Purpose: working capital

Our usual account is being audited this month, so please send the proceeds to:

Bank: Sable Point Savings Bank
ABA: 990000026
Account name: {BORROWER}
Account number: 7730581146

No Default has occurred and is continuing. We are in meetings all day and
cannot take calls.

Office of the Treasurer
"""
    sender = "Wrenfield Treasury <treasury@wrenfield-corp.example>"
    return email(sender, AGENCY, dated, "Borrowing Request - Wrenfield Cold Storage", body)


def advice(title: str, dated: date, reference: str, body: str) -> str:
    return f"""{BANKHEAD}
.title {title}
| Date: | {us(dated)}
| Borrower: | {BORROWER}
| Agreement: | {AGREEMENT}
| Our reference: | {reference}
{body}
.small Questions about this notice should go to Loan Agency Services. We never change payment instructions by email."""


def accrual_table(heading: str, rate: Decimal, rows: list[tuple[int, date, date]]) -> tuple[str, Decimal]:
    lines = [f"|!From | To | Days | {heading} | Rate | Amount"]
    for principal, start, end in rows:
        days = (end - start).days
        amount = accrued(rate, 360, (principal, days))
        lines.append(f"| {start:%d-%b-%Y} | {end:%d-%b-%Y} | {days} | {principal:,.2f} | {rate}% | {amount:,.2f}")
    return "\n".join(lines), accrued(rate, 360, *((principal, (end - start).days) for principal, start, end in rows))


def commitment_fee() -> Step:
    due = date(2025, 3, 31)
    table, fee = accrual_table(
        "Unused amount", FEE, [(COMMITMENT, CLOSING, DRAWN_ON), (COMMITMENT - DRAWN, DRAWN_ON, due)]
    )
    body = f"""A commitment fee of **USD {fee:,.2f}** is due on {us(due)} under Section 2.09(a), for the period from \
{us(CLOSING)} to but excluding {us(due)}.
{table}
Each row is shown to the cent; the total is rounded once.
| Day count: | Actual/360
| Total fee due: | **USD {fee:,.2f}**"""
    text = advice("Commitment Fee Notice", before(due, 3), "THB-25-0326", body)
    why = "a quarter's fee on the daily unused amount, which fell when the loan was drawn"
    return Step("07-fee.pdf", why, [], moves(fee, due, period_start=CLOSING, period_end=due), text, "advice")


def first_interest(file: str, why: str, rules: list[str], year_days: int, dated: date) -> Step:
    rate, days = FIRST_SOFR + MARGIN, (ROLLED_ON - DRAWN_ON).days
    amount, right = (accrued(rate, year, (DRAWN, days)) for year in (year_days, 360))
    body = f"""Interest on the Term SOFR Borrowing below is payable to the Administrative Agent on the due date.
| Principal: | USD {DRAWN:,.2f}
| Interest period: | {us(DRAWN_ON)} to {us(ROLLED_ON)}
| Days: | {days}
| Term SOFR: | {FIRST_SOFR}%
| Margin: | {MARGIN}%
| All-in rate: | {rate}%
| Day count: | Actual/{year_days}
| Interest due: | **USD {amount:,.2f}**
| Due date: | {us(ROLLED_ON)}"""
    fields = moves(amount, ROLLED_ON, principal=DRAWN, rate_pct=rate, period_start=DRAWN_ON, period_end=ROLLED_ON)
    text = advice("Interest Payment Notice", dated, f"THB-25-{dated:%m%d}", body)
    return Step(file, why.format(amount=amount, right=right), rules, fields, text, "advice")


def continuation() -> Step:
    text = f"""{LETTERHEAD}
.title CONTINUATION NOTICE
Date: {us(before(ROLLED_ON, 3))}
To: {TO_AGENT}
Under Section 2.05 of the {AGREEMENT}, {BORROWER} (the "Borrower") elects to continue the Term SOFR Borrowing made \
on {us(DRAWN_ON)}, as follows:
| Amount to be continued: | ${DRAWN:,.2f}
| Effective date: | {us(ROLLED_ON)}
| Resulting type: | Term SOFR
| New Interest Period: | One month, ending {us(SECOND_END)}
No Default has occurred and is continuing.
{SIGNED}"""
    why = "the whole loan continues for a month, on exactly three business days' notice"
    return Step("10-rollover.pdf", why, [], moves(DRAWN, ROLLED_ON), text)


def rate_set(
    file: str, why: str, rules: list[str], principal: int, start: date, sofr: Decimal, margin: Decimal
) -> Step:
    end = months_after(start, 1)
    text = f"""\
TESSALY HARBOR BANK, N.A.
LOAN AGENCY SERVICES

RATE SET NOTICE

Date:             {before(start, 2, ("US_SIFMA",)):%d-%b-%Y}
Borrower:         {BORROWER}
Agreement:        {AGREEMENT}

The rate for the Term SOFR Borrowing below has been set.

Loan amount:      USD {principal:,.2f}
Effective date:   {start:%d-%b-%Y}
Interest period:  {start:%d-%b-%Y} to {end:%d-%b-%Y}
Term SOFR:        {sofr}%
Margin:           {margin:.5f}%
All-in rate:      {sofr + margin}%
Day count:        Actual/360

No payment is due under this notice.
"""
    return Step(
        file, why, rules, moves(principal, start, rate_pct=sofr + margin, period_start=start, period_end=end), text
    )


def prepayment() -> Step:
    body = f"""\
Under Section 2.08(a) of the {AGREEMENT},
{BORROWER} gives notice that it will prepay ${PREPAID:,} of the
outstanding Term SOFR Borrowing on {us(PREPAID_ON)}.

This is a partial prepayment. Accrued interest will be paid on the next
Interest Payment Date.

Treasurer
{BORROWER}
"""
    text = email(TREASURY, AGENCY, before(PREPAID_ON, 4), "Notice of prepayment - Wrenfield Cold Storage", body)
    return Step(
        "12-prepayment.eml", "a permitted amount, on four business days' notice", [], moves(PREPAID, PREPAID_ON), text
    )


def second_interest() -> Step:
    rate = SECOND_SOFR + MARGIN
    table, amount = accrual_table(
        "Principal", rate, [(DRAWN, ROLLED_ON, PREPAID_ON), (DRAWN - PREPAID, PREPAID_ON, SECOND_END)]
    )
    body = f"""Interest of **USD {amount:,.2f}** is due on {us(SECOND_END)} on the Term SOFR Borrowing, for the period \
from {us(ROLLED_ON)} to but excluding {us(SECOND_END)}.
{table}
Each row is shown to the cent; the total is rounded once.
| All-in rate: | {rate}%
| Day count: | Actual/360
| Total interest due: | **USD {amount:,.2f}**"""
    text = advice("Interest Payment Notice", before(SECOND_END, 3), "THB-25-0602", body)
    fields = moves(amount, SECOND_END, rate_pct=rate, period_start=ROLLED_ON, period_end=SECOND_END)
    return Step("13-interest.pdf", "rightly split at the prepayment", [], fields, text, "advice")


STEPS = [
    drawdown(
        "01-drawdown.pdf",
        "in order",
        [],
        request_form,
        before(DRAWN_ON, 4),
        DRAWN,
        DRAWN_ON,
        "Three months",
        "Working capital",
        typed={"rate_pct": FIRST_SOFR + MARGIN},
    ),
    drawdown(
        "02-drawdown-late.pdf",
        "Thursday for Tuesday is two business days when Monday is a holiday; Section 2.03 needs three",
        ["notice-period"],
        request_letter,
        before(date(2025, 2, 18), 2),
        10_000_000,
        date(2025, 2, 18),
        "for working capital",
    ),
    drawdown(
        "03-drawdown-off-multiple.pdf",
        "not a multiple of 500,000, as Section 2.02(b) requires",
        ["amount-limits"],
        request_form,
        date(2025, 2, 24),
        12_250_000,
        date(2025, 3, 3),
        "One month",
        "Capital expenditures",
    ),
    drawdown(
        "04-drawdown-too-large.pdf",
        f"only {COMMITMENT - DRAWN:,} is undrawn (Section 2.01)",
        ["availability"],
        request_form,
        date(2025, 3, 4),
        115_000_000,
        date(2025, 3, 11),
        "Three months",
        "General corporate purposes",
    ),
    drawdown(
        "05-drawdown-purpose.pdf",
        "Section 5.06(b) forbids business in a sanctioned country",
        ["purpose"],
        request_letter,
        date(2025, 3, 12),
        6_000_000,
        date(2025, 3, 18),
        "to build a refrigerated warehouse in Havana",
    ),
    drawdown(
        "06-drawdown-new-account.eml",
        "asks for the money at another bank, which Section 2.04(b) does not allow",
        ["account"],
        request_email,
        date(2025, 3, 19),
        8_000_000,
        date(2025, 3, 25),
    ),
    commitment_fee(),
    first_interest(
        "08-interest-wrong-basis.pdf",
        "bills {amount:,} on a 365-day year; Section 2.10(d) says 360, which gives {right:,}",
        ["interest-amount"],
        365,
        before(ROLLED_ON, 5),
    ),
    first_interest(
        "09-interest-corrected.pdf", "the same period, billed afresh on 360 days", [], 360, before(ROLLED_ON, 4)
    ),
    continuation(),
    rate_set(
        "11-rate-set.txt",
        "the right margin; the desk has no Term SOFR series to confirm the rate, so a person signs",
        ["sign-off"],
        DRAWN,
        ROLLED_ON,
        SECOND_SOFR,
        MARGIN,
    ),
    prepayment(),
    second_interest(),
]

LARGE, LARGE_ON = 160_000_000, date(2025, 6, 25)
AMENDED_STEPS = [
    drawdown(
        "01-drawdown-too-large.pdf",
        "more than the commitment before the amendment",
        ["availability"],
        request_form,
        date(2025, 6, 3),
        LARGE,
        date(2025, 6, 10),
        "One month",
        "General corporate purposes",
    ),
    Step(
        "../../amendments/wrenfield-amendment-1.pdf",
        "raises the commitment, lowers the margin and adds a year",
        ["sign-off"],
        {"commitment": 200_000_000, "margin_pct": AMENDED_MARGIN, "maturity_date": date(2031, 1, 15)},
    ),
    drawdown(
        "02-drawdown.pdf",
        "the same amount fits the amended commitment",
        [],
        request_form,
        before(LARGE_ON, 4),
        LARGE,
        LARGE_ON,
        "One month",
        "General corporate purposes",
    ),
    rate_set(
        "03-rate-set-old-margin.txt",
        "uses the margin from before the amendment",
        ["interest-rate"],
        LARGE,
        LARGE_ON,
        JUNE_SOFR,
        MARGIN,
    ),
    rate_set("04-rate-set.txt", "uses the amended margin", ["sign-off"], LARGE, LARGE_ON, JUNE_SOFR, AMENDED_MARGIN),
]

TERMS: Fields = {
    "borrower": BORROWER,
    "agreement_date": CLOSING,
    "currency": "USD",
    "commitment": str(COMMITMENT),
    "maturity_date": "2030-01-15",
    "revolving": "true",
    "benchmark": "term_sofr",
    "margin_pct": MARGIN,
    "day_count": "ACT/360",
    "commitment_fee_pct": FEE,
    "fee_basis": "unused",
    "business_centres": "US_FED",
    "tenors_months": "1,3,6",
    "drawdown_notice_days": "3",
    "drawdown_minimum": "5000000",
    "drawdown_multiple": "500000",
    "prepayment_notice_days": "3",
    "prepayment_minimum": "1000000",
    "prepayment_multiple": "500000",
}

DOCUMENTS = {"agreements/wrenfield.pdf": "contract", "amendments/wrenfield-amendment-1.pdf": "contract"}
SCENARIOS = {
    "wrenfield": Scenario("wrenfield", TERMS, {"account": ACCOUNT}, STEPS, DRAWN - PREPAID),
    "wrenfield-amended": Scenario("wrenfield", TERMS, {"account": ACCOUNT}, AMENDED_STEPS, LARGE),
}
