"""The types of what the page asks and is told about a study, of a corpus or of a NephoVis folder.

What only one module answers has its type in that module.
"""

from types import NoneType
from typing import (
    TYPE_CHECKING,
    Any,
    Literal,
    NotRequired,
    TypedDict,
    Union,
    get_args,
    get_type_hints,
)

from firth.clouds.study.settings import Settings

type Value = str | int | float | bool | list[str] | None
type Numbers = list[float | None]
type Grid = dict[str, Any]


def _options_type() -> Any:
    # A NephoVis folder has projections of its own.
    types = get_type_hints(Settings) | {"grid": Grid, "projection": str}
    for name, kind in types.items():
        if getattr(Settings, name) is None:
            types[name] = Union[*(member for member in get_args(kind) if member is not NoneType)]
    return TypedDict("Options", types, total=False)  # type: ignore[operator]


# The settings of a study that differ from their defaults. mypy cannot follow the derivation.
if TYPE_CHECKING:
    type Options = dict[str, Any]
else:
    Options = _options_type()


class Column(TypedDict):
    name: str
    numeric: bool
    values: list[Value]


class PastStudy(TypedDict):
    name: str
    tokens: int
    occurrences: int
    date: str
    models: list[str]
    """The names of the user's own."""
    options: Options


class CorpusInfo(TypedDict):
    name: str
    language: str
    language_given: bool
    documents: int
    words: int
    types: int
    layers: list[str]
    own_layers: list[str]
    skipped: list[str]
    notes: list[str]


class Corpus(TypedDict):
    info: CorpusInfo
    home: NotRequired[str]
    """A digest of where it is kept."""
    parsed: bool
    sense_model: NotRequired[SenseModel]
    """Unless the language has none."""
    dated: str | None
    """The column that says when a document was written."""
    imported: NotRequired[dict[str, list[str]]]
    """For a NephoVis folder, which has only studies: the projections of each word."""
    vectors: bool
    """Whether the server was given word vectors."""
    metadata: list[Column]
    """A numeric column lists its range; one with very many values lists none."""
    suggestions: list[str]
    studies: list[PastStudy]
    grid: Grid


class Completion(TypedDict):
    word: str
    count: int


class FormCount(TypedDict):
    form: str
    count: int


class Sample(TypedDict):
    name: str
    corpus: str
    language: str
    occurrences: int
    forms: list[FormCount]
    notes: list[str]
    digest: NotRequired[str]
    """Differs when the rows hold other tokens."""
    ids: list[str]
    left: list[str]
    """Each side has one piece for each token, with U+001F between."""
    target: list[str]
    right: list[str]
    columns: list[Column]


class Cluster(TypedDict):
    """A NephoVis folder cannot tell what is optional here."""

    cluster: int
    name: str
    size: int
    share: float
    type: str
    examples: list[int] | None
    kind: NotRequired[Literal["sense", "name", "expression", "pattern"]]
    synonyms: NotRequired[list[str]]
    words: NotRequired[list[str]]
    definition: NotRequired[str | None]
    sentences: NotRequired[list[str] | None]
    """Those of the examples, each with its token in brackets."""
    hail: NotRequired[bool]
    repeated: NotRequired[int]
    documents: NotRequired[int]
    flag: NotRequired[str | None]
    knn: NotRequired[float | None]
    silhouette: NotRequired[float | None]
    distance: NotRequired[float | None]


class Pattern(TypedDict):
    cluster: int
    pattern: int
    name: str
    size: int
    flag: str | None


class CloudSettings(TypedDict):
    projection: str
    perplexity: float | None
    stress: float | None
    clusters: str | int
    min_points: int
    seed: NotRequired[int]


class Levels(TypedDict):
    """Numbers of senses."""

    coarse: int
    usual: int
    fine: int
    shown: int
    most: int
    verdict: str


class Definition(TypedDict):
    status: Literal["matched", "also used", "not in the dictionary", "not in the sample"]
    cluster: int | None
    definition: str | None


class SenseModel(TypedDict):
    megabytes: int
    is_present: bool


class Marks(TypedDict):
    """The context words of token t are the cells from pointers[t] up to pointers[t + 1]."""

    pointers: list[int]
    offsets: list[int]
    words: list[int]
    weights: list[float]


class TokenMeasures(TypedDict):
    cluster: Numbers
    nearest: Numbers
    pattern: Numbers
    probability: Numbers
    x: Numbers
    y: Numbers
    eps: Numbers
    context_words: Numbers
    copies: Numbers


class Cloud(TokenMeasures):
    """Its arrays cover the whole sample, with null for a lost token."""

    name: str
    description: str
    label: str
    notes: list[str]
    settings: CloudSettings
    reasons: list[str | None]
    clusters: list[Cluster]
    patterns: list[Pattern]
    levels: Levels | None
    """Only if the clusters are senses."""
    types_differ: bool
    definitions: list[Definition]
    dense: bool
    """Whether the model takes nearly every word as context."""
    words: list[str]
    marks: Marks
    weighted: bool


class Medoid(TypedDict):
    """A NephoVis folder may lack the measures."""

    name: str
    group: int
    size: int | None
    max_distance: float | None
    mean_distance: float | None
    diameter: float | None
    separation: float | None


class ParameterEffect(TypedDict):
    parameter: str
    share: float


class Models(TypedDict):
    names: list[str]
    descriptions: list[str]
    parameters: list[Column]
    facts: list[Column]
    medoids: list[Medoid]
    distances: list[Numbers]
    effects: list[ParameterEffect]


class ModelMap(TypedDict):
    x: Numbers
    y: Numbers
    stress: float | None


class Collocate(TypedDict):
    """A NephoVis folder has only some of the columns."""

    word: str
    frequency: NotRequired[float | None]
    count_4: NotRequired[float | None]
    word_total_4: NotRequired[float]
    pmi_4: NotRequired[float | None]
    count_10: NotRequired[float | None]
    word_total_10: NotRequired[float]
    pmi_10: NotRequired[float | None]


class Collocates(TypedDict):
    words: list[Collocate]
    totals: list[dict[str, float]]


class MappedWord(TypedDict):
    word: str
    tokens: int
    x: float | None
    y: float | None
    nearest: list[str] | None
    distances: list[float] | None


class Thresholds(TypedDict, total=False):
    """As in `Cloud.relevant_words`; a missing one has its default."""

    more_tokens_than: int
    recall: float
    precision: float
    both: bool
    ignore_noise: bool


class ClusterWord(TypedDict):
    cluster: int
    word: str
    tokens: int
    recall: float
    precision: float
    f_score: float
    also: NotRequired[list[int]]


class Relevance(TypedDict):
    relevant: list[ClusterWord]
    candidates: list[ClusterWord]
    compared: list[str]
    distances: list[Numbers]


class Distinctive(TypedDict):
    words: list[str]
    tables: list[dict[str, Numbers]]
    """That of all the models together, then each one's rows for the same words."""


class Contribution(TypedDict):
    word: str
    contribution: float
    of: Literal["token", "other", "both"]


class Explanation(TypedDict):
    cluster: int | None
    similarity: float
    words: list[Contribution]


class Passage(TypedDict):
    before: str
    target: str
    after: str
    cut: bool
    """Whether the document goes on beyond this."""
