"""Results of the library as answers for the page."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, cast

import numpy as np
import polars as pl

from firth.clouds.context.marking import token_pieces
from firth.clouds.models.grid import Grid
from firth.clouds.models.model import PARAMETERS
from firth.clouds.models.model_set import PATTERNS, RECOMMENDED
from firth.clouds.study.cloud import Cloud
from firth.clouds.study.history import past_studies, words_to_try
from firth.clouds.study.study import Study
from firth.corpus.corpus import Corpus
from firth.corpus.metadata.filters import date_column, with_year
from firth.corpus.store.checks import checksum_of
from firth.encoders import sense_encoders
from firth.errors import SettingError
from firth.explorer.questions import shapes
from firth.explorer.questions.shapes import Column, Numbers
from firth.numeric.arrays import Floats
from firth.system import parallel

_MOST_LISTED_VALUES = 60
_MOST_IN_HEATMAP, _MOST_MODELS_SHOWN = 36, 9
_EXAMPLES = 3


def values(column: pl.Series) -> list[Any]:
    if column.dtype.is_float():
        return (
            column.to_frame("v").select(pl.when(pl.col("v").is_finite()).then("v"))["v"].to_list()
        )
    plain = column.dtype.is_integer() or column.dtype in (pl.String, pl.Boolean, pl.List)
    return column.to_list() if plain else [None if v is None else str(v) for v in column]


def records(table: pl.DataFrame) -> list[Any]:
    """mypy cannot see into these. The browser tests check that they fit their declared types."""
    rows = zip(*map(values, table.get_columns()), strict=True)
    return [dict(zip(table.columns, row, strict=True)) for row in rows]


def records_as(shape: type, table: pl.DataFrame) -> list[Any]:
    """Return only the columns that a TypedDict declares."""
    return records(table.select(name for name in shape.__annotations__ if name in table))


def picked[Shape](shape: type[Shape], found: Mapping[str, object]) -> Shape:
    """Return only the values that a TypedDict declares."""
    return cast(Shape, {name: found[name] for name in shape.__annotations__})


def columns(table: pl.DataFrame) -> list[Column]:
    return [
        {"name": column.name, "numeric": column.dtype.is_numeric(), "values": values(column)}
        for column in table.get_columns()
    ]


def square(distances: Floats) -> list[Numbers]:
    return np.where(np.isnan(distances), None, distances.round(4)).tolist()  # type: ignore[call-overload]


def corpus_answer(corpus: Corpus, has_vectors: bool) -> shapes.Corpus:
    def describe(column: pl.Series) -> Column:
        found = column.drop_nulls().unique().sort()
        listed = found.gather([0, -1]) if column.dtype.is_numeric() and len(found) else found
        shown = values(listed) if len(listed) <= _MOST_LISTED_VALUES else []
        return {"name": column.name, "numeric": column.dtype.is_numeric(), "values": shown}

    answer: shapes.Corpus = {
        "info": picked(shapes.CorpusInfo, corpus.info()),
        "home": f"{checksum_of(str(corpus.path.resolve())):x}",
        "parsed": corpus.is_parsed,
        "metadata": [describe(corpus.documents[name]) for name in corpus.metadata_columns],
        "dated": date_column(corpus.documents),
        "vectors": has_vectors,
        "suggestions": words_to_try(corpus),
        "studies": [picked(shapes.PastStudy, study) for study in past_studies(corpus)],
        "grid": Grid().to_dict(),
    }
    if encoder := sense_encoders.encoder_for(corpus.language):
        size, is_present = round(encoder.download.size / 1e6), encoder.download.is_present
        answer["sense_model"] = {"megabytes": size, "is_present": is_present}
    return answer


def sample_answer(study: Study) -> shapes.Sample:
    left, right = token_pieces(study.contexts)
    metadata = study.tokens.drop("id", "left", "right")
    with suppress(SettingError):  # a year makes a better chart than a date, if there is one
        metadata = with_year(metadata)
    return {
        "name": study.name,
        "corpus": study.corpus.name,
        "language": study.corpus.language,
        "occurrences": study.occurrences,
        "forms": records(study.forms),
        "notes": study.notes,
        "digest": f"{checksum_of([study.tokens['id'].to_list(), left.to_list()]):x}",
        "ids": study.tokens["id"].to_list(),
        "left": left.to_list(),
        "target": study.tokens["target"].to_list(),
        "right": right.to_list(),
        "columns": columns(metadata),
    }


def cloud_answer(cloud: Cloud) -> shapes.Cloud:
    sample = cloud.sample.lines.select("id")
    measures = cloud.tokens.select("id", *shapes.TokenMeasures.__annotations__)
    tokens = sample.join(measures, on="id", how="left", maintain_order="left").drop("id")
    reasons = sample.join(
        cloud.lost.select("id", "reason"), on="id", how="left", maintain_order="left"
    )
    examples = cloud.examples(_EXAMPLES)
    rows = pl.Series(cloud.sample.rows_of(examples["id"]))
    examples = examples.select("cluster", examples=rows, sentences="sentence")
    clusters = cloud.clusters.join(
        examples.group_by("cluster").agg("examples", "sentences"),
        on="cluster",
        how="left",
        maintain_order="left",
    )
    found = cloud.marks()
    return {
        "name": short_name(cloud.name, cloud.sample.name),
        "description": cloud.model.description,
        "label": cloud.label,
        "notes": cloud.notes,
        "settings": picked(shapes.CloudSettings, cloud.settings),
        **picked(shapes.TokenMeasures, {column.name: values(column.round(5)) for column in tokens}),
        "levels": cloud.levels
        and picked(shapes.Levels, cloud.levels._asdict() | {"verdict": cloud.verdict}),
        "reasons": reasons["reason"].to_list(),
        "clusters": records_as(shapes.Cluster, clusters),
        "patterns": records_as(shapes.Pattern, cloud.patterns),
        "dense": not cloud.model.selects_words,
        "words": found.labels.to_list(),
        "marks": {
            "pointers": found.pointers.tolist(),
            "offsets": found.offsets.tolist(),
            "words": found.words.tolist(),
            "weights": found.weights.round(3).tolist(),
        },
        "weighted": found.shows_weights,
        "definitions": records_as(shapes.Definition, cloud.definitions)
        if cloud.has_definitions
        else [],
        "types_differ": cloud.types_differ,
    }


def relevance_answer(
    scores: pl.DataFrame, relevant: pl.DataFrame, distances: Callable[[list[str]], Floats]
) -> shapes.Relevance:
    shown = relevant.filter(pl.col("f_score").rank("ordinal", descending=True) <= _MOST_IN_HEATMAP)
    candidates = scores.filter(pl.col("tokens") >= 2).sort("f_score", descending=True)
    rounded = pl.col(pl.Float64).round(4)
    return {
        "relevant": records_as(shapes.ClusterWord, relevant.with_columns(rounded)),
        "candidates": records_as(shapes.ClusterWord, candidates.with_columns(rounded)),
        "compared": shown["word"].to_list(),
        "distances": square(distances(shown["word"].to_list())),
    }


def distinctive_answer(
    table_of: Callable[[list[str]], pl.DataFrame], models: list[str]
) -> shapes.Distinctive:
    models = models[:_MOST_MODELS_SHOWN]
    total = table_of(models).filter(pl.col("selected") > 0)
    words = total.select("word")
    tables = [total, *parallel.run("Counting words", lambda model: table_of([model]), models)]
    aligned = (words.join(table, on="word", how="left", maintain_order="left") for table in tables)
    return {
        "words": words["word"].to_list(),
        "tables": [
            {column.name: values(column.round(4)) for column in table.drop("word")}
            for table in aligned
        ],
    }


def models_answer(study: Study) -> shapes.Models:
    models = study.models
    medoids = [short_name(name, study.name) for name in study.medoids["name"]]
    return {
        "names": [short_name(name, study.name) for name in models["name"]],
        "descriptions": [model.description for model in study.model_set.values()],
        "parameters": columns(models.select(name for name in PARAMETERS if name in models)),
        "facts": columns(models.select(pl.col("group").cast(pl.String), "tokens", "context_words")),
        "medoids": records(study.medoids.with_columns(name=pl.Series(medoids))),
        "distances": square(study.model_distances),
        "effects": records(study.parameter_effects),
    }


def short_name(model: str, target: str) -> str:
    return model if model in (RECOMMENDED, PATTERNS) else model.removeprefix(f"{target}.")
