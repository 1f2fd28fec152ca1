"""A EUR 80,000,000 EURIBOR term facility in the London style, seen by a lender with a quarter of it."""

from datetime import date
from decimal import Decimal

from figures import accrued, before, months_after, uk
from scenario import Fields, Scenario, Step, drawdown_rules, email, moves

COMMITMENT, DRAWN, PREPAID = 80_000_000, 30_000_000, 5_000_000
SHARE_PCT, MARGIN, FEE = Decimal(25), Decimal("2.250"), Decimal("0.800")
FIRST_EURIBOR, SECOND_EURIBOR = Decimal("2.600"), Decimal("2.150")
CENTRES = ("LONDON", "TARGET")

SIGNED_ON, DRAWN_ON, PREPAID_ON = date(2025, 2, 10), date(2025, 3, 3), date(2025, 7, 15)
ROLLED_ON = months_after(DRAWN_ON, 3, CENTRES)

BORROWER = "Ostrevane Glassworks B.V."
AGREEMENT = "EUR 80,000,000 Term Facility Agreement dated 10 February 2025"
LENDER = "Tessaly Harbor Bank, N.A., London Branch"
AGENCY, DESK = "Halvering Agency <agency@halvering.example>", "Loan Operations <loans@tessalyharbor.example>"

Rows = dict[str, str]


def euro(amount: Decimal | int) -> str:
    return f"EUR {amount:,.2f}"


def share_of(amount: Decimal | int) -> Decimal:
    return accrued(SHARE_PCT, 1, (amount, 1))


def advice(file: str, title: str, dated: date, opening: str, details: Rows) -> str:
    """The agent's one layout, in the container that the file's name asks for."""
    head = {"Date": uk(dated), "To": LENDER, "Borrower": BORROWER, "Agreement": AGREEMENT}
    closing = "Payments follow the standing settlement instructions."
    if file.endswith(".pdf"):
        above, below = ("\n".join(f"| {label} | {value}" for label, value in rows.items()) for rows in (head, details))
        letterhead = ".letterhead **Halvering Bank N.V.** // Syndicated Loans Agency · Kraanvogelkade 9, Amsterdam"
        return f"{letterhead}\n.title {title}\n{above}\n{opening}\n{below}\n.small {closing}"
    above, below = ("\n".join(f"{label + ':':22}{value}" for label, value in rows.items()) for rows in (head, details))
    text = f"{title.upper()}\n\n{above}\n\n{opening}\n\n{below}\n\n{closing}\n\nHalvering Bank N.V., as Agent\n"
    return email(AGENCY, DESK, dated, f"Ostrevane Glassworks: {title}", text) if file.endswith(".eml") else text


def utilisation(file: str, why: str, faults: list[str], amount: int, day: date, share: int | None = None) -> Step:
    dated, ours = before(day, 3, CENTRES), share or share_of(amount)
    details = {
        "Utilisation Date": uk(day),
        "Amount of Loan": euro(amount),
        "Your participation": euro(ours),
        "Interest Period": "Three months",
    }
    opening = "The Borrower has requested the Loan below. Please fund your participation."
    text = advice(file, "Notice of Utilisation", dated, opening, details)
    fields = moves(amount, day, "EUR", notice_date=dated, lender_share_amount=ours)
    return Step(file, why, drawdown_rules(faults), fields, text, "advice a4")


def rate_fixing(file: str, start: date, euribor: Decimal) -> Step:
    end = months_after(start, 3, CENTRES)
    details = {
        "Amount of Loan": euro(DRAWN),
        "Your participation": euro(share_of(DRAWN)),
        "Effective date": uk(start),
        "Interest Period": f"{uk(start)} to {uk(end)}",
        "EURIBOR": f"{euribor}%",
        "Margin": f"{MARGIN}%",
        "All-in rate": f"{euribor + MARGIN}%",
        "Day count": "Actual/360",
    }
    opening = "The rate of interest on the Loan below has been fixed under Clause 8.1."
    text = advice(file, "Rate Fixing Notice", before(start, 2, ("TARGET",)), opening, details)
    fields = moves(DRAWN, start, "EUR", rate_pct=euribor + MARGIN, period_start=start, period_end=end)
    why = "the right margin; the desk has no EURIBOR series to confirm the rate, so a person signs"
    return Step(file, why, ["sign-off"], fields, text)


def commitment_fee(file: str) -> Step:
    due = months_after(SIGNED_ON, 3, CENTRES)
    fee = accrued(FEE, 360, (COMMITMENT, (DRAWN_ON - SIGNED_ON).days), (COMMITMENT - DRAWN, (due - DRAWN_ON).days))
    details = {
        "Fee period": f"{uk(SIGNED_ON)} to {uk(due)}",
        "Days": str((due - SIGNED_ON).days),
        "Fee rate": f"{FEE}%",
        "Day count": "Actual/360",
        "Total fee due": euro(fee),
        "Your share": euro(share_of(fee)),
        "Payment date": uk(due),
    }
    opening = "The commitment fee on the undrawn amount falls due under Clause 10.1."
    text = advice(file, "Commitment Fee Notice", before(due, 2, CENTRES), opening, details)
    fields = moves(fee, due, "EUR", lender_share_amount=share_of(fee), period_start=SIGNED_ON, period_end=due)
    return Step(file, "right, though it does not show the undrawn amounts", [], fields, text, "advice a4")


