"""`firth senses`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from firth.cli import sampling
from firth.cli.options import SEED, CorpusPath, Format, Layer, Seed, TableFile, Top, Where
from firth.errors import SettingError, require_choice

if TYPE_CHECKING:
    from firth.clouds.senses import Senses

_TABLES = ("inventory", "labels", "tokens", "all", "queue", "models", "stale")


def senses(
    corpus: CorpusPath,
    words: sampling.Words = None,
    label: Annotated[
        list[str] | None,
        typer.Option(metavar="ID=SENSE", help="Label a token; nothing after = takes a label off."),
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option(
            "--import", metavar="FILE", help="Take labels from a table with id and label."
        ),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column of labels to import.")
    ] = None,
    rename: Annotated[
        tuple[str, str] | None, typer.Option(metavar="OLD NEW", help="Rename or merge a sense.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the last change.")] = False,
    ask: Annotated[
        bool, typer.Option("--ask", help="Show the most doubtful lines one by one, to label.")
    ] = False,
    label_set: sampling.LabelSet = "default",
    against: Annotated[
        str | None, typer.Option(metavar="SET|COLUMN", help="Report agreement with other labels.")
    ] = None,
    table: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"One of {', '.join(_TABLES)}; all is every occurrence."),
    ] = None,
    concordance: sampling.Concordance = None,
    tokens: sampling.Tokens = "300",
    where: Where = None,
    stratify: sampling.Stratify = None,
    seed: Seed = SEED,
    layer: Layer = "type",
    transformer: sampling.Transformer = None,
    vectors: sampling.Vectors = None,
    grid: sampling.GridFile = None,
    top: Top = None,
    file_format: Format = None,
    output: TableFile = None,
) -> None:
    """Label some tokens with senses, and have the rest suggested."""
    from firth.cli.output import Output, tell

    out = Output(file_format, output)
    require_choice("--table", table or "labels", _TABLES)
    if sum(map(bool, (label, source, rename, undo))) > 1:
        raise SettingError("Give only one of --label, --import, --rename and --undo at a time.")
    own = sampling.open_study(locals(), out).senses(label_set)
    if undo:
        own.undo()
    elif rename:
        own.rename(*rename)
    elif source:
        tell(f"Imported {own.import_labels(source, column=column):,} labels.")
    for sense, ids in _by_sense(label or []).items():
        own.label(ids, sense or None)
    if ask:
        _ask(own)
    if stale := len(own.stale):
        tell(f"The text of {stale:,} labels has changed. They are kept: see --table stale.")

    if against:
        found = own.agreement(against)
        kappa = "undefined" if found.kappa is None else f"{found.kappa:.2f}"
        tell(
            f"{found.same:.0%} of {found.tokens:,} tokens have the same label. Cohen's kappa is "
            f"{kappa}, and the adjusted Rand index {found.adjusted_rand:.2f}."
        )
        return out.table(found.table, top)
    if table is None and len(own.names) < 2:
        tell("Label two senses or more, with --ask or --label. These lines would teach most:")
        table = "queue"
    tables = {
        "inventory": own.inventory,
        "all": own.extend,
        "queue": own.queue,
        "models": own.rank_models,
    }
    table = table or "inventory"
    return out.table(tables[table]() if table in tables else getattr(own, table), top)


def _by_sense(pairs: list[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for pair in pairs:
        token, mark, sense = pair.rpartition("=")
        if not mark:
            raise SettingError(
                f'--label takes an id and a sense, as in "a.txt#12=river", not {pair!r}.'
            )
        found.setdefault(sense.strip(), []).append(token.strip())
    return found


def _ask(own: "Senses") -> None:
    import sys

    from firth.cli.output import tell

    tell("Type a sense's name or number. Enter skips, - undoes, and . stops.")
    skipped, names = list[str](), own.names
    while rows := [r for r in own.queue(len(skipped) + 1).to_dicts() if r["id"] not in skipped]:
        row = rows[0]
        tell(f"\n{row['left']} [{row['target']}] {row['right']}")
        known = "  ".join(f"{number} {name}" for number, name in enumerate(names, 1))
        tell(known + (f"  (suggested: {row['suggestion']})" if row["suggestion"] else ""))
        answer = (sys.stdin.readline() or ".").strip()
        if answer == ".":
            return
        if not answer:
            skipped.append(row["id"])
        elif answer == "-":
            own.undo()
        else:
            sense = {str(number): name for number, name in enumerate(names, 1)}.get(answer, answer)
            own.label(row["id"], sense)
            names += [sense] * (sense not in names)
