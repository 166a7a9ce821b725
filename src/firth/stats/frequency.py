"""Frequency lists."""

import polars as pl

from firth.corpus.corpus import Corpus
from firth.corpus.filters import matching_documents
from firth.corpus.layers import through


def frequencies(
    corpus: Corpus, *, layer: str = "norm", where: str | None = None, punctuation: bool = False
) -> pl.DataFrame:
    """Return word and count, commonest first and ties in code-point order."""
    corpus = through(corpus, layer)
    words = corpus.layer(layer, matching_documents(corpus, where))
    shown = words.is_word | (punctuation & words.in_classes("PUNCT"))
    return pl.DataFrame({"word": words.words, "count": words.counts}).filter(
        shown & (words.counts > 0)
    )
