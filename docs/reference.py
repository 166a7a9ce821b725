"""A MkDocs hook that fills in the reference from the code, where a page has <!-- NAME -->."""

import html
import inspect
import re
from annotationlib import Format
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import is_dataclass
from functools import cached_property
from typing import Any

import click

import firth
from firth.cli.deriving import make_command
from firth.cli.main import firth_command
from firth.options.catalogue import COMMANDS
from firth.options.declaration import Declared, options_of
from firth.origins.records import TOOLS
from firth.origins.references import REFERENCES, reference

_HELP_WIDTH = 88


def commands() -> Iterator[str]:
    root = click.Context(firth_command(), info_name="firth", terminal_width=_HELP_WIDTH)
    for name, entry in COMMANDS.items():
        command = make_command(name, entry)
        yield f"### {name}\n\n```\n{click.Context(command, root, name).get_help()}\n```"


def functions() -> Iterator[str]:
    for name in sorted(firth.__all__):
        if inspect.isfunction(function := getattr(firth, name)):
            yield f"### {name}\n\n{_entry(f'firth.{name}', function)}"


def shared() -> Iterator[str]:
    """The functions that take each shared option, by its default there."""
    tools = {name: TOOLS[name] for name in sorted(firth.__all__) if _is_tool(name)}
    rows = ["| Option | Default | In |", "|---|---|---|"]
    for option in ("layer", "seed", "min_count", "window"):
        takers = defaultdict(list)
        for name, tool in tools.items():
            if option in tool.options:
                default = _default(tool.documented[option]) or "see each"
                takers[default].append(f"[{name}](#{name})")
        rows += (f"| `{option}` | {default} | {', '.join(of)} |" for default, of in takers.items())
    yield "\n".join(rows)


def _is_tool(name: str) -> bool:
    return getattr(getattr(firth, name), "__qualname__", "") in TOOLS


def classes() -> Iterator[str]:
    for name in sorted(firth.__all__):
        if inspect.isclass(kind := getattr(firth, name)):
            yield f"### {name}\n\n```\n{inspect.getdoc(kind)}\n```"
            yield _options_table(kind) if is_dataclass(kind) else ""
            for member, value in inspect.getmembers(kind, _is_ours):
                if not member.startswith("_") and value.__doc__:
                    yield _entry(f".{member}", value)


def references() -> Iterator[str]:
    yield "\n".join(f"- {reference(key)}" for key in sorted(REFERENCES, key=str.lower))


def _is_ours(member: object) -> bool:
    if isinstance(member, property | cached_property):
        return True
    return inspect.isroutine(member) and str(getattr(member, "__module__", "")).startswith("firth.")


def _entry(name: str, value: Any) -> str:
    options = ""
    if callable(value):
        signature = inspect.signature(value, annotation_format=Format.FORWARDREF)
        parameters = [p for p in signature.parameters.values() if p.name != "self"]
        name += str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters]))
        options = _options_table(value)
    # A tool's own docstring lists the options too, for `help`.
    summary, _, details = (inspect.getdoc(inspect.unwrap(value)) or "").partition("\n\n")
    parts = [f"**`{name}`**", summary, options, details and f"```\n{details}\n```"]
    return "\n\n".join(filter(None, parts))


def _options_table(function: Any) -> str:
    """A tool also knows the options that it passes on."""
    tool = TOOLS.get(function.__qualname__)
    rows = [
        f"| `{name}` | {_default(option)} | {_meaning(option)} |"
        for name, option in (tool.documented if tool else options_of(function)).items()
    ]
    return "\n".join(["| Option | Default | Meaning |", "|---|---|---|", *rows]) if rows else ""


def _default(declared: Declared) -> str:
    is_plain = isinstance(declared.default, str | int | float | tuple)
    return f"`{declared.default!r}`" * is_plain


def _meaning(declared: Declared) -> str:
    option = declared.option
    meaning = re.sub(r"([|*_\[\]])", r"\\\1", html.escape(option.help, quote=False))
    if declared.choices:
        meaning += f" One of {', '.join(f'`{choice!r}`' for choice in declared.choices)}."
    if option.high is not None:
        return f"{meaning} From {option.low or 0:,} to {option.high:,.15g}."
    return f"{meaning} At least {option.low:,}." if option.low else meaning


def on_page_markdown(markdown: str, **_: object) -> str:
    parts = {part.__name__: part for part in (commands, shared, functions, classes, references)}
    return re.sub(r"<!-- (\w+) -->", lambda mark: "\n\n".join(parts[mark[1]]()), markdown)
