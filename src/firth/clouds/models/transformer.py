"""Token vectors from a transformer, alone or joined with the position-aware ones."""

import hashlib
import json
from dataclasses import dataclass

import numpy as np
import polars as pl

from firth.clouds.context.occurrences import Occurrences
from firth.clouds.models.embedding import TRANSFORMER, Embedding
from firth.clouds.models.model import Materials, Model
from firth.clouds.models.positional import PositionalModel
from firth.corpus.query.lines import one_line
from firth.corpus.store.derived import DerivedResults
from firth.encoders.hugging_face import LAYERS, read_targets, transformer_version
from firth.encoders.word_pieces import Line
from firth.numeric.arrays import Floats, Ints, unit_rows

REACH = 40
COUNT_WEIGHT = 0.5  # of the position-aware vector, in the recommended model
_FEWEST_OF_A_FORM = 5


class ContextualEncoder:
    """Centres a transformer's vectors on the sample.

    They tell "line" from "lines" before anything else, so half of each spelling's own mean is
    taken off too; with pooled words, all of it.
    """

    def __init__(
        self, name: str, derived: DerivedResults, sample: Occurrences, pooled: bool
    ) -> None:
        self._name, self._derived = name, derived
        raw, forms = self._raw(sample), sample.forms.to_numpy()
        self._centre, share = raw.mean(axis=0), 1 if pooled else 0.5
        self._centres = {
            form: self._centre + share * (raw[forms == form].mean(axis=0) - self._centre)
            for form, count in sample.forms.value_counts().iter_rows()
            if count >= _FEWEST_OF_A_FORM
        }
        self.sample = self._centred(raw, sample)

    def encode(self, occurrences: Occurrences) -> Floats:
        return self._centred(self._raw(occurrences), occurrences)

    def _centred(self, raw: Floats, occurrences: Occurrences) -> Floats:
        centred = raw - [self._centres.get(form, self._centre) for form in occurrences.forms]
        centred[np.linalg.norm(centred, axis=1) < 1e-3] = 1  # when all tokens are alike
        return unit_rows(centred)

    def _raw(self, occurrences: Occurrences) -> Floats:
        lines = _lines(occurrences)
        # Read once, so that copies of a line get the very same vector.
        numbers = {line: number for number, line in enumerate(dict.fromkeys(lines))}
        digest = hashlib.sha256(json.dumps(list(numbers)).encode()).hexdigest()
        key = {"transformer": transformer_version(self._name), "lines": digest}
        stored = self._derived.fetch(
            "contextual", np.ndarray, key, lambda: read_targets(self._name, list(numbers))
        )
        return stored[[numbers[line] for line in lines]]


@dataclass(frozen=True)
class TransformerModel(Model):
    encoder: str
    counted: PositionalModel  # a transformer has no context words, so these describe its clusters

    @property
    def name(self) -> str:
        return "transformer"

    @property
    def description(self) -> str:
        return f"Uses a transformer's vector for the target, read in {REACH} words on each side."

    @property
    def methods(self) -> str:
        return (
            f"The transformer {self.encoder} read {REACH} words on each side of a token, whose "
            f"vector was the mean of its last {LAYERS} layers, centred on the sample."
        )

    @property
    def family(self) -> str:
        return "the transformer"

    def embed(self, materials: Materials) -> Embedding:
        return _TransformerEmbedding(self.encoder, materials.embed(self.counted), materials)


@dataclass(frozen=True)
class JoinedModel(Model):
    """A transformer's vector, and after it the position-aware one."""

    transformer: TransformerModel

    @property
    def name(self) -> str:
        return "joined"

    @property
    def description(self) -> str:
        counted = self.transformer.counted.description
        return f"{counted} It joins that with the transformer’s reading."

    @property
    def methods(self) -> str:
        return (
            f"{self.transformer.counted.methods} {self.transformer.methods} The two vectors were "
            f"joined, the position-aware one with the weight {COUNT_WEIGHT}."
        )

    @property
    def family(self) -> str:
        return "the joined model"

    def embed(self, materials: Materials) -> Embedding:
        models = self.transformer, self.transformer.counted
        return _JoinedEmbedding(*map(materials.embed, models))


class _TransformerEmbedding(Embedding):
    def __init__(self, name: str, counted: Embedding, materials: Materials) -> None:
        self.selection, self._counted, self._materials = counted.selection, counted, materials
        sample, occurrences = materials.sample, materials.contexts.occurrences
        self._encoder = ContextualEncoder(
            name, sample.corpus.derived, occurrences, sample.is_pooled
        )

    def token_vectors(self, tokens: Ints) -> Floats:
        return self._encoder.sample[tokens].astype(np.float64)

    def word_vectors(self, words: Ints) -> Floats:
        return self._counted.word_vectors(words)

    def parts(self, token: int) -> tuple[Ints, Floats]:
        return np.array([TRANSFORMER]), self.token_vectors(np.array([token]))

    def vectors_at(self, places: Ints) -> Floats:
        sample, background = self._materials.sample, self._materials.background
        rows = np.minimum(np.searchsorted(sample.places, places), len(sample) - 1)
        vectors, outside = self._encoder.sample[rows], sample.places[rows] != places
        if outside.any():
            occurrences = sample.target.occurrences(background, places[outside])
            vectors[outside] = self._encoder.encode(occurrences)
        return vectors


class _JoinedEmbedding(Embedding):
    def __init__(self, read: Embedding, counted: Embedding) -> None:
        self.selection, self._read, self._counted = counted.selection, read, counted

    def token_vectors(self, tokens: Ints) -> Floats:
        return _joined(self._read.token_vectors(tokens), self._counted.token_vectors(tokens))

    def word_vectors(self, words: Ints) -> Floats:
        return self._counted.word_vectors(words)

    def parts(self, token: int) -> tuple[Ints, Floats]:
        (whole, read_part), (words, parts) = self._read.parts(token), self._counted.parts(token)
        read = np.vstack([np.zeros((len(words), read_part.shape[1])), read_part])
        return np.r_[words, whole], _joined(read, np.vstack([parts, 0 * parts[:1]]))

    def vectors_at(self, places: Ints) -> Floats:
        vectors = self._read.vectors_at(places), self._counted.vectors_at(places)
        return _joined(*vectors).astype(np.float32)


def _joined(read: Floats, counted: Floats) -> Floats:
    return np.hstack([read, COUNT_WEIGHT * counted]) / np.hypot(1, COUNT_WEIGHT)


def _lines(occurrences: Occurrences) -> list[Line]:
    stream, first, last = occurrences.stream, occurrences.first, occurrences.last
    low, high = stream.document_around(first)
    cuts = (
        stream.spans_at(np.maximum(first - REACH, low))[0],
        stream.spans_at(first)[0],
        stream.spans_at(last)[1],
        stream.spans_at(np.minimum(last + REACH, high - 1))[1],
    )
    parts = {str(k): stream.texts_between(*cuts[k : k + 2]) for k in range(3)}
    return pl.DataFrame(parts).select(one_line(pl.all())).rows()
