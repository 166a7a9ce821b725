"""What a model makes of a sample: a vector for each token that it can place, or distances."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from firth.clouds.context.background import Background
from firth.clouds.context.contexts import Selection
from firth.encoders.sense_encoders import Cuts
from firth.errors import SettingError
from firth.numeric.arrays import Bools, Floats, Ints
from firth.numeric.ranks import cosine_matrix

NO_VECTOR = "its context words are associated with none of the model's dimensions"
# Parts of a vector that belong to no context word, in place of a word's number.
FORM, LIKE_TOKENS, TRANSFORMER, OWN_MODEL = -2, -3, -4, -5
OTHER_PARTS = {
    FORM: "(the target's form)",
    LIKE_TOKENS: "(similar tokens)",
    TRANSFORMER: "(the transformer)",
    OWN_MODEL: "(your model)",
}


class Meanings(ABC):
    """Words and definitions in the space of the tokens."""

    @property
    @abstractmethod
    def lexicon(self) -> tuple[pl.Series, Floats]:
        """The corpus's common words, each with a vector for its usual meaning."""

    @abstractmethod
    def defined(self, lemma: str, definitions: Sequence[str]) -> Floats: ...


class Embedding(ABC):
    """It gives `token_vectors` or else `distances`, and whatever else it can."""

    selection: Selection  # the context words; tokens without any are lost, and it says why
    has_vectors = True
    cuts: Cuts | None = None  # the distances that part senses, if they are the same for all words
    meanings: Meanings | None = None

    @property
    def phrasing(self) -> Embedding:
        """The one in which the patterns inside its clusters are sought."""
        return self

    @property
    def placed(self) -> Ints:
        """The tokens that are not lost."""
        return np.flatnonzero(self.selection.is_placed)

    @property
    def shows_weights(self) -> bool:
        """Whether a reader can learn from the weights of a line's context words."""
        return False

    def token_vectors(self, tokens: Ints) -> Floats:
        raise _no_vectors()

    def distances(self, tokens: Ints) -> Floats:
        return cosine_matrix(self.token_vectors(tokens))

    @abstractmethod
    def word_vectors(self, words: Ints) -> Floats:
        """Return the vectors of some context words."""

    def parts(self, token: int) -> tuple[Ints, Floats]:
        """Return a token's context words, and a row for each; the rows add up to its vector."""
        raise _no_vectors()

    def named_parts(self, token: int, background: Background) -> tuple[list[str], Floats]:
        words, parts = self.parts(token)
        labels = background.labels(np.maximum(words, 0))
        pairs = zip(words.tolist(), labels, strict=True)
        return [OTHER_PARTS.get(word, label) for word, label in pairs], parts

    def vectors_at(self, places: Ints) -> Floats:
        """Return vectors for any tokens of the target, in the sample or not."""
        raise SettingError("This model places only the sample. Use the recommended model.")


class Placing(NamedTuple):
    """What one model makes of the tokens on which all are compared."""

    number: int  # of the model
    selection: Selection
    rows: Ints  # which of those tokens it places
    distances: Floats
    ranks: Ints  # doubled


def without_zero_vectors(selection: Selection, words: Ints, has_vector: Bools) -> Selection:
    """Lose the tokens none of whose context words has a vector."""
    if has_vector.all():
        return selection
    useful = has_vector[np.searchsorted(words, selection.words)]
    alive = np.bincount(selection.tokens[useful], minlength=len(selection.reasons)) > 0
    return selection.keep(alive[selection.tokens], NO_VECTOR)


def _no_vectors() -> SettingError:
    return SettingError(
        "This model has distances only, with no vectors to take apart or compare. "
        "Use the recommended model, or one of the grid."
    )
