"""Every occurrence of a word, in its context."""

from collections.abc import Sequence

import polars as pl

from firth.corpus.corpus import Corpus
from firth.corpus.filters import find_where
from firth.corpus.layers import through
from firth.corpus.lines import LINE_WIDTH, corpus_lines
from firth.corpus.query import match_words
from firth.errors import require_whole


def concordance(
    corpus: Corpus,
    word: str | Sequence[str],
    *,
    width: int = LINE_WIDTH,
    layer: str = "type",
    where: str | None = None,
) -> pl.DataFrame:
    """Return id, left, target, right, document and metadata, in corpus order.

    `width` counts tokens on each side. The word is matched as in `study`.
    """
    width = require_whole("width", width, 0, 1000)
    corpus = through(corpus, layer)
    return corpus_lines(
        corpus, find_where(corpus, match_words(corpus, word, layer).entries, where), width
    )
