"""The tokens that were drawn, and where they stand."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from firth.clouds.sampling.drawing import PERIODS, Draw, Population
from firth.clouds.sampling.targets import Target
from firth.corpus.corpus import Corpus
from firth.corpus.metadata.groups import By, Groups, groups_of
from firth.errors import SettingError
from firth.numeric.arrays import Ints


@dataclass(frozen=True, eq=False)
class Sample(Draw):
    """A token is known by its row in `lines`, which are in corpus order."""

    population: Population
    seed: int  # also of every later choice by chance

    def __len__(self) -> int:
        return len(self.places)

    @property
    def corpus(self) -> Corpus:
        return self.population.corpus

    @property
    def target(self) -> Target:
        return self.population.target

    @cached_property
    def population_places(self) -> Ints:
        return self.population.tokens()[0]

    @cached_property
    def is_pooled(self) -> bool:
        """Whether the target is several words."""
        return self.target.is_pooled(self.forms)

    @cached_property
    def metadata_rows(self) -> Ints:
        return self.target.rows_at(self.places)

    @cached_property
    def texts(self) -> Ints:
        """For each token, a number for its document or the text that that is cut from."""
        return self.target.texts_at(self.places)

    @cached_property
    def independent_texts(self) -> Ints:
        """The units of tests and intervals: as `texts`, with a text's copies joined to it."""
        return self.target.independent_texts_at(self.places)

    def groups(self, by: By, step: float | None) -> Groups:
        """Return the group of each row of the target's metadata."""
        return groups_of(self.target.metadata, by, step, periods=PERIODS)

    def rows_of(self, ids: Iterable[str]) -> Ints:
        try:
            return np.array([self._row_of_id[token] for token in ids], np.int64)
        except KeyError as error:
            raise SettingError(
                f"The sample has no token {error}. Ids look like {self.lines['id'][0]!r}."
            ) from None

    @cached_property
    def _row_of_id(self) -> dict[str, int]:
        return {token: row for row, token in enumerate(self.lines["id"])}
