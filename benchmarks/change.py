"""Whether change scores follow people's judgements, find what was planted, and find nothing else.

Name parts to run only those: dwug, demo, stable, shuffled, planted, coverage. With "counts", the
count model stands in for the sense model. FIRTH_KEEP names a folder that keeps the corpora, with
the vectors that were read.
"""

import gzip
import json
import os
import re
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from harness import DATA, DEMO, heading, row
from scipy.stats import spearmanr
from sense_data import labelled_lines

import firth

MODEL = None if "counts" in sys.argv else "senses"
SIDES = ["year < 1900", "year >= 1950"]
STABLE = """
    January February March April June July August September October November December two three four
    five six seven eight nine ten twelve twenty thirty fifty hundred thousand million Mexico France
    Spain Russia China Japan Germany Cuba Canada Italy India Brazil Turkey Britain Europe Africa
    Asia wheat corn cotton sugar tobacco coffee
""".split()  # noqa: SIM905
SHUFFLES, SHUFFLED_WORDS = 20, ("interest", "power", "service", "duty", "return", "charge")
# From a date on, the first word takes over a quarter of the second one's occurrences.
PLANTED, TURN = (("peace", "tax"), ("report", "vessel"), ("duty", "school")), 1900
COUNTED_WORDS, SAMPLES = ("duty", "energy", "interest"), 20


def built(folder: Path, name: str, source: object) -> firth.Corpus:
    path = folder / f"{name}.firth"
    return firth.load(path) if path.exists() else firth.build(source, path, lang="en")


def shuffled_years() -> pl.DataFrame:
    with gzip.open(DEMO, "rt", encoding="utf-8") as lines:
        table = pl.DataFrame(map(json.loads, lines)).select("text", "year")
    return table.with_columns(pl.col("year").shuffle(n).alias(f"year{n}") for n in range(SHUFFLES))


def dwug(folder: Path) -> None:
    corpus, lines, rows = built(folder, "demo", DEMO), labelled_lines("dwug-en"), []
    gold = pl.read_csv(DATA / "senses" / "dwug-en-change.tsv", separator="\t")
    for lemma in gold["lemma"]:
        own = lines.filter(lemma=lemma).select("left", "target", "right", "period")
        study = firth.study(corpus, concordance=own, tokens=None, transformer=MODEL)
        rows.append(study.cloud().change("period")._asdict())
    found = pl.DataFrame(rows, infer_schema_length=None)
    heading(f"DWUG English, {len(gold)} words")
    for column in ("score", "divergence", "distance"):
        rho = spearmanr(found[column], gold["change_graded"]).statistic
        row(f"Spearman of {column}", f"{rho:.2f}", "required .72, goal .90" * (column == "score"))
    said, true = found["kind"] == "sense", gold["change_binary"] == 1
    row("binary change: accuracy", f"{(said == true).mean():.2f}", f"{true.sum()} words changed")
    row("binary change: F1", f"{2 * (said & true).sum() / (said.sum() + true.sum()):.2f}")


def demo(folder: Path) -> None:
    corpus, times, start = built(folder, "demo", DEMO), [], time.perf_counter()

    def note(table: pl.DataFrame) -> None:
        if table["estimate"].count():
            times.append(time.perf_counter() - start)

    ranking = firth.rank_words(corpus, by=SIDES, transformer=MODEL, on_results=note)
    heading(f"The demo's {len(ranking)} words, {' against '.join(SIDES)}")
    row("first results", f"{times[0]:.0f} s", "required 10 s")
    row("top 50", f"{times[-1]:.0f} s", "required 180 s")
    for word in ("energy", "duty"):
        row(word, f"rank {ranking['word'].index_of(word) + 1}", "required: the top tenth")
    row("words with q < 0.05", str((ranking["q"] < 0.05).sum()), " ".join(ranking["word"][:10]))


def stable(folder: Path) -> None:
    ranking = firth.rank_words(built(folder, "demo", DEMO), STABLE, by=SIDES, transformer=MODEL)
    found = ranking.filter(pl.col("q") < 0.05)["word"]
    heading(f"{ranking['q'].count()} words with one sense, of {len(STABLE)}")
    row("with q < 0.05", str(len(found)), f"required 5 at most   {' '.join(found)}")


def shuffled(folder: Path) -> None:
    corpus = built(folder, "shuffled", shuffled_years())
    clouds = [firth.study(corpus, word, transformer=MODEL).cloud() for word in SHUFFLED_WORDS]
    heading(f"{len(clouds)} words, with the years shuffled {SHUFFLES} times")
    for label, by in (("at a given cut", "year{} < 1900"), ("at the best cut", "year{}")):
        p = np.array([cloud.change(by.format(n)).p for n in range(SHUFFLES) for cloud in clouds])
        row(f"p < 0.05 {label}", f"{(p < 0.05).mean():.1%}", "about 5%")


def planted(folder: Path) -> None:
    """The years are shuffled, so that nothing else has changed."""
    table, random, texts = (
        shuffled_years().select("text", year="year0"),
        np.random.default_rng(0),
        [],
    )
    for text, year in table.iter_rows():
        for word, donor in PLANTED if year >= TURN else ():
            text = re.sub(
                rf"\b{donor}(?:e?s)?\b",
                lambda found, word=word: word if random.random() < 0.25 else found[0],
                text,
            )
        texts.append(text)
    corpus = built(folder, "planted", table.with_columns(text=pl.Series(texts)))
    by = [f"year < {TURN}", f"year >= {TURN}"]
    ranking = firth.rank_words(corpus, by=by, count=200, transformer=MODEL)
    heading(f"A word takes a quarter of another's uses from {TURN} on")
    for word, donor in PLANTED:
        place = ranking["word"].index_of(word)
        change = firth.study(corpus, word, transformer=MODEL).cloud().change("year")
        when = f"{change.when} ({change.earliest} to {change.latest})" if change.when else "no date"
        rank = "unranked" if place is None else f"rank {place + 1}"
        row(f"{word} from {donor}", rank, f"required 5 of 200; {when}, p = {change.p:.3f}")


def coverage(folder: Path) -> None:
    """Every occurrence is labelled with its cluster, and samples must then find their shares."""
    corpus, covered = built(folder, "demo", DEMO), []
    for word in COUNTED_WORDS:
        whole = firth.study(corpus, word, tokens=None, transformer=MODEL)
        clusters = whole.cloud().tokens.select("id", pl.col("nearest").cast(pl.String))
        whole.senses("counted").label(dict(clusters.rows()))
        truth = whole.senses("counted").shares("year").select("group", "sense", true="share")
        for seed in range(SAMPLES):
            senses = firth.study(corpus, word, seed=seed, transformer=MODEL).senses("counted")
            shares = senses.shares("year").join(truth, on=["group", "sense"]).drop_nulls("low")
            shares = shares.filter(pl.col("sampled") < pl.col("occurrences"), pl.col("true") > 0)
            covered += shares.select(pl.col("true").is_between("low", "high")).to_series().to_list()
    heading(f"Shares from {SAMPLES} samples each of {', '.join(COUNTED_WORDS)}")
    row(f"of {len(covered):,} intervals, those that cover", f"{np.mean(covered):.1%}", "about 95%")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (dwug, demo, stable, shuffled, planted, coverage)}
    if unknown := set(sys.argv[1:]) - {*parts, "counts"}:
        raise SystemExit(f"Not one of counts, {', '.join(parts)}: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as temporary:
        for name in [name for name in sys.argv if name in parts] or parts:
            parts[name](Path(os.environ.get("FIRTH_KEEP", temporary)))
