"""Computing one cloud: its clusters, its coordinates and what can be said about them."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypedDict

import numpy as np
import polars as pl

from firth.clouds.cloud.clustering import Clustering, Clusters, find_clusters
from firth.clouds.cloud.geometry import (
    LANDMARKS,
    MOST_EXACT,
    Geometry,
    Layout,
    Projection,
    geometry_of,
)
from firth.clouds.cloud.sense_clusters import centres_of
from firth.clouds.context.contexts import Selection
from firth.clouds.describe.description import Describer, cluster_name
from firth.clouds.describe.examples import awkwardness
from firth.clouds.describe.sense_names import PATTERN, name_senses
from firth.clouds.describe.typology import HAIL_COPIES, Shape, cloud_type
from firth.clouds.models.embedding import Embedding
from firth.clouds.sampling.drawing import FEWEST_TOKENS
from firth.errors import TooFewTokensError
from firth.numeric.arrays import Floats, Ints
from firth.numeric.separation import plane_distances, separation_scores

_TYPOLOGY_PLOT = ("tsne", 30.0, "E")
_TYPOLOGY_NEIGHBOURS = 8
_REPETITION = 3
_ONE_DOCUMENT, _BOILERPLATE = 0.75, 0.5  # the shares of a cluster at which it is flagged
_COST_OF_AWKWARDNESS = 0.2  # in cosine distance, when examples are chosen
_NAMED: dict[str, Any] = {
    "name": pl.String,
    "words": pl.List(pl.String),
    "phrase": pl.String,
    "flag": pl.String,
}


class SettingsUsed(TypedDict):
    """What was chosen for the user, or had to be changed."""

    min_count: int
    clusters: str | int
    min_points: int
    projection: str
    perplexity: float | None
    stress: float | None
    cuts: list[float] | None
    levels: dict[str, Any] | None  # as in `Levels`, if the clusters are senses


class Analysis(NamedTuple):
    tokens: pl.DataFrame  # each by its `row` in the sample
    clusters: pl.DataFrame
    patterns: pl.DataFrame
    context_words: pl.DataFrame
    lost: pl.DataFrame  # row and reason
    used: SettingsUsed
    notes: list[str]


def analyse(
    name: str,
    embedding: Embedding,
    describer: Describer,
    clustering: Clustering,
    projection: Projection,
    project: Callable[[Geometry, Projection], Layout],
) -> Analysis:
    selection, tokens, seed = embedding.selection, embedding.placed, clustering.seed
    _require_tokens(name, len(tokens), selection.reasons)
    geometry = geometry_of(embedding, tokens, seed)
    min_points = clustering.fewest(len(tokens))
    found = find_clusters(embedding, geometry, clustering, lambda: describer.in_names)
    labels, twins = found.labels, geometry.twins()

    layout = project(geometry, projection)
    points = judged = _one_mark_each(layout.points, twins)
    # Cloud types are defined on one particular plot, whichever is shown.
    if projection[:2] != _TYPOLOGY_PLOT[:2] and labels.any():
        judged = _one_mark_each(project(geometry, Projection(*_TYPOLOGY_PLOT, seed)).points, twins)
    scores = separation_scores(plane_distances(judged), labels, _TYPOLOGY_NEIGHBOURS)

    words, names = name_classes(describer, selection, tokens, labels)
    names = [named | {"kind": PATTERN, "synonyms": []} for named in names]
    core = found.core
    if found.levels:
        centres = centres_of(embedding.token_vectors(tokens), labels)
        senses = name_senses(describer, labels, found.levels.shown, centres, embedding.meanings)
        for named, sense in zip(names[1:], senses, strict=True):
            named |= sense._asdict() | {"name": sense.name or named["name"]}
        core = core + _COST_OF_AWKWARDNESS * awkwardness(describer.contexts.occurrences)
    # The thesis counts the sample, and its cloud types rest on that.
    weights = np.ones(len(tokens)) if clustering.method == "hdbscan" else describer.weights[tokens]
    texts = describer.texts[tokens]
    noise_eps, rows = found.eps[labels == 0].min(initial=np.inf), []
    for cluster in np.roll(np.unique(labels), -int(0 in labels)).tolist():
        members = np.flatnonzero(labels == cluster)
        shape = Shape(
            len(members) / len(tokens),
            scores.knn[members].mean(),
            scores.silhouette[members].mean(),
            geometry.mean_distance(members),
            (found.eps[members] < noise_eps).mean(),
        )
        rows.append(
            {
                "cluster": cluster,
                **names[cluster],
                "size": len(members),
                "type": cloud_type(cluster, shape, (labels == 0).mean()),
                "hail": bool(np.bincount(twins[members]).max() >= HAIL_COPIES),
                **_origins(cluster, members, texts, describer.sentences[tokens]),
                **shape._asdict(),
                "share": weights[members].sum() / weights.sum(),
            }
        )

    lost = np.flatnonzero(~selection.is_placed)
    columns = {
        "row": tokens,
        "cluster": labels,
        "probability": found.probability,
        "x": points[:, 0],
        "y": points[:, 1],
        "nearest": found.nearest,
        "pattern": found.patterns,
        "eps": found.eps,
        "context_words": np.diff(selection.matrix(selection.used_words).indptr)[tokens],
        "copies": np.bincount(twins)[twins],
        "core": core,
        "sentence": describer.sentences[tokens],
    }
    clusters = pl.DataFrame(rows, schema_overrides=_NAMED | {"synonyms": pl.List(pl.String)})
    background = describer.contexts.background
    reasons = pl.Series(selection.reasons[lost].tolist(), dtype=pl.String)
    return Analysis(
        tokens=pl.DataFrame(columns),
        clusters=clusters.fill_nan(None),
        patterns=_patterns(describer, selection, tokens, found),
        context_words=words.replace_column(1, background.labels(words["word_id"].to_numpy())),
        lost=pl.DataFrame({"row": lost, "reason": reasons}),
        used=SettingsUsed(
            min_count=background.min_count,
            clusters=clustering.method,
            min_points=min_points,
            projection=layout.method,
            perplexity=layout.perplexity,
            stress=layout.stress,
            cuts=embedding.cuts and found.levels and list(embedding.cuts),
            levels=found.levels and found.levels._asdict(),
        ),
        notes=_notes(layout, labels, clustering, projection),
    )


def name_classes(
    describer: Describer, selection: Selection, tokens: Ints, labels: Ints
) -> tuple[pl.DataFrame, list[dict[str, object]]]:
    """Return the table of context words, and name, words and phrase for each label from 0."""
    all_labels = np.full(len(selection.reasons), -1)
    all_labels[tokens] = labels
    table = describer.context_words(selection, all_labels)
    names: list[dict[str, object]] = [{"name": "in no cluster", "words": [], "phrase": None}]
    for label, words in list(enumerate(describer.name_words(table, selection, all_labels)))[1:]:
        phrase = describer.phrase(tokens[labels == label])
        names.append({"name": cluster_name(phrase, words), "words": words, "phrase": phrase})
    return table, names


def _patterns(
    describer: Describer, selection: Selection, tokens: Ints, found: Clusters
) -> pl.DataFrame:
    patterns, rows = found.patterns, []
    names = name_classes(describer, selection, tokens, patterns)[1] if patterns.any() else []
    for number, named in list(enumerate(names))[1:]:
        members = np.flatnonzero(patterns == number)
        origins = _origins(number, members, describer.texts[tokens], describer.sentences[tokens])
        facts = {"cluster": found.labels[members[0]], "pattern": number, "size": len(members)}
        rows.append({**facts, **named, "flag": origins["flag"]})
    numbers = dict.fromkeys(["cluster", "pattern", "size"], pl.Int64)
    return pl.DataFrame(rows, {**numbers, **_NAMED})


def _origins(cluster: int, members: Ints, texts: Ints, sentences: Ints) -> dict[str, object]:
    """Tell whether a cluster is a habit of one text, or one sentence copied."""
    repeats, spread = np.bincount(sentences[members]), np.bincount(texts[members])
    repeated = int(repeats[repeats >= _REPETITION].sum())
    elsewhere = np.delete(texts, members)
    # Where most of the other tokens come from the same text, that tells nothing.
    is_of_one_text = spread.max() >= _ONE_DOCUMENT * len(members)
    is_of_one_text &= 2 * (elsewhere == spread.argmax()).sum() < len(elsewhere)
    flags = ["one document"] * bool(is_of_one_text) + ["boilerplate"] * (
        repeated >= _BOILERPLATE * len(members)
    )
    return {
        "repeated": repeated,
        "documents": int((spread > 0).sum()),
        "flag": ", ".join(flags) if flags and cluster else None,
    }


def _one_mark_each(points: Floats, twins: Ints) -> Floats:
    """Put tokens with the same vector on the same spot; a projection pushes them apart."""
    sums = np.column_stack([np.bincount(twins, axis) for axis in points.T])
    return sums[twins] / np.bincount(twins)[twins, None]


def _require_tokens(name: str, count: int, reasons: Ints) -> None:
    if count < FEWEST_TOKENS:
        commonest = pl.Series(reasons.tolist()).drop_nulls().mode().sort()[0]
        raise TooFewTokensError(
            f"Cannot draw the cloud {name}: only {count} of its {len(reasons)} tokens have "
            f"a vector. Most often a token is lost because {commonest}. "
            "Choose a model that keeps more context words, lower min_count, or add texts."
        )


def _notes(layout: Layout, labels: Ints, clustering: Clustering, wanted: Projection) -> list[str]:
    notes, count, min_points = [], len(labels), clustering.fewest(len(labels))
    if layout.method != wanted.method:
        notes.append(f"With only {count} tokens, the plot is made by MDS.")
    if layout.perplexity is not None and layout.perplexity < wanted.perplexity:
        notes.append(
            f"With only {count} tokens, perplexity was lowered from {wanted.perplexity:g} "
            f"to {layout.perplexity:.3g}."
        )
    if isinstance(clustering.method, int):
        if labels.max() < clustering.method:
            notes.append(f"The tokens are too alike to form {clustering.method} groups.")
    elif count < 2 * min_points and not clustering.finds_senses:
        notes.append(
            f"Clusters of at least {min_points} tokens cannot be told apart among {count}. "
            "Lower min_points, or read the lines."
        )
    if count > MOST_EXACT:
        notes.append(
            f"With over {MOST_EXACT:,} tokens, distances are ranked against {LANDMARKS:,} of them, "
            "and clusters and plot come from each token's nearest neighbours."
        )
    return notes
