"""Whether the statistics find nothing between random groups, and still find what is planted.

Each text gets 20 random halves and 20 shuffled years. A word's true frequency in any such group is
that of the whole corpus. "Tripled" has each text three times, each copy with a line of its own.
Name corpora (inaugurals, demo, large) or checks to run only those.
"""

import gzip
import re
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from harness import DATA, DEMO, LARGE, heading, median_seconds, row

import firth

SPLITS = 20
LEVEL = 0.05
HALVES, YEARS = ([f"{name}{k}" for k in range(SPLITS)] for name in ("half", "year"))
WORDS_A_BAND = 20
COUNTS = (30, 100, 1000, 10_000)
STUDIED = ("power", "state", "people", "time", "law")
RATIOS = (1.25, 1.5, 2, 4, 10)


def inaugurals() -> pl.DataFrame:
    paths = sorted((DATA / "texts/en/inaugural").glob("*.txt"))
    return pl.DataFrame(
        {"year": int(path.name[:4]), "text": path.read_text(encoding="utf-8")} for path in paths
    )


def demo() -> pl.DataFrame:
    return pl.read_ndjson(gzip.decompress(DEMO.read_bytes())).select("year", "text")


def large() -> pl.DataFrame:
    lines = gzip.decompress(LARGE.read_bytes()).decode().split("\n")
    articles = pl.read_csv(DATA / "english-large-articles.tsv.gz", separator="\t", quote_char=None)
    return pl.DataFrame(
        {"year": 1800 + number % 200, "text": "\n\n".join(lines[first - 1 : first - 1 + count])}
        for number, (first, count) in enumerate(articles.select("first_line", "n_lines").rows())
    )


def with_random_groups(texts: pl.DataFrame) -> pl.DataFrame:
    shuffled = np.random.default_rng(0).permutation
    halves = {name: shuffled(np.arange(len(texts)) % 2) for name in HALVES}
    return texts.with_columns(
        **halves, **{name: shuffled(texts["year"].to_numpy()) for name in YEARS}
    )


class Trial:
    """Some texts with their random groups, as they are and with each present three times."""

    def __init__(self, texts: pl.DataFrame, folder: Path) -> None:
        self.texts, self._folder = with_random_groups(texts), folder
        self.once = self.build(self.texts, "once")
        copies = [self.texts.with_columns(text=f"Copy {k}.\n\n" + pl.col("text")) for k in "123"]
        self.both = {"": self.once, ", tripled": self.build(pl.concat(copies), "thrice")}
        words = firth.frequencies(self.once)
        self._words = words.filter(pl.col("word").str.contains("^[a-z]{3,}$"))

    def build(self, texts: pl.DataFrame, name: str) -> firth.Corpus:
        return firth.build(texts, self._folder / f"{name}.firth", lang="en")

    def bands(self) -> dict[int, list[str]]:
        """Return words drawn at random from those with about each count, if there are enough."""
        found = {
            count: self._words.filter(pl.col("count").is_between(count / 1.5, count * 1.5))["word"]
            for count in COUNTS
        }
        return {
            count: words.sample(min(WORDS_A_BAND, len(words)), seed=0).to_list()
            for count, words in found.items()
            if len(words) >= WORDS_A_BAND / 2
        }

    def queries(self) -> list[str]:
        return [f'"{word}"' for words in self.bands().values() for word in words]


def keywords(trial: Trial) -> None:
    for copies, corpus in trial.both.items():
        for test, target in (("texts", "required at most 2"), ("g2", "")):
            found = [(firth.keywords(corpus, by, test=test)["q"] < LEVEL).sum() for by in HALVES]
            label = f"splits with a keyword, test {test}{copies}"
            row(
                label,
                f"{np.count_nonzero(found)} of {SPLITS}",
                f"{min(found)} to {max(found)} words   {target}",
            )


def differences(trial: Trial) -> None:
    queries = trial.queries()[::4]
    for copies, corpus in trial.both.items():
        for name, columns in (("halves", HALVES), ("periods", YEARS)):
            tests = pl.concat(
                firth.difference(corpus, by, word=query, layer="norm").tests
                for by in columns
                for query in queries
            )
            rates = tests.group_by("test").agg((pl.col("p") < LEVEL).mean())["p"]
            row(
                f"differences with p < 0.05, {name}{copies}",
                f"{rates.min():.1%} to {rates.max():.1%}",
                "by test; chance gives 5%",
            )


