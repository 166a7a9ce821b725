"""Two corpora as one, in the order that building them together would give."""

import hashlib
import heapq
import os
import shutil
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from firth import progress
from firth.corpus.corpus import DOCUMENT_COLUMNS, Corpus, open_stream
from firth.corpus.counts import document_blocks
from firth.corpus.documents import REPEATED, distinct_ids, save_tables, with_repeats
from firth.corpus.manifest import Manifest
from firth.corpus.shard import Shard, save_arrays, shard_folder
from firth.corpus.stream import TokenStream
from firth.corpus.vocabulary import count_words, hashes_of
from firth.language.tokenized import DOCUMENT_GAP, ENTRY
from firth.language.word_classes import classify
from firth.numeric.arrays import Ints, offsets_of
from firth.numeric.counting import positional_index
from firth.numeric.digests import join_digests, segment_digests
from firth.numeric.numbering import Numbering
from firth.reading.metadata import with_types


class _Run(NamedTuple):
    """Consecutive documents of one corpus."""

    corpus: Corpus
    start: int
    stop: int


def merge(old: Corpus, new: Corpus, data: Path) -> Manifest:
    """Write the data of both. Shards that need no cut are linked, not copied."""
    vocabulary, entries = _vocabulary(old, new)
    shards: list[dict[str, Any]] = []
    parts = []
    notes = [n for n in old.manifest.notes + new.manifest.notes if not n.startswith(REPEATED)]
    with progress.task("Adding the documents", len(old) + len(new)) as task:
        for run in _runs(old, new):
            places = run.corpus.stream.places[run.start : run.stop].drop("repeats")
            tokens, size = (
                sum(shard[name] for shard in shards) for name in ("token_count", "byte_count")
            )
            shift = size + len(DOCUMENT_GAP) - places["first_byte"][0]
            places = places.with_columns(
                pl.col("first_token") + tokens - places["first_token"][0],
                pl.col("first_byte", "last_byte") + shift,
            )
            parts.append(run.corpus.documents[run.start : run.stop].drop("tokens").hstack(places))
            for shard, token_range, byte_range in _pieces(run):
                numbers = entries if run.corpus is new else None
                shards.append(
                    _write(shard, token_range, byte_range, numbers, shard_folder(data, len(shards)))
                )
                task.advance(shards[-1]["token_count"])
    table = pl.concat(parts, how="diagonal_relaxed", rechunk=True)
    table = table.with_columns(
        distinct_ids(table["id"], notes),
        *(with_types(c) for c in table if c.name not in DOCUMENT_COLUMNS),
    )
    stream = open_stream(data, shards, table)
    table = with_repeats(table, _wordings(stream, vocabulary), len(stream), notes)
    first, second = old.manifest, new.manifest
    return replace(
        first,
        fingerprint=hashlib.sha256((first.fingerprint + second.fingerprint).encode()).hexdigest()[
            :16
        ],
        sizes={"documents": len(table), "words": count_words(vocabulary)},
        shards=shards,
        tables=save_tables(data, vocabulary, table, len(stream)),
        sources=sorted(first.sources + second.sources, key=_place),
        skipped=list({file["name"]: file for file in first.skipped + second.skipped}.values()),
        notes=list(dict.fromkeys(notes)),
        built_with=second.built_with,
    )


def _place(source: dict[str, Any]) -> list[str]:
    return source["path"].split("/")


def _runs(old: Corpus, new: Corpus) -> list[_Run]:
    """Put each new source before the first old one whose path comes after its own."""
    sides = []
    for corpus in (old, new):
        places = {source["name"]: _place(source) for source in corpus.manifest.sources}
        names, lengths = corpus.documents["source"].rle().struct.unnest().select("value", "len")
        bounds = offsets_of(lengths.to_numpy()).tolist()
        sides.append(
            [(places[name], _Run(corpus, *bounds[k : k + 2])) for k, name in enumerate(names)]
        )
    ordered = (run for _, run in heapq.merge(*sides, key=lambda item: item[0]))
    joined = (list(runs) for _, runs in groupby(ordered, key=lambda run: run.corpus is old))
    return [runs[0]._replace(stop=runs[-1].stop) for runs in joined]


