"""CoNLL-U (https://universaldependencies.org/format.html).

The text is put together from the forms, multiword tokens and `SpaceAfter=No`. The words of
a multiword token share its span. Empty nodes are left out.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from firth.errors import InputError
from firth.numeric.arrays import offsets_of
from firth.reading.decoding import TextFile
from firth.reading.passages import Passage, ReadOptions, read_blocks
from firth.reading.sources import Source

_FIELDS = ["id", "form", "lemma", "tag", "xpos", "feats", "head", "relation", "deps", "misc"]
_NEW_DOCUMENT = re.compile(r"^#\s*newdoc(?:[ _]id\s*=(.*))?\s*?$", re.MULTILINE)
_COMMENT = re.compile(r"#\s*(?:(meta::|newdoc[ _]))?([^=]+?)\s*=\s*(.*?)\s*")
_ABOUT_SENTENCES = re.compile(r"sent_id|text|newpar")
_UNIT_START = {
    "lines": re.compile(r"(?<=\n\n)(?=[#\d])"),
    "paragraphs": re.compile(r"^(?=#\s*newpar\b)", re.MULTILINE),
}
_WORD_LINE = re.compile(r"^\d+\t([^\t\n]*)", re.MULTILINE)


def read_conllu(file: TextFile, source: Source, options: ReadOptions) -> Iterator[Passage]:
    """Yield whole sentences, still in CoNLL-U. A sentence counts as a line when splitting."""
    name, line, documents, units = source.name, 1, 0, 0
    metadata: dict[str, object] = {}
    opens = True
    for block in read_blocks(file, ["\n\n"]):
        marks = list(_NEW_DOCUMENT.finditer(block))
        bounds = [0, *(mark.start() for mark in marks), len(block)]
        for mark, start, stop in zip([None, *marks], bounds, bounds[1:], strict=False):
            part = block[start:stop]
            if mark:
                documents += 1
                name = (mark[1] or "").strip() or f"{source.name}:{documents}"
                units, opens = 0, True
            if opens:
                metadata = _document_metadata(part, after_newdoc=mark is not None)
            pieces = _UNIT_START[options.split].split(part) if options.split else [part]
            for index, piece in enumerate(pieces):
                opens = opens or index > 0 or options.split == "lines"
                if _has_content(piece):
                    units += opens
                    ids = [f"{name}:{units}" if options.split else name] if opens else []
                    yield Passage([piece], ids, source.name, metadata, line)
                    opens = False
                line += piece.count("\n")


def _has_content(text: str) -> bool:
    return re.search(r"^[^#\s]", text, re.MULTILINE) is not None


def _document_metadata(text: str, *, after_newdoc: bool) -> dict[str, object]:
    """Read `meta::key`, `newdoc key`, and comments between `newdoc` and the sentence's own."""
    metadata: dict[str, object] = {}
    header = re.match(r"(?:\s*#.*\n)*", text)
    for line in header[0].splitlines() if header else []:
        if comment := _COMMENT.fullmatch(line):
            prefix, key, value = comment.groups()
            after_newdoc = after_newdoc and not (not prefix and _ABOUT_SENTENCES.match(key))
            if (prefix or after_newdoc) and key not in ("id", "global.Entity", "global.columns"):
                metadata[key] = value
    return metadata


def running_words(passages: Sequence[Passage], most: int) -> str:
    """Return the first forms, as text from which to tell the language."""
    forms = (match[1] for p in passages for match in _WORD_LINE.finditer(p.texts[0]))
    return " ".join(form for form, _ in zip(forms, range(most), strict=False))


class Treebank(NamedTuple):
    text: bytes
    words: pl.DataFrame  # form, lemma, tag, relation, head (as a distance), start, width, opens
    document_bytes: list[int]


