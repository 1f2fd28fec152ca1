"""Times Countersign through its commands and its API, and prints a Markdown table. Run it on a quiet machine."""

import argparse
import json
import shlex
import statistics
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

import samples
from served import Api, serving
from timing import Command, median, p95, report, run

CORPUS = Path(__file__).parents[1] / "corpus"
QUESTIONS = ["Can we pay back early?", "What if a payment is late?", "Who may sell their share?", "Which law applies?"]


def save(folder: Path, files: Iterable[bytes]) -> Path:
    folder.mkdir()
    for number, file in enumerate(files):
        (folder / f"{number:06}.pdf").write_bytes(file)
    return folder


def time_agreements(program: Command, baseline: Command, folder: Path) -> None:
    files = sorted(path for path in folder.iterdir() if path.suffix in {".pdf", ".htm", ".txt"})
    ours = [median([*program, "read", file], 3) for file in files]
    times = sorted(1000 * one.seconds for one in ours)
    memory = max(one.megabytes for one in ours)
    cost = f"{statistics.median(times):.0f} ms median, {times[-1]:.0f} ms and {memory:.0f} MB at most"
    report(f"Cold `read` of each of {len(files)} agreements", cost)
    for name, options in [("", []), (" with its vectors off", ["--retrieval", "lexical"])] if baseline else []:
        theirs = [run([*baseline, "read", file, *options]).seconds for file in files]
        ratios = [their / our.seconds for their, our in zip(theirs, ours, strict=True)]
        overall = sum(theirs) / sum(one.seconds for one in ours)
        report(f"Against the baseline{name}", f"{overall:.1f} times faster in all, {min(ratios):.1f} at the least")


def time_notices(program: Command, baseline: Command, folder: Path) -> None:
    files = sorted(folder.glob("*/[0-9]*.pdf"))
    ours = median([*program, "read", *files]).seconds
    against = (
        f", {median([*baseline, 'text', *files]).seconds / ours:.1f} times the baseline's speed" if baseline else ""
    )
    report(f"`read` of {len(files)} PDF notices in one command", f"{1000 * ours:.0f} ms{against}")
    report("Cold `read` of one notice", f"{1000 * median([*program, 'read', files[0]]).seconds:.0f} ms")
    start = median([*program, "calendar", "--centres", "LONDON", "2025-12-26"], 11)
    report("A command that needs no model", f"{1000 * start.seconds:.1f} ms")


def time_pages(program: Command, work: Path) -> None:
    for pages in (150, 300, 1500):
        file = work / f"{pages}-pages.pdf"
        file.write_bytes(samples.agreement("Paged Example", pages))
        cost = median([*program, "read", file], 3)
        report(
            f"Cold `read` of a generated agreement of {pages} pages",
            f"{1000 * cost.seconds:.0f} ms, {cost.megabytes:.0f} MB",
        )


def open_desk(program: Command, work: Path, borrowers: list[str]) -> tuple[Command, list[str]]:
    """A desk with a drawn facility for each borrower, and the facilities' ids."""
    work.mkdir()
    desk = [*program, "--data", work / "data"]
    ingest, approve = [*desk, "--as", "maker", "ingest", "--backfill"], [*desk, "--as", "checker", "review", "approve"]
    terms = ["kyc_valid_until=2040-01-01", f"account={samples.ACCOUNT}", "prepayment_minimum=", "prepayment_multiple="]
    terms.append("maturity_date=2060-01-15")
    facilities = []
    for agreement in run([*ingest, save(work / "agreements", map(samples.agreement, borrowers))]).lines():
        approved = run([*approve, agreement["id"], "--reason", "bench", *(f"--set={term}" for term in terms)])
        facilities.append(approved.lines()[0]["facility"])
    for drawdown in run([*ingest, save(work / "drawdowns", map(samples.drawdown, borrowers))]).lines():
        run([*approve, drawdown["id"], "--reason", "bench"])
    return desk, facilities


