"""Options that mean the same in every command."""

from pathlib import Path
from typing import Annotated

import typer

CorpusPath = Annotated[Path, typer.Argument(metavar="CORPUS", help="A folder made by firth build.")]
Format = Annotated[
    str | None,
    typer.Option("--format", metavar="table|csv|tsv|json", help="How to print the table."),
]
TableFile = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Save as .csv, .tsv, .json, .xlsx or .parquet."
    ),
]
Top = Annotated[int, typer.Option(min=0, metavar="N", help="Give the first N rows; 0 gives all.")]
Lang = Annotated[
    str | None,
    typer.Option(metavar="CODE", help="The language, such as en. Identified if not given."),
]
Split = Annotated[
    str | None,
    typer.Option(
        metavar="lines|paragraphs", help="Make each a document. By default a file is one."
    ),
]
Port = Annotated[
    int | None,
    typer.Option(min=0, max=65535, metavar="N", help="By default 8541, or the next free one."),
]
Browser = Annotated[
    bool, typer.Option("--browser/--no-browser", help="Open the page in your browser.")
]
