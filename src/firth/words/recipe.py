"""Everything that decides a set of trained vectors, and how a paper would say it."""

import math
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Annotated, Any, Literal, get_args

from firth.errors import SettingError
from firth.options.declaration import Option, options_of
from firth.options.shared import FOR_TEXTS, SEED, USUAL, Layer, MinCount, Where
from firth.origins.sentences import counting, joined, paragraph
from firth.origins.tables import Settings
from firth.words.counting import WIDEST_WINDOW

type Method = Literal["skipgram", "cbow", "svd", "ppmi"]
NEURAL, COUNTED = ("skipgram", "cbow"), ("ppmi", "svd")
MOST_DIMENSIONS = 2000
_DECAYS = {
    "none": "all counting alike",
    "linear": "with weights that fall linearly with the distance",
    "harmonic": "each weighted by the inverse of its distance",
}


def _only_for(*methods: str) -> Any:
    return field(default=None, metadata={"methods": methods})


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """None stands for the default, and remains where an option does not apply."""

    method: Annotated[
        Method,
        Option(
            "skipgram and cbow are word2vec; ppmi has a dimension for each context word.",
            label="Vectors",
        ),
    ] = "skipgram"
    layer: Layer = USUAL
    where: Where = None
    dimensions: Annotated[
        int | None, Option("The length of a vector.", low=1, high=MOST_DIMENSIONS)
    ] = _only_for(*NEURAL, "svd")
    window: Annotated[
        int | None, Option("Words on each side: by default 5.", low=1, high=WIDEST_WINDOW)
    ] = None
    min_count: Annotated[int | None, replace(get_args(MinCount)[1], label="Least frequency")] = None
    seed: Annotated[
        int | None,
        Option(
            "Fixes every random choice. word2vec has none by default, as a seed limits it to one "
            "core.",
            high=2**32 - 1,
        ),
    ] = None
    epochs: Annotated[int | None, Option("word2vec: passes over the corpus.", low=1, high=1000)] = (
        _only_for(*NEURAL)
    )
    negatives: Annotated[
        int | None, Option("word2vec: negative samples for each word.", low=1, high=100)
    ] = _only_for(*NEURAL)
    subsample: Annotated[
        float | None, Option("word2vec: the share above which frequent words are thinned.", high=1)
    ] = _only_for(*NEURAL)
    rate: Annotated[
        float | None, Option("word2vec: the first learning rate.", low=1e-5, high=0.2)
    ] = _only_for(*NEURAL)
    contexts: Annotated[
        Literal["window", "dependencies"] | None, Option("ppmi and svd: what counts as context.")
    ] = _only_for(*COUNTED)
    decay: Annotated[
        Literal["none", "linear", "harmonic"] | None,
        Option("ppmi and svd: how a word's weight falls with its distance."),
    ] = _only_for(*COUNTED)
    smoothing: Annotated[
        float | None, Option("ppmi and svd: the power of the context counts.", low=0.01, high=1)
    ] = _only_for(*COUNTED)
    shift: Annotated[
        float | None, Option("ppmi and svd: its logarithm is taken off each PMI.", low=1, high=1000)
    ] = _only_for(*COUNTED)
    exponent: Annotated[
        float | None, Option("svd: the power of the singular values.", low=-1, high=2)
    ] = _only_for("svd")

    def __post_init__(self) -> None:
        object.__setattr__(self, "layer", self.layer or FOR_TEXTS["layer"])
        for name, declared in options_of(Recipe).items():
            object.__setattr__(self, name, declared.checked(getattr(self, name)))
        for option in fields(self):
            methods = option.metadata.get("methods", (self.method,))
            if self.method not in methods and getattr(self, option.name) is not None:
                raise SettingError(
                    f"{option.name} is an option of {joined(methods)}, not of {self.method}."
                )
        if self.contexts == "dependencies" and (self.window or self.decay):
            raise SettingError("Dependency contexts have no window and no decay. Leave those out.")

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def suited_to(self, words: int) -> Recipe:
        """Fill in the defaults for a corpus of so many words."""
        size = 0 if words < 300_000 else 1 if words < 5_000_000 else 2
        usual: dict[str, Any] = {"min_count": (2, 3, 5)[size]}
        if self.method != "ppmi":
            usual["dimensions"] = (64, 128, 256)[size]
        if self.method in NEURAL:
            epochs = min(max(round(16_000 / math.sqrt(max(words, 1))), 8), 40)
            usual |= {"window": 5, "epochs": epochs, "negatives": 5}
            usual["rate"] = 0.05 if self.method == "skipgram" else 0.075
            # Thinning frequent words pays only where there is text to spare.
            usual["subsample"] = (1e-3, 1e-3, 1e-4)[size]
        else:
            usual |= {"contexts": "window", "smoothing": 0.75, "shift": 1.0}
            if self.contexts != "dependencies":
                usual |= {"window": 5, "decay": "linear"}
        if self.method == "svd":
            usual |= {"exponent": 0.5, "seed": SEED}
        return replace(self, **{**usual, **self.to_dict()})


def training_text(settings: Settings) -> str:
    return paragraph(*training_sentences(settings))


def training_sentences(settings: Settings) -> list[str]:
    """`settings` are those of a recipe with its defaults filled in."""
    return [
        counting(settings),
        f"Those with a frequency of {settings['min_count']} or more got a vector.",
        *(_of_network if settings["method"] in NEURAL else _of_counts)(settings),
    ]


def _of_network(settings: Settings) -> list[str]:
    model = "skip-gram" if settings["method"] == "skipgram" else "continuous bag-of-words"
    return [
        f"We trained word2vec's {model} model (Mikolov et al. 2013) in {settings['dimensions']} "
        f"dimensions, with a window of up to {settings['window']} words on each side, within the "
        "document.",
        f"The number of epochs was {settings['epochs']}, and that of negative samples "
        f"{settings['negatives']}, shared within a window (Ji et al. 2016).",
        f"The learning rate fell linearly from {settings['rate']:g}.",
        f"Frequent words were subsampled at a threshold of {settings['subsample']:g}."
        if settings["subsample"]
        else "Frequent words were not subsampled.",
        "Training had no seed, so another run gives slightly different vectors."
        if settings.get("seed") is None
        else f"The seed was {settings['seed']}.",
    ]


def _of_counts(settings: Settings) -> list[str]:
    contexts = "its heads and dependents, each with its relation"
    if settings["contexts"] == "window":
        contexts = (
            f"the words in a window of {settings['window']} on each side, within the document, "
            + _DECAYS[settings["decay"]]
        )
    shift = "no shift" if settings["shift"] == 1 else f"a shift of ln {settings['shift']:g}"
    sentences = [
        f"A word's contexts were {contexts}.",
        "The counts were turned into positive PMI (natural logarithm), with the contexts' totals "
        f"raised to the power {settings['smoothing']:g} and {shift} (Levy et al. 2015).",
    ]
    if settings["method"] == "svd":
        sentences.append(
            f"An SVD (seed {settings['seed']}) reduced the PPMI to at most "
            f"{settings['dimensions']} dimensions, scaled by the singular values to the power "
            f"{settings['exponent']:g}."
        )
    return sentences
