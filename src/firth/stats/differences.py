"""Whether groups of documents differ in a word's frequency or in their variety."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from firth.corpus.corpus import Corpus, opening
from firth.corpus.counts import document_groups, document_lengths
from firth.corpus.groups import By
from firth.corpus.layers import through
from firth.errors import SettingError, TooFewTokensError, require_choice
from firth.numeric.arrays import Floats
from firth.numeric.resampling import permutations, sum_by, tail_shares
from firth.origins import recorded
from firth.stats.richness import MEASURES, measure_variety
from firth.stats.units import unit_counts, units_of

Test = tuple[str, float, float, str, float]


class _Tables(NamedTuple):
    tests: pl.DataFrame  # test, statistic, p, effect, effect_size
    groups: pl.DataFrame  # group, documents, mean, median, sd


class Difference(_Tables):
    """Two tables. As a subclass, it can hold its origin too."""


@opening
@recorded
def difference(
    corpus: Corpus,
    by: By,
    *,
    word: str | Sequence[str] | None = None,
    measure: str | None = None,
    layer: str | None = None,
    where: str | None = None,
    seed: int = 0,
) -> Difference:
    """Test a word's frequency per million, or a `measure` of `richness`, between groups.

    Each text gives one value, so a group needs two texts with words; smaller groups are listed
    but not tested. The last tests of a word count tokens instead, and so overstate the evidence.
    """
    if (word is None) == (measure is None):
        raise SettingError("Give either a word or a measure of variety, such as mattr.")
    layer = layer or ("norm" if word is None else "type")
    corpus = through(corpus, layer)
    groups = document_groups(corpus, by, where)
    units, codes = units_of(corpus, groups)
    tests: list[Test] = []
    if word is None:
        require_choice("measure", measure, MEASURES)
        values = measure_variety(corpus, layer, units, len(codes), 100, None)[
            str(measure)
        ].to_numpy()
    else:
        counts, inside = unit_counts(corpus, word, layer, units, len(codes)), units >= 0
        lengths = sum_by(
            units[inside], document_lengths(corpus, corpus.layer(layer))[inside], len(codes)
        )
        values = counts * 1e6 / np.where(lengths > 0, lengths, np.nan)
        tests = _on_tokens(
            sum_by(codes, np.column_stack([counts, lengths - counts]), len(groups.names))
        )
    samples = [values[(codes == code) & ~np.isnan(values)] for code in range(len(groups.names))]
    tested = [own for own in samples if len(own) > 1]
    if len(tested) < 2:
        raise TooFewTokensError(
            "A test needs two groups of at least two documents each, long enough to be measured. "
            "Choose wider groups, or compare the words with keywords."
        )
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")  # values that are all alike give NaN, which is shown
        tests = (
            _on_two(tested[0], tested[1], seed) if len(tested) == 2 else _on_many(tested)
        ) + tests
    table = pl.DataFrame({"group": groups.column(codes), "code": codes, "value": values}).fill_nan(
        None
    )
    value = pl.col("value")
    summary = table.group_by("code", "group").agg(
        documents=value.count(), mean=value.mean(), median=value.median(), sd=value.std()
    )
    columns: dict[str, Any] = {
        "test": str,
        "statistic": float,
        "p": float,
        "effect": str,
        "effect_size": float,
    }
    return Difference(
        pl.DataFrame(tests, columns, orient="row").fill_nan(None), summary.sort("code").drop("code")
    )


def _on_two(first: Floats, second: Floats, seed: int) -> list[Test]:
    from scipy import stats

    welch = stats.ttest_ind(first, second, equal_var=False)
    ranks = stats.mannwhitneyu(first, second)
    both, gap = np.r_[first, second], first.mean() - second.mean()
    pooled = np.sqrt((first.var() * len(first) + second.var() * len(second)) / (len(both) - 2))
    dealt = permutations(
        np.arange(len(both)) < len(first), seed, 9999 if len(both) < 10_000 else 999
    )
    gaps = np.abs(np.concatenate([rows @ (both - both.mean()) for rows in dealt]))
    return [
        ("permutation of documents", gap, tail_shares(gaps)[0], "difference of means", gap),
        ("Welch's t", welch.statistic, welch.pvalue, "Cohen's d", gap / pooled),
        (
            "Mann-Whitney U",
            ranks.statistic,
            ranks.pvalue,
            "rank-biserial r",
            2 * ranks.statistic / len(first) / len(second) - 1,
        ),
    ]


def _on_many(samples: list[Floats]) -> list[Test]:
    from scipy import stats

    every = np.concatenate(samples)
    if np.ptp(every) == 0:
        return [("Kruskal-Wallis H", 0.0, 1.0, "epsilon squared", 0.0)]
    anova, ranks = stats.f_oneway(*samples), stats.kruskal(*samples)
    explained = 1 - sum(own.var() * len(own) for own in samples) / (every.var() * len(every))
    return [
        (
            "Kruskal-Wallis H",
            ranks.statistic,
            ranks.pvalue,
            "epsilon squared",
            ranks.statistic / (len(every) - 1),
        ),
        ("ANOVA F", anova.statistic, anova.pvalue, "eta squared", explained),
    ]


def _on_tokens(table: Floats) -> list[Test]:
    from scipy import stats

    table = table[table.sum(axis=1) > 0]
    if len(table) < 2 or table.min() < 0 or not table.sum(axis=0).all():
        return []
    chisq, g2 = (stats.chi2_contingency(table, False, power) for power in (1, 0))
    size = np.sqrt(chisq.statistic / table.sum())
    return [
        ("chi-square on tokens", chisq.statistic, chisq.pvalue, "Cramér's V", size),
        ("G² on tokens", g2.statistic, g2.pvalue, "Cramér's V", size),
    ]
