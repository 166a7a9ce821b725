"""Time and peak memory of large jobs, each in a process of its own."""

import gzip
import tempfile
from pathlib import Path

from harness import COUNTS_ALONE, LARGE, build_large, heading, measure, whole_study


def main(folder: Path) -> None:
    corpus = build_large(folder)
    whole_study(corpus, "time")
    text = gzip.decompress(LARGE.read_bytes())
    heading("Whole processes on the large corpus")
    measure("firth study, a new word", ["study", corpus.path, "bank", *COUNTS_ALONE])
    measure("firth study, the same again", ["study", corpus.path, "bank", *COUNTS_ALONE])
    study = ["study", corpus.path, "state", *COUNTS_ALONE, "--tokens"]
    measure("whole study of 3,000 tokens", [*study, 3000])
    measure("whole study of 5,000 tokens", [*study, 5000], "required 4 GB")
    measure(
        "one cloud of 20,000 tokens", [*study, 20000, "--model", "recommended"], "required 4 GB"
    )
    for copies in (1, 4):
        source = folder / "one-document.txt"
        source.write_bytes(text * copies)
        output = folder / f"copies{copies}.firth"
        measure(
            f"build one document of {copies * len(text) / 1e6:.0f} MB",
            ["build", source, "-o", output],
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
