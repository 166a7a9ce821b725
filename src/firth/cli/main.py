"""The `firth` command. Commands import the library when they run, so that help is instant."""

import atexit
import gc
import io
import sys
from typing import Any

import click

from firth.cli.written_help import HELP_FLAGS, OnlyHelp
from firth.errors import FirthError
from firth.options.catalogue import COMMANDS, GROUPS
from firth.version import __version__


class _Commands(click.Group):
    """The commands whose names begin with `prefix`. One is made only when it is asked for."""

    def __init__(self, prefix: str, about: str, **details: Any) -> None:
        super().__init__(prefix.strip(), help=about, **details)
        self._prefix = prefix
        self._about = {
            name.removeprefix(prefix): about
            for name, about in ({n: c.about for n, c in COMMANDS.items()} | GROUPS).items()
            if name.startswith(prefix) and " " not in name.removeprefix(prefix)
        }
        # Click lists these, and suggests one for a mistyped name.
        self.commands = {name: click.Command(name, help=text) for name, text in self._about.items()}

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        word, *rest = args
        if self._prefix + word in COMMANDS and len(rest) == 1 and rest[0] in HELP_FLAGS:
            return word, OnlyHelp(self._prefix + word), rest
        return super().resolve_command(ctx, args)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            return None
        if (name := self._prefix + cmd_name) in GROUPS:
            return _Commands(f"{name} ", GROUPS[name])
        from firth.cli.deriving import make_command

        return make_command(cmd_name, COMMANDS[name])

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(self._about.items()))


def firth_command() -> click.Group:
    about = (
        "Firth shows how words are used. Start with: firth demo\n\nAdd --methods to any command "
        "for its settings, versions and a paragraph with references."
    )
    command = _Commands("", about, context_settings={"help_option_names": HELP_FLAGS})
    version = click.version_option(
        __version__, message="firth %(version)s", help="Show the version."
    )
    return version(command)


def main() -> None:
    # Imports make objects by the hundred thousand and no garbage: sweeping them only takes time.
    gc.set_threshold(250_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Redirected output would otherwise follow the locale, and fail on Windows.
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = [argument for argument in sys.argv[1:] if argument != "--methods"]
    try:
        firth_command()(arguments or ["--help"], prog_name="firth")
    except (FirthError, OSError) as error:
        from firth.cli.output import tell

        # Merely asking about a file can fail, as when its name is too long.
        if isinstance(error, OSError) and error.filename:
            tell(f"Error: Cannot use {error.filename}: {error.strerror}.")
        else:
            tell(f"Error: {error}")
        sys.exit(2)
    except SystemExit as stop:
        if not stop.code and "--methods" in sys.argv:
            from firth.cli.output import tell_origin

            tell_origin(arguments)
        raise