def interest(file: str, why: str, rules: list[str], dated: date, margin: Decimal) -> Step:
    rate, days = FIRST_EURIBOR + margin, (ROLLED_ON - DRAWN_ON).days
    amount = accrued(rate, 360, (DRAWN, days))
    details = {
        "Principal": euro(DRAWN),
        "Interest Period": f"{uk(DRAWN_ON)} to {uk(ROLLED_ON)}",
        "Days": str(days),
        "EURIBOR": f"{FIRST_EURIBOR}%",
        "Margin": f"{margin}%",
        "All-in rate": f"{rate}%",
        "Day count": "Actual/360",
        "Total interest due": euro(amount),
        "Your share": euro(share_of(amount)),
        "Payment date": uk(ROLLED_ON),
    }
    opening = "We will pay you your share of this interest once the Borrower has paid us."
    accrual: Fields = {"principal": DRAWN, "rate_pct": rate, "period_start": DRAWN_ON, "period_end": ROLLED_ON}
    fields = moves(amount, ROLLED_ON, "EUR", lender_share_amount=share_of(amount), **accrual)
    return Step(file, why, rules, fields, advice(file, "Interest Payment Notice", dated, opening, details), "advice a4")


def rollover(file: str, why: str, rules: list[str], notice_days: int, months: int) -> Step:
    end = months_after(ROLLED_ON, months, CENTRES)
    details = {
        "Amount rolled over": euro(DRAWN),
        "Your participation": euro(share_of(DRAWN)),
        "Rollover date": uk(ROLLED_ON),
        "New Interest Period": f"{uk(ROLLED_ON)} to {uk(end)}",
    }
    opening = "The Borrower has delivered a Selection Notice. The rate will follow."
    text = advice(file, "Rollover Notice", before(ROLLED_ON, notice_days, CENTRES), opening, details)
    return Step(file, why, rules, moves(DRAWN, ROLLED_ON, "EUR", period_start=ROLLED_ON, period_end=end), text)


def prepayment(file: str) -> Step:
    details = {
        "Prepayment date": uk(PREPAID_ON),
        "Amount prepaid": euro(PREPAID),
        "Your share": euro(share_of(PREPAID)),
        "Remaining balance": euro(DRAWN - PREPAID),
    }
    opening = "The Borrower will prepay part of the Loan under Clause 7.1."
    text = advice(file, "Prepayment Notice", before(PREPAID_ON, 5, CENTRES), opening, details)
    fields = moves(PREPAID, PREPAID_ON, "EUR", lender_share_amount=share_of(PREPAID))
    return Step(file, "a permitted amount, on exactly five business days' notice", [], fields, text)


STEPS = [
    utilisation("01-utilisation.pdf", "in order", [], DRAWN, DRAWN_ON),
    rate_fixing("02-rate-fixing.txt", DRAWN_ON, FIRST_EURIBOR),
    utilisation(
        "03-utilisation-may-day.eml",
        "London is open on 1 May but TARGET is closed, and Clause 5.2 needs both",
        ["business-day"],
        20_000_000,
        date(2025, 5, 1),
    ),
    utilisation(
        "04-utilisation-wrong-share.pdf",
        "asks for 30% of the Loan; under Clause 5.4 the desk funds 25%",
        ["lender-share"],
        20_000_000,
        date(2025, 5, 9),
        share=6_000_000,
    ),
    commitment_fee("05-fee.txt"),
    interest(
        "06-interest-wrong-margin.pdf",
        "accrues at a margin of 1.75%, not the 2.25% agreed, so the lenders are underpaid",
        ["interest-rate", "interest-amount"],
        date(2025, 5, 22),
        Decimal("1.750"),
    ),
    interest("07-interest.eml", "the same period, at the rate that was fixed", [], date(2025, 5, 23), MARGIN),
    rollover("08-rollover-one-month.txt", "Clause 9.1 allows three or six months only", ["interest-period"], 4, 1),
    rollover("09-rollover.txt", "three months, on exactly three business days' notice", [], 3, 3),
    rate_fixing("10-rate-fixing.txt", ROLLED_ON, SECOND_EURIBOR),
    utilisation(
        "11-utilisation-too-late.eml",
        "the Availability Period ended on 30 June",
        ["after-maturity"],
        15_000_000,
        date(2025, 7, 8),
    ),
    prepayment("12-prepayment.eml"),
]

TERMS: Fields = {
    "borrower": BORROWER,
    "agreement_date": SIGNED_ON,
    "currency": "EUR",
    "commitment": COMMITMENT,
    "maturity_date": date(2030, 2, 11),
    "availability_end": date(2025, 6, 30),
    "revolving": "false",
    "benchmark": "euribor",
    "margin_pct": MARGIN,
    "day_count": "ACT/360",
    "commitment_fee_pct": FEE,
    "fee_basis": "unused",
    "business_centres": ",".join(CENTRES),
    "tenors_months": "3,6",
    "drawdown_notice_days": 3,
    "drawdown_minimum": 5_000_000,
    "prepayment_notice_days": 5,
    "prepayment_minimum": 2_000_000,
    "prepayment_multiple": 500_000,
}

DOCUMENTS = {"agreements/ostrevane.pdf": "london"}
SCENARIOS = {
    "ostrevane": Scenario("ostrevane", TERMS, {"account": "5520094318", "share_pct": SHARE_PCT}, STEPS, DRAWN - PREPAID)
}
