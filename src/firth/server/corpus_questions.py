"""Questions about the corpus as a whole: lines, statistics and models of documents."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import polars as pl

import firth
from firth.clouds.marking import surroundings
from firth.corpus.corpus import Corpus
from firth.documents.lsa import LSA
from firth.documents.results import Result
from firth.errors import FirthError, SettingError, require_choice, require_whole
from firth.exchange.tables import table_text
from firth.origins import latest
from firth.plots.charts import Chart, chart_of
from firth.server.answers import Json, columns, records
from firth.server.studies import StudyQuestions
from firth.stats.concordance import Lines
from firth.words.training import stored_vectors

MOST_ROWS, _MOST_COLUMNS, _MOST_POINTS, _PAGE = 2000, 40, 5000, 100


def _similar(
    corpus: Corpus, document: str | None = None, text: str = "", **options: Any
) -> pl.DataFrame:
    matrix = firth.document_matrix(corpus, **options)
    return matrix.similar(document, 100) if document else matrix.search(text, 100)


def _weights(corpus: Corpus, document: str | None = None, **options: Any) -> pl.DataFrame:
    matrix = firth.document_matrix(corpus, **options)
    return matrix.top_words(document or matrix.rows[0], 100)


_TOOLS: dict[str, Callable[..., Any]] = {
    "similar": _similar,
    "weights": _weights,
    **{
        name: lambda *given, name=name, **options: getattr(firth, name)(*given, **options)
        for name in (
            "frequencies", "collocations", "trend", "zipf", "spectrum", "growth", "richness",
            "keywords", "difference", "delta", "lsa", "factor_analysis", "correspondence_analysis",
            "cluster_documents", "classify", "compare_normalizations", "word_shifts",
        )
    },
}  # fmt: skip


class CorpusQuestions(StudyQuestions):
    def concordance(self, query: str, sort: str, where: str | None, page: int) -> Json:
        lines = self._lines(query, where, sort)
        start = min(require_whole("page", page, 0), max(len(lines) - 1, 0) // _PAGE) * _PAGE
        shown = lines.cut(slice(start, start + _PAGE))
        return {"count": len(lines), "start": start, "size": _PAGE, "lines": records(shown)}

    def export_concordance(self, query: str, sort: str, where: str | None) -> Json:
        return table_text(self._lines(query, where, sort).cut(slice(None)), "tsv")

    def passage(self, id: str, reach: int) -> Json:
        """Return the text around a token, or from the start of a document."""
        corpus, (name, _, number) = self._corpus, id.rpartition("#")
        is_token = id not in corpus.documents["id"] and number.isdecimal()
        document = corpus.document_number(name if is_token else id)
        start, stop = corpus.stream.document_bounds[document : document + 2].tolist()
        text = {"before": "", "target": "", "after": "", "cut": False}
        if stop > start:
            place = (
                start
                + require_whole(
                    "The token's number", int(number) if is_token else 1, 1, stop - start
                )
                - 1
            )
            text = surroundings(
                corpus.stream, np.array([place, place]), require_whole("reach", reach, 1)
            )._asdict()
        return {**text, "facts": records(corpus.documents[document].drop("id"))[0]}

    def report(self, tool: str, arguments: Json) -> Json:
        result = self._run(tool, arguments)
        tables = [
            {
                "name": name,
                "rows": len(table),
                "columns": columns(table[:MOST_ROWS, :_MOST_COLUMNS]),
                "chart": _chart(table) if isinstance(result, LSA) else None,
            }
            for name, table in _tables(result).items()
        ]
        return {"tables": tables, "chart": _chart(result), "methods": str(latest.get())}

    def export_report(self, tool: str, arguments: Json, table: str) -> Json:
        tables = _tables(self._run(tool, arguments))
        require_choice("The table", table, tables)
        return table_text(tables[table], "tsv")

    def _run(self, tool: str, arguments: Json) -> Any:
        require_choice("The tool", tool, _TOOLS)
        # In the library these may name files, which a link must not be able to open.
        named = [arguments.get(name) for name in ("words", "stop_words", "vectors")]
        if tool != "trend" and any(value not in (None, True) for value in named):
            raise SettingError("The explorer takes no files of words or vectors here.")
        if arguments.get("vectors"):
            arguments = {**arguments, "vectors": self.given_vectors or stored_vectors(self._corpus)}
        return _TOOLS[tool](self._corpus, **arguments)

    @cached_property
    def _lines(self) -> Any:
        return lru_cache(2)(
            lambda query, where, sort: Lines(self._corpus, query, "type", where, sort)
        )


def _tables(result: Any) -> dict[str, pl.DataFrame]:
    if isinstance(result, pl.DataFrame):
        return {"table": result}
    names = result.TABLES if isinstance(result, Result) else result._fields
    return {name: getattr(result, name) for name in names}


def _chart(result: Any) -> Json:
    if not isinstance(result, Result | pl.DataFrame):
        return None
    try:
        chart: Chart = result.chart() if isinstance(result, Result) else chart_of(result)
    except FirthError:
        return None
    table = (
        chart.table
        if len(chart.table) <= _MOST_POINTS
        else chart.table.sample(_MOST_POINTS, seed=0)
    )
    facts = {"kind": type(chart).__name__, "apart": getattr(chart, "apart", False)}
    return {**chart._asdict(), **facts, "table": records(table)}
