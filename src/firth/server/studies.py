"""The studies that an explorer has open, by their options."""

import json
import re
from functools import lru_cache
from itertools import chain

from firth.clouds.history import stored_concordance
from firth.clouds.settings import Settings
from firth.clouds.study import Study
from firth.corpus.corpus import Corpus
from firth.errors import SettingError
from firth.server.answers import Json

_KEPT = 6


class OpenStudies:
    """`known` is a study that was made in Python, and need not be made again."""

    def __init__(self, corpus: Corpus, known: Study | None = None) -> None:
        self.corpus, self._known = corpus.original, known
        self._cached = lru_cache(_KEPT)(self._make)

    def of(self, options: Json) -> Study:
        return self._cached(json.dumps(Settings.from_dict(options).to_dict(), sort_keys=True))

    def _make(self, options: str) -> Study:
        settings, known = Settings.from_dict(json.loads(options)), self._known
        if known and settings == known.settings:
            return known
        if known is None:
            _require_plain_patterns(settings)
        if known and settings.concordance == known.settings.concordance:
            return Study(self.corpus, settings, known.workbench.concordance)
        return Study(self.corpus, settings, stored_concordance(self.corpus, settings))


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
