import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from firth.numeric.arrays import unit_rows
from firth.numeric.sense_tree import SenseTree


def planted(sizes, spread=0.3, seed=0):
    chance, truth = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    centres = chance.normal(size=(len(sizes), 64))
    return unit_rows(centres[truth] + spread * chance.normal(size=(len(truth), 64))), truth


@pytest.mark.parametrize(
    "sizes",
    [
        [3],
        [30],
        [300],
        [20_000],
        [5, 4],
        [15, 10, 5],
        [297, 3],
        [295, 5],
        [19_667, 333],
        [90, 60, 40, 30, 30, 20, 20, 10],
    ],
)
def test_one_height_finds_as_many_groups_as_there_are(sizes):
    vectors, truth = planted(sizes)
    assert adjusted_rand_score(truth, SenseTree.of(vectors, 0).cut(0.25)) == 1


def test_strays_join_a_group():
    vectors, _ = planted([100, 50, 2, 1])
    sizes = np.bincount(SenseTree.of(vectors, 0).cut(0.25))[1:]
    assert len(sizes) == 2
    assert sizes[0] >= 100 and sizes[1] >= 50


@pytest.mark.parametrize("seed", range(5))
def test_each_finer_cut_parts_one_group_of_the_coarser(seed):
    tree = SenseTree.of(planted([80, 40, 20], spread=1.5, seed=seed)[0], seed)
    assert len(tree.joins) > 5
    for count, height in enumerate(sorted(tree.joins, reverse=True), 1):
        coarse, fine = tree.cut(height), tree.cut_into(count + 1)
        assert (coarse.max(), fine.max()) == (count, count + 1)
        assert len(set(zip(coarse, fine, strict=True))) == count + 1
        assert (np.diff(np.bincount(fine)[1:]) <= 0).all()
