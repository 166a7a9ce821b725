"""How well the count models find known senses, and how much the labelling queue helps.

Accuracy is leave-one-out over the 10 nearest tokens, weighted by rank. AMI compares the clusters,
noise as one class, with the senses. Give --transformer NAME to add that model's rows.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from harness import DATA, build_demo, build_large, heading, row
from sense_data import ENGLISH, ENGLISH_DEMO, LAYER, SPANISH, labelled_word, pseudo_words
from sklearn.metrics import adjusted_mutual_info_score

import firth
from firth.clouds.cloud.geometry import SquareGeometry
from firth.clouds.models.embedding import Placing
from firth.numeric.hdbscan import hdbscan
from firth.numeric.separation import nearest_others, vote

SEEDS = range(5)
ASKED = 20


def scores(
    senses: np.ndarray, rows: np.ndarray, distances: np.ndarray, clusters: np.ndarray
) -> list[float]:
    """A token that a model loses is noise, and is given the most frequent sense."""
    guesses = np.full(len(senses), np.bincount(senses).argmax())
    labels = np.zeros(len(senses), int)
    guesses[rows], labels[rows] = vote(nearest_others(distances, 10), senses[rows]), clusters
    return [(guesses == senses).mean(), adjusted_mutual_info_score(senses, labels)]


def senses_of(study: firth.Study) -> np.ndarray:
    return study.tokens["sense"].rank("dense").to_numpy().astype(int)


def recommended(study: firth.Study) -> list[float]:
    cloud = study.cloud()
    rows = study.sample.rows_of(cloud.tokens["id"])
    return scores(senses_of(study), rows, cloud.distances, cloud.tokens["cluster"].to_numpy())


def thesis_grid(study: firth.Study) -> np.ndarray:
    """Score every model as its cloud would be clustered, without drawing any."""
    senses, found = senses_of(study), []

    def score(placing: Placing) -> None:
        if len(placing.rows) > 10:
            clusters = hdbscan(SquareGeometry(placing.distances).tree(8), 8).labels
            found.append(scores(senses, placing.rows, placing.distances, clusters))

    study.model_set.visit(np.arange(len(senses)), score)
    return np.array(found)


def labelling(study: firth.Study, asked: int = ASKED) -> list[float]:
    """Return the accuracy on the rest after labels chosen by the queue, and at random."""
    truth = dict(study.tokens.select("id", pl.col("sense").cast(pl.String)).iter_rows())
    seed, found = study.settings.seed, []
    drawn = np.random.default_rng(seed).permutation(list(truth))
    for way in ("queue", "random"):
        senses = study.senses(f"{way} {seed} {study.settings.transformer}")
        for number in range(asked):
            token = senses.queue(1)["id"][0] if way == "queue" else str(drawn[number])
            senses.label(token, truth[token])
        rest = senses.tokens.filter(pl.col("label").is_null())
        guesses = rest["suggestion"].fill_null(senses.labels["label"][0])
        found.append((guesses == rest["sense"].cast(pl.String)).mean())
    return found


def report(
    title: str,
    corpus: firth.Corpus,
    words: dict[str, pl.DataFrame],
    seeds: range,
    transformer: str | None,
    **options: str,
) -> None:
    found: dict[str, list] = {}
    for lines in words.values():
        for seed in seeds:
            settings = {"concordance": lines, "seed": seed, "grid": firth.Grid.thesis(), **options}
            study = firth.study(corpus, **settings, transformer=None)
            grid, senses = thesis_grid(study), senses_of(study)
            results = {
                "most frequent sense": [np.bincount(senses).max() / len(senses), 0],
                "thesis grid, median model": np.median(grid, axis=0),
                "thesis grid, best model for each sample and measure": grid.max(axis=0),
                "counts alone": recommended(study),
                f"{ASKED} labels: by the queue, at random": labelling(study),
            }
            if transformer:
                study = firth.study(corpus, **settings, transformer=transformer)
                results["with the transformer"] = recommended(study)
            for name, values in results.items():
                found.setdefault(name, []).append(values)
    heading(f"{title}: accuracy and AMI over {len(words) * len(seeds)} samples")
    for name, values in found.items():
        row(name, "  ".join(f"{mean:.3f}" for mean in np.mean(values, axis=0)))


def main(folder: Path, transformer: str | None) -> None:
    large, demo = build_large(folder), build_demo(folder)
    spanish = firth.build(DATA / "texts" / "es", folder / "es.firth", lang="es", split="paragraphs")
    labelled = {word: labelled_word(word) for word in ("line", "interest")}
    report("line and interest", large, labelled, SEEDS, transformer)
    for title, corpus, merges in (
        ("English pseudo-words, large corpus", large, ENGLISH),
        ("English pseudo-words, demo corpus", demo, ENGLISH_DEMO),
        ("Spanish pseudo-words", spanish, SPANISH),
    ):
        report(title, corpus, pseudo_words(corpus, merges), SEEDS[:1], None, layer=LAYER)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--transformer")
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), parser.parse_args().transformer)
