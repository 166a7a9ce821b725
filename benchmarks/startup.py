"""How soon short commands are done, in processor time, with bytecode compiled.

Name the folder of another checkout, such as an earlier release's, to run it in turn with this one.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import DEMO, heading, row

LINES = [
    "--help",
    "study -h",
    "kwic -h",
    "documents classify -h",
    "info demo.firth",
    "freq demo.firth",
    "kwic demo.firth power",
    "study demo.firth power",
]
RUNS = 7


def processor_seconds(checkout: Path, folder: Path, arguments: list[str]) -> float:
    before, source = os.times(), {"PYTHONPATH": str(checkout / "src")}
    command = [sys.executable, "-m", "firth", *arguments]
    subprocess.run(command, cwd=folder, env=os.environ | source, capture_output=True, check=True)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def main(folders: dict[Path, Path]) -> None:
    """Each checkout works in its own folder."""
    for checkout, folder in folders.items():
        folder.mkdir()
        subprocess.run([sys.executable, "-m", "compileall", "-q", checkout / "src"], check=True)
        processor_seconds(checkout, folder, ["build", str(DEMO), "-o", "demo.firth"])
    heading(f"The least of {RUNS} runs, and so with results stored")
    for line in LINES:
        runs = [
            [processor_seconds(*place, line.split()) for place in folders.items()]
            for _ in range(RUNS)
        ]
        ours, *others = map(min, zip(*runs, strict=True))
        row(f"firth {line}", f"{ours:.2f} s", "   ".join(f"beside {each:.2f} s" for each in others))


if __name__ == "__main__":
    if os.name == "nt":
        print("Not run: Windows does not report the processor time of finished processes.")
        raise SystemExit
    checkouts = [Path(__file__).parents[1], *map(Path, sys.argv[1:])]
    with tempfile.TemporaryDirectory() as temporary:
        main({each.resolve(): Path(temporary, str(n)) for n, each in enumerate(checkouts)})
