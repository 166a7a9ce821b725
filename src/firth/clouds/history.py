"""The studies that were made of a corpus, and words to study next."""

from datetime import date
from typing import Any

import numpy as np
import polars as pl

from firth.clouds.settings import Settings
from firth.clouds.workbench import Workbench
from firth.corpus.corpus import Corpus
from firth.corpus.derived import key_of
from firth.errors import SettingError


def remember(workbench: Workbench) -> None:
    derived, settings, sample = (
        workbench.corpus.original.derived,
        workbench.settings,
        workbench.sample,
    )
    if workbench.concordance is not None:
        lines = {"lines": workbench.concordance}
        derived.fetch("concordances", {"digest": settings.concordance}, lambda: lines)
    facts = {
        "name": sample["name"],
        "tokens": len(sample["lines"]),
        "occurrences": sample["occurrences"],
        "date": date.today().isoformat(),
        "sample": key_of(settings.of_sample()),
    }
    derived.fetch("studies", settings.to_dict(), lambda: facts)


def past_studies(corpus: Corpus) -> list[dict[str, Any]]:
    """Return the newest study of each sample, with the `options` that make it again."""
    newest: dict[str, dict[str, Any]] = {}
    for record in corpus.derived.records("studies"):
        facts = record["values"]
        newest.setdefault(facts.pop("sample"), {**facts, "options": record["settings"]})
    return list(newest.values())


def stored_concordance(corpus: Corpus, settings: Settings) -> pl.DataFrame | None:
    if settings.concordance is None:
        return None
    stored = corpus.original.derived.read("concordances", key_of({"digest": settings.concordance}))
    if stored is None:
        raise SettingError(
            "The concordance of this study is no longer stored with the corpus. "
            "Run firth study with --concordance again."
        )
    return stored["lines"]


def words_to_try(corpus: Corpus, count: int = 18) -> list[str]:
    """Return common content words. Short ones come first, since they tend to have more uses."""
    layer = corpus.layer("type")
    common = np.flatnonzero(
        layer.in_classes("NOUN", "ADJ", "VERB", "CONTENT") & (layer.counts >= 3)
    )
    words = layer.words.gather(common[: 6 * count]).to_list()
    # The very commonest, such as "make", are nearly function words.
    words = words[count // 2 :] if len(words) > 3 * count else words
    lemmas = {word: word.rpartition("/")[0] or word for word in words}
    likely = sorted(
        words, key=lambda word: (not lemmas[word].islower(), not 4 <= len(lemmas[word]) <= 6)
    )
    return sorted(likely[:count])
