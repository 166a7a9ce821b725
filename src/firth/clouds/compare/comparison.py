"""Measuring how far apart a study's models are."""

from typing import NamedTuple

import numpy as np

from firth.clouds.models.embedding import Placing
from firth.clouds.models.model_set import ModelSet
from firth.numeric import matrix_distances
from firth.numeric.arrays import Bools, Floats, Ints
from firth.numeric.ranks import log_rank_table, row_distances, spread_lower
from firth.system import parallel, progress


class Comparison(NamedTuple):
    distances: Floats  # between the models
    tokens: Ints  # how many each places
    context_words: Ints


def compare_models(models: ModelSet, measure: str) -> Comparison:
    compared = models.compared(models.sample.draw_order, measure)
    size, count, ranked = len(compared), len(models), measure == "euclidean"
    stack = np.zeros((size, count, size), np.uint16 if ranked else np.float32)
    present, counts = np.zeros((count, size), np.bool_), np.zeros((2, count), np.int64)

    def record(placing: Placing) -> None:
        number, selection, rows, _, ranks = placing
        present[number, rows] = True
        counts[:, number] = selection.is_placed.sum(), len(selection.used_words)
        if len(rows):
            matrix = ranks if ranked else row_distances(log_rank_table(len(rows))[ranks])
            spread_lower(matrix, rows, stack, number)

    with progress.task("Comparing models"):
        models.visit(compared, record)
        with parallel.serial_blas():
            return Comparison(_model_distances(stack, present, measure), *counts)


def _model_distances(stack: Ints, present: Bools, measure: str) -> Floats:
    if measure == "euclidean":
        return matrix_distances.mean_row_distance(stack, log_rank_table(len(stack)), present)
    if measure == "mantel":
        return matrix_distances.mantel_distance(stack, present)
    return matrix_distances.procrustes_distance(stack, present)
