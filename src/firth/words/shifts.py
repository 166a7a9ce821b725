"""Comparing two sets of vectors, such as those of two periods."""

from typing import Annotated

import numpy as np
import polars as pl

from firth.corpus.corpus import Corpus, opening
from firth.corpus.metadata.groups import time_column, two_groups
from firth.errors import SettingError, TooFewTokensError
from firth.numeric.arrays import Floats, Ints
from firth.options.declaration import Option
from firth.options.shared import FOR_TEXTS, USUAL, GroupsOfDocuments, Layer
from firth.origins.records import Source, stating
from firth.origins.sentences import grouping, paragraph
from firth.origins.tables import Column, Settings, Table
from firth.origins.tools import tool
from firth.plots.charts import Chart, bars
from firth.words.recipe import Method
from firth.words.training import QUICKEST, stored_vectors
from firth.words.vector_reports import recipes_text
from firth.words.vectors import WordVectors, source_of

_MOST_ANCHORS = 5000
_FEWEST_SHARED = 3
_ALIKE_IN_FREQUENCY = 201
_NEIGHBOURS, _FEWEST_DESCRIBED = 5, 100
_MOST_COSINES, _COSINES_AT_ONCE = 50_000_000, 4_000_000
_SIDES = ("first", "second")

CountInEach = Annotated[int, Option("The frequency that a word needs in each.", low=1)]


def _chart(table: pl.DataFrame, settings: Settings) -> Chart:
    title = "The words that changed most"
    if groups := _TABLE.compared(table):
        title = f"Change between {' and '.join(groups.values())}"
    measure = "excess shift: cosine distance, less that of words of like frequency"
    return bars(title, table, "excess", measure)


def _notes(table: pl.DataFrame) -> list[str]:
    described = table["first_neighbours"].count()
    note = f"Neighbours are listed for the {described:,} words that moved most, of {len(table):,}."
    return [note] * (described < len(table))


_TABLE = Table(
    {
        "word": Column("The word.", "word"),
        "shift": "The cosine distance between its two vectors, after alignment.",
        "excess": "The shift, less that of words of like frequency: rare words move more.",
        "*_count": "How often it occurs on that side.",
        "*_neighbours": Column("Its nearest words on that side.", "words"),
        **{side: f"The {side} group, or set of vectors." for side in _SIDES},
    },
    _chart,
    ("word", "shift", "excess"),
    sides={side: {f"{side}_{name}": name for name in ("count", "neighbours")} for side in _SIDES},
    is_wide=True,
    notes=_notes,
)


def _alignment_text(settings: Settings) -> str:
    if not settings["rotated"]:
        return "The vectors were aligned by keeping the contexts that both sets have."
    return (
        "The vectors were aligned by orthogonal Procrustes (Hamilton et al. 2016), fitted on the "
        f"first {_MOST_ANCHORS:,} words that both sets have, or all if those were fewer."
    )


def _shifts_text(settings: Settings) -> str:
    words, alike = "The shared words", "words around them in the vocabulary's order"
    if settings["counted"]:
        words = f"The words with a frequency of {settings['min_count']} or more on both sides"
        alike = "words nearest to them in frequency"
    return paragraph(
        _alignment_text(settings),
        f"{words} were ranked by the cosine distance between their two vectors, less the median "
        f"distance of up to {_ALIKE_IN_FREQUENCY} {alike}.",
    )


def _groups_text(settings: Settings) -> str:
    return paragraph(
        grouping(settings),
        "Word vectors were made for each group.",
        settings["recipes_text"],
        _shifts_text(settings),
    )


def _aligned(given: Settings) -> Source:
    both = source_of({"aligned": given["vectors"], "reference": given["to"]})
    moved, reference = both.arguments
    return both._replace(arguments=[moved], flags=[*both.flags, "--align-to", reference])


def _compared(given: Settings) -> Source:
    return source_of({side: given[side] for side in _SIDES})


