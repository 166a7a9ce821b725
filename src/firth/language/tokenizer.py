"""Words, punctuation and sentences in raw text."""

import numpy as np
import polars as pl

from firth.language.sentences import after_ideographic_stops, sentence_openers
from firth.language.tokenized import Tokenized, lexicon_of
from firth.numeric.arrays import offsets_of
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


def tokenize(text: bytes, lang: str) -> Tokenized:
    """Tokenise UTF-8 text. Hyphenated words, contractions, numbers and addresses stay whole."""
    chunks = split_chunks(_plain_spaces(text))
    distinct = _distinct(chunks)
    cut = distinct.str.extract_all(_PIECE)
    pieces = cut.explode() if len(cut) else distinct

    sizes, counts = pieces.str.len_bytes().to_numpy(), cut.list.len().to_numpy()
    offsets, first_piece = offsets_of(sizes), offsets_of(counts)
    starts = offsets[:-1] - np.repeat(offsets[first_piece[:-1]], counts)
    visible = ~pieces.str.contains(f"^{_INVISIBLE}").to_numpy()
    interned = split_chunks(pieces.filter(visible).str.join(" ").item().encode())
    ids, token_starts, places = expand_chunks(
        chunks, offsets_of(visible)[first_piece], interned.ids, starts[visible]
    )
    openers = places[sentence_openers(distinct, chunks.ids, lang) | chunks.after_blank_line]
    forms = _distinct(interned)
    openers = np.append(openers, after_ideographic_stops(forms, ids))
    return Tokenized(text, lexicon_of(forms), ids, token_starts, openers[openers < len(ids)])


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
