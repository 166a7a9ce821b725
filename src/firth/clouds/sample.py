"""Choosing the tokens of a study."""

import zlib

import numpy as np
import polars as pl

from firth.clouds.settings import FEWEST_TOKENS, MOST_TOKENS, Settings
from firth.corpus.corpus import Corpus
from firth.corpus.derived import Bundle
from firth.corpus.filters import find_where
from firth.corpus.lines import corpus_lines, one_line
from firth.corpus.query import match_words
from firth.errors import SettingError, TooFewTokensError
from firth.language.word_classes import CONTENT
from firth.numeric.arrays import Ints, scramble
from firth.reading.metadata import free_names

# What a cloud adds to the lines; metadata of the same name is renamed.
CLOUD_COLUMNS = ("cluster", "probability", "x", "y", "eps", "context_words", "copies", "reason")


def sample_corpus(corpus: Corpus, settings: Settings) -> Bundle:
    """Take one token from as many documents as possible, then a second, and so on.

    A token's lot is a hash of the seed, its document's id and its place there. So the sample
    changes little when documents are added, and a larger one holds every smaller one.
    """
    match = match_words(corpus, settings.words, settings.layer)
    positions = find_where(corpus, match.entries, settings.where)
    place = f"where {settings.where}" if settings.where else f"in {corpus.name}"
    _require_count(len(positions), settings, f'"{match.name}"', place)
    documents = corpus.stream.documents_at(positions)
    held, first, document_of = np.unique(documents, return_index=True, return_inverse=True)
    places = (positions - corpus.stream.document_bounds[documents]).astype(np.uint64)
    lots = scramble(_lots(corpus.documents["id"].gather(held), settings.seed)[document_of] + places)
    by_lot = np.argsort(lots, kind="stable")
    by_document = by_lot[np.argsort(document_of[by_lot], kind="stable")]
    rounds = np.empty(len(positions), np.int64)
    rounds[by_document] = np.arange(len(positions)) - first[document_of]
    drawn = by_lot[np.argsort(rounds[by_lot], kind="stable")][: settings.tokens]

    chosen = positions[np.sort(drawn)]
    classes = corpus.vocabulary["word_class"].gather(corpus.stream.entries_at(chosen))
    entries, times = np.unique(corpus.stream.entries_at(positions), return_counts=True)
    spelling = "form" if corpus.kind_of(settings.layer) == "form" else "norm"
    return {
        "name": match.name,
        "occurrences": len(positions),
        "forms": _count_forms(
            corpus.vocabulary[entries].select(pl.coalesce("surface", spelling)).to_series(), times
        ),
        "target_class": classes.mode().sort()[0],
        "parsed": corpus.is_parsed,
        "lines": _with_free_names(corpus_lines(corpus, chosen)),
        "places": chosen,
        "draw_order": np.argsort(np.argsort(drawn)),
    }


def sample_concordance(table: pl.DataFrame, corpus: Corpus, settings: Settings) -> Bundle:
    """Take rows of a user's concordance, by a hash of the seed and their ids."""
    _require_count(len(table), settings, "The target", "in the concordance")
    drawn = np.argsort(_lots(table["id"], settings.seed), kind="stable")[: settings.tokens]
    forms = _count_forms(corpus.norms(table["target"]), np.ones(len(table), np.int64))
    lines = table[np.sort(drawn)].with_columns(one_line(pl.col("left", "target", "right")))
    return {
        "name": forms["form"][0],
        "occurrences": len(table),
        "forms": forms,
        "target_class": CONTENT,
        "parsed": False,
        "lines": _with_free_names(lines),
        "places": np.sort(drawn),
        "draw_order": np.argsort(np.argsort(drawn)),
    }


def _count_forms(forms: pl.Series, times: Ints) -> pl.DataFrame:
    totals = pl.DataFrame({"form": forms, "count": times}).group_by("form").agg(pl.sum("count"))
    return totals.sort("count", "form", descending=[True, False])


def _lots(names: pl.Series, seed: int) -> Ints:
    digests = np.array([zlib.crc32(name) for name in names.cast(pl.Binary).to_list()], np.uint64)
    return scramble(digests << np.uint64(32) | np.uint64(seed))


def _with_free_names(lines: pl.DataFrame) -> pl.DataFrame:
    return lines.rename(free_names(lines.columns, CLOUD_COLUMNS))


def _require_count(count: int, settings: Settings, subject: str, place: str) -> None:
    if count < FEWEST_TOKENS:
        times = {0: "nowhere", 1: "only once", 2: "only twice"}[count]
        raise TooFewTokensError(
            f"{subject} occurs {times} {place}; a cloud needs at least {FEWEST_TOKENS} tokens, and "
            "clusters some dozens. Pool it with related words, or add texts."
        )
    if min(count, settings.tokens or count) > MOST_TOKENS:
        raise SettingError(
            f"{subject} occurs {count:,} times {place}, and a study takes at most {MOST_TOKENS:,} "
            "tokens. Ask for a sample; a few thousand show all but the rarest uses."
        )
