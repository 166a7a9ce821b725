"""`firth study`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from firth.cli.options import CorpusPath, Format, Layer, Top, Where
from firth.errors import SettingError, require_choice

_CLOUD_TABLES = ("clusters", "tokens", "context-words", "word-map", "lost")
_STUDY_TABLES = ("models", "medoids")
_FIGURES = ("png", "svg", "pdf")


def study(
    corpus: CorpusPath,
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="WORD...", help="A word or a lemma/TAG. Several are pooled as one concept."
        ),
    ] = None,
    concordance: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Study your own lines: left, target, right.")
    ] = None,
    tokens: Annotated[str, typer.Option(metavar="N|all", help="The size of the sample.")] = "300",
    where: Where = None,
    seed: Annotated[int, typer.Option(metavar="N", help="For the sample and the plots.")] = 8541,
    layer: Layer = "type",
    grid: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A TOML file that changes the grid of models."),
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help='Only this model, such as "recommended".')
    ] = None,
    model_distance: Annotated[
        str, typer.Option(metavar="NAME", help="Or procrustes, or mantel.")
    ] = "euclidean",
    medoids: Annotated[
        int, typer.Option(metavar="N", help="How many models stand for the grid.")
    ] = 8,
    min_points: Annotated[
        int | None,
        typer.Option(metavar="N", help="The smallest cluster: 8, or more in large samples."),
    ] = None,
    projection: Annotated[str, typer.Option(metavar="NAME", help="Or nmds, or umap.")] = "tsne",
    perplexity: Annotated[float, typer.Option(metavar="N", help="Of t-SNE.")] = 30,
    examples: Annotated[int, typer.Option(min=0, metavar="N", help="Lines for each cluster.")] = 3,
    table: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help=f"Give one table: {', '.join(_CLOUD_TABLES + _STUDY_TABLES)}."
        ),
    ] = None,
    top: Top = None,
    file_format: Format = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Save a figure (.png, .svg, .pdf), a web page (.html) or the table "
            "(.csv, .tsv, .json, .xlsx, .parquet).",
        ),
    ] = None,
) -> None:
    """Show the uses of a word: its clusters, their context words and best examples."""
    import firth
    from firth.cli.output import Output
    from firth.cli.report import report

    out = Output(file_format, output, also=(*_FIGURES, "html"))
    if table is not None:
        require_choice("--table", table, _CLOUD_TABLES + _STUDY_TABLES)
    if tokens != "all" and not tokens.isdecimal():
        raise SettingError(f'--tokens takes a whole number or "all", not {tokens!r}.')
    opened = firth.load(corpus)
    out.spare(concordance, grid, corpus=opened)
    result = firth.study(
        opened,
        words or None,
        concordance=concordance,
        tokens=None if tokens == "all" else int(tokens),
        where=where,
        seed=seed,
        layer=layer,
        grid=grid,
        model_distance=model_distance,
        medoids=medoids,
        min_points=min_points,
        projection=projection,
        perplexity=perplexity,
    )
    if output and out.format in (*_FIGURES, "html"):
        if out.format == "html":
            result.save_html(output)
        else:
            (result.cloud(model) if model else result).plot(output)
        Output(None, None).text(*report(result, model, examples))
        out.saved()
    elif table in _STUDY_TABLES:
        out.table(result.model_map.models if table == "models" else result.medoids, top)
    elif table or out.format != "table":
        cloud = result.cloud(model)
        tables: dict[str, Callable[[], Any]] = {
            "clusters": lambda: cloud.summary(examples),
            "tokens": lambda: cloud.tokens,
            "context-words": lambda: cloud.context_words,
            "word-map": cloud.word_map,
            "lost": lambda: cloud.lost,
        }
        out.table(tables[table or "clusters"](), top)
    else:
        out.text(*report(result, model, examples))
