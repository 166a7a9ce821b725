"""What is needed to compute a study's models. A stored study is read without any of it."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np
import polars as pl

from firth import parallel
from firth.clouds import positional
from firth.clouds.background import Background
from firth.clouds.contexts import Contexts
from firth.clouds.description import Describer
from firth.clouds.embedding import CountEmbedding, Embedding
from firth.clouds.models import GridModel, WindowContext
from firth.clouds.occurrences import concordance_occurrences, corpus_occurrences
from firth.clouds.settings import Settings
from firth.corpus.corpus import Corpus
from firth.corpus.derived import Bundle
from firth.errors import SettingError
from firth.numeric.arrays import Ints

RECOMMENDED = "recommended"
_EMBEDDINGS_KEPT = 10


class Workbench:
    def __init__(
        self, corpus: Corpus, settings: Settings, sample: Bundle, concordance: pl.DataFrame | None
    ) -> None:
        self.corpus, self.settings, self.sample = corpus, settings, sample
        self.concordance = concordance
        self.embed = lru_cache(_EMBEDDINGS_KEPT)(self._make_embedding)
        models = settings.grid.models(parsed=sample["parsed"], target_class=sample["target_class"])
        self.models: dict[str, GridModel] = {model.name(sample["name"]): model for model in models}

    @cached_property
    def contexts(self) -> Contexts:
        corpus, settings, places = self.corpus, self.settings, self.sample["places"]
        background = Background(corpus, settings.layer, settings.grid)
        if self.concordance is None:
            occurrences = corpus_occurrences(corpus, background, settings.words, places)
        else:
            occurrences = concordance_occurrences(corpus, background, self.concordance, places)
        windows = [
            m.context.window for m in self.models.values() if isinstance(m.context, WindowContext)
        ]
        reach = max([positional.REACH, *map(max, windows)])
        return Contexts(occurrences, background, settings.grid, reach)

    @cached_property
    def describer(self) -> Describer:
        return Describer(self.contexts, self.sample["lines"]["target"])

    def resolve(self, name: str | None) -> str:
        """Return a model's full name. The target in front of it may be left out."""
        if name is None or name == RECOMMENDED:
            return RECOMMENDED
        for full in (name, f"{self.sample['name']}.{name}"):
            if full in self.models:
                return full
        raise SettingError(
            f"This study has no model {name!r}. Names look like {next(iter(self.models))}; "
            "the table of models lists them all."
        )

    def rows_of(self, ids: Iterable[str]) -> Ints:
        """Return the places of tokens in the sample."""
        try:
            return np.array([self._row_of_id[token] for token in ids], np.int64)
        except KeyError as error:
            raise SettingError(
                f"The sample has no token {error}. Ids look like {self.sample['lines']['id'][0]!r}."
            ) from None

    def labels(self, words: Ints) -> pl.Series:
        return self.contexts.background.layer.words.gather(words).alias("word")

    @cached_property
    def _row_of_id(self) -> dict[str, int]:
        return {token: row for row, token in enumerate(self.sample["lines"]["id"])}

    def _make_embedding(self, name: str) -> Embedding:
        with parallel.serial_blas():
            if name == RECOMMENDED:
                return positional.PositionalEmbedding.of(self.contexts, self.settings.seed)
            return CountEmbedding.of(self.models[name], self.contexts)
