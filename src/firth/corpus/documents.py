"""Putting together the table of documents."""

import numpy as np
import polars as pl

from firth.corpus.corpus import DOCUMENT_COLUMNS
from firth.corpus.sharding import ShardContents
from firth.reading.metadata import free_names, with_whole_numbers


class DocumentsBuilder:
    def __init__(self) -> None:
        self.notes: list[str] = []
        self._parts: list[pl.DataFrame] = []
        self._starts: list[pl.DataFrame] = []
        self._tokens = self._bytes = 0

    def add(self, contents: ShardContents) -> None:
        documents, metadata = contents.documents, contents.metadata
        self._starts.append(
            documents.select(
                pl.col("first_token") + self._tokens, pl.col("first_byte") + self._bytes
            )
        )
        names = free_names(metadata.columns, DOCUMENT_COLUMNS)
        columns = [column.alias(names[column.name]) for column in metadata.get_columns()]
        self._parts.append(documents.select("id", "source").hstack(columns))
        self._tokens += contents.shard.token_count
        self._bytes += contents.shard.byte_count

    def tables(self, *, typed: bool) -> dict[str, pl.DataFrame]:
        """Return the tables to store. Unless the sources were `typed`, numbers are recognised."""
        starts = pl.concat(self._starts)
        documents = pl.concat(self._parts, how="diagonal_relaxed")
        if not typed:
            documents = with_whole_numbers(documents, documents.columns[2:])
        lengths = np.diff(starts["first_token"].to_numpy(), append=self._tokens)
        documents = documents.with_columns(
            self._distinct(documents["id"]), tokens=pl.Series(lengths)
        )
        documents = documents.select(*DOCUMENT_COLUMNS, pl.exclude(DOCUMENT_COLUMNS))
        return {"documents": documents, "starts": starts}

    def _distinct(self, ids: pl.Series) -> pl.Series:
        """Keep every document: the second with the id `a` becomes `a~2`."""
        repeated = ids.filter(~ids.is_first_distinct())
        if len(repeated):
            self.notes.append(
                f"{len(repeated):,} documents repeat an earlier id, such as {repeated[0]!r}; "
                "they are told apart by ~2, ~3 and so on."
            )
        while len(repeated):
            use = pl.int_range(1, pl.len() + 1).over("id")
            renamed = pl.when(use > 1).then(pl.format("{}~{}", "id", use)).otherwise("id")
            ids = ids.to_frame().select(renamed.alias("id")).to_series()
            repeated = ids.filter(~ids.is_first_distinct())
        return ids
