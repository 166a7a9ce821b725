"""Putting together the table of documents."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from firth import parallel
from firth.corpus.corpus import DOCUMENT_COLUMNS
from firth.corpus.shard import save_table
from firth.corpus.sharding import ShardContents
from firth.corpus.stream import TokenStream
from firth.language.tokenized import DOCUMENT_GAP
from firth.numeric.arrays import Bools, Ints, join_ranges, offsets_of
from firth.numeric.digests import join_digests
from firth.reading.metadata import free_names, with_types
from firth.reading.side_metadata import NamePattern, SideTable

# Each document's place in the corpus, and the row of an earlier one with the same words.
PLACES = ("first_token", "first_byte", "last_byte", "repeats")
REPEATED = "Documents that repeat an earlier one word for word"
_TOKENS_A_BLOCK = 8_000_000


class DocumentsBuilder:
    def __init__(self) -> None:
        self.notes: list[str] = []
        self._parts: list[pl.DataFrame] = []
        self._wordings: list[Ints] = []
        self._tokens = self._bytes = 0

    def add(self, contents: ShardContents) -> None:
        documents = contents.documents
        if self._wordings:
            run_on = documents["first_token"][0] if len(documents) else contents.shard.token_count
            last = self._wordings[-1]
            last[-1] = join_digests(int(last[-1]), int(contents.wordings[0]), run_on)
        if len(documents):
            self._wordings.append(contents.wordings[1:])
        documents = documents.with_columns(
            pl.col("first_token") + self._tokens, pl.col("first_byte") + self._bytes
        )
        self._parts.append(_with_metadata(documents, contents.metadata))
        self._tokens += contents.shard.token_count
        self._bytes += contents.shard.byte_count

    def table(self, side: Sequence[NamePattern | SideTable]) -> pl.DataFrame:
        """Return id, source, PLACES and the metadata."""
        table = pl.concat(self._parts, how="diagonal_relaxed")
        own = ("id", "source", *PLACES)
        table = table.with_columns(distinct_ids(table["id"], self.notes))
        for source in side:
            table = _with_metadata(table, source.columns(table, self.notes))
        table = table.with_columns(with_types(c) for c in table.get_columns() if c.name not in own)

        table = table.with_columns(
            last_byte=(pl.col("first_byte") - len(DOCUMENT_GAP)).shift(-1, fill_value=self._bytes)
        )
        return with_repeats(table, np.concatenate(self._wordings), self._tokens, self.notes)


def with_repeats(
    table: pl.DataFrame, wordings: Ints, tokens: int, notes: list[str]
) -> pl.DataFrame:
    """Add the row of the first document that has the same words, if that is an earlier one."""
    _, firsts, wording = np.unique(wordings, return_index=True, return_inverse=True)
    first = pl.lit(pl.Series(firsts[wording]))
    has_tokens = pl.col("first_token") < pl.col("first_token").shift(-1, fill_value=tokens)
    table = table.with_columns(
        repeats=pl.when(has_tokens & (first < pl.int_range(pl.len()))).then(first)
    )
    copies = table.select("id", "repeats").drop_nulls()
    if len(copies):
        example = f"{copies['id'][0]} repeats {table['id'][copies['repeats'][0]]}"
        notes.append(
            f"{REPEATED}: {len(copies):,} ({example}). They are kept; firth info --duplicates "
            "lists them."
        )
    return table


def distinct_ids(ids: pl.Series, notes: list[str]) -> pl.Series:
    """Keep every document: the second with the id `a` becomes `a~2`."""
    repeated = ids.filter(~ids.is_first_distinct())
    if len(repeated):
        notes.append(
            f"{len(repeated):,} documents repeat an earlier id, such as {repeated[0]!r}; "
            "they are told apart by ~2, ~3 and so on."
        )
    while len(repeated):
        use = pl.int_range(1, pl.len() + 1).over("id")
        renamed = pl.when(use > 1).then(pl.format("{}~{}", "id", use)).otherwise("id")
        ids = ids.to_frame().select(renamed.alias("id")).to_series()
        repeated = ids.filter(~ids.is_first_distinct())
    return ids


def save_tables(
    data: Path, vocabulary: pl.DataFrame, documents: pl.DataFrame, tokens: int
) -> dict[str, int]:
    """Return the files' checksums."""
    lengths = pl.Series("tokens", np.diff(documents["first_token"].to_numpy(), append=tokens))
    listed = documents.drop(PLACES).with_columns(lengths)
    tables = {
        "vocabulary": vocabulary,
        "documents": listed.select(*DOCUMENT_COLUMNS, pl.exclude(DOCUMENT_COLUMNS)),
        "places": documents.select(PLACES),
    }
    return {
        name: save_table(data / f"{name}.parquet", table.rechunk())
        for name, table in tables.items()
    }


def _with_metadata(table: pl.DataFrame, metadata: pl.DataFrame) -> pl.DataFrame:
    """A column that is there already keeps its values only where the new one has none."""
    names = free_names(metadata.columns, (*DOCUMENT_COLUMNS, *PLACES))
    columns = (column.alias(names[column.name]) for column in metadata.get_columns())
    return table.with_columns(
        c.cast(pl.String).fill_null(table[c.name].cast(pl.String)) if c.name in table else c
        for c in columns
    )


def in_fragments(
    table: pl.DataFrame, stream: TokenStream, is_word: Bools, size: int
) -> pl.DataFrame:
    """Cut each document after every `size` words. The last fragment has what is left."""
    bounds, marks = stream.document_bounds, is_word.astype(np.int32)

    def word_positions() -> Iterator[Ints]:
        for part in parallel.blocks(len(stream), _TOKENS_A_BLOCK):
            yield np.flatnonzero(stream.values_between(part.start, part.stop, marks)) + part.start

    before = np.zeros(len(bounds), np.int64)
    for positions in word_positions():
        before += np.searchsorted(positions, bounds)
    counts = np.maximum(-(-np.diff(before) // size), 1)
    parents = np.repeat(np.arange(len(counts)), counts)
    numbers = join_ranges(0 * counts, counts)
    first_tokens, later = bounds[parents], numbers > 0
    ordinals = before[parents] + numbers * size
    for positions in word_positions():
        here = later & (ordinals >= 0) & (ordinals < len(positions))
        first_tokens[here] = positions[ordinals[here]]
        ordinals -= len(positions)

    first_bytes, last_bytes = (
        table[name].to_numpy()[parents] for name in ("first_byte", "last_byte")
    )
    first_bytes[later] = stream.spans_at(first_tokens[later])[0]
    last_bytes[np.flatnonzero(later) - 1] = stream.spans_at(first_tokens[later] - 1)[1]
    fragments = table[parents]
    repeated = fragments["repeats"]
    return fragments.with_columns(
        id=pl.format("{}:{}", "id", pl.Series(numbers + 1)),
        parent=pl.coalesce("parent", "id") if "parent" in table else pl.col("id"),
        first_token=pl.Series(first_tokens),
        first_byte=pl.Series(first_bytes),
        last_byte=pl.Series(last_bytes),
        repeats=pl.Series(offsets_of(counts)).gather(repeated) + pl.Series(numbers),
    )
