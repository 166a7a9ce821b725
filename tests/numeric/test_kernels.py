"""Each kernel against a plain definition, or against a library."""

import itertools
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, spatial, stats
from sklearn.metrics import silhouette_samples

from firth.numeric import products, ranks
from firth.numeric.arrays import scramble
from firth.numeric.association import associate
from firth.numeric.chunks import split_chunks
from firth.numeric.matrix_distances import mean_row_distance
from firth.numeric.pam import pam
from firth.numeric.separation import separation_scores
from firth.numeric.svd import truncated_svd

seeds = st.integers(0, 10**6)
pieces = st.sampled_from(
    [b"a", b"abcdefg", b"abcdefgh", b"\xc3\xa9", b"!", b" ", b"\n", b"\x00", b"\xff"]
)


def square(points):
    return spatial.distance.squareform(spatial.distance.pdist(points))


@given(st.lists(pieces, max_size=200).map(b"".join))
def test_chunks_are_the_runs_between_white_space(text):
    chunks = split_chunks(text)
    distinct, expected = chunks.distinct.split(b"\n")[:-1], list(re.finditer(rb"[^\x00- ]+", text))
    assert distinct == list(dict.fromkeys(match[0] for match in expected))
    assert [distinct[i] for i in chunks.ids] == [match[0] for match in expected]
    assert chunks.starts.tolist() == [match.start() for match in expected]
    gaps = zip([0] + [match.end() for match in expected], chunks.starts, strict=False)
    assert chunks.after_blank_line.tolist() == [text[a:b].count(b"\n") > 1 for a, b in gaps]


def test_chunks_outgrow_their_table():
    words = [b"%x" % number for number in range(400_000)]
    assert split_chunks(b" ".join(words * 2)).ids.tolist() == list(range(400_000)) * 2


def test_scramble_is_splitmix64():
    # The generator's first output from the seed 0.
    assert scramble(np.array([0])).tolist() == [0xE220A8397B1DCDAF]


def test_rank_transformation_of_the_worked_row():
    assert_allclose(
        ranks.log_ranks(np.array([[0, 0.2, 0.8, 0.3]])), [[0, 0.527, 0.870, 0.741]], atol=5e-4
    )


@given(seeds)
def test_tied_ranks_share_their_average(seed):
    values = np.random.default_rng(seed).integers(0, 6, (9, 23)) / 3
    assert_array_equal(ranks.doubled_ranks(values) / 2, stats.rankdata(values, axis=1))


def test_token_vectors_of_the_worked_example():
    lexico, linguistica, computacional, chocolate, mate = range(5)
    rows = sparse.csr_matrix(
        [
            [3.51, 2.74, 4.27, 0.04, 0],
            [3.55, 0.53, 2.09, 0, 0],
            [4.27, 0, 0, 0, 0],
            [0, 0, 0, 0, 4.51],
            [0, 0, 0, 0, 0.46],
        ]
    )
    weights = np.zeros((4, 5))
    for token, words in enumerate(
        [[mate, chocolate], [lexico], [linguistica], [linguistica, computacional]]
    ):
        weights[token, words] = 1
    vectors = products.sparse_times_sparse(sparse.csr_matrix(weights), rows)
    distances = ranks.cosine_distances(vectors @ vectors.T)
    assert_allclose(vectors[0], [0, 0, 0, 0, 4.97])
    assert_array_equal(distances[0], [0, 1, 1, 1])
    assert_allclose(distances[1, 2:], [0.11, 0.24], atol=0.005)


def test_equal_directions_are_at_exactly_zero():
    vectors = np.random.default_rng(0).random(50) * np.array([[1], [3], [0.7]])
    assert not ranks.cosine_distances(vectors @ vectors.T).any()