@tool(methods=_alignment_text, reads=_aligned)
def align_vectors(vectors: WordVectors, to: WordVectors) -> WordVectors:
    """Turn vectors into the space of others, changing no distance between them.

    The rotation is the one that best matches the 5,000 commonest shared words (orthogonal
    Procrustes). PPMI vectors are given the other's contexts instead. Dimensions that the others
    lack are lost.

    >>> vectors = firth.train_vectors(tales, method="svd", dimensions=5)
    >>> mirrored = firth.WordVectors(vectors.words, -vectors.array)
    >>> bool(abs(firth.align_vectors(mirrored, vectors).array - vectors.array).max() < 0.001)
    True
    """
    if vectors.is_dense != to.is_dense:
        raise SettingError(f"{vectors!r} and {to!r} cannot be aligned. Train both the same way.")
    if to.contexts and vectors.contexts:
        from scipy import sparse

        theirs, ours = _shared(to.contexts, vectors.contexts)
        shape = len(vectors.contexts), len(to.contexts)
        rotation = sparse.csr_matrix((np.ones(len(ours), np.float32), (ours, theirs)), shape)
    else:
        theirs, ours = (places[:_MOST_ANCHORS] for places in _shared(to.words, vectors.words))
        left, _, right = np.linalg.svd(
            vectors.units(ours).T @ to.units(theirs).astype(np.float64), False
        )
        rotation = (left @ right).astype(np.float32)
    settings = {**vectors.settings, "aligned": True, "rotated": vectors.is_dense}
    return WordVectors(
        vectors.words,
        vectors.array @ rotation,
        counts=vectors.counts,
        contexts=to.contexts,
        settings=settings,
    )


@opening
@tool(methods=_groups_text, returns=_TABLE, usual=FOR_TEXTS | {"method": QUICKEST})
def word_shifts(
    corpus: Corpus,
    by: GroupsOfDocuments | None = None,
    *,
    method: Annotated[Method, Option("How to train on a corpus: by default svd.")] = USUAL,
    layer: Layer = USUAL,
    min_count: CountInEach = 20,
) -> pl.DataFrame:
    """Train vectors on each of two groups of documents, and return their `vector_shifts`.

    The groups are by default the earlier and the later half.

    >>> shifts = firth.word_shifts(tales, "place", method="ppmi", min_count=5)
    >>> shifts.filter(word="bank").select("first", "first_count", "second", "second_count").row(0)
    ('forest', 12, 'town', 15)
    """
    by = by or time_column(corpus.documents)
    groups = two_groups(corpus.documents, by)
    earlier, later = groups.conditions
    first = stored_vectors(corpus, method=method, layer=layer, where=earlier)
    size = {"dimensions": first.array.shape[1]} if first.is_dense else {}
    second = stored_vectors(corpus, method=method, layer=layer, where=later, **size)
    table, used = _shifts(first, second, min_count, groups.names)
    recipes = recipes_text(dict(zip(groups.names, (first.settings, second.settings), strict=True)))
    return stating(table, **used, by=by, groups=groups.names, recipes_text=recipes)


@tool(methods=_shifts_text, returns=_TABLE, reads=_compared)
def vector_shifts(
    first: WordVectors, second: WordVectors, *, min_count: CountInEach = 20
) -> pl.DataFrame:
    """Rank the shared words by how far they lie apart after alignment.

    `shift` is the cosine distance. Rare words move more by chance, so the order is by `excess`,
    the shift less the median of the words of like frequency. `first` and `second` name the two
    sets. Each word gets its nearest words in both; in a very large vocabulary only the first
    hundreds do.

    >>> forest = firth.train_vectors(tales, method="ppmi", where="place = 'forest'")
    >>> town = firth.train_vectors(tales, method="ppmi", where="place = 'town'")
    >>> bank = firth.vector_shifts(forest, town, min_count=5).filter(word="bank")
    >>> bank["first_neighbours"].item().to_list(), bank["second_neighbours"].item().to_list()
    (['on', 'was', 'grassy', 'to', 'howled'], ['town', 'he', 'thief', 'a', 'to'])
    """
    table, used = _shifts(
        first, second, min_count, [_name(first, "first"), _name(second, "second")]
    )
    return stating(table, **used)


