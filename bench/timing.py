"""Runs a program, and reports what it cost."""

import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Command = Sequence[str | Path]


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: bytes

    def lines(self) -> list[Any]:
        return [json.loads(line) for line in self.output.splitlines()]


def run(command: Command) -> Run:
    # GNU time stands between, since a child's peak memory would otherwise start from this process's own.
    with tempfile.TemporaryFile() as output, tempfile.NamedTemporaryFile() as kilobytes:
        began = time.perf_counter()
        subprocess.run(["time", "--format=%M", f"--output={kilobytes.name}", *command], stdout=output, check=True)
        seconds = time.perf_counter() - began
        output.seek(0)
        return Run(seconds, int(kilobytes.read()) / 1024, output.read())


def median(command: Command, runs: int = 5) -> Run:
    return sorted((run(command) for _ in range(runs)), key=lambda one: one.seconds)[runs // 2]


def p95(work: Callable[[int], object], runs: int) -> str:
    """The first few calls warm whatever keeps warm, and are left out."""
    times = []
    for number in range(runs + 3):
        began = time.perf_counter()
        work(number)
        times.append(1000 * (time.perf_counter() - began))
    return f"{statistics.quantiles(times[3:], n=20)[-1]:.1f} ms at p95, {statistics.median(times[3:]):.1f} ms median"


def report(work: str, figure: str) -> None:
    print(f"| {work} | {figure} |", flush=True)
