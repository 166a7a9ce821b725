"""Choosing documents by their metadata."""

import re

import polars as pl

from firth.corpus.corpus import Corpus
from firth.errors import SettingError
from firth.numeric.arrays import Bools

_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
_TYPED_QUOTES = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "≥": ">=", "≤": "<=", "≠": "!="}
)


def matching_documents(corpus: Corpus, where: str) -> Bools:
    """Evaluate an SQL condition, such as `year >= 1900 and party = 'Whig'`, on each document.

    Double quotes mark a column if there is one of that name, and otherwise text.
    """
    documents = corpus.documents

    def literal(quoted: re.Match[str]) -> str:
        text = quoted[0][1:-1]
        if quoted[0][0] == "'" or text in documents.columns:
            return quoted[0]
        return "'" + text.replace("'", "''") + "'"

    condition = where if _QUOTED.search(where) else where.translate(_TYPED_QUOTES)
    condition = _QUOTED.sub(literal, condition)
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
    if not chosen.any():
        raise SettingError(
            f"No document meets the condition {where!r}. Check its values and their case."
        )
    return chosen.fill_null(False).to_numpy()
