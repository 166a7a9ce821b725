"""The studies that were made of a corpus, and words to study next."""

from datetime import date
from typing import Any

import numpy as np

from firth.clouds.settings import Settings
from firth.clouds.workbench import Supplies, Workbench
from firth.corpus.corpus import Corpus
from firth.corpus.derived import Bundle, key_of
from firth.errors import SettingError


def remember(workbench: Workbench) -> None:
    derived = workbench.corpus.original.derived
    settings = workbench.settings
    sample = workbench.sample
    concordance, vectors, _ = workbench.supplies
    if concordance is not None:
        derived.fetch("supplies", {"digest": settings.concordance}, lambda: {"lines": concordance})
    if vectors is not None:
        derived.fetch("supplies", {"digest": settings.vectors}, lambda: vectors)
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


def stored_supplies(corpus: Corpus, settings: Settings) -> Supplies:
    def read(name: str, digest: str | None) -> Bundle | None:
        stored = digest and corpus.original.derived.read("supplies", key_of({"digest": digest}))
        if digest and not stored:
            raise SettingError(
                f"The corpus no longer holds the {name} of this study. "
                f"Run firth study with --{name} again."
            )
        return stored or None

    lines = read("concordance", settings.concordance)
    return Supplies(lines["lines"] if lines else None, read("vectors", settings.vectors))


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
