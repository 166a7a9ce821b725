"""Everything that decides the result of a study, declared once.

A field's `Option` makes it an option of `firth.study`, a flag and, with a label, a field of the
page's Settings. Its `Stage` says which stored results and which of the page's answers it changes.
What `origins.py` does not say of it in a methods paragraph is `Told`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from enum import IntEnum, auto
from typing import Annotated, Any, Literal, get_args

from firth.clouds.cloud.clustering import PLAIN, Clustering
from firth.clouds.cloud.geometry import Projection
from firth.clouds.cloud.sense_clusters import LEVELS
from firth.clouds.models.grid import Grid
from firth.clouds.models.grid_axes import number_or
from firth.clouds.models.model import Model
from firth.clouds.models.readers import AUTO, NONE, require_runnable
from firth.clouds.sampling.drawing import FEWEST_TOKENS
from firth.corpus.metadata.groups import as_by
from firth.corpus.query.words import as_words
from firth.errors import SettingError, require_choice, require_whole
from firth.options.declaration import Notation, Option, options_of
from firth.options.shared import SEED, Seed

MOST_MIN_POINTS = 200
MOST_ASKED_GROUPS = 50
CLUSTERINGS = ("auto", "coarse", "fine", "groups", "hdbscan")
STUDY_LAYERS = ("type", "lemma", "stem", "norm", "form")
_EVERY = "all"


class Stage(IntEnum):
    """What a setting decides first. Any result may depend on the stages up to COMPARISON."""

    SAMPLE = auto()
    CONTEXTS = auto()  # which words around a token are read, and their vectors
    VECTORS = auto()  # of the tokens
    COMPARISON = auto()  # of the models
    MEDOIDS = auto()
    CLUSTERS = auto()
    PLOT = auto()
    DEFINITIONS = auto()


class Told(str):
    """A sentence for the methods of each result that a setting decides; {} is its value."""


def _text(_: str, value: object) -> str | None:
    return str(value or "").strip() or None


def _transformer(name: str, value: object) -> str | None:
    text = _text(name, value)
    return None if text is None or text.lower() == NONE else text


def _read_size(text: str) -> int | None:
    if text != _EVERY and not text.isdecimal():
        raise SettingError(f'--tokens takes a whole number or "{_EVERY}", not {text!r}.')
    return None if text == _EVERY else int(text)


def _layer(name: str, value: object) -> object:
    """Any other text may name one of the user's layers, which only the corpus knows."""
    if value == "tag" or not isinstance(value, str):
        require_choice(name, value, STUDY_LAYERS)
    return value


