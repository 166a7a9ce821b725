"""What happened to a word: a sense came or went, shares shifted, or only its frequency changed."""

from typing import NamedTuple

import numpy as np
import polars as pl

from firth.clouds.change import tables
from firth.clouds.change.comparing import Finding, Time
from firth.clouds.change.contrast import divergence
from firth.clouds.change.shares import Classes, Totals, shares_table, tokens_table
from firth.clouds.sampling.sample import Sample
from firth.corpus.whole_texts import independent_texts
from firth.numeric.intervals import rate_intervals
from firth.origins.tables import declared

SURE = 0.05
GAINED, LOST, ROSE, FELL = "gained", "lost", "rose", "fell"
_ABSENT, _ABSENT_BESIDE = 0.03, 0.15  # a share below these, the second of the other share
_LEAST_RATIO = 1.5  # of two frequencies, to be worth telling
_EXAMPLES = 2


class _Figures(NamedTuple):
    first: str
    second: str
    first_tokens: int
    second_tokens: int
    first_documents: int
    second_documents: int
    score: float
    p: float
    kind: str
    summary: str
    gained: str | None
    lost: str | None
    when: Time | None
    earliest: Time | None
    latest: Time | None
    first_per_million: float | None
    second_per_million: float | None
    left_out: int
    divergence: float | None
    distance: float
    excess: float
    drift: float


class Change(_Figures):
    """The figures of a change, as `to_frame` explains them, and two tables.

    uses   each sense's share in both groups, and the `event`: gained, lost, rose or fell
    lines  typical lines of each sense in each group
    """

    uses: pl.DataFrame
    lines: pl.DataFrame

    def to_frame(self) -> pl.DataFrame:
        return declared(pl.DataFrame([self._asdict()]), tables.SCORES)


def describe(sample: Sample, finding: Finding, classes: Classes | None) -> Change:
    """Without `classes`, nothing is said of senses."""
    totals, is_sure = Totals.of(sample, finding.groups), finding.p < SURE
    uses = _uses(sample, classes, finding) if classes else pl.DataFrame()
    events = [use for use in uses.to_dicts() if use["event"]]
    events.sort(key=lambda use: use["event"] not in (GAINED, LOST))
    gained, lost = ([_name(use) for use in events if use["event"] == e] for e in (GAINED, LOST))
    rates, frequency = [totals.per_million(side) for side in (0, 1)], _frequency(sample, totals)
    kinds = {"sense": gained or lost, "shares": events, "contexts": is_sure, "frequency": frequency}
    when = finding.when if is_sure else None
    said = _summary(sample.name, events, classes.noun if classes else "use", is_sure)
    said += [f"The change came at about {when[0]} ({when[1]} to {when[2]})."] if when else []
    change = Change._make(
        [
            *finding.groups.names,
            *finding.tokens,
            *finding.texts,
            finding.score,
            finding.p,
            next((kind for kind, holds in kinds.items() if holds), "none"),
            " ".join([*said, frequency]).strip(),
            *("; ".join(names) or None for names in (gained, lost)),
            *(when or [None] * 3),
            *rates,
            totals.left_out,
            float(divergence(uses["first_share"].to_numpy(), uses["second_share"].to_numpy()))
            if classes
            else None,
            finding.distance,
            finding.excess,
            finding.drift.mean,
        ]
    )
    change.uses = declared(uses, tables.USES)
    change.lines = declared(_lines(sample, classes, finding) if classes else uses, tables.TOKENS)
    return change


def _uses(sample: Sample, classes: Classes, finding: Finding) -> pl.DataFrame:
    """A share has moved if Newcombe's interval for the difference leaves out 0."""
    shares, size = shares_table(sample, classes, finding.groups), len(classes.table)
    if len(shares) < 2 * size:  # the model lost all the tokens of one group
        shares = pl.concat([shares, shares])
    first, second = shares.head(size), shares.tail(size)

    def is_above(more: pl.DataFrame, less: pl.DataFrame) -> pl.Series:
        doubt = (more["share"] - more["low"]) ** 2 + (less["high"] - less["share"]) ** 2
        return (more["share"] - less["share"] > doubt.sqrt()) & (finding.p < SURE)

    is_absent = pl.min_horizontal("first_share", "second_share") < pl.min_horizontal(
        _ABSENT, _ABSENT_BESIDE * pl.max_horizontal("first_share", "second_share")
    )
    rose, fell = is_above(second, first), is_above(first, second)
    event = pl.when(rose).then(pl.when(is_absent).then(pl.lit(GAINED)).otherwise(pl.lit(ROSE)))
    return classes.table.with_columns(
        part[column].alias(f"{side}_{column}")
        for column in ("share", "tokens", "per_million")
        for side, part in (("first", first), ("second", second))
    ).with_columns(
        event=event.when(fell).then(pl.when(is_absent).then(pl.lit(LOST)).otherwise(pl.lit(FELL)))
    )


def _lines(sample: Sample, classes: Classes, finding: Finding) -> pl.DataFrame:
    sides = finding.groups.codes[sample.metadata_rows[classes.rows]]
    order = np.lexsort((-classes.typicality, sides, classes.codes))
    tokens = tokens_table(sample, classes, finding.groups)[order].drop_nulls("group")
    tokens = tokens.unique(["group", "left", "right"], keep="first", maintain_order=True)
    return tokens.filter(pl.int_range(pl.len()).over("group", classes.table.columns[0]) < _EXAMPLES)


def _summary(word: str, events: list[dict[str, object]], noun: str, is_sure: bool) -> list[str]:
    if not is_sure:
        return [f"There is no sure change in the uses of “{word}”."]
    said = []
    for use in events:
        what, event = f"{noun} ‘{_name(use)}’", use["event"]
        how = f"“{word}” {event} the {what}" if event in (GAINED, LOST) else f"The {what} {event}"
        said.append(f"{how} ({use['first_share']:.0%} to {use['second_share']:.0%}).")
    return said or [f"The contexts of “{word}” differ, but no {noun}’s share surely does."]


def _name(use: dict[str, object]) -> str:
    return str(use.get("sense") or use["name"])


def _frequency(sample: Sample, totals: Totals) -> str:
    """Say how the word's frequency changed, if the two rates' intervals do not overlap."""
    if totals.words is None:
        return ""
    rows = np.flatnonzero((totals.groups >= 0) & (totals.words > 0))
    texts = independent_texts(sample.corpus, rows)
    keys, units = np.unique(2 * texts + totals.groups[rows], return_inverse=True)
    counts, words = (np.bincount(units, part[rows]) for part in (totals.occurrences, totals.words))
    rate, low, high = 1e6 * rate_intervals(counts, words, np.ones(len(keys)), keys % 2, 0)
    if low.max() <= high.min() or rate.max() < _LEAST_RATIO * rate.min():
        return ""
    verb = ROSE if rate[1] > rate[0] else FELL
    first, second = (f"{value:,.0f}" if value >= 10 else f"{value:.2g}" for value in rate)
    return f"Its frequency {verb} from {first} to {second} per million words."
