"""The vocabulary, and the layers that are maps over it.

An entry is one combination of form, lemma and tag. A tagger's choice in context is thus a
choice of entry, and one array of tokens and one index serve every layer.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from firth.errors import SettingError
from firth.language.normalization import lemmatize, stem
from firth.language.tokenized import ENTRY
from firth.language.word_classes import CLASSES, REMOVED, classify
from firth.numeric.arrays import Bools, Ints

LAYERS = ("form", "norm", "lemma", "stem", "tag", "type")


class VocabularyBuilder:
    """Merges the shards' lexicons. Entries are numbered in order of first occurrence."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._entries = pl.DataFrame(schema=dict.fromkeys(["key", *ENTRY, "norm"], pl.String))
        self._lemmas = pl.DataFrame(schema=dict.fromkeys(["norm", "found"], pl.String))
        self._counts = np.zeros(0, np.int64)

    def add(self, lexicon: pl.DataFrame) -> Ints:
        """Return the entry of each word in a lexicon."""
        key = pl.concat_str(pl.col(ENTRY).fill_null(""), separator="\t")
        lexicon = lexicon.with_columns(key=key)
        known = _places(lexicon["key"], self._entries["key"])
        unseen = lexicon.filter(known.is_null())
        new = unseen.unique("key", maintain_order=True).select(self._entries.columns)
        entries = known.fill_null(0).to_numpy().astype(np.int32)
        entries[known.is_null()] = _places(unseen["key"], new["key"]) + len(self._entries)
        self._entries = pl.concat([self._entries, new])
        self._counts = np.concatenate([self._counts, np.zeros(len(new), np.int64)])
        np.add.at(self._counts, entries, lexicon["count"].to_numpy())

        # Lemmas are found now, while other threads work on the next shards.
        raw = new.filter(pl.col("lemma").is_null()).select("norm").unique()
        norms = raw.join(self._lemmas, on="norm", how="anti")["norm"]
        found = pl.DataFrame({"norm": norms, "found": lemmatize(norms, self._lang)})
        self._lemmas = pl.concat([self._lemmas, found])
        return entries

    @property
    def lemmatised(self) -> bool:
        """Whether any word came without a lemma."""
        return len(self._lemmas) > 0

    def table(self) -> pl.DataFrame:
        table = self._entries.join(
            self._lemmas, on="norm", how="left", maintain_order="left"
        ).select(
            "form",
            "norm",
            pl.coalesce("lemma", "found"),
            "tag",
            "surface",
            count=pl.Series(self._counts),
        )
        return table.with_columns(word_class=classify(table, self._lang))


def _places(values: pl.Series, among: pl.Series) -> pl.Series:
    """Return where each value stands among distinct ones, or null."""
    numbered = among.to_frame("value").with_row_index()
    return values.to_frame("value").join(numbered, on="value", how="left", maintain_order="left")[
        "index"
    ]


@dataclass(frozen=True, eq=False)
class Layer:
    """The words of a layer, commonest first and ties in code-point order."""

    name: str
    words: pl.Series
    counts: Ints
    of_entry: Ints  # for each vocabulary entry, its word
    _entry_classes: Ints
    _entry_counts: Ints

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def classes(self) -> Ints:
        """For each word, the place in CLASSES of the class that most of its tokens have."""
        best, most = np.zeros(len(self), np.uint8), np.zeros(len(self))
        for code in np.flatnonzero(np.bincount(self._entry_classes)):
            chosen = self._entry_classes == code
            votes = np.bincount(self.of_entry[chosen], self._entry_counts[chosen], len(self))
            best[votes > most], most = code, np.maximum(votes, most)
        return best

    @property
    def is_word(self) -> Bools:
        """Which words are neither punctuation nor removed by the user's choice."""
        return ~self.in_classes("PUNCT", REMOVED)

    def in_classes(self, *names: str) -> Bools:
        return np.isin(CLASSES, names)[self.classes]


def make_layer(vocabulary: pl.DataFrame, name: str, values: pl.Series) -> Layer:
    entries = pl.DataFrame({"word": values, "count": vocabulary["count"]})
    words = (
        entries.group_by("word")
        .agg(pl.sum("count"))
        .sort("count", "word", descending=[True, False])
    )
    return Layer(
        name,
        words["word"],
        words["count"].to_numpy(),
        _places(values, words["word"]).to_numpy().astype(np.int32),
        vocabulary["word_class"].to_physical().to_numpy(),
        vocabulary["count"].to_numpy(),
    )


def layer_values(vocabulary: pl.DataFrame, name: str, lang: str) -> pl.Series:
    if name in vocabulary and name != "tag":
        return vocabulary[name]
    if name == "type":
        joined = pl.concat_str("lemma", "tag", separator="/", ignore_nulls=True)
        return vocabulary.select(joined).to_series()
    if name == "stem":
        stems = stem(vocabulary["norm"], lang)
        if stems is None:
            raise SettingError(
                f"There is no stemmer for the language {lang!r}. Use the layer norm."
            )
        return stems
    if name == "tag" and not vocabulary["tag"].count():
        raise SettingError("This corpus has no tags. Build it with --tagger, or use another layer.")
    return vocabulary[name].fill_null("_")
