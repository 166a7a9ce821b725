"""Builds, studies and label writes, stopped at random moments. A failed check ends the run."""

import random
import sys
import tempfile
from pathlib import Path

from harness import heading, row

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from interrupting import JOBS, Trials

KILLS = {"build": 80, "study": 60, "label": 60}


def main(folder: Path) -> None:
    trials, chance = Trials(folder), random.Random(0)
    heading("Stopped midway; the corpus then opened whole, and a second run gave the same result")
    for job in JOBS:
        for how, wanted in (("kill", KILLS[job]), ("Ctrl-C", 5)):
            reused = []
            while len(reused) < wanted:
                cut_short, shards = trials.stop(job, chance.random(), how)
                reused += [shards] * cut_short
            row(f"{job}, {how}", f"{wanted} times", f"{sum(map(bool, reused))} reused shards")
        said = [trials.fill_disk(job, size) for size in (200, 3000, 20_000)]
        row(f"{job}, writes refused", "3 times", f"{sum('done' in s for s in said)} ended even so")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
