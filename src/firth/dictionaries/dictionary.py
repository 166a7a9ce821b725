"""Looking up a word's senses."""

from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from firth.language.normalization import normalize
from firth.language.word_classes import UNIVERSAL_TAGS

# Taggers part these, and dictionaries mostly do not.
_BROADER = {"PROPN": "NOUN", "AUX": "VERB", "SCONJ": "CCONJ"}
# Hebrew and Arabic dictionaries write the vowels, and texts leave them out.
_VOWEL_POINTS = r"[\p{Mn}&&[\u0591-\u065f]]"


class DictionarySense(NamedTuple):
    """No two senses of a word have one `id`. `pos` is a Universal Dependencies tag."""

    id: str
    pos: str | None
    definition: str
    synonyms: tuple[str, ...]
    examples: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Dictionary:
    """`digest` changes whenever the senses do. `credit` is a sentence for a methods paragraph.

    entries  a row for each sense, with its headword's `key` and the fields of `DictionarySense`
    table    of a user's dictionary: plain text from which `open_dictionary` makes it again
    """

    name: str
    digest: str
    credit: str
    language: str
    entries: pl.LazyFrame
    table: pl.DataFrame | None = None

    def senses(self, lemma: str, pos: str | None = None) -> list[DictionarySense]:
        """Return a lemma's senses in the dictionary's order.

        A `pos` that is a Universal Dependencies tag leaves out the senses that have another.
        """
        key = keys_of(pl.Series([lemma]), self.language).item()
        rows = self.entries.filter(pl.col("key") == key).select(DictionarySense._fields).collect()
        return [
            DictionarySense(label, tag, definition, tuple(synonyms), tuple(examples))
            for label, tag, definition, synonyms, examples in rows.iter_rows()
            if _agree(tag, pos)
        ]


def keys_of(words: pl.Series, language: str) -> pl.Series:
    """Return what is the same in all ways of typing a headword."""
    keys = normalize(words.str.normalize("NFKC"), language).str.replace_all(_VOWEL_POINTS, "")
    return keys.str.replace_all(r"[\s_]+", " ").str.strip_chars().alias("key")


def _agree(tag: str | None, wanted: str | None) -> bool:
    if tag is None or wanted is None or wanted not in UNIVERSAL_TAGS:
        return True
    return _BROADER.get(tag, tag) == _BROADER.get(wanted, wanted)
