"""Saying where a token is in terms that outlast a rebuild, and finding it there again."""

import numpy as np
import polars as pl

from firth.corpus.corpus import Corpus
from firth.corpus.label_log import KEY
from firth.corpus.lines import cut_lines
from firth.numeric.arrays import Ints

_CONTEXT_TOKENS = 8
_TELLING_CHARACTERS = 20


def anchors_at(corpus: Corpus, positions: Ints) -> pl.DataFrame:
    """Return the document, character span, form and nearest text of each token."""
    stream = corpus.original.stream
    documents = stream.documents_at(positions)
    starts, _ = stream.spans_at(positions)
    order = np.argsort(starts, kind="stable")
    # Each document is decoded once, from one token to the next.
    opens = np.diff(documents[order], prepend=-1) != 0
    first_bytes = stream.places["first_byte"].to_numpy()[documents[order]]
    gaps = np.where(opens, first_bytes, np.roll(starts[order], 1)), starts[order]
    steps = stream.texts_between(*gaps).str.len_chars().cast(pl.Int64)
    walked = pl.DataFrame({"step": steps, "document": documents[order]})
    characters = walked.select(pl.col("step").cum_sum().over("document")).to_series()
    start = characters.gather(np.argsort(order))
    target = stream.texts_between(*stream.spans_at(positions))
    lines = cut_lines(stream, positions, _CONTEXT_TOKENS, stream.sentence_around(positions))
    return pl.DataFrame(
        {
            "document": corpus.documents["id"].gather(documents),
            "start": start,
            "end": start + target.str.len_chars(),
            "form": corpus.original.vocabulary["norm"].gather(stream.entries_at(positions)),
        }
    ).hstack(lines)


def find_anchors(corpus: Corpus, anchors: pl.DataFrame, among: Ints) -> pl.Series:
    """Return the position that each anchor has now, or null if its text is gone.

    In order of preference: the nearest token of its document with the same text on both sides;
    the one at its old span, if one side still fits; the only one in the corpus with that text.
    """
    sought = _compact(anchors).with_row_index()
    named = corpus.documents["id"].is_in(anchors["document"].implode()).to_numpy()
    near = among[named[corpus.stream.documents_at(among)]]
    found = _compact(anchors_at(corpus, near)).with_columns(place=pl.Series(near))
    places = pl.Series("place", [None] * len(anchors), pl.Int64)

    left, right = (pl.col(side) == pl.col(f"{side}_now") for side in ("left", "right"))
    fits = (left & right) | (left & (pl.col("left") != "")) | (right & (pl.col("right") != ""))
    in_place = sought.join(found, on=KEY, suffix="_now").filter(fits)
    _fill(places, in_place.filter(left & right))
    text = ["form", "left", "right"]
    moved = sought.filter(places.is_null()).join(found, on=["document", *text], suffix="_now")
    nearest = moved.sort((pl.col("start") - pl.col("start_now")).abs(), "place")
    _fill(places, nearest)
    _fill(places, in_place)
    lengths = pl.col("left").str.len_chars() + pl.col("right").str.len_chars()
    rest = sought.filter(places.is_null(), lengths >= _TELLING_CHARACTERS)
    if len(rest):
        stream = corpus.original.stream
        lines = _compact(cut_lines(stream, among, _CONTEXT_TOKENS, stream.sentence_around(among)))
        lines = lines.with_columns(place=pl.Series(among))
        unique = lines.unique(["left", "target", "right"], keep="none")
        _fill(places, rest.join(unique, on=["left", "target", "right"]))
    return places


def _fill(places: pl.Series, pairs: pl.DataFrame) -> None:
    """Give each anchor that has no place yet the first that is offered."""
    first = pairs.filter(places.gather(pairs["index"]).is_null()).unique("index", keep="first")
    first = first.sort("index")
    places.scatter(first["index"], first["place"])


def _compact(lines: pl.DataFrame) -> pl.DataFrame:
    """Lines may have been wrapped anew."""
    return lines.with_columns(pl.col("left", "right").str.replace_all(r"\s", ""))
