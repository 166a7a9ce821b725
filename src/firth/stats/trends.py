"""Frequency over time, or in any other groups."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from firth.corpus.corpus import Corpus, opening
from firth.corpus.counts import document_groups, document_lengths
from firth.corpus.groups import By, time_column
from firth.corpus.layers import through
from firth.corpus.query import as_words
from firth.errors import SettingError, require_whole
from firth.numeric.arrays import Floats
from firth.origins import recorded
from firth.stats.units import by_unit, unit_counts, units_of

_PERIODS = 40


@opening
@recorded
def trend(
    corpus: Corpus,
    words: str | Sequence[str],
    *,
    by: By | None = None,
    step: float | None = None,
    smooth: int = 0,
    layer: str = "type",
    where: str | None = None,
) -> pl.DataFrame:
    """Return the frequency per million of each word or phrase in each group, with a 95% interval.

    `by` is by default the column year, or else a date. `smooth` pools each period with so many on
    either side; count, words and documents remain the period's own. The interval is Poisson's,
    widened as far as the documents differ from each other.
    """
    from scipy.special import gammaincinv

    corpus = through(corpus, layer)
    smooth = require_whole("smooth", smooth, 0, 1000)
    groups = document_groups(
        corpus, by or time_column(corpus.documents), where, step, periods=_PERIODS
    )
    if smooth and not groups.ordered:
        raise SettingError("Only periods can be smoothed, and these groups follow no order.")
    units, codes = units_of(corpus, groups)
    lengths = by_unit(units, document_lengths(corpus, corpus.layer(layer)), len(codes))
    tables = []
    for word in as_words(words):
        counts = unit_counts(corpus, word, layer, units, len(codes))
        moments = (
            counts,
            lengths,
            lengths > 0,
            counts * counts,
            counts * lengths,
            lengths * lengths,
        )
        own = np.array([np.bincount(codes, values, len(groups.names)) for values in moments])
        kept = np.flatnonzero(own[1])
        pooled = np.array([np.convolve(row, np.ones(2 * smooth + 1))[kept + smooth] for row in own])
        hits, size, spread = pooled[0], pooled[1] / 1e6, _overdispersion(*pooled)
        table = {
            "word": word,
            "group": groups.column(kept),
            **dict(
                zip(("count", "words", "documents"), own[:3, kept].astype(np.int64), strict=True)
            ),
            "per_million": hits / size,
            "low": np.nan_to_num(gammaincinv(hits / spread, 0.025)) * spread / size,
            "high": gammaincinv(hits / spread + 1, 0.975) * spread / size,
        }
        tables.append(pl.DataFrame(table))
    return pl.concat(tables)


def _overdispersion(
    hits: Floats, size: Floats, units: Floats, cc: Floats, cw: Floats, ww: Floats
) -> Floats:
    """Return the variance of the count between documents, over Poisson's; at least 1."""
    rate = hits / size
    variance = (cc - 2 * rate * cw + rate**2 * ww) * units / np.maximum(units - 1, 1)
    return np.maximum(variance / np.maximum(hits, 1), 1)
