"""Choosing the tokens of a study."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from firth.clouds.sampling.targets import Target
from firth.corpus.corpus import Corpus
from firth.corpus.metadata.filters import matching_documents
from firth.corpus.metadata.groups import Groups, groups_of
from firth.errors import TooFewTokensError, TooManyTokensError
from firth.numeric.arrays import Floats, Ints, scramble

FEWEST_TOKENS, MOST_TOKENS = 3, 100_000
# The recommended model learns a word's habits from so many tokens, however few are shown.
POOL = 1500
PERIODS = 6  # a few hundred tokens do not bear more


@dataclass(frozen=True, eq=False)
class Population:
    """The tokens that a study is about: a target's, within a subcorpus and any strata."""

    corpus: Corpus
    target: Target
    where: str | None
    stratify: Sequence[str] | None

    @cached_property
    def strata(self) -> Groups | None:
        if self.stratify is None:
            return None
        return groups_of(self.target.metadata, self.stratify, periods=PERIODS)

    def tokens(self) -> tuple[Ints, Ints]:
        """Return their places, and their rows of the metadata."""
        places, rows = self.target.places, self.target.rows_at(self.target.places)
        in_strata = self.strata and self.strata.codes >= 0
        for allowed in (matching_documents(self.corpus, self.where), in_strata):
            if allowed is not None:
                places, rows = places[allowed[rows]], rows[allowed[rows]]
        return places, rows


@dataclass(frozen=True, eq=False)
class Draw:
    """What is stored of a sample."""

    name: str
    forms: pl.DataFrame
    target_class: str
    parsed: bool
    occurrences: int
    lines: pl.DataFrame
    places: Ints
    pool: Ints
    weights: Floats  # for how many of the word's tokens each stands
    draw_order: Ints  # the rows of `lines`, from the first that was drawn


def draw(population: Population, size: int | None, seed: int) -> Draw:
    """Take one token from as many documents as possible, then a second, and so on.

    A token's lot is a hash of the seed, its document's id and its place there. So the sample
    changes little when documents are added, and a larger one holds every smaller one.
    Strata take turns, until each has no more to give.
    """
    (places, rows), target, strata = population.tokens(), population.target, population.strata
    _require_count(len(places), population, size)

    is_first = np.diff(rows, prepend=-1) > 0
    row_of = np.cumsum(is_first) - 1
    lots = _lots(target.metadata["id"].gather(rows[is_first]), seed)[row_of]
    if not target.is_concordance:
        starts = population.corpus.stream.document_bounds[rows]
        lots = scramble(lots + (places - starts).astype(np.uint64))
    needed = len(lots) if strata else max(size or len(lots), POOL)
    order = _in_turns(_lowest(lots, np.flatnonzero(is_first), needed), row_of)
    order = order if strata is None else _in_turns(order, strata.codes[rows])
    drawn = order[:size]
    stratum_of = strata.codes[rows[is_first]] if strata else np.zeros(row_of[-1] + 1, np.int64)
    chosen = places[np.sort(drawn)]
    return Draw(
        *target.facts(places, chosen),
        occurrences=len(places),
        lines=target.lines(chosen),
        places=chosen,
        pool=places[np.sort(order[:POOL])],
        weights=_weights(row_of, np.sort(drawn), stratum_of),
        draw_order=np.argsort(np.argsort(drawn)),
    )


def _weights(document_of: Ints, drawn: Ints, stratum_of: Ints) -> Floats:
    """Return the inverse of each drawn token's chance. Documents are numbered without gaps."""
    sizes, documents = np.bincount(document_of), document_of[drawn]
    weights = sizes[documents] / np.bincount(documents)[documents]
    for stratum in np.unique(stratum_of[documents]):
        inside, held = stratum_of[documents] == stratum, sizes[stratum_of == stratum]
        if inside.sum() < len(held):
            weights[inside] /= _chance_of_a_turn(held, int(inside.sum()), sizes[documents[inside]])
    return weights


def _chance_of_a_turn(sizes: Ints, turns: int, asked: Ints) -> Floats:
    """With fewer turns than documents, those get one whose lowest lot is below some bound."""
    sizes, times = np.unique(sizes, return_counts=True)
    low, high = 0.0, 1.0
    for _ in range(50):
        bound = (low + high) / 2
        is_enough = times @ (1 - (1 - bound) ** sizes) >= turns
        low, high = (low, bound) if is_enough else (bound, high)
    return 1 - (1 - high) ** asked


def _lowest(lots: Ints, openers: Ints, documents: int) -> Ints:
    """Order the tokens by their lots, as far as it takes to reach so many documents."""
    best = np.minimum.reduceat(lots, openers)
    bound = np.partition(best, documents)[documents] if documents < len(best) else lots.max()
    kept = np.flatnonzero(lots <= bound)
    return kept[np.argsort(lots[kept], kind="stable")]


def _in_turns(order: Ints, owners: Ints) -> Ints:
    """Reorder so that each owner's first item comes before any second one, and so on."""
    ordered_owners = owners[order]
    together = np.argsort(ordered_owners, kind="stable")
    turns = np.empty(len(order), np.int64)
    sizes = np.bincount(ordered_owners)
    turns[together] = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return order[np.argsort(turns, kind="stable")]


def _lots(names: pl.Series, seed: int) -> Ints:
    digests = np.fromiter(map(zlib.crc32, names.cast(pl.Binary).to_list()), np.uint64)
    return scramble(digests << np.uint64(32) | np.uint64(seed))


def _require_count(count: int, population: Population, size: int | None) -> None:
    subject, place = population.target.subject(population.where)
    place += " within the groups" if population.strata else ""
    if count < FEWEST_TOKENS:
        times = {0: "nowhere", 1: "only once", 2: "only twice"}[count]
        raise TooFewTokensError(
            f"{subject} occurs {times} {place}; a cloud needs at least {FEWEST_TOKENS} tokens, and "
            "clusters some dozens. Pool it with related words, or add texts."
        )
    if min(count, size or count) > MOST_TOKENS:
        raise TooManyTokensError(
            f"{subject} occurs {count:,} times {place}, and a study takes at most {MOST_TOKENS:,} "
            "tokens. Ask for a sample; a few thousand show all but the rarest uses."
        )
