"""The position-aware model, which is the recommended one where no sense model is."""

from dataclasses import dataclass

import numpy as np

from firth.clouds.context.word_spaces import DENSE
from firth.clouds.models.embedding import Embedding, without_zero_vectors
from firth.clouds.models.model import Materials, Model
from firth.clouds.models.positional_encoder import NEAR, REACH, TOKENS_A_BLOCK, Encoder, Windows
from firth.numeric.arrays import Floats, Ints, distinct
from firth.system import parallel


@dataclass(frozen=True)
class PositionalModel(Model):
    space: str  # one of DENSE

    @property
    def name(self) -> str:
        return f"positional.LENGTH{self.space}"

    @property
    def description(self) -> str:
        uses = f"Uses the topic of {REACH} words on each side, and the words just left and right."
        return uses if self.space == "SVD" else f"{uses} It compares them by {DENSE[self.space]}."

    @property
    def methods(self) -> str:
        return (
            "In the position-aware model, a token's vector joined weighted sums of word vectors "
            f"for the topic ({REACH} words on each side), the phrase, and the {NEAR} words to the "
            "left and to the right, and leaned towards those of the most similar tokens. For the "
            f"words we used {DENSE[self.space]}."
        )

    @property
    def family(self) -> str:
        return "the position-aware model"

    @property
    def parameters(self) -> dict[str, object]:
        return {"base": "positional", "length": self.space}

    @property
    def reach(self) -> int:
        return REACH

    def embed(self, materials: Materials) -> PositionalEmbedding:
        with parallel.serial_blas():
            return PositionalEmbedding(materials, materials.word_space(self.space))


class PositionalEmbedding(Embedding):
    def __init__(self, materials: Materials, space: Floats) -> None:
        sample, contexts, self._materials = materials.sample, materials.contexts, materials
        pool = self._windows_at(sample.pool)
        self.encoder = Encoder(pool, materials.background, space, not sample.is_pooled)
        self.windows = Windows.of(contexts)
        weights = np.zeros(contexts.words.shape)
        weights[:, np.abs(contexts.offsets) <= REACH] = self.encoder.total_weights(self.windows)
        selection = contexts.in_window((REACH, REACH), bound=False, weights=weights)
        selection = selection.keep(selection.weights > 0, "only distant function words surround it")
        words = distinct(selection.words)
        self.selection = without_zero_vectors(
            selection, words, np.asarray(space[words].any(axis=1))
        )
        # Clustering, tests and explanations all ask for the same tokens of a small sample.
        self._kept: dict[bytes, Floats] = {}

    def token_vectors(self, tokens: Ints) -> Floats:
        vectors = self._kept.get(key := tokens.tobytes())
        if vectors is None:
            vectors = self.encoder.encode(self.windows.take(tokens))
            if not self._kept and len(tokens) <= TOKENS_A_BLOCK:
                self._kept[key] = vectors
        return vectors.astype(np.float64)

    def word_vectors(self, words: Ints) -> Floats:
        return self.encoder.space[words].astype(np.float64)

    def parts(self, token: int) -> tuple[Ints, Floats]:
        return self.encoder.parts(self.windows.take(slice(token, token + 1)))

    def vectors_at(self, places: Ints) -> Floats:
        return self.encoder.encode(self._windows_at(places))

    def _windows_at(self, places: Ints) -> Windows:
        return Windows.of(self._materials.contexts_at(places, REACH))
