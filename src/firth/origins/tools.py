"""Declaring a public function: with its options, what it returns and how a paper describes it."""

import inspect
import os
from annotationlib import Format
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, wraps
from textwrap import fill
from types import MappingProxyType
from typing import Any

import polars as pl

from firth.errors import SettingError
from firth.options.declaration import UNSAVED, Declared, options_of
from firth.origins.records import (
    TOOLS,
    Provenance,
    Source,
    Tool,
    latest,
    provenance,
    tool_named,
    with_origin,
)
from firth.origins.tables import Settings, Table, declared

_LONGEST_RECORDED = 1000
_HELP_WIDTH = 96


def tool[**Arguments, Result](
    *,
    methods: Callable[[Settings], str],
    returns: Table | Mapping[str, Table] | None = None,
    chart: Callable[[Any], Any] | None = None,
    usual: Mapping[str, Any] | Callable[[Settings], Mapping[str, Any]] = MappingProxyType({}),
    passes_on: Callable[..., Any] | None = None,
    reads: Callable[[Settings], Source] | None = None,
    has_origin: bool = False,
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Check the declared options of each call, and give its result an `origin`.

    methods    the sentences for a paper, from the settings and what the result is `stating`
    returns    the kind of table, or the kinds of the result's tables, the main one first
    chart      draws a result that has several tables
    usual      the values of options that were left at USUAL, or not passed on
    passes_on  the function or dataclass whose options it takes as `**options`
    reads      if it takes no corpus: what it does take, from the call's arguments
    has_origin the result comes with its own `origin`
    """

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        signature = inspect.signature(function, annotation_format=Format.FORWARDREF)
        options = options_of(function)
        for name, option in (options_of(passes_on) if passes_on else {}).items():
            default = option.default if callable(usual) else usual.get(name, option.default)
            options.setdefault(name, replace(option, default=default))
        tables = {"": returns} if isinstance(returns, Table) else dict(returns or {})
        declaration = TOOLS[function.__qualname__] = Tool(options, methods, tables, usual, chart)

        @wraps(function)
        def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            given, passed_on = bound.arguments, bound.arguments.get("options", {})
            for name in passed_on.keys() - options.keys():
                raise SettingError(f"{function.__name__} has no option {name}.")
            for values in (given, passed_on):
                values |= {n: options[n].checked(v) for n, v in values.items() if n in options}
            settings = declaration.completed(
                {n: v for n, v in (given | passed_on).items() if n in options}
            )
            given |= {name: settings[name] for name in given.keys() & options.keys()}
            result = function(*bound.args, **bound.kwargs)
            if has_origin:
                origin = provenance(result)
            else:
                source = reads(given) if reads else next(iter(given.values()))
                origin = _origin(function.__qualname__, settings, source, result)
            for name, table in tables.items():
                if isinstance(getattr(type(result), name, None), cached_property):
                    continue  # see `table_on_demand`
                frame = getattr(result, name) if name else result
                assert isinstance(frame, pl.DataFrame)
                declared(frame, table, **origin.all_settings)
            latest.set(origin)
            return result if has_origin else with_origin(result, origin)

        if passes_on and "options" in signature.parameters:
            _spell_out(call, signature, passes_on, options)
        call.__doc__ = f"{inspect.getdoc(function)}\n\n{_help(options)}"
        return call

    return decorate


def table_on_demand(make: Callable[[Any], pl.DataFrame]) -> cached_property[pl.DataFrame]:
    """For a table that a tool `returns`, but that its result makes only when it is first read."""

    @wraps(make)
    def table(result: Any) -> pl.DataFrame:
        kind = tool_named(result.origin.function).tables[make.__name__]
        return declared(make(result), kind, **result.origin.all_settings)

    return cached_property(table)


def _help(options: Mapping[str, Declared]) -> str:
    width, lines = max(map(len, options), default=0) + 2, []
    for name, option in options.items():
        choices = f" One of: {', '.join(map(str, option.choices))}." * bool(option.choices)
        lines.append(f"{name:{width}}{option.option.help}{choices}")
    return "\n".join(fill(line, _HELP_WIDTH, subsequent_indent=" " * width) for line in lines)


def _spell_out(
    call: Any,
    signature: inspect.Signature,
    passes_on: Callable[..., Any],
    options: Mapping[str, Declared],
) -> None:
    """Have `help` and a notebook's completion show each option in place of `**options`."""
    *named, _ = signature.parameters.values()
    theirs = inspect.signature(passes_on, annotation_format=Format.FORWARDREF).parameters
    named += (
        theirs[name].replace(kind=inspect.Parameter.KEYWORD_ONLY, default=option.default)
        for name, option in options.items()
        if name not in signature.parameters
    )
    call.__signature__ = signature.replace(parameters=named)


def origin_of_call(function: str, source: object, given: Settings) -> Provenance:
    """For a front end that makes only a part of a function's result."""
    return _origin(function, tool_named(function).completed(given), source, None)


def _origin(function: str, settings: Settings, source: object, result: object) -> Provenance:
    """`source` is the corpus, or an earlier result whose settings then hold for this one too."""
    plain, corpus = {name: _plain(value) for name, value in settings.items()}, {}
    if isinstance(source, Source):
        used = getattr(result, "settings", {})
        corpus = dict(getattr(result, "facts", source.corpus))
        return Provenance(function, {**source.settings, **plain}, corpus, used=used, source=source)
    if facts := getattr(result, "facts", None) or getattr(source, "facts", None):
        corpus = facts
    elif isinstance(earlier := getattr(source, "origin", None), Provenance):
        corpus, plain = earlier.corpus, plain | earlier.settings
    files = {name: v.as_file() for name, v in settings.items() if hasattr(v, "as_file")}
    return Provenance(function, plain, corpus, used=getattr(result, "settings", {}), files=files)


def _plain(value: Any) -> Any:
    """Keep a value's description, and no large object alive."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if typed := getattr(value, "as_typed", None):  # an object that a command takes as a text
        return typed
    if isinstance(value, list | tuple | set):
        parts = sorted(value) if isinstance(value, set) else value
        return [_plain(part) for part in parts] if len(value) <= _LONGEST_RECORDED else UNSAVED
    return value if value is None or isinstance(value, str | int | float) else UNSAVED
