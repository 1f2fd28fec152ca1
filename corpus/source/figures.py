"""The arithmetic behind the notices. It shares no code with Countersign, so that it can disagree with it."""

import csv
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

HOLIDAYS = Path(__file__).parents[2] / "crates/finance/tests/oracles/holidays.csv"
CLOSED = {tuple(row) for row in csv.reader(HOLIDAYS.read_text().splitlines())}

Centres = tuple[str, ...]


def is_open(day: date, centres: Centres) -> bool:
    return day.weekday() < 5 and not any((centre, day.isoformat()) in CLOSED for centre in centres)


def before(day: date, business_days: int, centres: Centres = ("US_FED",)) -> date:
    while business_days:
        day -= timedelta(1)
        business_days -= is_open(day, centres)
    return day


def months_after(start: date, months: int, centres: Centres = ("US_FED",)) -> date:
    """Rolls forward only: no period in the corpus starts or ends near a month's end."""
    years, month = divmod(start.month - 1 + months, 12)
    end = start.replace(year=start.year + years, month=month + 1)
    while not is_open(end, centres):
        end += timedelta(1)
    return end


def accrued(rate_pct: Decimal, year_days: int, *slices: tuple[Decimal | int, int]) -> Decimal:
    """Interest on (principal, days) pairs, rounded once."""
    exact = sum(principal * days for principal, days in slices) * rate_pct / (100 * year_days)
    return exact.quantize(Decimal("0.01"), ROUND_HALF_UP)


def us(day: date) -> str:
    return f"{day:%B} {day.day}, {day.year}"


def uk(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
