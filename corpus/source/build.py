"""Rebuilds the corpus's own documents and scenario labels: all of them, or the deals named."""

import importlib
import json
import re
import sys
from pathlib import Path

from scenario import Scenario
from typeset import page_texts, write_pdf

SOURCE = Path(__file__).resolve().parent
CORPUS = SOURCE.parent


def letters(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())


def check_anchors(pdf: Path) -> None:
    """Each labelled passage must be 8 to 20 words that are printed on one page, and at most twice."""
    labels = json.loads(pdf.with_suffix(".labels.json").read_text())
    pages = [letters(text) for text in page_texts(pdf)]
    groups = [*labels.get("clauses", {}).values(), *(question["answers"] for question in labels.get("questions", []))]
    for anchor in (passage["anchor"] for group in groups for passage in group):
        if not (8 <= len(anchor.split()) <= 20 and 1 <= sum(page.count(letters(anchor)) for page in pages) <= 2):
            sys.exit(f"{pdf.name}: bad anchor: {anchor}")


def write_scenario(folder: Path, scenario: Scenario) -> None:
    folder.mkdir(exist_ok=True)
    for step in scenario.steps:
        if step.text and step.file.endswith(".pdf"):
            write_pdf(step.text, step.style, folder / step.file)
        elif step.text:
            (folder / step.file).write_bytes(step.text.encode())
    (folder / "scenario.json").write_text(json.dumps(scenario.label(), indent=2) + "\n")


def main() -> None:
    for name in sys.argv[1:] or sorted(path.stem for path in SOURCE.glob("deals/*.py")):
        deal = importlib.import_module(f"deals.{name}")
        for document, style in deal.DOCUMENTS.items():
            pdf = CORPUS / document
            write_pdf((SOURCE / "text" / f"{pdf.stem}.txt").read_text(), style, pdf)
            check_anchors(pdf)
        for folder, scenario in deal.SCENARIOS.items():
            write_scenario(CORPUS / "scenarios" / folder, scenario)


if __name__ == "__main__":
    main()
