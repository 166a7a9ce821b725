"""Building the large corpus beside scikit-learn, and counting in it beside quanteda.

quanteda needs R: set RSCRIPT if `Rscript` is not on the path.
"""

import gzip
import os
import shutil
import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from harness import LARGE, build_demo, build_large, heading, median_seconds, row, seconds
from sklearn.feature_extraction.text import TfidfVectorizer

import firth

REPEATS = 3


def scikit_learn() -> None:
    with gzip.open(LARGE, "rt", encoding="utf-8") as lines:
        TfidfVectorizer().fit_transform(lines)


def quanteda() -> float | None:
    rscript = os.environ.get("RSCRIPT") or shutil.which("Rscript")
    if rscript is None:
        return None
    command = [
        rscript,
        str(Path(__file__).with_name("quanteda.R")),
        str(LARGE),
        str(os.cpu_count()),
    ]
    return float(subprocess.run(command, capture_output=True, check=True).stdout)


def main(folder: Path) -> None:
    firth.cooccurrences(build_demo(folder))  # compiles
    ours = statistics.median(
        seconds(partial(build_large, folder, f"large{n}")) for n in range(REPEATS)
    )
    theirs = median_seconds(scikit_learn, REPEATS)
    heading(f"Large corpus, median of {REPEATS} runs")
    row("scikit-learn: raw text to TF-IDF", f"{theirs:.2f} s")
    row("Firth: raw text to a stored corpus, with lemmas and index", f"{ours:.2f} s")
    row("  speed", f"{theirs / ours:.1f}x", "required 3x, goal 8x")

    path = folder / "large0.firth"
    ours = median_seconds(lambda: firth.cooccurrences(firth.load(path), layer="norm"), REPEATS)
    row("Firth: 4-4 co-occurrences, from a corpus just opened", f"{ours:.2f} s")
    if theirs := quanteda():
        row("quanteda: fcm of tokens in memory", f"{theirs:.2f} s")
        row("  speed", f"{theirs / ours:.1f}x", "required 5x, goal 10x")
    else:
        row("quanteda", "not run", "R was not found")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
