"""The studies that were made of a corpus, and words to study next."""

import json
from datetime import date
from typing import Any, NamedTuple

import numpy as np

from firth.clouds.sampling.sample import Sample
from firth.clouds.study.settings import STAGES, Settings, Stage
from firth.corpus.corpus import Corpus
from firth.corpus.store.saved_studies import SavedStudies


class _Facts(NamedTuple):
    name: str
    tokens: int
    occurrences: int
    date: str


class _Named(NamedTuple):
    """As much of a model's stored output as the list needs."""

    name: str


def put_on_list(sample: Sample, settings: Settings) -> None:
    saved = SavedStudies(sample.corpus.path)
    facts = _Facts(sample.name, len(sample), sample.occurrences, date.today().isoformat())
    known = saved.read("studies", _Facts, settings.to_dict())
    if not known or known._replace(date=facts.date) != facts:
        saved.save("studies", settings.to_dict(), facts)


def past_studies(corpus: Corpus) -> list[dict[str, Any]]:
    """Return the newest study of each sample, with the `options` that make it again.

    One with other `models` of the user's own is listed apart, since the page cannot add those.
    Its `tokens` and `occurrences` are those of its `date`.
    """
    newest: dict[str, dict[str, Any]] = {}
    saved = SavedStudies(corpus.path)
    for record in saved.studies():
        options = record["settings"]
        facts = {name: record["values"][name] for name in _Facts._fields}
        sample = [options.get(name) for name in STAGES if STAGES[name] is Stage.SAMPLE]
        digests = options.get("own_models", [])
        outputs = (saved.read("supplies", _Named, {"digest": digest}) for digest in digests)
        models = [output.name for output in outputs if output]
        key = json.dumps([sample, digests])
        newest.setdefault(key, {**facts, "models": models, "options": options})
    return list(newest.values())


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
