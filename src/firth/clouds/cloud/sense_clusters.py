"""Clusters that are senses: a tree cut at one height for all words, with names set apart."""

from typing import NamedTuple

import numpy as np

from firth.encoders.sense_encoders import Cuts
from firth.numeric.arrays import Bools, Floats, Ints, unit_rows
from firth.numeric.resampling import sum_by
from firth.numeric.sense_tree import SenseTree

LEVELS = ("coarse", "senses", "fine")  # in the order of `Cuts`
MOST_STEPS = 16
# Any word turns up in a few titles. So few are left to the tree, which parts them if they differ.
_FEWEST_IN_NAMES, _SHARE_IN_NAMES = 5, 0.05
_SOFTNESS = 0.05  # a sense that is so much further away is 1/e as likely


class Levels(NamedTuple):
    """How many senses each cut gives, names aside."""

    coarse: int
    usual: int
    fine: int
    shown: int
    most: int  # that are worth offering

    @property
    def verdict(self) -> str:
        senses = "one sense" if self.shown == 1 else f"{self.shown} senses"
        if self.coarse == self.fine == self.shown:
            return f"It has {senses}, whether they are cut coarsely or finely."
        return (
            f"Shown: {senses}. A coarse cut gives {self.coarse} and a fine one {self.fine}, so "
            "read the lines before you settle on a number."
        )


class SenseClusters(NamedTuple):
    labels: Ints  # from 1, largest first
    levels: Levels


def find_senses(
    vectors: Floats, in_names: Bools, cuts: Cuts, level: str | int, seed: int
) -> SenseClusters:
    """Tokens `in_names` form a last cluster of their own, if there are enough on both sides."""
    fewest = max(_FEWEST_IN_NAMES, _SHARE_IN_NAMES * len(vectors))
    is_apart = in_names & (fewest <= in_names.sum() <= len(vectors) - fewest)
    tree = SenseTree.of(vectors[~is_apart], seed)
    leaves = len(tree.joins) + 1
    coarse, usual, fine = counts = [int(tree.cut(height).max()) for height in cuts]
    asked = dict(zip(LEVELS, counts, strict=True)).get(str(level), level)
    shown = min(int(asked), leaves)
    labels = np.full(len(vectors), shown + 1)
    labels[~is_apart] = tree.cut_into(shown)
    most = max(shown, min(leaves, max(fine + 2, 4), MOST_STEPS))
    return SenseClusters(labels, Levels(coarse, usual, fine, shown, most))


def centres_of(vectors: Floats, labels: Ints) -> Floats:
    return unit_rows(sum_by(labels - 1, vectors, int(labels.max())))


def membership(vectors: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """Return how surely each token is in its sense and in no other, and how untypical."""
    cosines, own = vectors @ centres_of(vectors, labels).T, (np.arange(len(labels)), labels - 1)
    odds = np.exp((cosines - cosines.max(axis=1, keepdims=True)) / _SOFTNESS)
    return odds[own] / odds.sum(axis=1), 1 - cosines[own]
