"""What made a result: as settings, as a command that makes it again, and as a paragraph."""

import os
import platform
import shlex
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from importlib import import_module
from types import MappingProxyType
from typing import Any, NamedTuple

from firth.errors import SettingError
from firth.options.catalogue import command_for
from firth.options.declaration import Declared
from firth.options.shared import USUAL
from firth.origins.sentences import written_up
from firth.origins.tables import Settings, Table
from firth.version import __version__

_LIBRARIES = ("numpy", "scipy", "numba", "polars", "simplemma", "scikit-learn")

# For the command line, which prints the origin of whatever a command computed last.
latest: ContextVar[Provenance | None] = ContextVar("latest", default=None)


class Tool(NamedTuple):
    """What `tool` was told about a public function."""

    options: Mapping[str, Declared]
    methods: Callable[[Settings], str]
    tables: Mapping[str, Table]  # by the result's attributes; "" is the result itself
    usual: Mapping[str, Any] | Callable[[Settings], Mapping[str, Any]]
    chart: Callable[[Any], Any] | None = None  # draws the whole result

    def usual_for(self, settings: Settings) -> Mapping[str, Any]:
        return self.usual(settings) if callable(self.usual) else self.usual

    @property
    def documented(self) -> dict[str, Declared]:
        """The options with their `usual` values as defaults, unless those depend on the call."""
        usual = {} if callable(self.usual) else self.usual
        return {
            name: replace(option, default=usual.get(name, option.default))
            for name, option in self.options.items()
        }

    def completed(self, given: Settings) -> dict[str, Any]:
        """Return a value for every option."""
        settings = {name: given.get(name, option.default) for name, option in self.options.items()}
        return settings | {
            n: v for n, v in self.usual_for(settings).items() if settings[n] is USUAL
        }


TOOLS: dict[str, Tool] = {}


def tool_named(function: str) -> Tool:
    if function not in TOOLS:
        # Its module is imported only now. A method is named with its class.
        getattr(import_module("firth"), function.partition(".")[0])
    return TOOLS[function]


class Source(NamedTuple):
    """What a function read in place of a corpus: as a command names it, and as a paper does."""

    arguments: Sequence[str]
    flags: Sequence[str] = ()
    text: str = ""
    corpus: Mapping[str, Any] = MappingProxyType({})  # that it was made from
    settings: Settings = MappingProxyType({})  # of its own, which hold for the result too
    before: Sequence[Sequence[str]] = ()  # the commands that make the files that it names


@dataclass(frozen=True, repr=False)
class Provenance:
    """Printing it gives all of its parts. `corpus` is empty for a result that needs none."""

    function: str
    settings: dict[str, Any]
    corpus: dict[str, Any] = field(default_factory=dict)
    used: Mapping[str, Any] = field(default_factory=dict)  # what the result says of its settings
    source: Source | None = None
    others: tuple[Provenance, ...] = ()
    files: Mapping[str, Source] = field(default_factory=dict)  # for options that were objects

    @property
    def versions(self) -> dict[str, str]:
        from importlib.metadata import version

        ours = {"firth": __version__, "python": platform.python_version()}
        return ours | {name: version(name) for name in _LIBRARIES}

    @property
    def command(self) -> str:
        """FILE stands for a table, a list or an array that was made in Python."""
        last = [*command_for(self.function), *self._arguments()]
        return " && ".join(command_of(["firth", *words]) for words in (*self._before(), last))

    def as_source(self) -> Source:
        """For a function whose command makes this result on the way to its own."""
        return Source(*self._typed(), self._sentences(), self.corpus, self.settings, self._before())

    def saved_as(self, name: str) -> Source:
        """For a command that reads this result from a file, which its own command then writes."""
        words = command_for(self.function)
        words[words.index("-o") + 1] = name
        return Source([name], before=[*self._before(), [*words, *self._arguments()]])

    def _before(self) -> list[Sequence[str]]:
        sources = filter(None, (self.source, *self.files.values()))
        return list(dict.fromkeys(tuple(words) for source in sources for words in source.before))

    def beside(self, other: Provenance) -> Provenance:
        """Return this origin, telling also of another result from the same source."""
        return replace(self, others=(*self.others, other))

    def _sentences(self) -> str:
        text = " ".join(
            tool_named(o.function).methods(o.all_settings) for o in (self, *self.others)
        )
        return f"{self.source.text} {text}".strip() if self.source else text

    def _arguments(self) -> list[str]:
        positional, flags = self._typed()
        if any(word.startswith("-") for word in positional):
            return [*flags, "--", *positional]
        return positional + flags

    def _typed(self) -> tuple[list[str], list[str]]:
        tool = tool_named(self.function)
        source = self.source or Source([self.corpus["path"]] if self.corpus else [])
        positional, flags = list(source.arguments), list(source.flags)
        usual = tool.usual_for(self.settings)
        for name, option in tool.options.items():
            value = self.settings.get(name, option.default)
            value = self.files[name].arguments[0] if name in self.files else value
            if option.option.argument:
                positional += option.words(value)
            elif (
                name == "seed"
                or option.option.is_stated
                or value not in (option.default, usual.get(name, option.default))
            ):
                flags += option.words(value)
        return positional, flags

    @property
    def methods(self) -> str:
        """A paragraph for a paper, with its references."""
        return written_up(self._sentences(), self.settings.get("where"), self.corpus)

    @property
    def all_settings(self) -> dict[str, Any]:
        """A setting that the call left open has the value that the result came to use."""
        given = {k: v for k, v in self.settings.items() if v is not None or k not in self.used}
        return {**self.used, **given}

    def then(self, function: str, **settings: Any) -> Provenance:
        """Return the origin of something that was made from this result."""
        return replace(self, function=function, settings=self.settings | settings)

    def __repr__(self) -> str:
        return self.text(self.command)

    def text(self, command: str) -> str:
        shown = {
            name: value
            for name, value in self.all_settings.items()
            if value is not None and not name.endswith("_text")
        }
        facts = {"Corpus": self.corpus, "Settings": shown, "Versions": self.versions}
        lines = (
            f"{title}: {', '.join(f'{k} {v}' for k, v in values.items())}"
            for title, values in facts.items()
            if values
        )
        return "\n\n".join([command, "\n".join(lines), self.methods])


def command_of(words: list[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def provenance(result: object) -> Provenance:
    """Return what made a table, a study, a cloud, vectors, a model or a corpus.

    >>> origin = firth.provenance(firth.collocations(tales, "wolf", window=2))
    >>> origin.command
    'firth collocates tales.firth wolf --window 2'
    >>> origin.methods.partition(". ")[0]
    'The corpus has 441 words in 12 documents'
    """
    found = getattr(result, "origin", None)
    if not isinstance(found, Provenance):
        raise SettingError(
            "This has no record of its own. Give a result as Firth returned it, or the study, "
            "cloud or model that it is a part of."
        )
    return found


def with_origin[Result](result: Result, origin: Provenance) -> Result:
    latest.set(origin)
    return part_of(origin, result)


def part_of[Result](origin: Provenance, result: Result) -> Result:
    """Give it an origin, without making that the one which a command tells of."""
    object.__setattr__(result, "origin", origin)
    return result


def stating[Result](result: Result, **used: Any) -> Result:
    """Tell `tool` what a result came to use that its call does not show."""
    object.__setattr__(result, "settings", used)
    return result
