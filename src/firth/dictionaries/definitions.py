"""Reading the user's table of definitions, as lexicographers lay it out."""

import hashlib
import os
import re
from pathlib import Path

import polars as pl

from firth.dictionaries.dictionary import Dictionary, keys_of
from firth.dictionaries.headings import HEADINGS, TAGS
from firth.errors import InputError
from firth.reading.decoding import NoTextError
from firth.reading.tables import column_name, read_table

_NEEDED = ("headword", "definition")
_REMEDY = "Its first row must name a column headword and a column definition."
_BESIDE_A_HEADING = re.compile(r"\(.*\)|[\d\W_]")  # as in "Example 2" or "Definition (English)"
_HOMOGRAPH_NUMBER = r"(\S)\s*(?:[¹²³⁴-⁹]|\(\d\))$"
# What programs write in an empty cell. "unknown" or "missing" may well be a definition.
_EMPTY = ["", "NA", "N/A", "#N/A", "NaN", "NULL"]
_LONGEST_LISTING = 200


def read_definitions(
    source: str | os.PathLike[str] | pl.DataFrame, language: str, name: str | None = None
) -> Dictionary:
    if isinstance(source, pl.DataFrame):
        table = _tidy(source, "The table of definitions")
    else:
        name = name or Path(source).name
        try:
            found = read_table(source, [h for role in _NEEDED for h in HEADINGS[role]])
        except NoTextError as error:
            raise InputError(f"{source} is no table of definitions. {_REMEDY}") from error
        table = _tidy(found, str(source))
    return Dictionary(
        name=name or "your table of definitions",
        digest=hashlib.sha256(table.write_csv().encode()).hexdigest()[:16],
        credit=f"Dictionary senses are from a table of definitions{f' ({name})' * bool(name)}.",
        language=language,
        entries=_entries(table, language).lazy(),
        table=table,
    )


def _tidy(given: pl.DataFrame, name: str) -> pl.DataFrame:
    """Return the columns of `HEADINGS` as text, with a row for each example of each sense."""
    if given.is_empty():
        raise InputError(f"{name} has no definitions. Give it a header, and a row for each sense.")
    columns = _columns(given, name)

    def texts(role: str) -> list[pl.Series]:
        empty = [""] if role == "headword" else _EMPTY
        found = [_text(given[column], name).replace(empty, None) for column in columns[role]]
        return found or [pl.repeat(None, len(given), dtype=pl.String, eager=True)]

    table = pl.DataFrame({role: texts(role)[0] for role in HEADINGS}).with_columns(
        # A headword is often written only at its first sense, and a word class likewise.
        pl.col("headword").forward_fill().str.replace(_HOMOGRAPH_NUMBER, "$1"),
        pl.col("pos").forward_fill().over(pl.col("headword").is_not_null().cum_sum()),
        example=pl.concat_list(texts("example")).list.drop_nulls(),
    )
    table = table.drop_nulls("definition")
    if not table["definition"].str.contains(r"\p{L}").any():
        raise InputError(
            f"{name} has no definitions: there are no words in its column "
            f"{columns['definition'][0]}. Put them in a column named definition."
        )
    if table["headword"].has_nulls():
        first = table["definition"][0][:_LONGEST_LISTING]
        raise InputError(f"{name} has no headword for its first definition, “{first}”. Fill it in.")
    tags = {text: _tag(text) for text in table["pos"].drop_nulls().unique()}
    table = table.with_columns(
        pl.col("pos").replace_strict(tags, default=None, return_dtype=pl.String)
    )
    return table.explode("example", empty_as_null=True)


def _columns(table: pl.DataFrame, name: str) -> dict[str, list[str]]:
    """Give each role the columns that have the plainest of its headings."""
    headed: dict[str, list[str]] = {}
    for column in table.columns:
        headed.setdefault(_bare(column), []).append(column)
    columns = {
        role: next((headed.pop(bare) for bare in map(_bare, headings) if bare in headed), [])
        for role, headings in HEADINGS.items()
    }
    if missing := [role for role in _NEEDED if not columns[role]]:
        listed = ", ".join(table.columns)[:_LONGEST_LISTING]
        raise InputError(
            f"{name} has no column for the {' or the '.join(missing)}; it has {listed}. {_REMEDY}"
        )
    for role in _NEEDED:
        if len(columns[role]) > 1:
            raise InputError(
                f"{name} has several columns for the {role}: {', '.join(columns[role])}. "
                "Keep one, and give each sense a row of its own."
            )
    return columns


def _bare(heading: str) -> str:
    from anyascii import anyascii

    return anyascii(_BESIDE_A_HEADING.sub("", column_name(heading))).lower()


def _text(column: pl.Series, name: str) -> pl.Series:
    if column.dtype.is_nested() or column.dtype.is_object():
        raise InputError(f"{name}: the column {column.name} must hold text, not {column.dtype}.")
    text = column.cast(pl.String).str.normalize("NFC").str.replace_all(r"[\s\p{Cc}]+", " ")
    return text.str.strip_chars()


def _tag(word_class: str) -> str | None:
    """Of "transitive verb" or "n. m.", the first word that we know decides."""
    words = re.findall(r"[^\W\d_]+", word_class.lower())
    return next((TAGS[word] for word in words if word in TAGS), None)


def _entries(table: pl.DataFrame, language: str) -> pl.DataFrame:
    synonyms = pl.col("synonyms").drop_nulls().str.extract_all(r"[^,;，、；\s][^,;，、；]*")
    senses = (
        table.with_columns(keys_of(table["headword"], language))
        .group_by("key", "pos", "sense", "definition", maintain_order=True)
        .agg(
            synonyms.explode(empty_as_null=False).str.strip_chars().unique(maintain_order=True),
            examples=pl.col("example").drop_nulls().unique(maintain_order=True),
        )
    )
    place = pl.int_range(1, pl.len() + 1)
    senses = senses.with_columns(id=pl.col("sense").fill_null(place.over("key").cast(pl.String)))
    # Numbering often starts again at each word class or homograph.
    repeat = place.over("key", "id")
    again = pl.format("{} ({})", "id", repeat)
    return senses.with_columns(id=pl.when(repeat > 1).then(again).otherwise("id")).drop("sense")
