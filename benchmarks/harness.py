"""What the benchmarks share: data, timing and the report."""

import os
import platform
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import psutil

import firth

DATA = Path(os.environ.get("FIRTH_DATA", Path(__file__).parents[2] / "shared" / "data"))
LARGE = DATA / "english-large.txt.gz"
DEMO = DATA / "demo" / "state-of-the-union.jsonl.gz"


COUNTS_ALONE = ["--transformer", "none"]


def build_large(folder: Path, name: str = "large") -> firth.Corpus:
    return firth.build(LARGE, folder / f"{name}.firth", lang="en", split="lines")


def build_demo(folder: Path) -> firth.Corpus:
    return firth.build(DEMO, folder / "demo.firth", lang="en")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    return statistics.median(seconds(work) for _ in range(repeats))


def whole_study(corpus: firth.Corpus, word: str, **options: object) -> firth.Study:
    """By counts alone: sample, first cloud, all models, PAM and the medoids' clouds."""
    study = firth.study(corpus, word, transformer=None, **options)
    study.clouds()
    return study


def heading(title: str) -> None:
    print(f"\n{title} ({os.cpu_count()} cores, {platform.machine()}, {platform.system()})")


def row(label: str, value: str, target: str = "") -> None:
    print(f"  {label:<58}{value:>12}   {target}", flush=True)


def measure(label: str, arguments: list[object], target: str = "") -> None:
    """Report a command's time and peak resident memory, which counts mapped files too."""
    start, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "firth", *map(str, arguments)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.005)
    if process.returncode:
        raise SystemExit(f"{label} failed")
    row(label, f"{time.perf_counter() - start:.2f} s", f"{peak / 1e9:.2f} GB   {target}")
