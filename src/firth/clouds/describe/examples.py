"""Which tokens make good examples, and how they are quoted."""

import numpy as np
import polars as pl

from firth.clouds.context.occurrences import Occurrences
from firth.corpus.query.lines import spaced_lines
from firth.numeric.arrays import Floats

_SHORTEST, _LONGEST = 8, 30  # tokens in a good example
_MOST_QUOTED = 60  # tokens on each side
_RUN_BYTES, _MOST_SHARED = 12, 0.15


def awkwardness(found: Occurrences) -> Floats:
    """Return 0 for a token in a sentence of handy length, and up to 1 for one far from it."""
    start, stop = found.stream.sentence_around(found.first)
    lengths = stop - start
    return np.clip(np.maximum(1 - lengths / _SHORTEST, lengths / _LONGEST - 1), 0, 1)


def unlike_lines(lines: pl.Series, count: int) -> list[int]:
    """Choose the first lines that share little with an earlier choice, and others if need be."""
    chosen, passed, seen = list[int](), list[int](), set[bytes]()
    for number, line in enumerate(lines.str.to_lowercase().cast(pl.Binary).to_list()):
        # Runs of bytes, since not every language has spaces.
        runs = {line[at : at + _RUN_BYTES] for at in range(len(line) - _RUN_BYTES + 1)}
        if len(chosen) < count and len(runs & seen) <= _MOST_SHARED * len(runs):
            chosen.append(number)
            seen |= runs
        else:
            passed.append(number)
    return (chosen + passed)[:count]


def sentences_of(found: Occurrences) -> pl.Series:
    """Return each token's sentence, with the token in brackets. A very long one is cut."""
    stream, first, last = found.stream, found.first, found.last
    start, stop = stream.sentence_around(first)[0], stream.sentence_around(last)[1]
    left, target, right = spaced_lines(stream, first, last, _MOST_QUOTED, (start, stop))
    before, after = (
        pl.Series(np.where(tokens > _MOST_QUOTED, "…", ""))
        for tokens in (first - start, stop - 1 - last)
    )
    return (before + left + "[" + target + "]" + right + after).alias("sentence")
