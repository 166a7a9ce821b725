"""The vocabulary, and the layers that are maps over it.

An entry is one combination of form, lemma and tag. A tagger's choice in context is thus a
choice of entry, and one array of tokens and one index serve every layer.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from firth.corpus.sharding import ENTRY
from firth.errors import SettingError, require_choice
from firth.language.normalization import lemmatize, stem
from firth.language.word_classes import CLASSES, classify
from firth.numeric.arrays import Bools, Ints

LAYERS = ("form", "norm", "lemma", "stem", "tag", "type")


class VocabularyBuilder:
    """Merges the shards' lexicons. Entries are numbered in order of first occurrence."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._entries = pl.DataFrame(schema=dict.fromkeys([*ENTRY, "norm", "found"], pl.String))
        self._counts = np.zeros(0, np.int64)

    def add(self, lexicon: pl.DataFrame) -> Ints:
        """Return the entry of each word in a lexicon."""
        new = lexicon.join(
            self._entries, on=ENTRY, how="anti", nulls_equal=True, maintain_order="left"
        )
        new = new.unique(ENTRY, maintain_order=True).select(*ENTRY, "norm")
        self._entries = pl.concat([self._entries, new.with_columns(found=self._lemmas(new))])
        entries = lexicon.join(
            self._entries.select(ENTRY).with_row_index("entry"),
            on=ENTRY,
            how="left",
            nulls_equal=True,
            maintain_order="left",
        )["entry"].to_numpy()
        self._counts = np.concatenate([self._counts, np.zeros(len(new), np.int64)])
        np.add.at(self._counts, entries, lexicon["count"].to_numpy())
        return entries.astype(np.int32)

    def _lemmas(self, new: pl.DataFrame) -> pl.Series:
        if new["lemma"].null_count() == 0:
            return new["lemma"]
        known = self._entries.filter(pl.col("lemma").is_null()).select("norm", "found")
        known = known.filter(pl.col("norm").is_in(new["norm"].implode())).unique("norm")
        fresh = new.join(known, on="norm", how="anti")["norm"].unique()
        known = pl.concat(
            [known, pl.DataFrame({"norm": fresh, "found": lemmatize(fresh, self._lang)})]
        )
        return new.join(known, on="norm", how="left", maintain_order="left")["found"]

    def table(self) -> pl.DataFrame:
        table = self._entries.select(
            "form", "norm", pl.col("found").alias("lemma"), "tag", count=pl.Series(self._counts)
        )
        return table.with_columns(word_class=classify(table, self._lang))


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

    def in_classes(self, *names: str) -> Bools:
        return np.isin(CLASSES, names)[self.classes]


def make_layer(vocabulary: pl.DataFrame, name: str, lang: str) -> Layer:
    values = _values(vocabulary, name, lang)
    entries = pl.DataFrame({"word": values, "count": vocabulary["count"]})
    words = (
        entries.group_by("word")
        .agg(pl.sum("count"))
        .sort("count", "word", descending=[True, False])
    )
    numbered = entries.join(words.with_row_index(), on="word", how="left", maintain_order="left")
    return Layer(
        name,
        words["word"],
        words["count"].to_numpy(),
        numbered["index"].to_numpy().astype(np.int32),
        vocabulary["word_class"].to_physical().to_numpy(),
        vocabulary["count"].to_numpy(),
    )


def _values(vocabulary: pl.DataFrame, name: str, lang: str) -> pl.Series:
    require_choice("layer", name, LAYERS)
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
        raise SettingError("This corpus has no tags. Build it from CoNLL-U, or use another layer.")
    return vocabulary[name].fill_null("_")