@given(seeds)
def test_sparse_products_equal_dense_ones(seed):
    rows = sparse.random(150, 40, 0.2, "csr", random_state=seed)
    weights = sparse.random(12, 150, 0.05, "csr", random_state=seed + 1)
    dense = rows.toarray()
    assert_allclose(products.gram(rows), dense @ dense.T)
    assert_allclose(products.sparse_times_dense(weights, dense), weights @ dense)
    expected = (weights @ dense) @ (weights @ dense).T
    assert_allclose(np.tril(products.sandwich(weights, dense @ dense.T)), np.tril(expected))
    assert_array_equal(products.rows_reaching(rows, np.array([3, 7])), dense[:, [3, 7]].any(axis=1))


def test_textbook_pmi():
    size = 20_000_000
    found = associate("pmi", np.array([121]), np.array([14_587]), np.array([171_730]), size)
    assert found == pytest.approx(np.log(121 * size / (14_587 * 171_730)))


def test_log_likelihood_equals_scipys():
    table = [[10, 990], [0, 1000]]
    expected = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood")[0]
    found = associate("llik", np.array([10]), np.array([1000]), np.array([10]), 2000)
    assert found == pytest.approx(expected) == pytest.approx(13.913, abs=1e-3)


@given(seeds)
def test_model_distances_use_shared_items_only(seed):
    random = np.random.default_rng(seed)
    present = random.random((5, 12)) < 0.7
    stack = random.integers(1, 20, (12, 5, 12)) * present.T[:, :, None] * present
    table = np.append(0, random.random(19))
    found = mean_row_distance(stack.astype(np.uint16), table, present)
    for a, b in itertools.combinations(range(5), 2):
        both = np.flatnonzero(present[a] & present[b])
        gaps = (table[stack[:, a]] - table[stack[:, b]])[np.ix_(both, both)]
        assert_allclose(
            found[a, b], np.linalg.norm(gaps, axis=1).mean() if len(both) > 2 else np.nan
        )


@given(seeds)
def test_no_swap_improves_pam(seed):
    distances = square(np.random.default_rng(seed).random((20, 2)))
    medoids, groups = pam(distances, 3)
    assert_array_equal(groups, distances[medoids].argmin(axis=0))
    cost = distances[medoids].min(axis=0).sum()
    for kept, other in itertools.product(itertools.combinations(medoids, 2), range(20)):
        assert distances[[*kept, other]].min(axis=0).sum() >= cost - 1e-9


def test_pam_gives_no_two_medoids_for_equal_items():
    medoids, groups = pam(square(np.array([[0], [0], [1], [1], [1]])), 4)
    assert (medoids.tolist(), groups.tolist()) == ([0, 2], [0, 0, 1, 1, 1])


@given(seeds)
def test_silhouette_equals_scikit_learns(seed):
    distances, classes = square(np.random.default_rng(seed).random((30, 3))), np.arange(30) % 4
    found = separation_scores(distances.__getitem__, classes).silhouette
    assert_allclose(found, silhouette_samples(distances, classes, metric="precomputed"))


@pytest.mark.parametrize(
    ("weights", "expected"),
    [("rank", (3 + 1) / 6), ("equal", 2 / 3), ("logistic", (0.98201 + 0.01799) / 1.5)],
)
def test_knn_weights(weights, expected):
    # From the point 0 the classes run same, other, same. The class of one at 0.5 is left out.
    distances = square(np.array([[0], [0.5], [1], [2], [3], [9]]))
    scores = separation_scores(distances.__getitem__, np.array([0, 2, 0, 1, 0, 1]), 3, weights)
    assert scores.knn[0] == pytest.approx(expected, abs=1e-5)
    assert np.isnan(scores.knn[1])


def test_svd_finds_the_leading_structure():
    random = np.random.default_rng(0)
    matrix = random.random((80, 5)) @ random.random((5, 200))
    left, values = truncated_svd(sparse.csr_matrix(matrix), 8, seed=0)
    assert_allclose(values[:5], np.linalg.svd(matrix)[1][:5], rtol=1e-3)
    assert_allclose(left[:, :5] @ left[:, :5].T @ matrix, matrix, atol=0.01)