def _pieces(run: _Run) -> Iterator[tuple[Shard, slice, slice]]:
    stream = run.corpus.stream
    tokens = stream.document_bounds[[run.start, run.stop]]
    size = np.array(
        [
            stream.document_span(run.start)[0] - len(DOCUMENT_GAP),
            stream.document_span(run.stop - 1)[1],
        ]
    )
    for shard in stream.shards:
        own = slice(*size.clip(0, shard.byte_count).tolist())
        if own.stop > own.start:
            yield shard, slice(*tokens.clip(0, shard.token_count).tolist()), own
        tokens, size = tokens - shard.token_count, size - shard.byte_count


def _write(
    shard: Shard, tokens: slice, text: slice, numbers: Ints | None, folder: Path
) -> dict[str, Any]:
    arrays = {} if numbers is None else {"entries": numbers[shard["entries"]]}
    if text != slice(0, shard.byte_count):
        opens = shard["sentences"][
            slice(*np.searchsorted(shard["sentences"], [tokens.start, tokens.stop]))
        ]
        index, positions = positional_index(shard["words"][tokens].copy(), len(shard["entries"]))
        arrays |= {
            name: shard[name][tokens]
            for name in ("words", "heads", "relations")
            if name in shard.checksums
        }
        arrays |= {
            "text": shard["text"][text],
            "index": index.astype(np.uint32),
            "positions": positions,
        }
        arrays |= {
            "starts": shard["starts"][tokens] - text.start,
            "sentences": opens - tokens.start,
        }
    checksums = shard.checksums | save_arrays(folder, arrays)
    for name in checksums.keys() - arrays.keys():
        source, target = Path(shard.folder or "", f"{name}.npy"), folder / f"{name}.npy"
        try:
            os.link(source, target)
        except OSError:  # some file systems have no links
            shutil.copyfile(source, target)
    return Shard(
        tokens.stop - tokens.start, text.stop - text.start, shard.relation_names, checksums
    ).describe()


def _vocabulary(old: Corpus, new: Corpus) -> tuple[pl.DataFrame, Ints]:
    """Return the old entries and then the new ones, and where each of the second corpus went."""
    numbering, known = Numbering(), len(old.vocabulary)
    # Two old entries may look the same, if only one of them came with its lemma.
    firsts = numbering.add(hashes_of(old.vocabulary.select(ENTRY)))[1]
    numbers, added = numbering.add(hashes_of(new.vocabulary.select(ENTRY)))
    entries = np.r_[firsts, known + np.arange(len(added))][numbers].astype(np.int32)
    counts = np.r_[old.vocabulary["count"].to_numpy(), np.zeros(len(added), np.int64)]
    np.add.at(counts, entries, new.vocabulary["count"].to_numpy())
    table = pl.concat([old.vocabulary, new.vocabulary[added]]).with_columns(count=counts)
    return table.with_columns(word_class=classify(table, old.language)), entries


def _wordings(stream: TokenStream, vocabulary: pl.DataFrame) -> Ints:
    hashes = vocabulary["norm"].hash().to_numpy(writable=True)
    entries = np.arange(len(vocabulary), dtype=np.int32)
    bounds = stream.document_bounds
    wordings = np.zeros(len(bounds) - 1, np.uint64)
    for start, stop in document_blocks(stream):
        first, last = stream.documents_at(np.array([start, stop - 1])).tolist()
        edges = bounds[first : last + 2].clip(start, stop) - start
        digests = segment_digests(stream.values_between(start, stop, entries), hashes, edges)
        digests[0] = join_digests(int(wordings[first]), int(digests[0]), int(edges[1]))
        wordings[first : last + 1] = digests
    return wordings