def parse_conllu(passages: Sequence[Passage], separator: str) -> Treebank:
    """Parse passages in one go. `separator` is put before each new document's text."""
    rows = _rows(passages)
    number, is_range = pl.col("number"), pl.col("last").is_not_null()
    rows = rows.with_columns(sentence=pl.col("opens").cum_sum()).with_columns(
        covered=~is_range
        & (pl.col("sentence") == pl.when(is_range).then("sentence").forward_fill())
        & (number <= pl.col("last").forward_fill())
    )
    rows = rows.with_columns(pl.col("covered").fill_null(False))
    words = rows.filter(~is_range)
    _require(
        words,
        number == pl.int_range(1, pl.len() + 1).over("sentence"),
        passages,
        "the words of a sentence must be numbered 1, 2, 3..., with a blank line after the last",
    )

    opens_document = pl.lit(pl.Series([bool(passage.ids) for passage in passages]))
    shown = rows.filter(~pl.col("covered")).with_columns(
        first=pl.col("passage").is_first_distinct() & opens_document.gather(pl.col("passage"))
    )
    glued = pl.col("misc").str.contains("SpaceAfter=No", literal=True).shift(fill_value=False)
    gaps = shown.select(
        pl.when("first")
        .then(pl.lit(separator))
        .when("paragraph")
        .then(pl.lit("\n\n"))
        .when(glued)
        .then(pl.lit(""))
        .otherwise(pl.lit(" "))
    ).to_series()
    pieces = gaps + shown["form"]
    ends = offsets_of(pieces.str.len_bytes().to_numpy())[1:]
    starts = ends - shown["form"].str.len_bytes().to_numpy()
    span_of = (np.cumsum(~rows["covered"].to_numpy()) - 1)[rows["last"].is_null().to_numpy()]

    def given(name: str) -> pl.Expr:
        return pl.when(~pl.col(name).is_in(["_", ""])).then(name)

    head = pl.col("head").cast(pl.Int32, strict=False)
    words = words.select(
        "form",
        # UD gives the later parts of a wrongly split word the lemma "_" on purpose.
        lemma=pl.when(pl.col("relation") == "goeswith").then("lemma").otherwise(given("lemma")),
        tag=given("tag"),
        relation=given("relation"),
        head=pl.when(head == 0).then(0).when(head != number).then(head - number),
        start=pl.Series(starts[span_of]),
        width=pl.Series((ends - starts)[span_of]),
        opens=number == 1,
    )
    text = pieces.str.join("").item().encode()
    return Treebank(text, words, starts[shown["first"].to_numpy()].tolist())


def _rows(passages: Sequence[Passage]) -> pl.DataFrame:
    """Return the word and range lines, cut into fields and checked."""
    text = pl.col("text")
    lines = (
        pl.DataFrame({"text": [passage.texts[0] for passage in passages]})
        .with_row_index("passage")
        .with_columns(text.str.split("\n"))
        .explode("text")
        .with_row_index("row")
        .with_columns(
            line=pl.col("row")
            - pl.when(pl.col("passage").is_first_distinct()).then("row").forward_fill(),
            blanks=(text.str.strip_chars() == "").cum_sum() + pl.col("passage"),
            paragraphs=text.str.starts_with("# newpar").cum_sum(),
        )
        .filter((text.str.strip_chars() != "") & ~text.str.starts_with("#"))
        .with_columns(text.str.splitn("\t", 10).struct.rename_fields(_FIELDS))
        .unnest("text")
    )
    _require(
        lines,
        pl.col("misc").is_not_null() & (pl.col("form") != ""),
        passages,
        "a word needs 10 columns with tabs between them, and _ in the empty ones",
    )
    _require(
        lines,
        pl.col("id").str.contains(r"^[0-9]{1,8}(?:[-.][0-9]{1,8})?$"),
        passages,
        "the first column must be a word number such as 3, 3-4 or 3.1",
    )
    _require(
        lines,
        pl.col("head").str.contains(r"^(?:[0-9]{1,8}|_|)$"),
        passages,
        "the seventh column must be the number of the word's head, or _",
    )
    bounds = pl.col("id").str.splitn("-", 2).struct
    return lines.filter(~pl.col("id").str.contains(".", literal=True)).with_columns(
        number=bounds.field("field_0").cast(pl.Int32),
        last=bounds.field("field_1").cast(pl.Int32),
        opens=pl.col("blanks").is_first_distinct(),
        paragraph=pl.col("paragraphs") != pl.col("paragraphs").shift(fill_value=0),
    )


def _require(rows: pl.DataFrame, check: pl.Expr, passages: Sequence[Passage], rule: str) -> None:
    broken = rows.filter(~check).head(1)
    if len(broken):
        passage = passages[broken["passage"].item()]
        line = passage.first_line + broken["line"].item()
        raise InputError(f"{passage.source}, line {line}: not valid CoNLL-U: {rule}.")
