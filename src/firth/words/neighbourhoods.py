"""Words laid out by their distances, for a map or a network."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from firth import parallel
from firth.errors import require_whole
from firth.numeric.nmds import nmds
from firth.numeric.tsne import tsne
from firth.words.vectors import WordVectors

MOST_MAPPED = 500
_FEWEST_FOR_TSNE, _PERPLEXITY = 12, 8


def map_neighbours(vectors: WordVectors, words: Sequence[str], count: int) -> pl.DataFrame:
    """Return word, x, y and `of`, which lists those of `words` that it is a neighbour of.

    The axes mean nothing.
    """
    given = list(dict.fromkeys(vectors.words[vectors.place(word)] for word in words))
    require_whole(
        "The number of words on a map",
        len(given) * (require_whole("count", count, 1) + 1),
        2,
        MOST_MAPPED,
    )
    links: dict[str, list[str]] = {word: [] for word in given}
    for word in given:
        for other in vectors.similar(word, count)["word"]:
            links.setdefault(other, []).append(word)
    distances = np.maximum(1 - vectors.similarities(list(links)), 0)
    np.fill_diagonal(distances, 0)
    with parallel.serial_blas():
        points = (
            nmds(distances, 4, 0)[0]
            if len(links) < _FEWEST_FOR_TSNE
            else tsne(distances, min(_PERPLEXITY, len(links) / 3), 0)
        )
    of = pl.Series(list(links.values()), dtype=pl.List(pl.String))
    return pl.DataFrame({"word": list(links), "x": points[:, 0], "y": points[:, 1], "of": of})
