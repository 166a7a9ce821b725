"""Each command's help, written out in advance by `make generated`.

Options are declared with their functions, and importing those takes Polars and NumPy with them.
That is most of a short command's time, and help needs none of it.
"""

import json
from pathlib import Path
from typing import TypedDict

import click

from firth.options.catalogue import COMMANDS

HELP_FLAGS = ["-h", "--help"]
_FILE = Path(__file__).with_name("help.json")


class _Help(TypedDict):
    """Its lines are not yet fitted to a terminal."""

    usage: list[str]
    text: str | None
    sections: dict[str, list[tuple[str, str]]]


class OnlyHelp(click.Command):
    """Stands in for a command of which nothing else is asked."""

    def __init__(self, name: str) -> None:
        self._written: _Help = json.loads(_FILE.read_bytes())[name]
        super().__init__(name, help=self._written["text"])

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return self._written["usage"]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, rows in self._written["sections"].items():
            with formatter.section(title):
                formatter.write_dl([(term, about) for term, about in rows])


def _help_of(command: click.Command) -> _Help:
    context = click.Context(command, help_option_names=HELP_FLAGS)
    sections: dict[str, list[tuple[str, str]]] = {}
    parameters = command.get_params(context)
    for kind, title in ((click.Argument, "Positional arguments"), (click.Option, "Options")):
        rows = [each.get_help_record(context) for each in parameters if isinstance(each, kind)]
        if rows:
            sections[title] = list(filter(None, rows))
    return _Help(usage=command.collect_usage_pieces(context), text=command.help, sections=sections)


if __name__ == "__main__":
    from firth.cli.deriving import make_command

    written = {name: _help_of(make_command(name, entry)) for name, entry in COMMANDS.items()}
    text = json.dumps(written, indent=2, ensure_ascii=False)
    _FILE.write_text(f"{text}\n", encoding="utf-8", newline="\n")
