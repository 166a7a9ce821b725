"""A study's models: which they are, and running all of them on the same tokens."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from firth.clouds.models.consensus import ConsensusModel, Tally
from firth.clouds.models.embedding import Embedding, Placing
from firth.clouds.models.grid import Grid
from firth.clouds.models.model import Materials, Model
from firth.clouds.models.positional import PositionalEmbedding, PositionalModel
from firth.clouds.models.readers import is_named, reader_for
from firth.clouds.models.sense_model import SenseModel
from firth.clouds.models.thesis import ThesisModel
from firth.clouds.models.thesis_together import place_together
from firth.clouds.models.transformer import TransformerModel
from firth.clouds.models.users import ModelOutput, RecordedModel
from firth.clouds.sampling.sample import Sample
from firth.errors import SettingError, TooManyTokensError
from firth.numeric.arrays import Ints
from firth.numeric.ranks import doubled_ranks
from firth.system import parallel

RECOMMENDED, PATTERNS = "recommended", "patterns"
MOST_IN_A_GRID = 20_000
# Models are compared on a subsample when tokens are many: all their matrices are held at once.
MOST_COMPARED = {"euclidean": 1000, "mantel": 700, "procrustes": 400}
MOST_CELLS = 220_000_000


class Choice(NamedTuple):
    compared: list[Model]
    recommended: Model
    positional: PositionalModel
    encoder: object  # the version of what reads the lines, if anything does

    @property
    def reach(self) -> int:
        return max(model.reach for model in (*self.compared, self.positional))


def choose_models(
    grid: Grid,
    sample: Sample,
    *,
    has_own_vectors: bool,
    transformer: str | None,
    outputs: Sequence[ModelOutput],
    model_distance: str,
) -> Choice:
    grid.require_usable(is_tagged=sample.corpus.is_tagged, has_own_vectors=has_own_vectors)
    thesis = grid.thesis_models(parsed=sample.parsed, target_class=sample.target_class)
    positional = PositionalModel("own" if has_own_vectors else "SVD")
    spaces = dict.fromkeys([*grid.positional, *["own"] * has_own_vectors])
    reader = reader_for(transformer, sample.corpus.language)
    senses = SenseModel(reader, positional) if reader else None
    counted: list[Model] = [*thesis, *map(PositionalModel, spaces)]
    others: list[Model] = [TransformerModel(senses)] if senses and is_named(transformer) else []
    others += (RecordedModel(output, positional) for output in outputs)
    if grid.consensus:
        size = _most_compared(len(counted) + 1 + len(others), model_distance)
        counted.append(ConsensusModel(tuple(thesis), size))
    taken = {RECOMMENDED, PATTERNS}
    for model in counted + others:
        if model.name in taken:
            raise SettingError(f"Two models are called {model.name}. Give yours another name.")
        taken.add(model.name)
    return Choice(counted + others, senses or positional, positional, reader and reader.version)


class ModelSet(Mapping[str, Model]):
    """The models that are compared, by their full names."""

    def __init__(self, choice: Choice, materials: Materials) -> None:
        self._choice, self.materials, self.sample = choice, materials, materials.sample
        self._named = {f"{self.sample.name}.{model.name}": model for model in choice.compared}
        self._unlisted = {RECOMMENDED: choice.recommended, PATTERNS: choice.positional}
        self.encoder = choice.encoder

    def __getitem__(self, name: str) -> Model:
        """The recommended model and the count model are not listed, but can be looked up."""
        return self._unlisted.get(name) or self._named[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._named)

    def __len__(self) -> int:
        return len(self._named)

    def resolve(self, name: str | None) -> str:
        """Return a model's full name. The target in front of it may be left out."""
        for full in (RECOMMENDED if name is None else name, f"{self.sample.name}.{name}"):
            if full in self:
                return full
        raise SettingError(
            f"This study has no model {name!r}. Names look like {next(iter(self))}; "
            "the table of models lists them all."
        )

    def embed(self, name: str) -> Embedding:
        return self.recommended if name == RECOMMENDED else self.materials.embed(self[name])

    @cached_property
    def recommended(self) -> Embedding:
        return self.materials.embed(self._choice.recommended)

    @property
    def positional(self) -> PositionalEmbedding:
        """The count model, which can read shuffled contexts."""
        embedding = self.materials.embed(self._choice.positional)
        assert isinstance(embedding, PositionalEmbedding)
        return embedding

    @cached_property
    def of_the_grid(self) -> dict[int, ThesisModel]:
        """The models that vote on consensus and stability, by their numbers."""
        return {n: model for n, model in enumerate(self.values()) if isinstance(model, ThesisModel)}

    def require_room(self) -> None:
        if len(self.sample) > MOST_IN_A_GRID:
            raise TooManyTokensError(
                f"The grid of {len(self)} models takes at most {MOST_IN_A_GRID:,} tokens, and this "
                f"sample has {len(self.sample):,}. One cloud of this size does fit: ask for the "
                "model recommended. Or sample fewer."
            )

    def compared(self, order: Ints, model_distance: str = "euclidean") -> Ints:
        """Return the first tokens of an order, as many as all the models can be held for."""
        self.require_room()
        return np.sort(order[: self.most_compared(model_distance)])

    def most_compared(self, model_distance: str) -> int:
        return _most_compared(len(self), model_distance)

    def visit(self, compared: Ints, visitor: Callable[[Placing], None]) -> None:
        """Show each model's distances to `visitor`, from several threads."""
        has_consensus = any(isinstance(model, ConsensusModel) for model in self.values())
        tally = Tally(compared)

        def count_and_visit(placing: Placing) -> None:
            if has_consensus:
                tally.add(placing)
            visitor(placing)

        place_together(self.of_the_grid, self.materials, compared, count_and_visit)
        for number, model in enumerate(self.values()):
            if number in self.of_the_grid:
                continue
            if isinstance(model, ConsensusModel):
                embedding = model.embed_tallied(self.materials, tally)
            else:
                embedding = self.materials.embed(model)
            rows = np.flatnonzero(embedding.selection.is_placed[compared])
            with parallel.serial_blas():
                distances = embedding.distances(compared[rows]) if len(rows) else np.zeros((0, 0))
            visitor(Placing(number, embedding.selection, rows, distances, doubled_ranks(distances)))


def _most_compared(models: int, model_distance: str) -> int:
    return min(MOST_COMPARED[model_distance], int(np.sqrt(MOST_CELLS / models)))
