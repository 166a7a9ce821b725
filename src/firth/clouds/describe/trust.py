"""How far a cloud can be trusted: other models, other samples, and a null model."""

from typing import NamedTuple

import numpy as np
import polars as pl

from firth.clouds.cloud.clustering import Clustering, find_groups
from firth.clouds.cloud.geometry import SquareGeometry
from firth.clouds.cloud.sense_clusters import find_senses
from firth.clouds.models.embedding import Embedding, Placing
from firth.clouds.models.model_set import ModelSet
from firth.clouds.models.positional import PositionalEmbedding
from firth.clouds.sampling.sample import Sample
from firth.numeric.arrays import Bools, Floats, Ints
from firth.numeric.groups import Graph, one_hot
from firth.numeric.hdbscan import hdbscan
from firth.numeric.ranks import cosine_matrix
from firth.numeric.resampling import tail_shares
from firth.numeric.separation import nearest_others, vote
from firth.system import parallel

NEIGHBOURS = 10
RESAMPLES, RESAMPLED_SHARE = 20, 0.63  # as many different tokens as a bootstrap sample has
STABLE, DOUBTFUL = 0.75, 0.5  # Hennig's (2007) bounds for the mean Jaccard index
SHUFFLES = 19
CLARITY = "How clear its groups are: 0 is no more than by chance, and 1 is separate islands."
_WELL_APART = 0.35
_MOST_SHUFFLED, _FEWEST_SHUFFLED = 300, 16


class Stability(NamedTuple):
    clusters: pl.DataFrame  # cluster, name, size, across_models, across_resamples, verdict, flag
    tokens: pl.DataFrame  # id, cluster, across_models, across_resamples


class Structure(NamedTuple):
    """Whether the tokens form groups more than tokens with shuffled contexts do."""

    clear: bool
    clarity: float  # 0 is no more than those, and 1 is separate islands
    uses: int  # how many groups stand well apart, or 1
    p: float

    @property
    def verdict(self) -> str:
        if self.clear:
            return f"The groups are clearer than chance (clarity {self.clarity:.2f})."
        return (
            "No clear groups: tokens with shuffled contexts group just as well. "
            "Read the clusters as one way of cutting a continuum."
        )


class StabilityScores(NamedTuple):
    """Each is NaN where it was not measured."""

    across_models: Floats  # for each token of the cloud
    across_resamples: Floats
    jaccard: Floats  # for each cluster, from the first


def measure_stability(
    models: ModelSet, embedding: Embedding, labels: Ints, clustering: Clustering, in_names: Bools
) -> StabilityScores:
    order, rows = models.sample.draw_order, embedding.placed
    compared = models.compared(order[np.isin(order, rows)])
    places = np.searchsorted(rows, compared)
    found = np.full((2, len(rows)), np.nan)
    jaccard = np.full(labels.max() + 1, np.nan)
    if (compared_labels := labels[places]).any():
        fewest = max(
            2, round(clustering.fewest(len(rows)) * RESAMPLED_SHARE * len(compared) / len(rows))
        )
        found[0, places] = _across_models(models, compared, compared_labels)
        found[1, places], jaccard[1 : compared_labels.max() + 1] = _across_resamples(
            embedding, compared, compared_labels, clustering._replace(min_points=fewest), in_names
        )
    found[:, labels == 0] = np.nan
    return StabilityScores(found[0], found[1], jaccard[1:])


def stability_tables(
    scores: StabilityScores, tokens: pl.DataFrame, clusters: pl.DataFrame
) -> Stability:
    models, resamples, jaccard = (pl.Series(np.array(score), nan_to_null=True) for score in scores)
    tokens = tokens.select("id", "cluster", across_models=models, across_resamples=resamples)
    named = clusters.filter(pl.col("cluster") > 0)
    means = tokens.group_by("cluster").agg(pl.mean("across_models"))
    verdict = pl.coalesce(
        pl.when(jaccard >= least).then(pl.lit(name))
        for name, least in (("stable", STABLE), ("doubtful", DOUBTFUL), ("unstable", 0))
    )
    table = named.select("cluster", "name", "size").join(means, on="cluster", maintain_order="left")
    return Stability(
        table.with_columns(across_resamples=jaccard, verdict=verdict, flag=named["flag"]), tokens
    )


