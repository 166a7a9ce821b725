import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import HDBSCAN
from sklearn.manifold import TSNE, smacof, trustworthiness
from sklearn.metrics import adjusted_rand_score

from firth.numeric import tsne as tsne_module
from firth.numeric.hdbscan import hdbscan, spanning_tree
from firth.numeric.neighbours import nearest_neighbours, neighbour_tree
from firth.numeric.nmds import nmds
from firth.numeric.repulsion import add_repulsion, spatial_order
from firth.numeric.tsne import conditional_affinities, tsne, tsne_of_neighbours


def blobs(size, spread=4, dimensions=10):
    random = np.random.default_rng(3)
    classes = np.arange(size) % 4
    points = (
        random.normal(size=(size, dimensions))
        + spread * random.normal(size=(4, dimensions))[classes]
    )
    return points - points.mean(axis=0), classes


def test_a_point_counts_among_its_own_neighbours():
    distances = squareform(pdist([[0], [1], [3], [7]]))
    assert spanning_tree(distances, 3).core.tolist() == [3, 2, 3, 6]


def test_hdbscan_agrees_with_scikit_learn_on_clear_groups():
    points, _ = blobs(200)
    ours = hdbscan(spanning_tree(squareform(pdist(points)), 8), 8).labels
    assert adjusted_rand_score(ours, HDBSCAN(8, copy=True).fit_predict(points)) == 1
    assert ours.max() == 4


def test_identical_points_are_clusters_of_certain_members():
    points = np.repeat([[0.0], [5.0]], [20, 12], axis=0)
    found = hdbscan(spanning_tree(squareform(pdist(points)), 8), 8)
    assert found.labels.tolist() == [1] * 20 + [2] * 12
    assert_array_equal(found.probability, 1)


def test_tree_over_neighbours_joins_islands_and_gives_the_exact_clusters():
    points, _ = blobs(400)
    tree = neighbour_tree(points, nearest_neighbours(points, 30), 8)
    exact = spanning_tree(squareform(pdist(points)), 8)
    assert len(tree.weights) == 399
    assert_allclose(tree.core, exact.core)
    assert_array_equal(hdbscan(tree, 8).labels, hdbscan(exact, 8).labels)


@pytest.mark.parametrize("perplexity", [2, 10, 30, 50])
@pytest.mark.parametrize("scale", [1e-4, 1, 1e4])
def test_affinities_have_the_wanted_perplexity(perplexity, scale):
    squares = scale * np.sort(squareform(pdist(blobs(160)[0])) ** 2)[:, 1:]
    weights = conditional_affinities(squares, perplexity).astype(float)
    assert_allclose(np.exp(-(weights * np.log(weights)).sum(axis=1)), perplexity, rtol=1e-3)


def test_tsne_is_as_good_as_scikit_learns_and_repeats():
    points, _ = blobs(200, spread=1)
    distances = squareform(pdist(points))
    layout = tsne(distances, 30, seed=1)
    theirs = TSNE(init="random", random_state=1).fit_transform(points)
    assert trustworthiness(points, layout) > trustworthiness(points, theirs) - 0.01
    assert_array_equal(layout, tsne(distances, 30, seed=1))
    assert not np.allclose(layout, tsne(distances, 30, seed=2))


@pytest.mark.parametrize("most_exact", [10_000, 100])
def test_tsne_of_neighbours_keeps_them_together(monkeypatch, most_exact):
    monkeypatch.setattr(tsne_module, "MOST_OWN_POINTS", most_exact)
    points, classes = blobs(500)
    layout = tsne_of_neighbours(*nearest_neighbours(points, 90), 30, seed=1)
    assert (classes[nearest_neighbours(layout, 5).indices] == classes[:, None]).all()


def test_nmds_recovers_a_plane_from_the_order_of_its_distances():
    points = np.random.default_rng(0).random((40, 2))
    layout, stress = nmds(squareform(np.exp(5 * pdist(points))), 10, seed=0)
    assert stress < 0.005
    assert np.corrcoef(pdist(layout), pdist(points))[0, 1] > 0.999


def test_nmds_reaches_scikit_learns_stress():
    distances = squareform(pdist(blobs(60, spread=1)[0]))
    theirs = smacof(distances, metric=False, n_init=4, random_state=0, normalized_stress=True)[1]
    assert nmds(distances, 20, seed=0)[1] == pytest.approx(theirs, abs=0.01)


@pytest.mark.parametrize("spread", [1e-4, 3, 50])
def test_repulsion_in_bunches_is_close_to_the_exact_sum(spread):
    points = np.random.default_rng(0).normal(0, spread, (2, 3001)).astype(np.float32)
    push, totals = np.zeros_like(points), np.zeros(3001, np.float32)
    add_repulsion(*points, spatial_order(points), 0, 3001, push, totals)
    gaps = points[:, :, None].astype(float) - points[:, None]
    q = 1 / (1 + (gaps**2).sum(axis=0))
    exact = (q**2 * gaps).sum(axis=2)
    assert np.linalg.norm(push - exact) < 0.02 * np.linalg.norm(exact)
    assert totals.sum() == pytest.approx(q.sum() - 3001, rel=0.01)
