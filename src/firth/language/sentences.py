"""Where sentences begin, decided once for each distinct chunk between white space."""

from functools import lru_cache

import numpy as np
import polars as pl
import sentencex

from firth.numeric.arrays import Bools, Ints
from firth.numeric.counting import look_up

_ENDING = r"""[\p{Sentence_Terminal}…][\p{Pe}\p{Pi}\p{Pf}"'_*]*$"""
_LONGEST_ABBREVIATION = 8


def sentence_openers(distinct: pl.Series, ids: Ints, lang: str) -> Bools:
    """Tell for each chunk of a text whether it opens a sentence.

    A full stop ends a sentence unless it closes an abbreviation. Other endings, such as
    `?"` or an ellipsis, do so unless a small letter follows.
    """
    ending = distinct.str.contains(_ENDING).to_numpy()
    candidates = distinct.filter(ending)
    stop = (candidates.str.ends_with(".") & ~candidates.str.ends_with("..")).to_numpy()
    words = candidates.str.extract(r"((?:\p{L}[\p{L}\p{M}.]*|\d+)\.)$").fill_null("")
    short = words.filter(
        stop & words.str.len_chars().is_between(2, _LONGEST_ABBREVIATION).to_numpy()
    )
    abbreviations = [word for word in short.unique().to_list() if _is_abbreviation(word, lang)]

    # A boundary needs the strength of an ending to exceed the resistance of the next chunk.
    strength = np.zeros(len(distinct), np.int32)
    strength[ending] = (1 + stop) * ~words.is_in(abbreviations).to_numpy()
    resistance = distinct.str.contains(r"^[\p{Ll},;]").to_numpy().astype(np.int8)
    opens = np.zeros(len(ids), np.bool_)
    before = look_up(strength, ids[:-1])
    ended = np.flatnonzero(before)
    opens[ended + 1] = before[ended] > resistance[ids[ended + 1]]
    return opens


@lru_cache(maxsize=200_000)
def _is_abbreviation(word: str, lang: str) -> bool:
    return len(sentencex.segment(lang, f"Some words {word} Xyzzy follows")) == 1


def after_ideographic_stops(forms: pl.Series, ids: Ints) -> Ints:
    """Return the tokens that open a sentence in writing that has no space after its stops."""
    stop = forms.is_in(["。", "！", "？", "．", "｡"]).to_numpy()
    if not stop.any():
        return np.zeros(0, np.int64)
    trailing = stop | forms.str.contains(r"^[\p{Pe}\p{Pf}…]$").to_numpy()
    places = np.flatnonzero(look_up(trailing, ids))
    run_ends = places[np.append(np.diff(places) > 1, True)]
    return run_ends[np.searchsorted(run_ends, places[stop[ids[places]]])] + 1
