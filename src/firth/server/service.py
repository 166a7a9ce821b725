"""The questions that the explorer can ask, whether by HTTP, in a notebook or ahead of time."""

import inspect
import json
import re
from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from typing import Any

import polars as pl

from firth import parallel
from firth.clouds.history import remember, stored_concordance
from firth.clouds.marking import surroundings
from firth.clouds.settings import Settings
from firth.clouds.study import Study
from firth.corpus.corpus import Corpus
from firth.corpus.query import completions
from firth.errors import SettingError, require_whole
from firth.server import answers
from firth.server.answers import Json

_STUDIES_KEPT = 6
_MOST_WORD_ROWS = 3000
_MOST_IN_HEATMAP = 36
_MOST_MODELS_SHOWN = 9


class Service:
    """Each public method is a question. `options` are a study's settings, as JSON."""

    def __init__(self, corpus: Corpus, known: Study | None = None) -> None:
        self._corpus, self._known = corpus, known
        self._cached_study = lru_cache(_STUDIES_KEPT)(self._make_study)

    def corpus(self) -> Json:
        return answers.corpus_answer(self._corpus)

    def complete(self, start: str) -> Json:
        return answers.records(completions(self._corpus, start))

    def sample(self, options: Json) -> Json:
        return answers.sample_answer(self._study(options))

    def cloud(self, options: Json, model: str) -> Json:
        study = self._study(options)
        answer = answers.cloud_answer(study.cloud(model))
        remember(study.workbench)
        return answer

    def models(self, options: Json) -> Json:
        return answers.models_answer(self._study(options))

    def model_map(self, options: Json) -> Json:
        models, stress = self._study(options).model_map
        return {
            "x": answers.values(models["x"]),
            "y": answers.values(models["y"]),
            "stress": stress,
        }

    def collocates(self, options: Json) -> Json:
        return answers.records(
            self._study(options).collocates().with_columns(pl.col("^pmi_.*$").round(3))
        )

    def word_map(self, options: Json, model: str) -> Json:
        table = self._study(options).cloud(model).word_map()
        rounded = pl.col("distances").list.eval(pl.element().round(3))
        return answers.records(table.with_columns(pl.col("x", "y").round(3), rounded))

    def relevance(self, options: Json, model: str, thresholds: Json) -> Json:
        cloud = self._study(options).cloud(model)
        relevant = _call(cloud.relevant_words, thresholds)
        shown = relevant.filter(
            pl.col("f_score").rank("ordinal", descending=True) <= _MOST_IN_HEATMAP
        )
        candidates = cloud.context_words.filter(pl.col("tokens") >= 2).top_k(3000, by="f_score")
        return {
            "relevant": answers.records(relevant.with_columns(pl.col(pl.Float64).round(4))),
            "candidates": answers.records(candidates.with_columns(pl.col(pl.Float64).round(4))),
            "compared": shown["word"].to_list(),
            "distances": answers.square(cloud.word_distances(shown["word"].to_list())),
        }

    def distinctive(self, options: Json, models: list[str], rows: list[int]) -> Json:
        """Return the table of all the models together, then each one's rows for the same words."""
        study = self._study(options)
        ids = [self._id(study, row) for row in rows]
        models = models[:_MOST_MODELS_SHOWN]
        total = study.distinctive_words(ids, models).filter(pl.col("selected") > 0)
        words = total.select("word").head(_MOST_WORD_ROWS)
        tables = [
            total,
            *parallel.run("Counting words", lambda m: study.distinctive_words(ids, m), models),
        ]
        aligned = (
            words.join(table, on="word", how="left", maintain_order="left") for table in tables
        )
        return {
            "words": words["word"].to_list(),
            "count": len(total),
            "tables": [
                {c.name: answers.values(c.round(4)) for c in t.get_columns()[1:]} for t in aligned
            ],
        }

    def explain(self, options: Json, model: str, rows: list[int]) -> Json:
        study = self._study(options)
        cloud, ids = study.cloud(model), [self._id(study, row) for row in rows]
        if len(ids) not in (1, 2):
            raise SettingError("Select one token, or two.")
        cluster = cloud.nearest_cluster(ids[0]) if len(ids) == 1 else None
        table = cloud.explain(ids[0], ids[1] if cluster is None else cluster)
        return {
            "cluster": cluster,
            "similarity": table["contribution"].sum(),
            "words": answers.records(table),
        }

    def document(self, options: Json, row: int, reach: int) -> Json:
        study = self._study(options)
        self._id(study, row)
        return surroundings(
            study.workbench.contexts, row, require_whole("reach", reach, 1)
        )._asdict()

    def _id(self, study: Study, row: int) -> str:
        return study.tokens["id"][require_whole("A token's row", row, 0, len(study.tokens) - 1)]

    def _study(self, options: Json) -> Study:
        return self._cached_study(json.dumps(Settings.from_dict(options).to_dict(), sort_keys=True))

    def _make_study(self, options: str) -> Study:
        settings, known = Settings.from_dict(json.loads(options)), self._known
        if known and settings == known.settings:
            return known
        if known is None:
            _require_plain_patterns(settings)
        if known and settings.concordance == known.settings.concordance:
            return Study(self._corpus, settings, known.workbench.concordance)
        return Study(self._corpus, settings, stored_concordance(self._corpus, settings))


def _require_plain_patterns(settings: Settings) -> None:
    """A link could carry a regular expression that never ends; without groups, none can nest."""
    for pattern in chain.from_iterable(settings.grid.patterns.values()):
        if (
            re.search(r"[({]", pattern)
            or len(re.findall(r"[*+?]", pattern)) > 4
            or len(pattern.split()) > 6
        ):
            raise SettingError(
                f"The explorer takes only relation patterns without groups, not {pattern!r}. "
                "Write the alternatives out, with | between."
            )


def ask(service: object, question: str, arguments: Json) -> Json:
    if question.startswith("_") or not callable(getattr(service, question, None)):
        raise SettingError(f"Firth does not know the request {question!r}. Reload the page.")
    return _call(getattr(service, question), arguments)


def _call(function: Callable[..., Any], arguments: Json) -> Any:
    try:
        inspect.signature(function).bind(**arguments)
    except TypeError as error:
        raise SettingError(f"This request is not complete: {error}. Reload the page.") from error
    return function(**arguments)
