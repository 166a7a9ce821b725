"""A study as text for the terminal."""

from collections.abc import Iterator
from itertools import starmap
from typing import Any

import polars as pl
from rich.table import Table
from rich.text import Text

from firth.cli.output import centred_line, console, plain, readable
from firth.clouds.describe.definitions import UNDEFINED, UNUSED
from firth.clouds.study.cloud import Cloud
from firth.clouds.study.study import Study

_FORMS, _PATTERNS = 8, 5
_TYPES = {
    "Cumulus": "Cumulus (tight)",
    "Stratocumulus": "Stratocumulus (fairly clear)",
    "Cirrus": "Cirrus (scattered)",
    "Cumulonimbus": "Cumulonimbus (huge)",
}


def report(
    study: Study, model: str | None, examples: int, trust: bool = False
) -> Iterator[Text | Table]:
    """Yield one cloud in full and, unless a model is named, a line on each medoid."""
    cloud = study.cloud(model)
    forms = [f"{form} {count:,}" for form, count in study.forms.head(_FORMS).iter_rows()]
    more = ", ..." if len(study.forms) > _FORMS else ""
    size = f": {len(study.tokens):,} of {study.occurrences:,} tokens ({', '.join(forms)}{more})"
    yield plain(study.name, "bold") + plain(size)
    for note in cloud.notes:
        yield plain(note, "dim")
    yield plain(f"\nModel: {cloud.name}")
    has_groups = cloud.settings["clusters"] != "hdbscan" and cloud.tokens["cluster"].max()
    if cloud.levels:
        yield plain(cloud.verdict, "dim")
    elif trust or (has_groups and not study.structure.clear):
        yield plain(cloud.verdict, "bold")
    yield from _clusters(cloud, examples)
    if cloud.has_definitions:
        yield from _lacking(cloud.definitions)
    if trust:
        yield plain("\nHow well the clusters hold, from 0 to 1:")
        yield readable(cloud.stability().clusters)
    for reason, count in cloud.lost["reason"].value_counts().sort("reason").iter_rows():
        yield plain(f"Lost: {count:,}, because {reason}.")
    if model is None:
        yield plain(
            f"\n{len(study.medoids)} of the grid's {len(study.models)} models stand for the rest:"
        )
        yield readable(_medoids(study))
        for note in study.notes:
            yield plain(note, "dim")
        yield plain("\nRead one with --model NAME, or see them all with: firth explore", "dim")


def shares_report(shares: pl.DataFrame, examples: pl.DataFrame | None) -> Iterator[Text | Table]:
    """Yield each use's share of each group, and a line for each use."""
    name = pl.col("sense") if "sense" in shares else pl.col("cluster").cast(pl.String)
    percent = pl.format("{}%", (100 * pl.col("share")).round().cast(pl.Int64))
    # The space keeps a sense called "group" or "tokens" apart from those columns.
    long = shares.select("group", pl.sum("tokens").over("group"), use=name + " ", share=percent)
    yield readable(long.pivot("use", index=["group", "tokens"], values="share"))
    if examples is not None:
        names = dict(shares.select("cluster", "name").rows())
        for number, *line in examples.select("cluster", "left", "target", "right").rows():
            yield plain(f"\n{number}. {names[number]}", "bold")
            yield _example_line(*line)


def _example_line(left: str, target: str, right: str) -> Text:
    return plain("   ") + centred_line(left, target, right, width=console().width - 6)


def _clusters(cloud: Cloud, count: int) -> Iterator[Text]:
    examples = cloud.examples(count)
    if not (cloud.clusters["cluster"] > 0).any():
        yield plain("\nNo clusters: no group of tokens stands apart from the others.")
    for cluster in cloud.clusters.iter_rows(named=True):
        if cluster["cluster"] == 0:
            yield plain(f"\nIn no cluster: {cluster['size']:,} tokens ({cluster['share']:.0%}).")
            continue
        yield plain(f"\n{cluster['cluster']}. {cluster['name']}", "bold") + plain(
            f"  {_facts(cluster, cloud.types_differ)}", "dim"
        )
        lines = examples.filter(pl.col("cluster") == cluster["cluster"])
        if cloud.levels:
            yield from _sense(cluster, lines["sentence"])
        else:
            yield from starmap(_example_line, lines.select("left", "target", "right").rows())
        patterns = cloud.patterns.filter(pl.col("cluster") == cluster["cluster"])
        for name, size, flag in (
            patterns.sort("size", descending=True)
            .select("name", "size", "flag")
            .head(_PATTERNS)
            .rows()
        ):
            yield plain(
                f"   pattern: {name} ({size:,}{f', caution: {flag}' if flag else ''})", "dim"
            )
        if len(patterns) > _PATTERNS:
            yield plain(f"   {_PATTERNS} of {len(patterns)}; --table patterns gives all", "dim")


def _lacking(definitions: pl.DataFrame) -> Iterator[Text]:
    for status, column in ((UNDEFINED, "name"), (UNUSED, "definition")):
        if texts := definitions.filter(status=status)[column].to_list():
            yield plain(f"\n{status.capitalize()}:", "bold")
            yield from (plain(f"   {text}") for text in texts)


def _sense(cluster: dict[str, Any], sentences: pl.Series) -> Iterator[Text]:
    if cluster["definition"]:
        yield plain(f"   definition: {cluster['definition']}")
    if cluster["words"]:
        yield plain(f"   goes with: {', '.join(cluster['words'])}")
    for sentence in sentences:
        yield plain(f"   {sentence}", "italic")


def _facts(cluster: dict[str, Any], with_type: bool) -> str:
    facts = [f"{cluster['size']:,} tokens ({cluster['share']:.0%})"]
    facts += [_TYPES[cluster["type"]]] * with_type
    facts += ["Hail (many alike)"] * cluster["hail"]
    if cluster["repeated"]:
        facts.append(f"{cluster['repeated']:,} in repeated sentences")
    if cluster["flag"]:
        facts.append(f"caution: {cluster['flag']}")
    return ", ".join(facts)


def _medoids(study: Study) -> pl.DataFrame:
    rows = []
    for cloud, size in zip(study.clouds()[1:], study.medoids["size"], strict=True):
        named = cloud.clusters.filter(pl.col("cluster") > 0)
        rows.append(
            {
                "model": cloud.title,
                "stands for": size,
                "clusters": len(named),
                "noise": int((cloud.tokens["cluster"] == 0).sum()),
                "lost": len(cloud.lost),
                "largest clusters": " | ".join(named["words"].list.first().drop_nulls().head(5)),
            }
        )
    return pl.DataFrame(rows)
