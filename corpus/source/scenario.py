"""A facility's life: notices with their expected outcomes, and the containers that notices come in."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from decimal import Decimal
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime

Value = str | int | Decimal | date
Fields = dict[str, Value]

STOPS = {"after-maturity", "availability", "currency", "duplicate", "exceeds-outstanding", "fee-not-payable"}
GOOD_STANDING: Fields = {"kyc_valid_until": "2040-01-01", "risk": "low", "financial_crime_flag": "false"}


def as_text(fields: Fields) -> dict[str, str]:
    return {name: str(value) for name, value in fields.items()}


@dataclass
class Step:
    file: str
    why: str
    rules: list[str]
    fields: Fields
    text: str | None = None
    style: str = "letter"
    typed: Fields = field(default_factory=dict)

    def label(self) -> dict[str, object]:
        label: dict[str, object] = {
            "file": self.file,
            "why": self.why,
            "status": "rejected" if STOPS & {*self.rules} else "review" if self.rules else "posted",
            "rules": self.rules,
            "decision": "reject" if {*self.rules} - {"sign-off"} else "approve",
            "fields": as_text(self.fields),
        }
        return label | ({"set": as_text(self.typed)} if self.typed else {})


@dataclass
class Scenario:
    agreement: str
    terms: Fields
    setup: Fields
    steps: list[Step]
    outstanding: int

    def label(self) -> dict[str, object]:
        return {
            "agreement": f"{self.agreement}.pdf",
            "notes": "Model-written and model-labelled. Every company, account and rate fixing is invented.",
            "terms": as_text(self.terms),
            "setup": as_text(GOOD_STANDING | self.setup),
            "steps": [step.label() for step in self.steps],
            "outstanding": str(self.outstanding),
        }


def drawdown_rules(faults: list[str]) -> list[str]:
    """Every drawdown needs signing off, unless a stop has already rejected it."""
    return faults if STOPS & {*faults} else ["sign-off", *faults]


def moves(amount: Decimal | int, value_date: date, currency: str = "USD", /, **others: Value) -> Fields:
    """The true fields of an event that moves money."""
    return {"amount": amount, "currency": currency, "value_date": value_date, **others}


def email(sender: str, recipient: str, day: date, subject: str, body: str) -> str:
    message = EmailMessage(SMTP)
    message["From"], message["To"], message["Subject"] = sender, recipient, subject
    message["Date"] = format_datetime(datetime.combine(day, time(8, 40), UTC))
    message.set_content(body, cte="quoted-printable")
    return message.as_string()
