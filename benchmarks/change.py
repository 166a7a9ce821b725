"""Whether change scores find what was planted and nothing else, and what the checks cost."""

import gzip
import json
import re
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from harness import DEMO, build_demo, heading, row, seconds

import firth

SHUFFLES, WORDS, WORDS_A_SHUFFLE = 500, 100, 2
# In the later documents, the first word takes over a share of the second one's occurrences.
PLANTED = (("duty", "school", 0.5), ("peace", "tax", 0.25), ("report", "vessel", 0.5))


def shuffled() -> pl.DataFrame:
    with gzip.open(DEMO, "rt", encoding="utf-8") as lines:
        table = pl.DataFrame(map(json.loads, lines)).select("text", "year")
    return table.with_columns(pl.col("year").shuffle(n).alias(f"year{n}") for n in range(SHUFFLES))


def planted(table: pl.DataFrame) -> pl.DataFrame:
    random, texts = np.random.default_rng(0), []
    for text, year in table.select("text", "year0").iter_rows():
        for word, donor, share in PLANTED if year >= 1900 else ():
            text = re.sub(
                rf"\b{donor}(?:e?s)?\b",
                lambda found, word=word, share=share: word if random.random() < share else found[0],
                text,
            )
        texts.append(text)
    return table.with_columns(text=pl.Series(texts))


def main(folder: Path) -> None:
    corpus, p = firth.build(shuffled(), folder / "shuffled.firth", lang="en"), []
    by, random = "year0 < 1900", np.random.default_rng(0)
    words = firth.rank_words(corpus, count=WORDS, by=by)["word"].sort().to_list()
    # Words are not independent within one shuffle, so there are many shuffles of few words.
    for n in range(SHUFFLES):
        some = random.choice(words, WORDS_A_SHUFFLE, replace=False).tolist()
        p += firth.rank_words(corpus, some, by=f"year{n} < 1900", seed=n)["p"].to_list()
    heading("Change in the demo corpus with its years shuffled")
    row(f"words with p < 0.05, of {len(p):,}", f"{np.mean(np.less(p, 0.05)):.1%}", "about 5%")
    words += [word for word, *_ in PLANTED]
    corpus = firth.build(planted(shuffled()), folder / "planted.firth", lang="en")
    ranking = firth.rank_words(corpus, words, by=by).with_row_index("rank", 1)
    for word, donor, share in PLANTED:
        found = ranking.filter(word=word).row(0, named=True)
        label = f"{word} takes {share:.0%} of the later {donor}"
        row(label, f"rank {found['rank']}", f"of {len(ranking)}, p = {found['p']:.3f}")

    corpus = build_demo(folder)
    study = firth.study(corpus, "interest", transformer=None)
    cloud = study.cloud()
    heading("On request, for 300 tokens")
    row("stability across models and resamples", f"{seconds(cloud.stability):.2f} s")
    row("null model", f"{seconds(lambda: study.structure):.2f} s")
    row("change score", f"{seconds(lambda: cloud.change('year')):.2f} s")
    row("shares with intervals", f"{seconds(lambda: cloud.shares('year')):.2f} s")
    row(
        "ranking 50 words by change",
        f"{seconds(lambda: firth.rank_words(corpus, by='year')):.2f} s",
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
