"""Studying hundreds of words in one go."""

import os
from collections.abc import Sequence
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any

import polars as pl

from firth.clouds.describe.trust import CLARITY
from firth.clouds.models.readers import settle
from firth.clouds.study.origins import STRUCTURE, samples_text
from firth.clouds.study.settings import Settings
from firth.clouds.study.studying import GridOrFile, OwnModels, OwnVectors, prepare, read_grid, study
from firth.corpus.corpus import Corpus, opening, reopened
from firth.corpus.query.words import as_words
from firth.errors import (
    TooFewTokensError,
    TooManyTokensError,
    UnknownWordError,
)
from firth.options.declaration import Notation, Option
from firth.options.shared import WORD_LIST
from firth.origins.records import stating
from firth.origins.sentences import paragraph
from firth.origins.tables import Column, Table
from firth.origins.tools import tool
from firth.reading.word_lists import read_list
from firth.system import progress
from firth.system.dask_cluster import distribute

_SUMMARY: dict[str, Any] = {
    "word": pl.String,
    **dict.fromkeys(["occurrences", "tokens", "clusters", "patterns"], pl.Int64),
    **dict.fromkeys(["noise", "clarity"], pl.Float64),
    "names": pl.List(pl.String),
    "note": pl.String,
}


_TABLE = Table(
    {
        "word": Column("The word that was studied.", "word"),
        "occurrences": "Its tokens in the corpus or subcorpus.",
        "tokens": "The sampled tokens that the cloud has.",
        "clusters": "How many senses, or else groups of patterns, they form.",
        "patterns": "How many finer patterns lie inside those.",
        "noise": "The share of the tokens that are in no cluster.",
        "clarity": CLARITY,
        "names": "What each cluster is called.",
        "note": "Why figures are missing, or doubtful.",
    },
    is_whole=True,
)


def _read_words(text: str) -> object:
    words = WORD_LIST.read(text)
    return words if isinstance(words, list) else Path(text)


Words = Annotated[
    Sequence[str] | str | os.PathLike[str],
    Option(
        "Study each word of a file or a list in turn.",
        notation=Notation(_read_words, WORD_LIST.write),
        metavar="FILE|list:A,B",
        is_file=True,
    ),
]
ModelName = Annotated[str | None, Option('Only this model, such as "recommended".')]


@opening
@tool(methods=itemgetter("study_text"), returns=_TABLE, passes_on=Settings)
def study_words(
    corpus: Corpus,
    /,
    words: Words,
    *,
    model: ModelName = None,
    grid: GridOrFile = None,
    vectors: OwnVectors = None,
    models: OwnModels = None,
    **options: Any,
) -> pl.DataFrame:
    """Study each word of a list or a file, and return a row for each; `note` explains a gap.

    With a `model`, only that cloud is made. Each study is stored as it ends, so an interrupted
    run goes on from there, and the explorer opens them at once.

    >>> table = firth.study_words(tales, ["bank", "wolf"], model="recommended")
    >>> table.select("word", "occurrences").rows()
    [('bank', 27), ('wolf', 10)]
    """
    listed = as_words(read_list(words) if isinstance(words, str | os.PathLike) else words)
    settings = Settings(grid=read_grid(grid), **options)
    settings.require_possible(0)
    prepare(corpus, settings.layer)
    # Every worker is to use the same model, or say that it cannot.
    transformer, note = settle(settings.transformer, corpus.language, may_fetch=True)
    options["transformer"] = transformer or settings.transformer
    options |= {"grid": settings.grid, "vectors": vectors, "models": models}
    # A worker has its own current folder.
    options = {k: v.absolute() if isinstance(v, Path) else v for k, v in options.items()}
    jobs = [(corpus.path, corpus.manifest.fingerprint, word, model, options) for word in listed]
    rows = []
    with progress.task("Studying words", len(jobs)) as task:
        for row in distribute(_summarise, jobs):
            rows.append(row | {"note": paragraph(row["note"], "tokens" in row and note) or None})
            task.advance()
    text = paragraph(
        samples_text(settings, listed),
        # The words' clouds are made alike, so the first tells of all.
        next((row["cloud_text"] for row in rows if "cloud_text" in row), ""),
        STRUCTURE,
    )
    return stating(pl.DataFrame(rows, _SUMMARY), study_text=text)


def _summarise(job: tuple[Path, str, str, str | None, dict[str, Any]]) -> dict[str, Any]:
    path, fingerprint, word, model, options = job
    try:
        result = study(reopened(path, fingerprint), word, **options)
        cloud = result.cloud(model) if model else result.clouds()[0]
    except (UnknownWordError, TooFewTokensError, TooManyTokensError) as error:
        return {"word": word, "note": str(error)}
    named = cloud.clusters.filter(pl.col("cluster") > 0)
    return {
        "word": word,
        "occurrences": result.occurrences,
        "tokens": len(cloud.tokens),
        "clusters": len(named),
        "patterns": len(cloud.patterns),
        "noise": (cloud.tokens["cluster"] == 0).mean(),
        "clarity": result.structure.clarity,
        "names": named["name"].to_list(),
        "cloud_text": result.origins.recipe(cloud.name),
        "note": None if cloud.levels or result.structure.clear else "No clear groups.",
    }
