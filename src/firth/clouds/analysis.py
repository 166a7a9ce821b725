"""Computing one cloud: its clusters, its coordinates and what can be said about them."""

import numpy as np
import polars as pl

from firth.clouds.contexts import Contexts
from firth.clouds.description import Describer, cluster_name
from firth.clouds.embedding import Embedding, placed
from firth.clouds.geometry import LANDMARKS, MOST_EXACT, Layout, default_min_points, geometry_of
from firth.clouds.settings import FEWEST_TOKENS, Settings
from firth.clouds.typology import HAIL_COPIES, Shape, cloud_type
from firth.corpus.derived import Bundle
from firth.errors import TooFewTokensError
from firth.numeric.arrays import Floats, Ints
from firth.numeric.hdbscan import hdbscan
from firth.numeric.separation import plane_distances, separation_scores

_TYPOLOGY_PLOT = ("tsne", 30.0, "E")
_TYPOLOGY_NEIGHBOURS = 8
_REPETITION = 3


def analyse(
    name: str, embedding: Embedding, contexts: Contexts, describer: Describer, settings: Settings
) -> Bundle:
    selection = embedding.selection
    tokens = placed(selection)
    _require_tokens(name, len(tokens), selection.reasons)
    geometry = geometry_of(tokens, embedding.token_vectors, settings.seed)
    min_points = default_min_points(settings, len(tokens))
    labels, probability, eps, core = hdbscan(geometry.tree(min_points), min_points)

    twins = geometry.twins()
    wanted = (settings.projection, settings.perplexity, settings.project_on)
    layout = geometry.project(*wanted, settings.seed)
    points = _one_mark_each(layout.points, twins)
    # Cloud types are defined on one particular plot, whichever is shown.
    same_plot = wanted[:2] == _TYPOLOGY_PLOT[:2] or not labels.any()
    judged = (
        points
        if same_plot
        else _one_mark_each(geometry.project(*_TYPOLOGY_PLOT, settings.seed).points, twins)
    )
    scores = separation_scores(plane_distances(judged), labels, _TYPOLOGY_NEIGHBOURS)

    all_labels = np.full(len(selection.reasons), -1)
    all_labels[tokens] = labels
    words = describer.context_words(selection, all_labels)
    names = describer.name_words(words, selection, all_labels)
    noise_eps, rows = eps[labels == 0].min(initial=np.inf), []
    for cluster in np.roll(np.unique(labels), -int(0 in labels)).tolist():
        members = np.flatnonzero(labels == cluster)
        shape = Shape(
            len(members) / len(tokens),
            scores.knn[members].mean(),
            scores.silhouette[members].mean(),
            geometry.mean_distance(members),
            (eps[members] < noise_eps).mean(),
        )
        repeats = np.bincount(describer.sentences[tokens[members]])
        phrase = describer.phrase(tokens[members]) if cluster else None
        rows.append(
            {
                "cluster": cluster,
                "name": cluster_name(phrase, names[cluster]) if cluster else "in no cluster",
                "size": len(members),
                "words": names[cluster],
                "phrase": phrase,
                "type": cloud_type(cluster, shape, (labels == 0).mean()),
                "hail": bool(np.bincount(twins[members]).max() >= HAIL_COPIES),
                "repeated": int(repeats[repeats >= _REPETITION].sum()),
                **shape._asdict(),
            }
        )

    lost = np.flatnonzero(all_labels < 0)
    labelled = contexts.background.layer.words.gather(words["word_id"]).alias("word")
    columns = {
        "row": tokens,
        "cluster": labels,
        "probability": probability,
        "x": points[:, 0],
        "y": points[:, 1],
        "eps": eps,
        "context_words": np.diff(selection.matrix(selection.used_words).indptr)[tokens],
        "copies": np.bincount(twins)[twins],
        "core": core,
        "sentence": describer.sentences[tokens],
    }
    types: dict[str, pl.DataType] = {"words": pl.List(pl.String), "phrase": pl.String()}
    return {
        "tokens": pl.DataFrame(columns),
        "clusters": pl.DataFrame(rows, schema_overrides=types).fill_nan(None),
        "context_words": words.replace_column(1, labelled),
        "lost": {"rows": lost.tolist(), "reasons": selection.reasons[lost].tolist()},
        "used": {
            "min_count": contexts.background.min_count,
            "min_points": min_points,
            "projection": layout.method,
            "perplexity": layout.perplexity,
            "stress": layout.stress,
        },
        "notes": _notes(layout, len(tokens), min_points, settings),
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


def _notes(layout: Layout, count: int, min_points: int, settings: Settings) -> list[str]:
    notes = []
    if layout.method != settings.projection:
        notes.append(f"With only {count} tokens, the plot is made by MDS.")
    if layout.perplexity is not None and layout.perplexity < settings.perplexity:
        notes.append(
            f"With only {count} tokens, perplexity was lowered from {settings.perplexity:g} "
            f"to {layout.perplexity:.3g}."
        )
    if count < 2 * min_points:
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
