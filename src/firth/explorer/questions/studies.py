"""The studies that an explorer has open, by their options."""

import json
import re
from functools import lru_cache
from itertools import chain
from typing import Any, Literal, NotRequired, TypedDict, Union, get_args, get_type_hints

from firth.clouds.models.readers import is_named, settle
from firth.clouds.study.settings import OPTIONS, STAGES, Settings
from firth.clouds.study.stages import Stages
from firth.clouds.study.study import Study
from firth.corpus.corpus import Corpus
from firth.corpus.store.saved_studies import SavedStudies
from firth.errors import SettingError
from firth.explorer.questions.shapes import Options, Value
from firth.options.declaration import Declared

_KEPT = 6
_KINDS: dict[object, str] = {int: "whole", float: "number", bool: "flag"}


class StudyField(TypedDict):
    """An option in the page's Settings."""

    label: str
    about: str
    hint: str
    kind: Literal["whole", "number", "text", "list", "conditions", "layers", "choice", "flag"]
    usual: Value
    choices: list[str]
    low: float | None
    high: float | None
    without_limit: str | None
    """The name of a box that stands for null."""


class StudySetting(TypedDict):
    name: str
    stage: str
    is_text: bool
    """An address has its value as it is, and others as JSON."""
    field: NotRequired[StudyField]


def study_settings() -> list[StudySetting]:
    """The page is built with these, since it reads its address before it asks anything."""
    listed = []
    for name, kind in get_type_hints(Settings).items():
        members = get_args(kind) if isinstance(kind, Union) else (kind,)  # type: ignore[arg-type]
        option = OPTIONS.get(name)
        is_text = str in members or isinstance(getattr(Settings, name), str)
        setting = StudySetting(name=name, stage=STAGES[name].name.lower(), is_text=is_text)
        if option and option.option.label:
            setting["field"] = _field(option, members)
        listed.append(setting)
    return listed


def _field(declared: Declared, types: tuple[object, ...]) -> StudyField:
    option = declared.option
    choices = [str(c) for c in declared.choices or option.names if c is not None]
    plain = next((_KINDS[member] for member in types if member in _KINDS), "text")
    kind: Any = option.source or ("choice" if choices else "list" if declared.many else plain)
    usual: Any = declared.default
    return StudyField(
        label=option.label,
        about=option.help,
        hint=option.hint,
        kind=kind,
        usual=usual,
        choices=choices,
        low=option.low,
        high=option.high,
        without_limit=option.names.get(None),
    )


class OpenStudies:
    """`known` is a study that was made in Python, and need not be made again."""

    def __init__(self, corpus: Corpus, known: Study | None = None) -> None:
        self.corpus, self._known = corpus.original, known
        self.allowed = {known.settings.transformer if known else None}
        self._latest: Study | None = None
        self._cached = lru_cache(_KEPT)(self._make)

    def of(self, options: Options) -> Study:
        settings = Settings.from_dict(options)
        settled = settle(settings.transformer, self.corpus.language, may_fetch=False).transformer
        return self._cached(json.dumps(settings.to_dict(), sort_keys=True), settled)

    def _make(self, options: str, _transformer: str | None) -> Study:
        """The same options give another study once the sense model has been fetched."""
        settings, known = Settings.from_dict(json.loads(options)), self._known
        if known is None:
            _require_plain_patterns(settings)
        if is_named(settings.transformer) and settings.transformer not in self.transformers():
            raise SettingError(
                f"This address asks for the transformer {settings.transformer}, which may have to "
                "be downloaded. If you want it, enter it in the Settings."
            )
        # The last study may share its models, as when only the number of senses changes.
        like = known or self._latest
        self._latest = like.varied(settings) if like else Study(Stages(self.corpus, settings))
        return self._latest

    def transformers(self) -> set[str | None]:
        """A link alone may not load a model: only one that the user has named here or before."""
        past = SavedStudies(self.corpus.path).studies()
        return self.allowed | {record["settings"].get("transformer") for record in past}


def _require_plain_patterns(settings: Settings) -> None:
    """A link could carry a regular expression that never ends; without groups, none can nest."""
    for pattern in chain.from_iterable(settings.grid.patterns.values()):
        if (
            re.search(r"[({]", pattern)
            or len(re.findall(r"[*+?]", pattern)) > 4
            or len(pattern.split()) > 6
        ):
            raise SettingError(
                f"The explorer takes only relation patterns without groups, not {pattern!r}. "
                "Write the alternatives out, with | between."
            )
