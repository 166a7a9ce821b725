"""Words, punctuation and sentences in raw text."""

import numpy as np
import polars as pl

from firth.language.sentences import after_ideographic_stops, sentence_openers
from firth.language.tokenized import Tokenized, lexicon_of
from firth.numeric.arrays import Ints, join_ranges, offsets_of
from firth.numeric.chunks import Chunks, expand_chunks, split_chunks

_LETTER = r"[\p{L}\p{M}\p{N}]"
_INNER = r"[\p{L}\p{M}\p{N}\x7F]"  # with the filler of a mended line end
# Hyphens, apostrophes, the Catalan middle dot, the soft hyphen and the zero-width joiners.
_JOINER = r"[-‐‑'’·\u00AD\u200C\u200D]"
_INVISIBLE = r"[\s\p{Cf}\p{Cc}]"

# The alternatives cover every character, so a piece starts where the one before it ends.
_PIECE = "|".join(
    [
        r"(?:https?://|www\.)[!-~]*[A-Za-z0-9/]",
        r"[A-Za-z0-9][A-Za-z0-9._+-]{0,63}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+",
        r"(?:\p{L}\p{M}*\.){2,}",
        rf"(?:\d+(?:[.,:]\d+)+{_INNER}*|{_LETTER}{_INNER}*)(?:{_JOINER}\x7F*{_LETTER}{_INNER}*)*",
        _INVISIBLE,
        r"\.{2,}|-{2,}",
        r".\p{M}*",
    ]
)
_PLAIN = r"""^["(]?[\p{L}0-9]+(?:[-'’][\p{L}0-9]+)*(?:[,;:)"]?[,.;:)"]|\.[)"])?$"""
_IS_MARK = np.isin(np.arange(256), list(b',.;:()"'))


def tokenize(text: bytes, lang: str) -> Tokenized:
    """Tokenise UTF-8 text. Hyphenated words, contractions, numbers and addresses stay whole."""
    chunks = split_chunks(_plain_spaces(text))
    distinct = _distinct(chunks)
    spaced, first_piece, starts = _pieces(chunks, distinct)
    interned = split_chunks(spaced)
    ids, token_starts, places = expand_chunks(chunks, first_piece, interned.ids, starts)
    openers = places[sentence_openers(distinct, chunks.ids, lang) | chunks.after_blank_line]
    forms = _distinct(interned)
    openers = np.append(openers, after_ideographic_stops(forms, ids))
    return Tokenized(text, lexicon_of(forms), ids, token_starts, openers[openers < len(ids)])


def _pieces(chunks: Chunks, distinct: pl.Series) -> tuple[bytes, Ints, Ints]:
    """Return the chunks with spaces between their tokens, where each one's tokens begin in that
    list, and each token's offset in its chunk.

    Most chunks are a plain word with a mark or two around it, and need no search.
    """
    data = np.frombuffer(chunks.distinct, np.uint8).copy()
    stops = np.flatnonzero(data == 10)
    begins: Ints = np.r_[0, stops + 1]
    is_plain = distinct.str.contains(_PLAIN).to_numpy()
    opens = np.zeros(len(data), np.bool_)
    firsts, lasts = begins[:-1][is_plain], stops[is_plain] - 1
    lasts = lasts[_IS_MARK[data[lasts]]]
    opens[firsts] = opens[firsts[_IS_MARK[data[firsts]]] + 1] = True
    opens[lasts] = opens[lasts[_IS_MARK[data[lasts - 1]]] - 1] = True
    if len(others := np.flatnonzero(~is_plain)):
        cut = distinct.gather(others).str.extract_all(_PIECE)
        pieces, counts = cut.explode(), cut.list.len().to_numpy()
        offsets = offsets_of(pieces.str.len_bytes().to_numpy())
        hidden = pieces.str.contains(f"^{_INVISIBLE}").to_numpy()
        starts = offsets[:-1] + np.repeat(begins[others] - offsets[offsets_of(counts)[:-1]], counts)
        opens[starts[~hidden]] = True
        data[join_ranges(starts[hidden], (starts + np.diff(offsets))[hidden])] = 32
    starts = np.flatnonzero(opens)
    first_piece = np.searchsorted(starts, begins)
    within = starts - np.repeat(begins[:-1], np.diff(first_piece))
    return np.insert(data, starts[within > 0], 32).tobytes(), first_piece, within


def _distinct(chunks: Chunks) -> pl.Series:
    return pl.Series([chunks.distinct]).cast(pl.String).str.split("\n").explode().head(-1)


def _plain_spaces(text: bytes) -> bytes:
    """Make no-break spaces count as spaces, without moving any byte."""
    data = np.frombuffer(text, np.uint8)
    leads = np.flatnonzero(data[:-1] == 0xC2)
    leads = leads[data[leads + 1] == 0xA0]
    if not len(leads):
        return text
    spaced = data.copy()
    spaced[leads] = spaced[leads + 1] = ord(" ")
    return spaced.tobytes()
