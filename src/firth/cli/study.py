"""`firth study`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from firth.cli import sampling
from firth.cli.options import FIGURES, SEED, CorpusPath, Format, Layer, Seed, Top, Where
from firth.errors import require_choice

_TABLES: dict[str, Callable[[Any, Any, int], Any]] = {
    "clusters": lambda study, model, examples: study.cloud(model).summary(examples),
    "patterns": lambda study, model, _: study.cloud(model).patterns,
    "tokens": lambda study, model, _: study.cloud(model).tokens,
    "context-words": lambda study, model, _: study.cloud(model).context_words,
    "word-map": lambda study, model, _: study.cloud(model).word_map(),
    "lost": lambda study, model, _: study.cloud(model).lost,
    "stability": lambda study, model, _: study.cloud(model).stability().clusters,
    "token-stability": lambda study, model, _: study.cloud(model).stability().tokens,
    "models": lambda study, *_: study.model_map.models,
    "medoids": lambda study, *_: study.medoids,
}


def study(
    corpus: CorpusPath,
    words: sampling.Words = None,
    concordance: sampling.Concordance = None,
    tokens: sampling.Tokens = "300",
    where: Where = None,
    stratify: sampling.Stratify = None,
    seed: Seed = SEED,
    layer: Layer = "type",
    transformer: sampling.Transformer = None,
    vectors: sampling.Vectors = None,
    grid: sampling.GridFile = None,
    model: sampling.Model = None,
    model_distance: Annotated[
        str, typer.Option(metavar="NAME", help="Or procrustes, or mantel.")
    ] = "euclidean",
    medoids: Annotated[
        int, typer.Option(metavar="N", help="How many models stand for the grid.")
    ] = 8,
    clusters: sampling.Clusters = "auto",
    min_points: Annotated[
        int | None,
        typer.Option(metavar="N", help="HDBSCAN's smallest cluster: 8, more in large samples."),
    ] = None,
    projection: Annotated[str, typer.Option(metavar="NAME", help="Or nmds, or umap.")] = "tsne",
    perplexity: Annotated[float, typer.Option(metavar="N", help="Of t-SNE.")] = 30,
    examples: Annotated[int, typer.Option(min=0, metavar="N", help="Lines for each cluster.")] = 3,
    trust: Annotated[
        bool, typer.Option("--trust", help="Also test each cluster in other models and samples.")
    ] = False,
    table: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"Give one table: {', '.join(_TABLES)}.")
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
    from firth.cli.output import Output
    from firth.cli.report import report

    out = Output(file_format, output, also=(*FIGURES, "html"))
    require_choice("--table", table or "clusters", _TABLES)
    result = sampling.open_study(locals(), out)
    if output and out.format in (*FIGURES, "html"):
        if out.format == "html":
            result.save_html(output)
        else:
            (result.cloud(model) if model else result).plot(output)
        Output(None, None).text(*report(result, model, examples, trust))
        out.saved()
    elif table or out.format != "table":
        usual = "stability" if trust else "clusters"
        out.table(_TABLES[table or usual](result, model, examples), top)
    else:
        out.text(*report(result, model, examples, trust))
