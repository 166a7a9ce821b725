"""How well a study's default clusters match known senses, on public tests.

Settings were chosen on every other word of each test, in the order of the alphabet. The figures
that count are those of the rest. Give --scorers a folder with SemEval-2013's fuzzy-bcubed.jar,
fuzzy-nmi.jar and all.key to add that task's own measures, which need Java.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from harness import build_demo, build_large, heading, row
from sense_data import ONE_SENSE, labelled_lines, labelled_word
from senses import labelling, recommended
from sklearn.metrics import adjusted_rand_score

import firth

MODELS = {"counts alone": {"transformer": None}, "senses": {"transformer": "senses"}}
ONE = "one cluster a word"
NOISE = "-1"  # in DWUG, a token that its annotators could not judge
TESTS = {
    "semeval2013": ("SemEval-2013", "required .28, goal .40"),
    "dwug-en": ("DWUG English", "required .36, goal .50"),
    "russe-bts-rnc": ("RUSSE", "required .28, goal .45"),
}
SEEDS = range(5)


def clustered(corpus: firth.Corpus, lines: pl.DataFrame) -> pl.DataFrame:
    """Return the lines with each model's clusters. A token that a model loses is in cluster 0."""
    found = []
    for word in lines.partition_by("lemma"):
        given = word.select("left", "target", "right", key="id")
        for name, options in MODELS.items():
            tokens = firth.study(corpus, concordance=given, tokens=None, **options).cloud().tokens
            clusters = tokens.select(pl.col("key").alias("id"), pl.col("nearest").alias(name))
            word = word.join(clusters, on="id", how="left")
        found.append(word.with_columns(pl.col(MODELS).fill_null(0), pl.lit(1).alias(ONE)))
    return pl.concat(found)


def mean_ari(lines: pl.DataFrame, model: str) -> float:
    words = lines.filter(pl.col("sense") != NOISE).partition_by("lemma")
    return float(np.mean([adjusted_rand_score(word["sense"], word[model]) for word in words]))


def fuzzy_scores(lines: pl.DataFrame, model: str, scorers: Path, folder: Path) -> str:
    gold, answer, lemmas = folder / "gold.key", folder / "answer.key", set(lines["lemma"])
    keys = (scorers / "all.key").read_text("utf-8").splitlines()
    gold.write_text("".join(f"{key}\n" for key in keys if key.split()[0] in lemmas), "utf-8")
    rows = lines.select("lemma", "id", model).rows()
    answer.write_text("".join(f"{word} {id_} {word}.{n}/1\n" for word, id_, n in rows), "utf-8")
    scores = []
    for scorer in ("fuzzy-bcubed.jar", "fuzzy-nmi.jar"):
        printed = subprocess.check_output(["java", "-jar", scorers / scorer, gold, answer])
        total = next(line for line in printed.splitlines() if line.startswith(b"all"))
        scores.append(f"{100 * float(total.split()[-1]):.1f}")
    return ", ".join(scores)


def public_tests(english: firth.Corpus, folder: Path, scorers: Path | None) -> None:
    for name, (title, target) in TESTS.items():
        lines, corpus = labelled_lines(name), english
        if name.startswith("russe"):
            text = folder / "russian.txt"
            text.write_text("\n".join(lines["left"] + " " + lines["right"]), "utf-8")
            corpus = firth.build(text, folder / "russian.firth", lang="ru", split="lines")
        lines = clustered(corpus, lines)
        fresh = lines.filter(pl.col("lemma").rank("dense") % 2 == 0)
        some, every = (part["lemma"].n_unique() for part in (fresh, lines))
        heading(f"{title}: ARI on the {some} words that chose nothing | on all {every}")
        for model in (ONE, *MODELS):
            scores = f"{mean_ari(fresh, model):.3f} | {mean_ari(lines, model):.3f}"
            row(model, scores, target * (model == "senses"))
            if scorers and name == "semeval2013":
                both = (fuzzy_scores(part, model, scorers, folder) for part in (fresh, lines))
                row(
                    "  fuzzy B³, fuzzy NMI",
                    " | ".join(both),
                    "required 64, 18" * (model == "senses"),
                )


def line_and_interest(corpus: firth.Corpus) -> None:
    heading(f"line and interest, {len(SEEDS)} samples of each")
    words = [labelled_word(word) for word in ("line", "interest")]
    for model, options in MODELS.items():
        studies = [
            firth.study(corpus, concordance=lines, seed=seed, **options)
            for lines in words
            for seed in SEEDS
        ]
        accuracy, ami = np.mean([recommended(study) for study in studies], axis=0)
        queue, chance = np.mean([labelling(study, 10) for study in studies], axis=0)
        is_default = model == "senses"
        row(
            f"{model}: accuracy, AMI",
            f"{accuracy:.3f}, {ami:.3f}",
            "required .92, .60" * is_default,
        )
        row(
            "  ten labels: by the queue, at random",
            f"{queue:.3f}, {chance:.3f}",
            "required .85" * is_default,
        )


def words_with_one_sense(corpora: dict[str, firth.Corpus]) -> None:
    heading("Words with one sense in WordNet that are given one")
    for model, options in MODELS.items():
        kinds = {
            word: firth.study(corpus, word, **options).cloud().clusters["kind"]
            for name, corpus in corpora.items()
            for word in ONE_SENSE[name].split()
        }
        split = [word for word, found in kinds.items() if (found != "name").sum() > 1]
        whole = sum(len(found) == 1 for found in kinds.values())
        note = f"required 34, goal 39; split: {', '.join(split)}" * (model == "senses")
        row(f"{model}, proper names aside", f"{len(kinds) - len(split)} of {len(kinds)}", note)
        row("  with proper names as a further cluster", f"{whole} of {len(kinds)}")


def main(folder: Path, scorers: Path | None) -> None:
    large, demo = build_large(folder), build_demo(folder)
    public_tests(large, folder, scorers)
    line_and_interest(large)
    words_with_one_sense({"large": large, "demo": demo})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scorers", type=Path)
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), parser.parse_args().scorers)
