"""Training word vectors on a corpus."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from firth.corpus.corpus import Corpus, opening
from firth.corpus.layers.views import through
from firth.corpus.metadata.filters import matching_documents
from firth.errors import TooFewTokensError
from firth.numeric.arrays import Floats
from firth.numeric.svd import THOROUGH_PASSES, truncated_svd
from firth.options.shared import FOR_TEXTS
from firth.origins.records import Source, with_origin
from firth.origins.tools import origin_of_call, tool
from firth.system import progress
from firth.system.memory import require_memory
from firth.words.association_rows import ContextCounts, count_contexts
from firth.words.neural import train_network
from firth.words.recipe import NEURAL, Method, Recipe, training_text
from firth.words.vectors import WordVectors

# Someone is waiting for stored vectors, so by default they are the quickest good ones.
QUICKEST: Method = "svd"


@opening
@tool(methods=training_text, usual=FOR_TEXTS, passes_on=Recipe)
def train_vectors(corpus: Corpus, /, **options: Any) -> WordVectors:
    """Return a vector for each word. Defaults follow the corpus's size: see `.settings`.

    The `method` is skipgram or cbow (word2vec); ppmi, whose dimensions are context words; or its
    svd. A `seed` makes word2vec give the same vectors each time, on one core instead of all.

    >>> vectors = firth.train_vectors(tales, method="ppmi")
    >>> vectors.similar("muddy", 3)["word"].to_list()
    ['far', 'bank', 'old']
    """
    return Trainer(corpus, Recipe(**options)).train()


class _Trained(NamedTuple):
    words: pl.DataFrame  # word and count
    array: Floats
    settings: dict[str, Any]


def stored_vectors(corpus: Corpus, *, method: Method | None = None, **options: Any) -> WordVectors:
    """Like `train_vectors`, but trained only once and then kept with the corpus."""
    trainer = Trainer(corpus, Recipe(method=method or QUICKEST, **options))
    recipe = trainer.recipe
    vectors = trainer.train() if recipe.method == "ppmi" else _fetched(trainer)
    vectors.corpus_facts = corpus.facts
    if options.keys() <= {"layer"}:  # all that a command can ask of a corpus
        flags = ["--method", recipe.method, "--layer", recipe.layer]
        vectors.named_by = Source([corpus.facts["path"]], flags, corpus=corpus.facts)
    return with_origin(vectors, origin_of_call("train_vectors", corpus, recipe.to_dict()))


def _fetched(trainer: Trainer) -> WordVectors:
    def train() -> _Trained:
        vectors = trainer.train()
        table = pl.DataFrame({"word": vectors.words, "count": vectors.counts})
        return _Trained(table, vectors.array, vectors.settings)

    stored = trainer.corpus.derived.fetch("vectors", _Trained, trainer.recipe.to_dict(), train)
    words, counts = stored.words
    return WordVectors(
        words.to_list(), stored.array, counts=counts.to_numpy(), settings=stored.settings
    )


class Trainer:
    def __init__(self, corpus: Corpus, recipe: Recipe) -> None:
        self.corpus = through(corpus, recipe.layer)
        self._documents = matching_documents(self.corpus, recipe.where)
        layer = self.layer = self.corpus.layer(recipe.layer, self._documents)
        self.recipe = recipe.suited_to(int(layer.counts[layer.is_word].sum()))
        self.words = np.flatnonzero(layer.is_word & (layer.counts >= self.recipe.min_count))
        if len(self.words) < 2:
            raise TooFewTokensError(
                f"Fewer than two words occur {self.recipe.min_count} times or more. "
                "Lower `min_count`, or add texts."
            )

    def counts(self) -> ContextCounts:
        return count_contexts(self.corpus, self.layer, self.words, self._documents, self.recipe)

    def train(self) -> WordVectors:
        layer, words, explained = self.layer, self.words, None
        if size := self.recipe.dimensions:
            job = f"Training {len(words):,} words in {size:,} dimensions"
            require_memory(
                16.0 * len(words) * size,
                job,
                "About {:.0%} of that would fit: raise `min_count`, or lower `dimensions`.",
            )
        settings = {**self.recipe.to_dict(), "corpus": self.corpus.name}
        if self.recipe.method in NEURAL:
            rows = np.full(len(layer), -1, np.int32)
            rows[words] = np.arange(len(words))
            array, settings["loss"] = train_network(
                self.corpus.stream,
                rows[layer.of_entry],
                layer.counts[words],
                self._documents,
                self.recipe,
            )
        else:
            counts = self.counts()
            array = counts.ppmi()
            associated = np.diff(array.indptr) > 0
            if not associated.any():
                raise TooFewTokensError(
                    "No word occurs with another more often than by chance. "
                    f"Lower {'`shift` or ' * (self.recipe.shift != 1)}`min_count`, or add texts."
                )
            array, words = array[associated], words[associated]
            if self.recipe.method == "ppmi":
                explained = replace(counts, kept=np.flatnonzero(associated))
            else:
                with progress.task("Reducing the dimensions"):
                    left, values = truncated_svd(
                        array, settings["dimensions"], settings["seed"], THOROUGH_PASSES
                    )
                array = left * values ** np.float32(settings["exponent"])
        vectors = WordVectors(
            layer.words.gather(words).to_list(),
            array,
            counts=layer.counts[words],
            contexts=explained.contexts.to_list() if explained else None,
            settings=settings,
        )
        vectors.context_counts = explained
        vectors.corpus_facts = self.corpus.facts
        return vectors