def _name(vectors: WordVectors, side: str) -> str:
    if vectors.named_by:
        return vectors.named_by.arguments[0]
    return vectors.settings.get("where") or f"the {side} vectors"


def _shifts(
    first: WordVectors, second: WordVectors, min_count: int, names: list[str]
) -> tuple[pl.DataFrame, Settings]:
    """Return the table, and what its methods text has to know."""
    aligned = align_vectors(second, first)
    ours, theirs = _shared(first.words, second.words)
    filled = (first.lengths[ours] > 0) & (second.lengths[theirs] > 0)
    ours, theirs = ours[filled], theirs[filled]
    table = pl.DataFrame(
        {
            "word": [first.words[place] for place in ours],
            "shift": 1 - _cosines(first, ours, aligned, theirs),
        }
    )
    if first.counts is not None and second.counts is not None:
        rarer = pl.min_horizontal("first_count", "second_count")
        table = table.with_columns(
            first_count=pl.Series(first.counts[ours]), second_count=pl.Series(second.counts[theirs])
        )
        table = table.filter(rarer >= min_count).sort(rarer, "word")
        if not len(table):
            raise TooFewTokensError(
                f"No word occurs {min_count} times on both sides. Lower min_count."
            )
    usual = pl.col("shift").rolling_median(_ALIKE_IN_FREQUENCY, min_samples=1, center=True)
    table = table.insert_column(2, (pl.col("shift") - usual).alias("excess"))
    table = table.sort("excess", "word", descending=[True, False])

    described = max(_MOST_COSINES // max(len(first), len(second)), _FEWEST_DESCRIBED)
    neighbours = (
        _nearest(vectors, table["word"].head(described))
        .extend_constant(None, max(len(table) - described, 0))
        .alias(f"{side}_neighbours")
        for side, vectors in (("first", first), ("second", second))
    )
    table = table.with_columns(*neighbours, first=pl.lit(names[0]), second=pl.lit(names[1]))
    return table, {"rotated": first.is_dense, "counted": "first_count" in table}


def _nearest(vectors: WordVectors, words: pl.Series) -> pl.Series:
    filled = np.flatnonzero(vectors.lengths)
    names, units = pl.Series(vectors.words).gather(filled), vectors.units(filled)
    rows = np.searchsorted(filled, [vectors.place(word) for word in words])
    count, found = min(_NEIGHBOURS, len(filled) - 1), []
    for block in np.array_split(rows, len(rows) * len(filled) // _COSINES_AT_ONCE + 1):
        cosines = units[block] @ units.T
        cosines, each = cosines if vectors.is_dense else cosines.toarray(), np.arange(len(block))
        best = [block]
        for _ in range(count):
            cosines[each, best[-1]] = -np.inf
            best.append(cosines.argmax(axis=1))
        found.append(np.column_stack(best[1:]).ravel())
    return names.gather(np.concatenate(found)).reshape((-1, count)).arr.to_list()


def _cosines(first: WordVectors, ours: Ints, second: WordVectors, theirs: Ints) -> Floats:
    a, b = first.units(ours), second.units(theirs)
    products = a * b if first.is_dense else a.multiply(b)
    return np.asarray(products.sum(axis=1, dtype=np.float64)).ravel().clip(-1, 1)


def _shared(first: list[str], second: list[str]) -> tuple[Ints, Ints]:
    """Return the places of the words that both lists have, in the order of the first."""
    sides = [
        pl.DataFrame({"word": words}).with_row_index().unique("word", keep="first")
        for words in (first, second)
    ]
    both = sides[0].join(sides[1], on="word").sort("index")
    if len(both) < _FEWEST_SHARED:
        raise TooFewTokensError("The two sets of vectors have next to no words in common.")
    return both["index"].to_numpy(), both["index_right"].to_numpy()
