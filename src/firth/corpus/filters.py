"""Choosing documents by their metadata."""

import re

import polars as pl

from firth.corpus.corpus import Corpus
from firth.errors import SettingError
from firth.numeric.arrays import Bools
from firth.reading.metadata import require_ordered

_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
_TYPED_QUOTES = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "≥": ">=", "≤": "<=", "≠": "!="}
)


def matching_documents(corpus: Corpus, where: str | None) -> Bools | None:
    return None if where is None else matching_rows(corpus.documents, where)


def matching_rows(documents: pl.DataFrame, where: str, *, negated: bool = False) -> Bools:
    """Evaluate an SQL condition, such as `year >= 1900 and party = 'Whig'`, on each document.

    Double quotes mark a column if there is one of that name, and otherwise text.
    """
    # Columns are in lower case, whatever the table's header had.
    spelled = {name.lower(): name for name in documents.columns}

    def literal(quoted: re.Match[str]) -> str:
        if quoted[0][0] == "'":
            return quoted[0]
        text = quoted[0].strip('"')
        if text.lower() in spelled:
            return f'"{spelled[text.lower()]}"'
        if quoted[0][0] != '"':
            return text
        return "'" + text.replace("'", "''") + "'"

    condition = where if _QUOTED.search(where) else where.translate(_TYPED_QUOTES)
    condition = re.sub(_QUOTED.pattern + r"|[^\W\d]\w*", literal, condition)
    for name in documents.columns:
        column = re.escape(f'"{name}"')
        if re.search(
            rf"(?i){column}\s*(?:<(?!>)|>|between|not between)|[<>]=?\s*{column}", condition
        ):
            require_ordered(documents[name])
    try:
        # A subquery could read files.
        if re.search(r"\bselect\b", _QUOTED.sub("", condition), re.IGNORECASE):
            raise pl.exceptions.SQLSyntaxError("a condition cannot hold a query")
        chosen = documents.select(pl.sql_expr(condition)).to_series()
        if chosen.dtype != pl.Boolean or len(chosen) != len(documents):
            raise pl.exceptions.SQLSyntaxError("it is not true or false of each document")
    except pl.exceptions.PolarsError as error:
        reason = re.split(r"[;\n]", str(error))[0]
        raise SettingError(
            f"Cannot use the condition {where!r}: {reason}. Write it like year >= 1900 and "
            "party = 'Whig', with quotes around text. "
            f"The columns are: {', '.join(documents.columns)}."
        ) from error
    chosen = ~chosen if negated else chosen
    if not chosen.any():
        raise SettingError(
            f"{'Every' if negated else 'No'} document meets the condition {where!r}. "
            "Check its values and their case."
        )
    return chosen.fill_null(False).to_numpy()
