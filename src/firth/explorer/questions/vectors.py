"""Questions about word vectors."""

from functools import lru_cache, partial
from typing import NotRequired, TypedDict

import polars as pl

from firth.corpus.corpus import Corpus
from firth.errors import SettingError, require_whole
from firth.explorer.questions.answers import columns, records, square
from firth.explorer.questions.asking import checked_call
from firth.explorer.questions.browsed_tables import BrowsedTable
from firth.explorer.questions.forms import labelling_errors
from firth.explorer.questions.reports import Report, Tool
from firth.explorer.questions.shapes import Column, Numbers
from firth.words.training import stored_vectors
from firth.words.vectors import AnalogyMethod, WordVectors

GIVEN = "given"
_SUGGESTED, _MOST_COMPARED = 10, 60


class Space(TypedDict):
    method: str
    """How the vectors are made, or "given" for those that the server was given."""
    layer: str
    min_count: NotRequired[int | str]


class PlacedWord(TypedDict):
    word: str
    x: float
    y: float
    of: list[str]
    """The words that it is a neighbour of."""


class WordDistances(TypedDict):
    distances: list[Numbers]
    odd: str | None
    same: list[tuple[str, ...]]
    """Pairs of words that have one vector."""


class VectorQuestions:
    def __init__(self, corpus: Corpus, given_vectors: WordVectors | None) -> None:
        self._given_vectors = given_vectors
        self._trained = lru_cache(3)(partial(stored_vectors, corpus))
        self.tools: dict[str, Tool] = {
            "neighbours": partial(checked_call, self._neighbours),
            "analogy": partial(checked_call, self._analogy),
            "shared_contexts": partial(checked_call, self._shared_contexts),
        }

    def neighbours(self, space: Space, word: str) -> list[Column]:
        """Return the nearest few, to fill in forms with. The report of that name has all."""
        return columns(self._vectors(space).similar(word, _SUGGESTED))

    def neighbour_map(self, space: Space, words: list[str], count: int) -> list[PlacedWord]:
        return records(self._vectors(space).map(words, count))

    def word_distances(self, space: Space, words: list[str]) -> WordDistances:
        vectors = self._vectors(space)
        require_whole("The number of words", len(words), 2, _MOST_COMPARED)
        pairs = vectors.compare(words).filter(pl.col("same_vector"))
        return {
            "distances": square(1 - vectors.similarities(words)),
            "odd": vectors.odd_one_out(words)["word"][0] if len(words) > 2 else None,
            "same": pairs.select("word", "other").rows(),
        }

    def _neighbours(self, space: Space, word: str) -> Report:
        table = self._vectors(space).similar(word, 0)
        unlisted = () if table["same_vector"].any() else ("same_vector",)
        return Report({"table": BrowsedTable(table, unlisted=unlisted)})

    def _analogy(
        self, space: Space, words: list[str], method: AnalogyMethod, inputs: bool
    ) -> Report:
        require_whole("The number of words", len(words), 3, 3)
        a, b, c = words
        table = self._vectors(space).analogy(a, b, c, count=0, method=method, include_inputs=inputs)
        return Report({"table": BrowsedTable(table)})

    def _shared_contexts(self, space: Space, word: str, other: str) -> Report:
        vectors = self._vectors({**space, "method": "ppmi"})

        def formulas(rows: pl.DataFrame) -> dict[str, list[str]]:
            sides = {"word": word, "other": other}.items()
            return {
                side: [vectors.formula(name, c) for c in rows["context"]] for side, name in sides
            }

        table = BrowsedTable(vectors.shared_contexts(word, other), formulas)
        total = f"By counts, it is {vectors.similarity(word, other):.2f}."
        return Report({"table": table}, notes=[total])

    def _vectors(self, space: Space) -> WordVectors:
        if space["method"] != GIVEN:
            with labelling_errors("train_vectors", str(list(space.values()))):
                return self._trained(**space)
        if self._given_vectors is None:
            raise SettingError("No vectors were given. Start firth explore with --vectors FILE.")
        return self._given_vectors