def intervals(trial: Trial) -> None:
    truth = pl.col("count").sum().over("word") * 1e6 / pl.col("words").sum().over("word")
    covers = truth.is_between("low", "high").alias("covers")
    for copies, corpus in trial.both.items():
        covered = {}
        for count, words in trial.bands().items():
            queries = [f'"{word}"' for word in words]
            tables = (firth.trend(corpus, queries, by=by, layer="norm") for by in YEARS)
            covered[count] = pl.concat(table.select(covers) for table in tables)["covers"]
        row(
            f"95% intervals of trends that cover{copies}",
            f"{pl.concat(covered.values()).mean():.1%}",
            "required 93 to 97%; by count: "
            + ", ".join(f"{count:,}: {own.mean():.1%}" for count, own in covered.items()),
        )


def shares(trial: Trial) -> None:
    """A use's true share in a random period is its share in all of them."""
    tokens = pl.col("share") * pl.col("occurrences")
    truth = tokens.sum().over("cluster") / tokens.sum()
    covers = truth.is_between("low", "high").alias("covers")
    for copies, corpus in trial.both.items():
        clouds = [
            firth.study(corpus, word, tokens=600, transformer=None).cloud() for word in STUDIED
        ]
        tables = (cloud.shares(by, step=20) for cloud in clouds for by in YEARS)
        covered = pl.concat(table.select(covers) for table in tables)["covers"].mean()
        row(f"95% intervals of shares that cover{copies}", f"{covered:.1%}", "required 93 to 97%")
        p = np.array([cloud.change(by).p for cloud in clouds for by in HALVES])
        row(f"changes of use with p < 0.05{copies}", f"{(p < LEVEL).mean():.1%}", "chance gives 5%")


def classification(trial: Trial) -> None:
    for copies, corpus in trial.both.items():
        scores = pl.concat(firth.classify(corpus, by).summary.head(1) for by in HALVES)
        row(
            f"accuracy of classify{copies}",
            f"{scores['accuracy'].mean():.3f}",
            f"chance is 0.5; {(scores['low'] > 0.5).sum()} of {SPLITS} intervals lie above it, "
            f"{(scores['high'] < 0.5).sum()} below",
        )


def thinned(texts: pl.DataFrame, words: list[str], ratio: float) -> pl.DataFrame:
    """Make the words `ratio` times rarer in one half. They crowd in texts as they did."""
    random, pattern = np.random.default_rng(0), re.compile(rf"(?i)\b(?:{'|'.join(words)})\b")
    thin = partial(pattern.sub, lambda found: found[0] if random.random() < 1 / ratio else "")
    pairs = texts.select("text", HALVES[0]).rows()
    return texts.with_columns(text=pl.Series(thin(text) if half else text for text, half in pairs))


def planted(trial: Trial) -> None:
    bands = trial.bands()
    print("  planted words found, of those with about so many occurrences (and if planted alone)")
    print(f"  {'times as frequent':<20}" + "".join(f"{count:>16,}" for count in bands))
    for ratio in RATIOS:
        texts = thinned(trial.texts, [word for own in bands.values() for word in own], ratio)
        table = firth.keywords(trial.build(texts, f"planted-{ratio}"), HALVES[0])
        tests = pl.col("q") < LEVEL, pl.col("p") * len(table) < LEVEL
        cells = (
            "{:.0%} ({:.0%})".format(
                *(len(table.filter(pl.col("word").is_in(own), test)) / len(own) for test in tests)
            )
            for own in bands.values()
        )
        print(f"  {ratio:<20}" + "".join(f"{cell:>16}" for cell in cells), flush=True)


def speed(trial: Trial) -> None:
    corpus, by = trial.once, HALVES[0]
    jobs: dict[str, Callable[[], object]] = {
        "keywords": partial(firth.keywords, corpus, by),
        "keywords, test g2": partial(firth.keywords, corpus, by, test="g2"),
        "difference": partial(firth.difference, corpus, by, word="power"),
        "difference, test classic": partial(
            firth.difference, corpus, by, word="power", test="classic"
        ),
        "trend": partial(firth.trend, corpus, "power"),
    }
    for label, job in jobs.items():
        row(f"time of {label}", f"{median_seconds(job, 5):.2f} s")


CORPORA = {make.__name__: make for make in (inaugurals, demo, large)}
CHECKS = {
    check.__name__: check
    for check in (keywords, differences, intervals, shares, classification, planted, speed)
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - {*CORPORA, *CHECKS}:
        raise SystemExit(f"Not one of {', '.join([*CORPORA, *CHECKS])}: {', '.join(unknown)}")
    corpora, checks = ([n for n in sys.argv if n in known] or known for known in (CORPORA, CHECKS))
    for name in corpora:
        with tempfile.TemporaryDirectory() as temporary:
            trial = Trial(CORPORA[name](), Path(temporary))
            heading(f"{name}: {trial.once.summary}")
            for check in checks:
                CHECKS[check](trial)
