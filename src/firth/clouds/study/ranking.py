"""Many words side by side: which changed most, and which have the most uses."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
import polars as pl

from firth.clouds.change.tables import SCORES, TEST_OF_CHANGE, cut_text
from firth.clouds.change.variation import Classes, measure_change
from firth.clouds.cloud.clustering import find_groups
from firth.clouds.cloud.geometry import geometry_of
from firth.clouds.describe.analysis import name_classes
from firth.clouds.describe.trust import CLARITY
from firth.clouds.models.model_set import RECOMMENDED
from firth.clouds.sampling.drawing import FEWEST_TOKENS
from firth.clouds.study.origins import STRUCTURE, samples_text
from firth.clouds.study.settings import SampleSize, Settings
from firth.clouds.study.stages import Stages
from firth.corpus.corpus import Corpus, opening
from firth.corpus.counts import layer_counts
from firth.corpus.layers.views import through
from firth.corpus.metadata.filters import matching_documents
from firth.corpus.metadata.groups import Groups, two_groups
from firth.corpus.query.words import as_words
from firth.errors import TooFewTokensError, UnknownWordError, require_whole
from firth.numeric.arrays import Ints
from firth.numeric.resampling import false_discovery_rates
from firth.options.declaration import Option
from firth.options.shared import FOR_A_WORD, SEED, USUAL, GroupsOfDocuments, Layer, Seed, Where
from firth.origins.records import stating
from firth.origins.sentences import paragraph
from firth.origins.tables import Column, Table, declared
from firth.origins.tables import Settings as Given
from firth.origins.tools import tool
from firth.plots.charts import Chart, bars
from firth.system import parallel

USUAL_COUNT, MOST_WORDS = 200, 10_000
_FIRST_COLUMNS = ("word", "occurrences", "excess", "q", "first_use", "second_use")
_FEWEST_OCCURRENCES = 20  # in each group, for a word to be chosen unasked


def _chart(table: pl.DataFrame, settings: Given) -> Chart:
    title = "The words that changed most"
    if groups := _CHANGES.compared(table):
        title = f"Change between {' and '.join(groups.values())}"
    measure = "excess: distance between the groups' tokens, less that within them"
    return bars(title, table, "excess", measure)


_EACH_WORD: dict[str, Column | str] = {
    "word": Column("The word that was studied.", "word"),
    "occurrences": "Its tokens in the documents that were sampled from.",
    "note": "Why it has no figures.",
}
_CHANGES = Table(
    {
        **SCORES.columns,
        **_EACH_WORD,
        "q": "The false discovery rate, among the words with this p-value or a lower one.",
        "*_use": "The cluster that most favours this group.",
    },
    _chart,
    ("word", "excess"),
    sides={
        side: {f"{side}_{name}": name for name in ("tokens", "use")} for side in ("first", "second")
    },
    brief=lambda given: [*_FIRST_COLUMNS, *["note"] * given["has_gaps"]],
)
_USES = Table(
    {
        **_EACH_WORD,
        "uses": "How many groups of its tokens stand well apart, or 1.",
        "clarity": CLARITY,
        "p": "How often tokens with shuffled contexts group as clearly.",
    },
    brief=lambda given: ["word", "occurrences", "uses", "clarity", *["note"] * given["has_gaps"]],
)


def _methods(given: Given) -> str:
    if not given["by"]:
        ranked = "The words were ranked by the number of groups that stood well apart."
        return paragraph(given["samples_text"], given["recipe_text"], STRUCTURE, ranked)
    return paragraph(
        given["samples_text"],
        cut_text(given),
        "Each sample was drawn equally from both groups, as far as they had tokens.",
        given["recipe_text"],
        TEST_OF_CHANGE,
        "The words were ranked by that excess of distance, and we give false discovery rates "
        "(Benjamini and Hochberg 1995).",
    )


@opening
@tool(methods=_methods, usual=FOR_A_WORD)
def rank_words(
    corpus: Corpus,
    words: Annotated[
        Sequence[str] | None,
        Option("By default, the commonest content words.", argument=True, metavar="[WORD]..."),
    ] = None,
    *,
    count: Annotated[
        int, Option("How many common words to take.", low=1, high=MOST_WORDS)
    ] = USUAL_COUNT,
    by: GroupsOfDocuments | None = None,
    tokens: SampleSize = Settings.tokens,
    where: Where = None,
    layer: Layer = USUAL,
    seed: Seed = SEED,
) -> pl.DataFrame:
    """Rank words by their change between the two groups `by`, or else by their number of uses.

    Without `words`, the `count` commonest content words are taken. With `by`, the columns
    are those of `Cloud.change` on a sample drawn equally from both groups, and q, the false
    discovery rate; first_use and second_use name the cluster that most favours each group,
    and `first` and `second` name the groups.
    Without `by`, they are those of `Study.structure`. `note` says why a word has no figures.

    >>> firth.rank_words(tales, ["bank"], by="place").select("word", "first", "second", "p").rows()
    [('bank', 'forest', 'town', 0.003)]
    """
    view, chosen = through(corpus, layer), words is None
    settings = Settings(tokens=tokens, where=where, layer=layer, seed=seed, transformer=None)
    groups = None if by is None else two_groups(corpus.documents, by)
    if words is None:
        words = _commonest(view, layer, where, groups, count)
    words = as_words(words)
    require_whole("The number of words", len(words), 1, MOST_WORDS)

    recipes: list[str] = []

    def measure(word: str) -> dict[str, Any]:
        try:
            stages = Stages(corpus, replace(settings, words=(word,)), stored=False, strata=groups)
            figures = _measure(stages, groups)
            recipes.append(stages.origins.recipe(RECOMMENDED, clustered=bool(groups)))
            return {"word": word, **figures}
        except (UnknownWordError, TooFewTokensError) as error:
            return {"word": word, "note": str(error)}

    # The first word is on its own, so that what is computed once for the corpus has all cores.
    rows = [measure(words[0]), *parallel.run("Studying words", measure, words[1:])]
    table = pl.DataFrame(rows, infer_schema_length=None)
    if table.columns == ["word", "note"]:
        raise TooFewTokensError(f"None of the words can be studied. {table['note'][0]}")
    if groups:
        rates = pl.Series("q", false_discovery_rates(table["p"].to_numpy()))
        first = pl.selectors.by_name(_FIRST_COLUMNS, require_all=False)
        names = {"first": pl.lit(groups.names[0]), "second": pl.lit(groups.names[1])}
        table = table.with_columns(rates).select(first, ~first).with_columns(**names)
    table = table.select(
        pl.exclude("note"), note=table.get_column("note", default=pl.lit(None, pl.String))
    )
    order = ["excess"] if groups else ["uses", "clarity"]
    table = table.fill_nan(None).sort(order, descending=True, nulls_last=True, maintain_order=True)
    choice = (
        "The words were the commonest content words"
        + ", judged by the group in which each is rarer" * bool(groups)
    )
    return stating(
        declared(
            table, _CHANGES if groups else _USES, where=where, has_gaps=bool(table["note"].count())
        ),
        groups=groups and groups.names,
        samples_text=paragraph(samples_text(settings, words), chosen and f"{choice}."),
        recipe_text=recipes[0],
    )


def _measure(stages: Stages, groups: Groups | None) -> dict[str, Any]:
    sample, facts = stages.sample, dict[str, Any](occurrences=stages.sample.occurrences)
    if groups is None:
        structure = stages.structure()
        return facts | {"uses": structure.uses, "clarity": structure.clarity, "p": structure.p}
    embedding = stages.models.recommended
    rows = embedding.placed
    if len(rows) < FEWEST_TOKENS:
        raise TooFewTokensError("Too few of its tokens have a frequent word around them.")
    with parallel.serial_blas():
        geometry = geometry_of(embedding, rows, sample.seed)
        clustering = stages.settings.clustering(stages.models[RECOMMENDED])
        nearest = find_groups(geometry, clustering, clustering.fewest(len(rows)))[1]
    change = measure_change(sample, embedding, Classes(rows, nearest, pl.DataFrame()), groups)
    shown = ("first_tokens", "second_tokens", "excess", "distance", "divergence", "p")
    facts |= {name: getattr(change, name) for name in shown}
    sides = groups.codes[sample.metadata_rows[rows]]
    before, after = (np.bincount(nearest[sides == k], minlength=nearest.max() + 1) for k in (0, 1))
    gains = after / after.sum() - before / before.sum()
    names = name_classes(stages.describer, embedding.selection, rows, nearest)[1]
    uses = {"first_use": gains.argmin(), "second_use": gains.argmax()} if gains.any() else {}
    return facts | {column: names[use]["name"] for column, use in uses.items()}


def _commonest(
    corpus: Corpus, layer: str, where: str | None, groups: Groups | None, count: int
) -> list[str]:
    """Choose by the frequency in the group where a word is rarer."""
    words, chosen = corpus.layer(layer), matching_documents(corpus, where)
    chosen = np.ones(len(corpus.documents), np.bool_) if chosen is None else chosen
    parts = [chosen & (groups.codes == code) for code in (0, 1)] if groups else [chosen]
    counts: Ints = np.min([layer_counts(corpus, words, part) for part in parts], axis=0)
    counts *= words.in_classes("NOUN", "ADJ", "VERB", "CONTENT")
    best = np.argsort(-counts, kind="stable")[:count]
    if counts[best[0]] < _FEWEST_OCCURRENCES:
        raise TooFewTokensError(
            f"No content word occurs {_FEWEST_OCCURRENCES} "
            f"times{' in both groups' * bool(groups)}. Name the words, or add texts."
        )
    return words.words.gather(best[counts[best] >= _FEWEST_OCCURRENCES]).to_list()
