"""`firth freq` and `firth kwic`."""

from typing import Annotated

import typer

from firth.cli.options import CorpusPath, Format, Layer, TableFile, Top, Where


def freq(
    corpus: CorpusPath,
    layer: Layer = "norm",
    where: Where = None,
    top: Top = None,
    file_format: Format = None,
    output: TableFile = None,
) -> None:
    """List the words by frequency."""
    import firth
    from firth.cli.output import Output

    out, opened = Output(file_format, output), firth.load(corpus)
    out.spare(corpus=opened)
    out.table(firth.frequencies(opened, layer=layer, where=where), top)


def kwic(
    corpus: CorpusPath,
    words: Annotated[list[str], typer.Argument(metavar="WORD...", help="A word or a lemma/TAG.")],
    layer: Layer = "type",
    where: Where = None,
    width: Annotated[int, typer.Option(metavar="N", help="Tokens on each side.")] = 15,
    top: Top = None,
    file_format: Format = None,
    output: TableFile = None,
) -> None:
    """Show each occurrence of a word in its context."""
    import firth
    from firth.cli.output import Output, aligned_lines

    out, opened = Output(file_format, output), firth.load(corpus)
    out.spare(corpus=opened)
    lines = firth.concordance(opened, words, width=width, layer=layer, where=where)
    out.table(lines, top, aligned_lines)
