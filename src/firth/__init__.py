"""Firth shows how words are used: from raw texts to token clouds."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from firth.errors import FirthError
from firth.version import __version__

if TYPE_CHECKING:
    from firth.clouds.cloud import Cloud
    from firth.clouds.grid import Grid
    from firth.clouds.ranking import rank_words
    from firth.clouds.senses import Senses
    from firth.clouds.study import Study, study
    from firth.corpus.building import build
    from firth.corpus.corpus import Corpus, load
    from firth.corpus.inspection import merged_forms, normalize, suspect_lemmas
    from firth.corpus.layers import add_layer, remove_layer
    from firth.corpus.matrix import LabelledMatrix
    from firth.plots.series import plot_shares
    from firth.plots.words import plot_neighbours
    from firth.stats.concordance import concordance
    from firth.stats.frequency import frequencies
    from firth.words.cooccurrence import associations, cooccurrences
    from firth.words.evaluation import evaluate_vectors
    from firth.words.shifts import align_vectors, vector_shifts
    from firth.words.training import train_vectors
    from firth.words.vector_reading import read_vectors
    from firth.words.vectors import WordVectors

# Imported on first use, so that `firth --help` does not wait for NumPy and Polars.
_HOMES = {
    "Cloud": "clouds.cloud",
    "evaluate_vectors": "words.evaluation",
    "align_vectors": "words.shifts",
    "vector_shifts": "words.shifts",
    "plot_neighbours": "plots.words",
    "Senses": "clouds.senses",
    "rank_words": "clouds.ranking",
    "plot_shares": "plots.series",
    "Corpus": "corpus.corpus",
    "Grid": "clouds.grid",
    "LabelledMatrix": "corpus.matrix",
    "Study": "clouds.study",
    "add_layer": "corpus.layers",
    "merged_forms": "corpus.inspection",
    "normalize": "corpus.inspection",
    "remove_layer": "corpus.layers",
    "suspect_lemmas": "corpus.inspection",
    "associations": "words.cooccurrence",
    "build": "corpus.building",
    "concordance": "stats.concordance",
    "cooccurrences": "words.cooccurrence",
    "frequencies": "stats.frequency",
    "load": "corpus.corpus",
    "study": "clouds.study",
    "WordVectors": "words.vectors",
    "read_vectors": "words.vector_reading",
    "train_vectors": "words.training",
}

__all__ = [
    "Cloud",
    "Corpus",
    "FirthError",
    "Grid",
    "LabelledMatrix",
    "Senses",
    "Study",
    "WordVectors",
    "__version__",
    "add_layer",
    "align_vectors",
    "associations",
    "build",
    "concordance",
    "cooccurrences",
    "evaluate_vectors",
    "frequencies",
    "load",
    "merged_forms",
    "normalize",
    "plot_neighbours",
    "plot_shares",
    "rank_words",
    "read_vectors",
    "remove_layer",
    "study",
    "suspect_lemmas",
    "train_vectors",
    "vector_shifts",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'firth' has no attribute {name!r}")
    return getattr(import_module(f"firth.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
