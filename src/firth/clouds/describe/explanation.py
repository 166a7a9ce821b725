"""Why tokens are alike: a cosine is a sum over context words, so it can be taken apart."""

import numpy as np
import polars as pl

from firth.clouds.cloud.geometry import summed_directions
from firth.clouds.context.background import Background
from firth.clouds.models.embedding import Embedding
from firth.errors import TooFewTokensError
from firth.numeric.arrays import Floats, Ints


def mean_direction(embedding: Embedding, tokens: Ints) -> Floats:
    if not len(tokens):
        raise TooFewTokensError("This cluster has no other token to compare with.")
    return summed_directions(embedding.token_vectors, tokens) / len(tokens)


def explain_membership(
    background: Background, embedding: Embedding, token: int, members: Ints
) -> pl.DataFrame:
    return _ranked(_contributions(background, embedding, token, members, "token"))


def explain_pair(
    background: Background, embedding: Embedding, token: int, other: int
) -> pl.DataFrame:
    """Either token's words account for the whole cosine, so each side is given half."""
    sides = pl.concat(
        _contributions(background, embedding, one, np.array([two]), whose)
        for one, two, whose in ((token, other, "token"), (other, token, "other"))
    )
    whose = pl.when(pl.len() > 1).then(pl.lit("both")).otherwise(pl.col("of").first())
    halves = sides.group_by("word", maintain_order=True).agg(pl.sum("contribution") / 2, of=whose)
    return _ranked(halves)


def _contributions(
    background: Background, embedding: Embedding, token: int, others: Ints, whose: str
) -> pl.DataFrame:
    names, parts = embedding.named_parts(token, background)
    length = np.linalg.norm(embedding.token_vectors(np.array([token])))
    values = parts @ mean_direction(embedding, others) / length
    return pl.DataFrame({"word": names, "contribution": values, "of": whose})


def _ranked(table: pl.DataFrame) -> pl.DataFrame:
    return table.sort("contribution", "word", descending=[True, False])
