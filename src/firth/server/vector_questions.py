"""Questions about word vectors."""

from functools import cached_property, lru_cache
from typing import Any

import polars as pl

from firth.errors import SettingError, require_whole
from firth.server.answers import Json, columns, records, square
from firth.server.studies import StudyQuestions
from firth.words.training import stored_vectors
from firth.words.vectors import WordVectors

GIVEN = "given"
_NEIGHBOURS, _MOST_COMPARED, _MOST_CONTEXTS = 100, 60, 300


class VectorQuestions(StudyQuestions):
    """`space` is a method and a layer."""

    def neighbours(self, space: Json, word: str) -> Json:
        return columns(self._vectors(space).similar(word, _NEIGHBOURS))

    def neighbour_map(self, space: Json, words: list[str], count: int) -> Json:
        return records(self._vectors(space).map(words, count))

    def analogy(self, space: Json, words: list[str], method: str, inputs: bool) -> Json:
        require_whole("The number of words", len(words), 3, 3)
        a, b, c = words
        return columns(
            self._vectors(space).analogy(a, b, c, count=20, method=method, include_inputs=inputs)
        )

    def word_distances(self, space: Json, words: list[str]) -> Json:
        vectors = self._vectors(space)
        require_whole("The number of words", len(words), 2, _MOST_COMPARED)
        pairs = vectors.compare(words).filter(pl.col("same_vector"))
        return {
            "distances": square(1 - vectors.similarities(words)),
            "odd": vectors.odd_one_out(words)["word"][0] if len(words) > 2 else None,
            "same": pairs.select("word", "other").rows(),
        }

    def shared_contexts(self, space: Json, word: str, other: str) -> Json:
        vectors = self._vectors({**space, "method": "ppmi"})
        table = vectors.shared_contexts(word, other).head(_MOST_CONTEXTS)
        formulas = [[vectors.formula(w, c) for w in (word, other)] for c in table["context"]]
        return {
            "similarity": vectors.similarity(word, other),
            "table": columns(table),
            "formulas": formulas,
        }

    def _vectors(self, space: Json) -> WordVectors:
        if space["method"] != GIVEN:
            return self._trained(space["method"], space["layer"])
        if self.given_vectors is None:
            raise SettingError("No vectors were given. Start firth explore with --vectors FILE.")
        return self.given_vectors

    @cached_property
    def _trained(self) -> Any:
        return lru_cache(3)(
            lambda method, layer: stored_vectors(self._corpus, method=method, layer=layer)
        )