def time_ingest(desk: Command, work: Path, borrowers: list[str], each: int) -> int:
    notices = save(work / "notices", (file for name in borrowers for file in samples.prepayments(name, each)))
    cost, count = run([*desk, "--as", "maker", "ingest", "--backfill", notices]), each * len(borrowers)
    statuses = ", ".join(f"{n} {status}" for status, n in Counter(line["status"] for line in cost.lines()).items())
    figure = f"{count / cost.seconds:.0f} a second, {cost.megabytes:.0f} MB ({statuses})"
    report(f"Durable `ingest` of {count} PDF notices over {len(borrowers)} facilities", figure)
    return count


def time_desk(program: Command, work: Path, facility_count: int, each: int) -> None:
    borrowers = samples.borrowers(facility_count)
    desk, facilities = open_desk(program, work, borrowers)
    count = time_ingest(desk, work, borrowers, each)
    report("`reprocess` of the same, on stored readings", f"{count / run([*desk, 'reprocess']).seconds:.0f} a second")
    report("`audit verify` of the same", f"{run([*desk, 'audit', 'verify']).seconds:.1f} s")
    report(
        "`facility show` on that desk", f"{1000 * median([*desk, 'facility', 'show', facilities[0]]).seconds:.0f} ms"
    )
    later = list(samples.prepayments(borrowers[0], each + 203))[each:]
    with serving(desk) as api:
        report("API: a notice from upload to durable verdict", p95(lambda n: api.decide(later[n]), 200))

        def search(number: int, scope: str) -> bytes:
            return api.call(f"/api/v1/search?query={quote(QUESTIONS[number % len(QUESTIONS)])}{scope}")

        report("API: clause search in one agreement", p95(lambda n: search(n, f"&facility={facilities[0]}"), 100))
        report(f"API: clause search across {facility_count} agreements", p95(lambda n: search(n, ""), 100))
        time_console(api, facilities, "")
        long_agreement = samples.agreement("Paged Example", 300)
        with api.busy_with(long_agreement + b"%%%d\n" % copy for copy in range(10_000)):
            time_console(api, facilities, ", while 300-page agreements are being read")


def time_console(api: Api, facilities: list[str], when: str) -> None:
    waiting = [item["id"] for item in json.loads(api.call("/api/v1/documents?queued=true&limit=100"))["items"]]

    def time_page(name: str, paths: list[str]) -> None:
        report(f"Console: {name}{when}", p95(lambda n: api.call(paths[n % len(paths)]), 100))

    time_page("the queue", ["/queue"])
    time_page("review", [f"/documents/{id}" for id in waiting])
    time_page("a facility", [f"/facilities/{id}" for id in facilities])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["reading", "pages", "desk", "history"], help="which to run")
    parser.add_argument("--program", default="target/release/countersign")
    parser.add_argument("--baseline", default="", help="a command with `read FILE` and `text FILE...`, to compare with")
    parser.add_argument("--agreements", type=Path, default=CORPUS / "agreements")
    parser.add_argument("--scenarios", type=Path, default=CORPUS / "scenarios", help="folders of numbered PDF notices")
    parser.add_argument("--facilities", type=int, default=100)
    parser.add_argument("--notices-each", type=int, default=100)
    options = parser.parse_args()
    program, baseline = [options.program, "--json"], shlex.split(options.baseline)
    print("| Work | Measured |\n| --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        if "reading" in options.parts:
            time_agreements(program, baseline, options.agreements)
            time_notices(program, baseline, options.scenarios)
        if "pages" in options.parts:
            time_pages(program, work)
        if "desk" in options.parts:
            time_desk(program, work / "desk", options.facilities, options.notices_each)
        for each in (250, 2500) if "history" in options.parts else ():
            borrowers = samples.borrowers(1)
            time_ingest(open_desk(program, work / str(each), borrowers)[0], work / str(each), borrowers, each)


if __name__ == "__main__":
    main()
