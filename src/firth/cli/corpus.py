"""`firth build` and `firth info`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from firth.cli.options import CorpusPath, Format, Lang, Split, TableFile, Top

if TYPE_CHECKING:
    from firth.corpus.corpus import Corpus

_LISTED = 10


def build(
    sources: Annotated[list[Path], typer.Argument(metavar="SOURCE...", help="Files or folders.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="CORPUS", help="The folder to make.")
    ],
    lang: Lang = None,
    split: Split = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as cp1252. Detected if not given.")
    ] = None,
    text_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The field that holds the text.")
    ] = None,
) -> None:
    """Make a corpus from plain text, JSON Lines or CoNLL-U."""
    import firth

    report_built(
        firth.build(
            sources, output, lang=lang, split=split, encoding=encoding, text_column=text_column
        )
    )


def report_built(corpus: "Corpus") -> None:
    from firth.cli.output import tell

    manifest = corpus.manifest
    language = corpus.language + (
        "" if manifest.language_given else " (identified; --lang overrides it)"
    )
    tell(
        f"Built {corpus.path.name}: {len(corpus.documents):,} documents, "
        f"{corpus.word_count:,} words, language {language}."
    )
    for file in manifest.skipped[:_LISTED]:
        tell(f"Left out {file['name']}: {file['reason']}.")
    if len(manifest.skipped) > _LISTED:
        tell(f"Left out {len(manifest.skipped) - _LISTED:,} more files; firth info lists them.")
    for note in manifest.notes:
        tell(note)


def info(
    corpus: CorpusPath,
    documents: Annotated[
        bool, typer.Option("--documents", help="List the documents instead.")
    ] = False,
    top: Top = 0,
    file_format: Format = None,
    output: TableFile = None,
) -> None:
    """Show what a corpus holds."""
    import polars as pl
    from rich.table import Table

    import firth
    from firth.cli.output import Output, cell_text, plain

    out, opened = Output(file_format, output), firth.load(corpus)
    if documents:
        out.table(opened.documents, top)
    elif out.format != "table":
        out.table(pl.DataFrame([opened.info()]))
    else:
        facts = Table(box=None, show_header=False, pad_edge=False)
        for name, value in opened.info().items():
            if value != []:
                text = f"{value:,}" if type(value) is int else cell_text(value)
                facts.add_row(plain(name.replace("_", " "), "bold"), plain(text))
        out.text(facts)
