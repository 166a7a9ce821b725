"""From a condition as people type it to SQL."""

import re
from datetime import datetime

import polars as pl

from firth.errors import SettingError
from firth.reading.dates import require_no_day_numbers, require_ordered

_TEXT = r"'(?:[^']|'')*'"
QUOTED = re.compile(rf'{_TEXT}|"[^"]*"')
_TYPED = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "≥": ">=", "≤": "<=", "≠": "!="})
_SIGN = r"<=|>=|<>|!=|==?|<|>"
_MIRRORED = str.maketrans("<>", "><")
# Without quotation marks, a value runs on to the next and, or, comma or bracket.
_VALUE = rf"""{_TEXT}|[^\s'"(),<>=][^'"(),<>=]{{0,200}}?(?=\s+(?:and|or)\b|\s*(?:[),]|$))"""
_TEST = re.compile(
    rf"""{_TEXT}|"(?P<column>[^"]*)"(?:\s*(?:
        (?P<sign>{_SIGN}|(?:not\s+)?i?like\b)\s*(?P<value>{_VALUE})
        |(?P<negated>not\s+)?(?:between\s+(?P<low>{_VALUE})\s+and\s+(?P<high>{_VALUE})
                               |in\s*\((?P<values>(?:{_TEXT}|[^'"()])*)\))
    ))?""",
    re.IGNORECASE | re.VERBOSE,
)
_VALUE_FIRST = re.compile(rf"""({_TEXT}|(?<![\w.])\d[\d-]*)(?:\s*({_SIGN})\s*("[^"]*"))?""")
_MOMENT = re.compile(r"\d{4}(?:-\d\d(?:-\d\d(?: \d\d:\d\d(?::\d\d)?)?)?)?")
_NEW_YEAR = "0001-01-01 00:00:00"


def to_sql(where: str, table: pl.DataFrame) -> str:
    """Quote the names of columns and any bare text, and spell out comparisons with dates."""
    condition = where if QUOTED.search(where) else where.translate(_TYPED)
    condition = _VALUE_FIRST.sub(_column_first, _with_columns_quoted(condition, table.columns))
    for name in table.columns:
        column = re.escape(f'"{name}"')
        if re.search(rf"(?i){column}\s*(?:<(?!>)|>|between|not between)", condition):
            require_no_day_numbers(table[name])
            require_ordered(table[name])
    return _TEST.sub(lambda test: _spelled_out(test, table), condition)


def text_literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _with_columns_quoted(condition: str, columns: list[str]) -> str:
    """Double quotes mark a column if there is one of that name, and otherwise text."""
    known = {name.lower(): name for name in columns}
    spaced = sorted((name for name in known if re.fullmatch(r"\w+(?:[ -]\w+)+", name)), key=len)
    names = [rf"\b{re.escape(name)}\b" for name in spaced[::-1]]

    def quoted(found: re.Match[str]) -> str:
        text = found[0].strip('"')
        if found[0][0] != "'" and text.lower() in known:
            return f'"{known[text.lower()]}"'
        return text_literal(text) if found[0][0] == '"' else found[0]

    return re.sub("|".join([QUOTED.pattern, *names, r"\w+"]), quoted, condition, flags=re.I)


def _column_first(found: re.Match[str]) -> str:
    value, sign, column = found.groups()
    opens = re.search(r"(?i)(?:^|\(|\b(?:and|or|not))\s*$", found.string[: found.start()])
    if not (column and opens):
        return found[0]
    return f"{column} {sign if sign == '<>' else sign.translate(_MIRRORED)} {value}"


def _spelled_out(test: re.Match[str], table: pl.DataFrame) -> str:
    kind = table.schema.get(test["column"] or "")
    has_value = test["sign"] or test["low"] or test["values"]
    if kind is None or not has_value or kind not in (pl.String, pl.Date, pl.Datetime):
        return test[0]

    def compared(sign: str, value: str) -> str:
        text = value[1:-1].replace("''", "'") if value[0] == "'" else value.strip()
        column = f'"{test["column"]}"'
        if kind != pl.String:
            column = f"cast({column} as varchar)"
            if "like" not in sign.lower():
                # Compared only as far as it is written, so that "date <= 1950" takes all that year.
                text = _moment(text, test["column"])
                column = f"left({column}, {len(text)})"
        elif value[0] != "'" and sign[0] in "<>" and sign != "<>" and text[0] in "-0123456789":
            raise SettingError(_not_numbers(table[test["column"]]))
        return f"{column} {sign} {text_literal(text)}"

    if test["sign"]:
        return compared(test["sign"], test["value"])
    if test["low"]:
        inner = f"{compared('>=', test['low'])} and {compared('<=', test['high'])}"
    else:
        values = re.findall(rf"{_TEXT}|[^\s,'][^,']*", test["values"])
        if kind == pl.String:  # a long list would nest too deeply as a chain of "or"
            listed = ", ".join(v if v[0] == "'" else text_literal(v.strip()) for v in values)
            inner = f'"{test["column"]}" in ({listed})'
        else:
            inner = " or ".join(compared("=", value) for value in values)
    return f"({'not ' * bool(test['negated'])}({inner}))"


def _moment(text: str, column: str) -> str:
    written = text.replace("T", " ")
    try:
        if _MOMENT.fullmatch(written):
            datetime.fromisoformat(written + _NEW_YEAR[len(written) :])
            return written
    except ValueError:
        pass
    raise SettingError(
        f"The column {column} holds dates, and {text!r} is none. "
        "Write a date like 1901, 1901-03 or 1901-03-14."
    )


def _not_numbers(column: pl.Series) -> str:
    odd = column.filter(column.cast(pl.Float64, strict=False).is_null()).drop_nulls()
    example = f", such as {odd[0][:40]!r}" if len(odd) else ""
    return (
        f"The column {column.name} holds text{example}, and cannot be compared with a number. "
        "For dates, compare year. Otherwise correct its values, or put the number in quotes to "
        "compare alphabetically."
    )
