"""Declaring an axis of the grid, and checking its values."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from firth.clouds.context.kinds import CLASS_SETS
from firth.clouds.context.relations import parse_pattern
from firth.errors import SettingError, require_choice, require_whole
from firth.language.word_classes import UNIVERSAL_TAGS
from firth.options.declaration import Option

type Check = Callable[[str, Any], object]


def axis(label: str, about: str, check: Check, **more: Any) -> Option:
    """`check` is that of one value."""
    return Option(about, check=partial(_each, check=check), label=label, **more)


def _each(name: str, values: object, check: Check) -> tuple[object, ...]:
    listed = values if isinstance(values, list | tuple | range) else [values]
    return tuple(dict.fromkeys(check(name, value) for value in listed))


def one_of(*choices: object) -> Check:
    def check(name: str, value: Any) -> object:
        require_choice(name, value, choices)
        return choices[choices.index(value)]

    return check


def number_or(words: Sequence[str], most: int, *, least: int = 1) -> Check:
    def check(name: str, value: Any) -> object:
        for word in words:
            if str(value).lower() == word.lower():
                return word
        number = int(value) if isinstance(value, str) and value.isdecimal() else value
        return require_whole(f"Unless it is {' or '.join(words)}, {name}", number, least, most)

    return check


def classes(name: str, value: Any) -> str:
    if value not in ("all", *CLASS_SETS):
        for tag in str(value).split("+"):
            require_choice(
                name,
                tag,
                ["all", *CLASS_SETS, *UNIVERSAL_TAGS] if "+" not in str(value) else UNIVERSAL_TAGS,
            )
    return str(value)


def named_patterns(_: str, given: object) -> dict[str, tuple[object, ...]]:
    def check(_: str, pattern: Any) -> str:
        parse_pattern(str(pattern))
        return str(pattern)

    if not isinstance(given, Mapping) or not all(str(name).isidentifier() for name in given):
        raise SettingError('patterns takes lists by name, such as objects = [">obj", ">obl"].')
    return {name: _each(name, patterns, check) for name, patterns in given.items()}
