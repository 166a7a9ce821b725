"""Frequency lists."""

import polars as pl

from firth.corpus.corpus import Corpus


def frequencies(corpus: Corpus, *, layer: str = "norm", punctuation: bool = False) -> pl.DataFrame:
    """Return word and count, commonest first and ties in code-point order."""
    words = corpus.layer(layer)
    table = pl.DataFrame({"word": words.words, "count": words.counts})
    return table if punctuation else table.filter(~words.in_classes("PUNCT"))
