"""Holding models, and other people's labels, against a set of labels."""

from typing import NamedTuple

import numpy as np
import polars as pl

from firth.clouds.describe.trust import NEIGHBOURS
from firth.clouds.models.embedding import Placing
from firth.clouds.models.model_set import RECOMMENDED, ModelSet
from firth.errors import TooFewTokensError
from firth.numeric.arrays import Floats, Ints
from firth.numeric.separation import nearest_others, vote

BASELINE = "most frequent sense"


class Agreement(NamedTuple):
    tokens: int  # that both sets label
    same: float  # the share with the very same label
    kappa: float | None  # Cohen's; None if all have one label
    adjusted_rand: float  # whether the sets divide the tokens alike, whatever their names
    table: pl.DataFrame  # label, other, tokens
    differences: pl.DataFrame  # the lines on which they differ


def score_models(models: ModelSet, labels: pl.Series) -> pl.DataFrame:
    """Rank the models by leave-one-out accuracy; `labels` is aligned with the sample."""
    senses = labels.rank("dense").cast(pl.Int64).fill_null(0).to_numpy() - 1
    order = models.sample.draw_order
    compared = models.compared(order[np.argsort(senses[order] < 0, kind="stable")])
    senses = senses[compared]
    sizes = np.bincount(senses[senses >= 0])
    if (sizes > 1).sum() < 2:
        raise TooFewTokensError(
            "Ranking models needs two senses with two labelled tokens or more each in this sample."
        )
    # Among few labelled tokens, ten neighbours would reach into every sense.
    count = int(np.clip(np.median(sizes[sizes > 0]) // 2, 1, NEIGHBOURS))

    def score(name: str, rows: Ints, distances: Floats) -> tuple[str, float, float, int]:
        """A token that a model loses is given the most frequent sense."""
        guesses = np.full(len(senses), sizes.argmax())
        known = np.flatnonzero(senses[rows] >= 0)
        if len(known) > 1:
            neighbours = nearest_others(distances[np.ix_(known, known)], count)
            guesses[rows[known]] = vote(neighbours, senses[rows[known]])
        right = np.bincount(senses[guesses == senses], minlength=len(sizes))
        return (
            name,
            right.sum() / sizes.sum(),
            (right[sizes > 0] / sizes[sizes > 0]).mean(),
            len(known),
        )

    embedding = models.recommended
    rows = np.flatnonzero(embedding.selection.is_placed[compared])
    found = {
        -2: score(RECOMMENDED, rows, embedding.distances(compared[rows])),
        -1: (*score(BASELINE, rows[:0], np.zeros(0))[:3], int(sizes.sum())),
    }
    names = list(models)

    def record(placing: Placing) -> None:
        found[placing.number] = score(names[placing.number], placing.rows, placing.distances)

    models.visit(compared, record)
    columns = ["name", "accuracy", "balanced_accuracy", "tokens"]
    table = pl.DataFrame([found[key] for key in sorted(found)], columns, orient="row")
    return table.sort("accuracy", "balanced_accuracy", descending=True, maintain_order=True)


def measure_agreement(lines: pl.DataFrame) -> Agreement:
    """Compare the columns `label` and `other`."""
    from sklearn.metrics import adjusted_rand_score, cohen_kappa_score

    if len(lines) < 2:
        raise TooFewTokensError("The two sets of labels have fewer than two tokens in common.")
    codes = pl.concat([lines["label"], lines["other"]]).rank("dense").to_numpy().reshape(2, -1) - 1
    return Agreement(
        len(lines),
        float((codes[0] == codes[1]).mean()),
        float(cohen_kappa_score(*codes)) if codes.any() else None,
        float(adjusted_rand_score(*codes)),
        lines.group_by("label", "other").len("tokens").sort("label", "other"),
        lines.filter(pl.col("label") != pl.col("other")),
    )