SampleSize = Annotated[
    int | None,
    Option(
        "The size of the sample, or all for every occurrence.",
        low=FEWEST_TOKENS,
        notation=Notation(_read_size, lambda size: str(size or _EVERY)),
        check=lambda name, size: (
            None if size == _EVERY else require_whole(name, size, FEWEST_TOKENS)
        ),
        metavar="N|all",
        label="Tokens",
        names={None: "every occurrence"},
    ),
]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of `firth.study`, checked. A file is here as its contents or their digest."""

    words: Annotated[tuple[str, ...], Stage.SAMPLE] = ()
    concordance: Annotated[str | None, Stage.SAMPLE] = None
    tokens: Annotated[SampleSize, Stage.SAMPLE] = 300
    where: Annotated[
        str | None,
        Stage.SAMPLE,
        Option(
            'Sample only from some documents: "year >= 1900".',
            check=_text,
            metavar="CONDITION",
            label="Subcorpus",
            hint="the whole corpus",
            source="conditions",
        ),
    ] = None
    stratify: Annotated[
        Sequence[str] | None,
        Stage.SAMPLE,
        Option(
            "Sample equally from groups of documents: a column, or a condition for each group.",
            check=lambda _, by: as_by(by) if by else None,
            metavar="COLUMN|CONDITION",
            label="Evenly by",
            hint="a column, or conditions with ; between",
        ),
    ] = None
    layer: Annotated[
        str,
        Stage.SAMPLE,
        Option(
            "What counts as one word: type (lemma and tag), lemma, stem, norm, form or your own.",
            check=_layer,
            label="Layer",
            names={layer: layer for layer in STUDY_LAYERS},
            source="layers",
        ),
    ] = "type"
    seed: Annotated[int, Stage.SAMPLE, replace(get_args(Seed)[1], label="Seed")] = SEED
    grid: Annotated[Grid, Stage.CONTEXTS] = Grid()  # noqa: RUF009 (it is frozen)
    vectors: Annotated[str | None, Stage.CONTEXTS] = None
    transformer: Annotated[
        str | None,
        Stage.VECTORS,
        Option(
            "What reads the lines. auto: the sense model, or counts if it cannot be had; senses: "
            "that model or an error; none: counts; or a Hugging Face encoder's name or folder.",
            check=_transformer,
            notation=Notation(str, lambda name: name or NONE),
            metavar="auto|senses|none|NAME",
            label="Transformer",
            hint="auto; none; or google-bert/bert-base-uncased",
        ),
    ] = AUTO
    own_models: Annotated[tuple[str, ...], Stage.COMPARISON] = ()
    model_distance: Annotated[
        Literal["euclidean", "procrustes", "mantel"],
        Stage.COMPARISON,
        Option("How the distance between two models is measured.", label="Model distance"),
    ] = "euclidean"
    medoids: Annotated[
        int,
        Stage.MEDOIDS,
        Option("How many models stand for the grid.", low=1, high=100, label="Medoids"),
        Told("The medoids, at most {} models, were chosen by partitioning around medoids."),
    ] = 8
    clusters: Annotated[
        str | int,
        Stage.CLUSTERS,
        Option(
            "Fewer senses (coarse), more (fine), a number of them, a handful of groups, or "
            "hdbscan. With auto, the thesis's models have HDBSCAN and other count models groups.",
            check=number_or(CLUSTERINGS, MOST_ASKED_GROUPS, least=2),
            metavar="auto|coarse|fine|groups|hdbscan|N",
            label="Clusters",
            names={choice: str(choice) for choice in (*CLUSTERINGS, *range(2, 13))},
        ),
    ] = "auto"
    sense_count: Annotated[
        int | None,
        Stage.CLUSTERS,
        Option(
            "So many senses, with the other models' clusters left as they are.",
            low=1,
            high=MOST_ASKED_GROUPS,
        ),
    ] = None
    min_points: Annotated[
        int | None,
        Stage.CLUSTERS,
        Option(
            "HDBSCAN's smallest cluster; by default 8, and more above 1,000 tokens.",
            low=2,
            high=MOST_MIN_POINTS,
            label="minPts",
            hint="8, more above 1,000 tokens",
        ),
    ] = None
    projection: Annotated[
        Literal["tsne", "nmds", "umap"],
        Stage.PLOT,
        Option("How the tokens are placed in two dimensions.", label="Projection"),
    ] = "tsne"
    perplexity: Annotated[
        float,
        Stage.PLOT,
        Option("About how many neighbours t-SNE keeps near.", low=2, high=200, label="Perplexity"),
    ] = 30.0
    project_on: Annotated[
        Literal["E", "S"], Stage.PLOT, Option("Which transformed distances are plotted.")
    ] = "E"
    dictionary: Annotated[str | None, Stage.DEFINITIONS] = None

    def __post_init__(self) -> None:
        if not isinstance(self.grid, Grid):
            raise SettingError(
                f"grid must be a firth.Grid or the path of a TOML file, not {self.grid!r}."
            )
        checked = {name: option.checked(getattr(self, name)) for name, option in OPTIONS.items()}
        checked["words"] = as_words(self.words) if self.words else ()
        checked["own_models"] = tuple(map(str, self.own_models))
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        if self.where and self.concordance:
            raise SettingError("where chooses documents of the corpus; a concordance has none.")

    @property
    def digests(self) -> tuple[str | None, ...]:
        """Of the supplies, in their order."""
        return self.concordance, self.vectors, self.dictionary, *self.own_models

    def to_dict(self) -> dict[str, Any]:
        """Return the settings that differ from the defaults, as JSON values."""
        values = vars(self) | {"grid": self.grid.changes, "transformer": self.transformer or NONE}
        defaults: dict[str, Any] = vars(Settings()) | {"grid": {}}
        return {name: value for name, value in values.items() if value != defaults[name]}

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Settings:
        for name in values:
            require_choice("A setting", name, STAGES)
        return cls(**{**values, "grid": Grid.from_dict(values.get("grid", {}))})

    def clustering(self, model: Model) -> Clustering:
        """What only a tree of senses can do leaves the other models as they are."""
        has_tree = model.clustering in LEVELS
        asked = self.sense_count if has_tree and self.sense_count else self.clusters
        is_usual = asked == "auto" or (asked in LEVELS and not has_tree)
        method = model.clustering if is_usual else asked
        return Clustering(method, self.min_points, self.seed, has_tree and method not in PLAIN)

    def projecting(self, on: str | None = None) -> Projection:
        return Projection(self.projection, self.perplexity, on or self.project_on, self.seed)

    def require_possible(self, size: int) -> None:
        """Refuse, before any work, a study of so many tokens that could not be finished."""
        require_runnable(self.transformer)
        self.projecting().require_possible(size)

    def told(self, *stages: Stage) -> list[str]:
        """Return the sentences of the settings that are not `unused_by` these stages."""
        values = {name: v for name, v in vars(self).items() if name not in unused_by(*stages)}
        return [
            sentence.format(value)
            for name, value in values.items()
            for sentence in _MARKS[name]
            if isinstance(sentence, Told) and value is not None
        ]

    # Each stored part is keyed by no more than it depends on, so a change redoes little.

    def of_sample(self) -> dict[str, Any]:
        return self._of(Stage.SAMPLE)

    def of_vectors(self) -> dict[str, Any]:
        """A model's name stands for its place in the grid."""
        key = self.of_sample() | self._of(Stage.CONTEXTS, Stage.VECTORS)
        grid = key.pop("grid")
        return key | {name: grid[name] for name in (*self.grid.counting._fields, "patterns")}

    def of_comparison(self) -> dict[str, Any]:
        return self.of_vectors() | self._of(Stage.CONTEXTS, Stage.COMPARISON)

    def of_cloud(self, name: str, model: Model) -> dict[str, Any]:
        key = self.of_comparison() if model.depends_on_others else self.of_vectors()
        return key | {"model": name} | self._of(Stage.CLUSTERS, Stage.PLOT)

    def _of(self, *stages: Stage) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if STAGES[name] in stages}


OPTIONS = options_of(Settings)
_MARKS = {setting.name: get_args(setting.type) for setting in fields(Settings)}
STAGES = {name: next(m for m in marks if isinstance(m, Stage)) for name, marks in _MARKS.items()}


def unused_by(*stages: Stage) -> list[str]:
    """Return the settings that cannot change a result of the models and of these later stages."""
    return [
        name for name, stage in STAGES.items() if stage > Stage.COMPARISON and stage not in stages
    ]
