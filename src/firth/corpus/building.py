"""Building a corpus from files."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from firth import parallel, progress
from firth.corpus.corpus import DOCUMENT_COLUMNS, Corpus, load, open_stream
from firth.corpus.documents import PLACES, DocumentsBuilder, in_fragments
from firth.corpus.manifest import Manifest, is_corpus
from firth.corpus.publishing import publish, require_free
from firth.corpus.shard import save_arrays, shard_folder
from firth.corpus.sharding import ShardContents, make_shard, tokenize_batch
from firth.corpus.vocabulary import VocabularyBuilder
from firth.errors import InputError, StoreError
from firth.files import scratch_path
from firth.language.languages import UNDETERMINED, UNSPACED, identify_language, language_code
from firth.language.normalization import has_lemmas
from firth.language.segmentation import Segmenter, load_tagger
from firth.reading.formats import READABLE
from firth.reading.memory import paths_or_texts
from firth.reading.passages import Passage, ReadOptions
from firth.reading.reader import Batch, Reader, in_batches
from firth.reading.side_metadata import NamePattern, SideTable, side_metadata
from firth.reading.sources import PathLike, find_sources
from firth.version import __version__

SHARD_CHARACTERS = 16_000_000
# A tagger keeps an object for each word of a shard.
TAGGED_SHARD_CHARACTERS = 2_000_000
_LANGUAGE_SAMPLE = 3_000_000


def build(
    sources: Any,
    path: PathLike,
    *,
    lang: str | None = None,
    split: str | int | None = None,
    headings: str | None = None,
    metadata: Any = None,
    tagger: str | None = None,
    encoding: str | None = None,
    text_column: str | None = None,
    columns: str | Sequence[str] | None = None,
    element: str | None = None,
) -> Corpus:
    """Read texts into a corpus at `path`, and open it.

    sources      files, folders, wildcards and archives; or a list of strings, a mapping from
                 ids to strings, a data frame, or spaCy documents
    lang         an ISO 639 code; identified if not given
    split        "lines", "paragraphs" or a number of words; by default a file, a row or a
                 marked element is a document
    headings     a regular expression for the lines that each begin a new document
    metadata     a table with a row for each file or document, a pattern on file names such as
                 "{year}-{president}.txt", or a list of those
    tagger       "spacy:MODEL" adds tags, lemmas and dependencies to raw text; "none" cuts
                 Chinese and Korean at spaces only
    encoding, text_column, columns (of vertical text) and element (the one that is a document
    in XML or vertical text) override what is recognised.

    `path` must be new, empty or a corpus. A corpus is replaced only when the new one is
    whole, and files that Firth did not put there stay.
    """
    options = ReadOptions(
        split=split,
        headings=headings,
        encoding=encoding,
        text_column=text_column,
        columns=columns,
        element=element,
    )
    lang = None if lang is None else language_code(lang)
    target = Path(path).expanduser()
    require_free(target)
    paths, texts = paths_or_texts(sources)
    side = side_metadata(metadata)
    tables = {s.source.path.resolve() for s in side if isinstance(s, SideTable) and s.source}
    found = [
        s for s in find_sources(paths, skip_folder=is_corpus) if s.path.resolve() not in tables
    ]
    with closing(Reader(found, texts, options)) as reader:
        job = _Job(reader, side, lang, tagger, ", ".join(map(str, paths[:3])))
        try:
            # The nearest existing folder is on the same disk, so that renaming is enough.
            nearest = next(
                folder for folder in [target, *target.absolute().parents] if folder.exists()
            )
            with scratch_path(nearest) as staging:
                publish(staging, job.write(staging / "data"), target)
        except OSError as error:
            raise StoreError(f"Cannot write {target}: {error.strerror or error}.") from error
    return load(target)


def build_nearby(sources: Sequence[PathLike], folder: Path, name: str, **options: Any) -> Corpus:
    """Build in `folder` as NAME.firth or, if that is taken, NAME-2.firth and so on.

    Nothing is replaced: if the result is a corpus that is there already, that one is opened.
    """
    paths = (folder / f"{name}{f'-{number}' if number > 1 else ''}.firth" for number in count(1))
    with scratch_path(folder) as temporary:
        fingerprint = build(sources, temporary, **options).manifest.fingerprint
        for path in paths:
            if not os.path.lexists(path):
                return load(temporary.rename(path))
            if is_corpus(path) and Manifest.read(path).fingerprint == fingerprint:
                break
    return load(path)


@dataclass
class _Job:
    reader: Reader
    side: list[NamePattern | SideTable]
    lang: str | None
    tagger: str | None
    places: str

    def write(self, data: Path) -> Manifest:
        reader, model = self.reader, load_tagger(self.tagger)
        with progress.task("Reading texts", reader.total_bytes) as task:
            passages = reader.passages(task.advance)
            lang = self.lang or (model and model.language)
            lang, passages = (lang, passages) if lang else _with_language(passages)
            segmenter = Segmenter.of(lang, self.tagger, model)
            batches = in_batches(
                passages, TAGGED_SHARD_CHARACTERS if segmenter.tagger else SHARD_CHARACTERS
            )

            def write_shard(job: tuple[int, Batch]) -> ShardContents:
                contents = make_shard(job[1], segmenter)
                save_arrays(shard_folder(data, job[0]), contents.shard.arrays)
                contents.shard.arrays.clear()
                return contents

            vocabulary, documents = VocabularyBuilder(lang), DocumentsBuilder()
            digest = hashlib.sha256(f"{__version__} {lang}".encode())
            shards: list[dict[str, Any]] = []
            threads = 1 if segmenter.tagger else None
            for contents in parallel.stream(write_shard, enumerate(batches), threads=threads):
                save_arrays(
                    shard_folder(data, len(shards)), {"entries": vocabulary.add(contents.lexicon)}
                )
                documents.add(contents)
                digest.update(contents.digest)
                shards.append(contents.shard.describe())
            if not any(shard["token_count"] for shard in shards):
                raise self._nothing_to_read()
            reader.require_options_used()
            for name, table in self._tables(
                vocabulary.table(), documents.table(self.side), shards, data
            ).items():
                table.write_parquet(data / f"{name}.parquet", compression="lz4")
                digest.update((data / f"{name}.parquet").read_bytes())

        notes = reader.notes + documents.notes
        if vocabulary.lemmatised and lang in UNSPACED and not segmenter.tagger:
            notes.append(
                "This language has no spaces between words, so most tokens are phrases. Use "
                "--tagger."
            )
        elif vocabulary.lemmatised and not has_lemmas(lang) and lang != "zh":
            notes.append(f"There is no lemmatiser for the language {lang!r}: lemmas equal norms.")
        return Manifest(
            fingerprint=digest.hexdigest()[:16],
            language=lang,
            language_given=self.lang is not None,
            settings={**asdict(reader.options), "tagger": model.name if model else self.tagger},
            shards=shards,
            sources=reader.read,
            skipped=reader.skipped,
            notes=notes,
            built_with=__version__,
        )

    def _tables(
        self,
        vocabulary: pl.DataFrame,
        documents: pl.DataFrame,
        shards: list[dict[str, Any]],
        data: Path,
    ) -> dict[str, pl.DataFrame]:
        if isinstance(size := self.reader.options.split, int):
            is_word = (vocabulary["word_class"] != "PUNCT").to_numpy()
            documents = in_fragments(documents, open_stream(data, shards, documents), is_word, size)
        total = sum(shard["token_count"] for shard in shards)
        lengths = pl.Series("tokens", np.diff(documents["first_token"].to_numpy(), append=total))
        listed = documents.drop(PLACES).with_columns(lengths)
        return {
            "vocabulary": vocabulary.rechunk(),
            "documents": listed.select(*DOCUMENT_COLUMNS, pl.exclude(DOCUMENT_COLUMNS)).rechunk(),
            "places": documents.select(PLACES).rechunk(),
        }

    def _nothing_to_read(self) -> InputError:
        reasons = "; ".join(
            f"{file['name']} is {file['reason']}" for file in self.reader.skipped[:3]
        )
        detail = f" ({reasons})" if reasons else ""
        return InputError(
            f"There is no text in {self.places or 'the sources'}{detail}. Firth reads {READABLE}."
        )


def _with_language(passages: Iterator[Passage]) -> tuple[str, Iterator[Passage]]:
    """Tell the language from the first few million characters."""
    first, size = list[Passage](), 0
    while size < _LANGUAGE_SAMPLE and (passage := next(passages, None)):
        first.append(passage)
        size += sum(map(len, passage.texts))
    texts = [
        "\n".join(text for passage in batch for text in passage.texts)
        if batch[0].kind in ("raw", "words")
        else tokenize_batch(batch, Segmenter(UNDETERMINED))[0].text.decode()
        for batch in in_batches(iter(first), SHARD_CHARACTERS)
    ]
    return identify_language("\n".join(texts)), chain(first, passages)
