"""Word vectors, and the questions that they answer."""

import unicodedata
import zlib
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import Annotated, Any, Literal, NamedTuple, get_args

import numpy as np
import polars as pl

from firth.corpus.query.spelling import spelled_like
from firth.errors import SettingError, UnknownWordError, require_choice, require_whole
from firth.numeric.analogies import multiplied_score
from firth.numeric.arrays import Floats, Ints, Sparse, row_lengths, unit_rows
from firth.options.declaration import UNSAVED, Option
from firth.origins.records import Provenance, Source
from firth.origins.sentences import paragraph
from firth.origins.tables import Settings
from firth.origins.tools import tool
from firth.system.extras import import_extra
from firth.system.files import PathLike, forcing, made_from
from firth.words import vector_reports as reports
from firth.words.association_rows import ContextCounts
from firth.words.neighbourhoods import MOST_MAPPED, map_neighbours
from firth.words.vector_writing import Written, write_vectors

type Metric = Literal["cosine", "euclidean"]
Word = Annotated[str, Option("A word.", argument=True, metavar="WORD")]
Words = Annotated[Sequence[str], Option("Some words.", argument=True, metavar="WORD...")]
Count = Annotated[int, Option("How many words; 0 gives all.", flags=("--top",), is_stated=True)]
AnalogyMethod = Annotated[
    Literal["additive", "multiplicative"],
    Option("Solve analogies by 3CosMul.", flags=("--multiplicative",), switch="multiplicative"),
]
_SAME = 1e-5


class VectorTable(NamedTuple):
    """Vectors as they are stored with a corpus, or in the cache."""

    words: pl.DataFrame
    array: Floats


def _themselves(given: Settings) -> Source:
    return source_of({"": given["self"]})


