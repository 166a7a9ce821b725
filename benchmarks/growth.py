"""Commands on corpora of 1.6 to 500 million words. Arguments: other sizes, in millions.

The largest needs 12 GB of disk. Each copy of the large corpus respells some of its rare words, so
that the vocabulary goes on growing by Heaps's law, as fast as it does within that corpus.
"""

import gzip
import math
import shutil
import string
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from harness import COUNTS_ALONE, LARGE, heading, measure

import firth

MILLIONS = (1.6, 16, 160, 500)


def write_texts(folder: Path, words: int) -> None:
    lines = pl.Series(gzip.decompress(LARGE.read_bytes()).decode().splitlines())
    chunks = lines.str.split(" ").explode()
    ends = (lines.str.count_matches(" ", literal=True) + 1).cum_sum()
    spaced = chunks + pl.repeat(" ", len(chunks), eager=True).scatter(ends - 1, "\n")
    forms, is_plain = chunks.str.strip_chars(string.punctuation), chunks.str.contains(r"^\pL+$")
    types = forms.n_unique()
    exponent = math.log10(types / forms.head(len(forms) // 10).n_unique())
    rare = (is_plain & (chunks.to_frame("w").select(pl.len().over("w"))[:, 0] <= 30)).arg_true()
    chance = np.random.default_rng(0)
    folder.mkdir()
    for copy in range(math.ceil(words / len(chunks))):
        new = round(types * ((copy + 1) ** exponent - copy**exponent)) if copy else 0
        chosen = rare.gather(np.sort(chance.choice(len(rare), min(new, len(rare)), replace=False)))
        prefix = "".join(chance.choice(list(string.ascii_lowercase), 3))
        own = spaced.clone().scatter(chosen, prefix + spaced.gather(chosen))
        text = own.head(words - copy * len(chunks)).str.join("")[0]
        (folder / f"{copy:03d}.txt").write_text(text, encoding="utf-8")


def main(folder: Path, millions: float) -> None:
    texts, path = folder / "texts", folder / "corpus.firth"
    write_texts(texts, round(millions * 1e6))
    heading(f"{millions:g} million words, as whole processes")
    measure("build", ["build", texts, "-o", path, "--lang", "en", "--split", "lines"])
    shutil.rmtree(texts)
    corpus = firth.load(path)
    print(f"  {corpus.word_count:,} words, {len(corpus.vocabulary):,} distinct forms")
    measure("freq", ["freq", path])
    measure("kwic", ["kwic", path, "bank"])
    measure("collocates", ["collocates", path, "bank"])
    measure("study, the first", ["study", path, "power", *COUNTS_ALONE])
    measure("study, another word", ["study", path, "bank", *COUNTS_ALONE], "required 5 s")
    measure("study, a very frequent word", ["study", path, "time", *COUNTS_ALONE], "required 5 s")
    measure("export co-occurrences", ["export", path, "-o", folder / "a.pac", "--min-count", 50])
    (folder / "more.txt").write_text("One more bank.", encoding="utf-8")
    measure("add a document", ["add", path, folder / "more.txt"])


if __name__ == "__main__":
    for size in map(float, sys.argv[1:] or MILLIONS):
        with tempfile.TemporaryDirectory() as temporary:
            main(Path(temporary), size)
