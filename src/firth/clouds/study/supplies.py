"""What the user brings to a study besides the corpus. Settings hold only their digests."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import polars as pl

from firth.clouds.models.users import ModelOutput
from firth.clouds.study.settings import Settings
from firth.corpus.corpus import Corpus
from firth.corpus.store.saved_studies import SavedStudies
from firth.errors import SettingError
from firth.words.vectors import VectorTable


class OwnLines(NamedTuple):
    lines: pl.DataFrame

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.lines.write_ndjson().encode()).hexdigest()


class OwnDictionary(NamedTuple):
    table: pl.DataFrame
    name: str


class Supplies(NamedTuple):
    concordance: OwnLines | None = None
    vectors: VectorTable | None = None
    dictionary: OwnDictionary | None = None
    models: tuple[ModelOutput, ...] = ()
    files: Mapping[str, str] = {}  # where they came from
    made_by: Sequence[Sequence[str]] = ()  # the commands that write those files

    @classmethod
    def stored(cls, corpus: Corpus, settings: Settings) -> Supplies:
        lines, vectors, entries = settings.concordance, settings.vectors, settings.dictionary
        return cls(
            _stored(corpus, "concordance", OwnLines, lines) if lines else None,
            _stored(corpus, "vectors", VectorTable, vectors) if vectors else None,
            _stored(corpus, "dictionary", OwnDictionary, entries) if entries else None,
            tuple(stored_output(corpus, digest) for digest in settings.own_models),
        )

    def store(self, corpus: Corpus, settings: Settings) -> None:
        saved = SavedStudies(corpus.path)
        supplies = (self.concordance, self.vectors, self.dictionary, *self.models)
        for digest, supply in zip(settings.digests, supplies, strict=True):
            if supply and not saved.read("supplies", type(supply), {"digest": digest}):
                saved.save("supplies", {"digest": digest}, supply)


def stored_output(corpus: Corpus, digest: str) -> ModelOutput:
    return _stored(corpus, "models", ModelOutput, digest)


def _stored[Value](corpus: Corpus, what: str, shape: type[Value], digest: str) -> Value:
    found = SavedStudies(corpus.path).read("supplies", shape, {"digest": digest})
    if found is None:
        raise SettingError(
            f"The corpus no longer holds the {what} of this study. Make the study again with your "
            f"{what}."
        )
    return found