class WordVectors:
    """Made by `train_vectors` and `read_vectors`.

    words     a list, commonest first where that is known
    array     a row for each word; for the method ppmi, a SciPy sparse matrix
    contexts  for ppmi, the word or relation that each column stands for
    counts    each word's frequency, if known
    settings  how they were made
    """

    def __init__(
        self,
        words: Sequence[str],
        array: Floats | Sparse,
        *,
        counts: Ints | None = None,
        contexts: Sequence[str] | None = None,
        settings: dict[str, Any] | None = None,
    ) -> None:
        if len(array.shape) != 2 or array.shape[0] != len(words) or not len(words):
            raise SettingError(f"{len(words):,} words do not fit an array of shape {array.shape}.")
        self.array: Any = array
        self.words, self.counts = list(words), counts
        self.contexts = None if contexts is None else list(contexts)
        self.settings = settings or {}
        self.context_counts: ContextCounts | None = None
        self.named_by: Source | None = None  # their file or their corpus, if a command can open it
        self.corpus_facts: Mapping[str, Any] = {}

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        kind = self.settings.get("method") or self.settings.get("source", "given")
        return f"<WordVectors ({kind}): {len(self):,} words, {self.array.shape[1]:,} dimensions>"

    def __contains__(self, word: str) -> bool:
        return self._find(word) is not None

    def __getitem__(self, word: str) -> Floats:
        return self.rows([self.place(word)])[0]

    def place(self, word: str) -> int:
        """Return a word's row. One that is not there as typed is sought in lower case."""
        place = self._find(word)
        if place is None:
            ranks = np.arange(len(self), 0, -1)
            alike = spelled_like(word, pl.Series(self.words), ranks)
            rare = self.settings.get("min_count", 1) > 1
            hint = (
                f" A word needs {self.settings['min_count']} occurrences for one." if rare else ""
            )
            error = UnknownWordError(f'There is no vector for "{word[:80]}".{hint}', alike)
            error.word = word
            raise error
        if not self.lengths[place]:
            raise UnknownWordError(f'The vector of "{word}" is all zeros, and so like no other.')
        return place

    def places(self, words: Sequence[str]) -> Ints:
        """Return the row of each word, or -1 for one that has none."""
        return np.array([-1 if row is None else row for row in map(self._find, words)], np.int64)

    def rows(self, places: Sequence[int] | Ints | slice) -> Floats:
        """Return some vectors as a dense array."""
        chosen = self.array[places]
        return np.array(chosen) if self.is_dense else chosen.toarray()

    def units(self, places: Ints) -> Any:
        """Return some vectors at unit length, dense or sparse as they are kept."""
        scales = 1 / np.maximum(self.lengths[places], 1e-30)[:, None]
        chosen = self.array[places]
        return chosen * scales if self.is_dense else chosen.multiply(scales).tocsr()

    @property
    def is_dense(self) -> bool:
        return isinstance(self.array, np.ndarray)

    @cached_property
    def lengths(self) -> Floats:
        if self.is_dense:
            return row_lengths(self.array)
        return np.sqrt(np.asarray(self.array.power(2).sum(axis=1)).ravel())

    def similarity(self, word: str, other: str) -> float:
        """Return the cosine. If it is 1, `share_vector` tells whether that means anything."""
        return float(self.similarities([word, other])[0, 1])

    def similarities(self, words: Sequence[str]) -> Floats:
        """Return the cosines between all pairs of some words."""
        units = unit_rows(self.rows([self.place(word) for word in words]).astype(np.float64))
        return np.clip(units @ units.T, -1, 1)

    def distance(self, word: str, other: str, *, metric: Metric = "cosine") -> float:
        require_choice("metric", metric, get_args(Metric.__value__))
        if metric == "cosine":
            return 1 - self.similarity(word, other)
        return float(np.linalg.norm(self[word] - self[other]))

    def share_vector(self, word: str, other: str) -> bool:
        """Tell whether two different words have one vector, as in a table pruned for size."""
        return self.place(word) != self.place(other) and np.array_equal(self[word], self[other])

    @tool(methods=reports.pairs_text, returns=reports.PAIRS, reads=_themselves)
    def compare(self, words: Words) -> pl.DataFrame:
        """Return word, other, similarity, euclidean and same_vector for all pairs."""
        if len(words) < 2:
            raise SettingError("Give at least two words to compare.")
        first, second = np.triu_indices(len(words), 1)
        pairs = list(combinations(words, 2))
        return pl.DataFrame(pairs, ["word", "other"], orient="row").with_columns(
            similarity=pl.Series(self.similarities(words)[first, second]),
            euclidean=pl.Series([self.distance(*pair, metric="euclidean") for pair in pairs]),
            same_vector=pl.Series([self.share_vector(*pair) for pair in pairs]),
        )

    @tool(methods=reports.neighbours_text, returns=reports.NEIGHBOURS, reads=_themselves)
    def similar(
        self,
        word: Words | str,
        count: Count = 10,
        *,
        metric: Annotated[Metric, Option("How nearness is measured.")] = "cosine",
    ) -> pl.DataFrame:
        """Return the nearest words to one, or to the mean of several.

        Columns: word, similarity (with the metric euclidean: distance) and same_vector, which
        marks words that merely share the vector.
        """
        places = [self.place(each) for each in ([word] if isinstance(word, str) else word)]
        if not places:
            raise SettingError("No word was given.")
        given = self.rows(places)
        if metric == "cosine":
            table, best = self._best(self._cosines(unit_rows(given).mean(axis=0)), places, count)
        else:
            centre = given.mean(axis=0)
            squares = self.lengths**2 - 2 * (self.array @ centre) + centre @ centre
            table, best = self._best(-np.sqrt(np.maximum(squares, 0)), places, count)
            table = table.select("word", distance=-pl.col("similarity"))
        close = np.abs(self.lengths[best] / self.lengths[places[0]] - 1) < _SAME
        same = [
            near and np.array_equal(self.rows([place])[0], given[0])
            for place, near in zip(best.tolist(), close.tolist(), strict=True)
        ]
        return table.with_columns(same_vector=pl.Series(same, dtype=pl.Boolean))

    @tool(methods=reports.analogy_text, returns=reports.ANSWERS, reads=_themselves)
    def analogy(
        self,
        a: Annotated[str, Option("Such as man.", argument=True, metavar="A")],
        b: Annotated[str, Option("Such as king.", argument=True, metavar="B")],
        c: Annotated[str, Option("Such as woman.", argument=True, metavar="C")],
        *,
        count: Count = 10,
        method: AnalogyMethod = "additive",
        include_inputs: Annotated[bool, Option("Let the three words be answers.")] = False,
    ) -> pl.DataFrame:
        """Answer "a is to b as c is to what?": `analogy("man", "king", "woman")`.

        Additive is the cosine with b - a + c, each of unit length; multiplicative is 3CosMul
        (Levy and Goldberg 2014). The three words are left out, since one of them often wins.
        """
        places = [self.place(word) for word in (a, b, c)]
        units = unit_rows(self.rows(places))
        if method == "additive":
            scores = self._cosines(units[1] - units[0] + units[2])
        else:
            scores = multiplied_score(*map(self._cosines, units))
        return self._best(scores, [] if include_inputs else places, count)[0]

    @tool(methods=reports.oddest_text, returns=reports.ODDEST, reads=_themselves)
    def odd_one_out(self, words: Words) -> pl.DataFrame:
        """Return each word's mean similarity to the others, the oddest first."""
        if len(words) < 3:
            raise SettingError("Give at least three words, of which one may be odd.")
        means = (self.similarities(words).sum(axis=1) - 1) / (len(words) - 1)
        return pl.DataFrame({"word": words, "similarity": means}).sort("similarity", "word")

    @tool(methods=reports.shared_contexts_text, returns=reports.SHARED_CONTEXTS, reads=_themselves)
    def shared_contexts(self, word: Word, other: Word) -> pl.DataFrame:
        """Return the contexts of both words, with their PPMI and their part in the cosine."""
        if self.contexts is None:
            raise SettingError(
                "The dimensions of these vectors mean nothing on their own. "
                "Train with the method ppmi to see shared contexts."
            )
        first, second = self[word], self[other]
        parts = first * second / (np.linalg.norm(first) * np.linalg.norm(second))
        table = {"context": self.contexts, "word": first, "other": second, "contribution": parts}
        shared = pl.DataFrame(table).filter(pl.col("contribution") > 0)
        return shared.sort("contribution", descending=True, maintain_order=True)

    def formula(self, word: str, context: str) -> str:
        """Return the calculation of one PPMI value, with the real counts."""
        if self.context_counts is None or self.contexts is None:
            raise SettingError("Only vectors just trained with the method ppmi know their counts.")
        if context not in self.contexts:
            raise UnknownWordError(f'"{context}" is no context of these vectors.')
        return self.context_counts.formula(self.place(word), self.contexts.index(context))

    @tool(methods=reports.map_text, returns=reports.MAP, reads=_themselves)
    def map(
        self,
        words: Words | str,
        count: Annotated[
            int, Option("How many neighbours of each.", low=1, flags=("--top",), is_stated=True)
        ] = 30,
    ) -> pl.DataFrame:
        """Lay out some words and the `count` nearest of each: word, x, y, and whose it is."""
        words = [words] if isinstance(words, str) else words
        given = list(dict.fromkeys(self.words[self.place(word)] for word in words))
        require_whole("The number of words on a map", len(given) * (count + 1), 2, MOST_MAPPED)
        links: dict[str, list[str]] = {word: [] for word in given}
        for word in given:
            for other in self.similar(word, count)["word"]:
                links.setdefault(other, []).append(word)
        return map_neighbours(links, self.similarities(list(links)))

    def save(self, path: PathLike, *, format: str | None = None, force: bool = False) -> None:
        """Write .npz (with settings and counts), .vec or .txt (word2vec text) or .bin (binary).

        .gz, .bz2 or .xz may follow. `format` may also be "glove", or "projector" for a folder.
        """
        with forcing(force), made_from(self):
            parts = self.words, self.array, self.counts, self.contexts, self.settings
            write_vectors(Written(*parts), path, format)

    def as_file(self) -> Source:
        """Return the file that a printed command reads them from, and the commands that make it."""
        if self.named_by and not self.named_by.corpus:
            return self.named_by
        if not isinstance(origin := getattr(self, "origin", None), Provenance):
            return Source([UNSAVED])
        # Two sets in one command need two names, even if they were trained alike.
        mark = zlib.crc32(origin.command.encode() + self.rows([0]).tobytes())
        return origin.saved_as(f"vectors-{mark:08x}.npz")

    def to_gensim(self) -> Any:
        """Return `gensim.models.KeyedVectors`."""
        models = import_extra("gensim.models", package="gensim", purpose="Handing over to gensim")
        keyed = models.KeyedVectors(self.array.shape[1])
        keyed.add_vectors(self.words, self.dense("gensim"))
        return keyed

    def to_torch(self, *, freeze: bool = False) -> Any:
        """Return a `torch.nn.Embedding` of a copy; `place` gives a word's index in it."""
        torch = import_extra("torch", package="torch", purpose="An embedding layer")
        weights = torch.from_numpy(np.array(self.dense("PyTorch"), np.float32))
        return torch.nn.Embedding.from_pretrained(weights, freeze=freeze)

    def dense(self, purpose: str) -> Floats:
        if not self.is_dense:
            raise SettingError(
                f"PPMI vectors have a dimension for every word, too many for {purpose}. "
                "Train with the method svd."
            )
        return self.array

    @cached_property
    def _places(self) -> dict[str, int]:
        return dict(zip(reversed(self.words), range(len(self) - 1, -1, -1), strict=True))

    def _find(self, word: str) -> int | None:
        typed = unicodedata.normalize("NFC", word).strip().replace("’", "'")
        spellings = (word, typed, typed.lower(), typed.replace(" ", "_"))
        return next((self._places[each] for each in spellings if each in self._places), None)

    def _cosines(self, vector: Floats) -> Floats:
        scale = self.lengths * np.linalg.norm(vector)
        return np.clip(self.array @ vector / np.where(scale > 0, scale, np.inf), -1, 1)

    def _best(self, scores: Floats, without: list[int], count: int) -> tuple[pl.DataFrame, Ints]:
        scores[without] = scores[self.lengths == 0] = -np.inf
        count = min(count or len(self), len(self))
        best = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
        best = best[np.argsort(-scores[best], kind="stable")][:count]
        best = best[np.isfinite(scores[best])]
        words = pl.Series([self.words[place] for place in best.tolist()], dtype=pl.String)
        return pl.DataFrame({"word": words, "similarity": scores[best].astype(np.float64)}), best


def source_of(named: Mapping[str, WordVectors]) -> Source:
    """Return how a command names some sets of vectors, and how a paper describes them."""
    first, *others = named.values()
    sources = [vectors.named_by or vectors.as_file() for vectors in named.values()]
    whence = (
        paragraph("The vectors", name and f"“{name}”", f"were {reports.whence(vectors.settings)}.")
        for name, vectors in named.items()
    )
    recipes = reports.recipes_text({name: vectors.settings for name, vectors in named.items()})
    return Source(
        [word for source in sources for word in source.arguments],
        next((source.flags for source in sources if source.flags), ()),
        paragraph(*whence, recipes),
        {} if others else first.corpus_facts,
        before=[words for source in sources for words in source.before],
    )