def _across_models(models: ModelSet, compared: Ints, labels: Ints) -> Floats:
    """Return the share of the grid's models in which a token's neighbours favour its cluster."""
    agree = np.full((len(models), len(compared)), np.nan)

    def ask(placing: Placing) -> None:
        if placing.number in models.of_the_grid and len(placing.rows) > 1:
            placed_labels = labels[placing.rows]
            favoured = vote(nearest_others(placing.distances, NEIGHBOURS), placed_labels)
            agree[placing.number, placing.rows] = favoured == placed_labels

    models.visit(compared, ask)
    return _mean_where_known(agree)


def _across_resamples(
    embedding: Embedding, compared: Ints, labels: Ints, clustering: Clustering, in_names: Bools
) -> tuple[Floats, Floats]:
    """Cluster parts of the sample anew, and match each cluster with the new one most like it.

    Return how often each token is in its cluster's match, and each cluster's mean Jaccard index.
    """
    with parallel.serial_blas():
        distances = embedding.distances(compared)
    method, min_points, seed = clustering.method, clustering.fewest(len(labels)), clustering.seed

    def resample(number: int) -> tuple[Floats, Floats]:
        drawn = np.random.default_rng([seed, number]).permutation(len(labels))
        kept = np.sort(drawn[: max(3, round(RESAMPLED_SHARE * len(labels)))])
        geometry = SquareGeometry(distances[np.ix_(kept, kept)])
        if clustering.finds_senses and embedding.cuts:
            vectors, apart = embedding.token_vectors(compared[kept]), in_names[compared[kept]]
            new = find_senses(vectors, apart, embedding.cuts, method, seed).labels
        elif method == "hdbscan":
            new = hdbscan(geometry.tree(min_points), min_points).labels
        else:
            new = find_groups(geometry, clustering, min_points)[0]
        before = one_hot(labels[kept] - 1, labels.max())
        after = one_hot(new - 1, max(new.max(), 1))
        shared, sizes = before.T @ after, before.sum(axis=0)
        jaccard = shared / np.maximum(sizes[:, None] + after.sum(axis=0) - shared, 1)
        stays = np.full(len(labels), np.nan)
        stays[kept] = new == jaccard.argmax(axis=1)[labels[kept] - 1] + 1
        return stays, np.where(sizes > 0, jaccard.max(axis=1), np.nan)

    stays, jaccard = zip(*parallel.run("Resampling", resample, range(RESAMPLES)), strict=True)
    return _mean_where_known(np.array(stays)), _mean_where_known(np.array(jaccard))


def _mean_where_known(values: Floats) -> Floats:
    known = (~np.isnan(values)).sum(axis=0)
    return np.where(known > 0, np.nansum(values, axis=0) / np.maximum(known, 1), np.nan)


def measure_structure(sample: Sample, embedding: PositionalEmbedding) -> Structure:
    """In the null model, each token gets its near and far contexts, on each side, from four others.

    Every word and phrase is still there, but no part of a context tells anything of the rest.
    """
    order, placed = sample.draw_order, embedding.selection.is_placed
    rows = np.sort(order[placed[order]][:_MOST_SHUFFLED])
    windows = embedding.windows.take(rows)
    # Copies of a line would count as a group.
    windows = windows.take(np.sort(np.unique(windows.words, axis=0, return_index=True)[1]))
    if len(windows.words) < _FEWEST_SHUFFLED:
        return Structure(False, 0.0, 1, 1.0)

    def spectrum(number: int) -> Floats:
        mixed = (
            windows.shuffled(np.random.default_rng([sample.seed, number])) if number else windows
        )
        vectors = embedding.encoder.blocks(mixed).astype(np.float64)
        return Graph.of(cosine_matrix(vectors)).spectrum()

    spectra = np.array(parallel.run("Testing against chance", spectrum, range(SHUFFLES + 1)))
    # How much of the way to separate islands each eigenvalue has gone, beyond the other draws'.
    usual = (spectra.sum(axis=0) - spectra) / SHUFFLES
    gains = (spectra - usual) / np.maximum(1 - usual, 1e-9)
    p, real_gains = float(tail_shares(gains.max(axis=1))[0]), gains[0].clip(0)
    uses = 1 + int((real_gains >= _WELL_APART).sum()) * (p <= 0.05)
    return Structure(p <= 0.05, float(real_gains.max()), uses, p)
