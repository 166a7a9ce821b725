"""Building a corpus from files."""

import filecmp
import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import chain, count
from pathlib import Path
from typing import Any

import polars as pl

from firth import parallel, progress
from firth.corpus.corpus import Corpus, load
from firth.corpus.documents import DocumentsBuilder
from firth.corpus.manifest import Manifest, is_corpus
from firth.corpus.shard import save_arrays, shard_folder
from firth.corpus.sharding import ShardContents, make_shard
from firth.corpus.vocabulary import VocabularyBuilder
from firth.errors import InputError, SettingError, StoreError, require_choice
from firth.files import PARTIAL, scratch_path
from firth.language.languages import identify_language, language_code
from firth.language.normalization import has_lemmas
from firth.reading.conllu import running_words
from firth.reading.decoding import require_encoding
from firth.reading.passages import SPLITS, ReadOptions
from firth.reading.reader import Batch, Reader
from firth.reading.sources import READABLE, find_sources
from firth.version import __version__

SHARD_CHARACTERS = 16_000_000

PathLike = str | os.PathLike[str]


def build(
    sources: PathLike | Iterable[PathLike],
    path: PathLike,
    *,
    lang: str | None = None,
    split: str | None = None,
    encoding: str | None = None,
    text_column: str | None = None,
) -> Corpus:
    """Read files and folders into a corpus at `path`, and open it.

    A file (or a JSON line, or a CoNLL-U `newdoc`) is a document, unless `split` is "lines" or
    "paragraphs". The language, the encodings and the text's field are found if not given.

    `path` must be new, empty or a corpus. A corpus is replaced only when the new one is
    whole, and files that Firth did not put there stay.
    """
    if split is not None:
        require_choice("split", split, SPLITS)
    if encoding is not None:
        require_encoding(encoding)
    lang = None if lang is None else language_code(lang)
    target = Path(path).expanduser()
    _require_free(target)
    given = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    found = find_sources(given, skip_folder=is_corpus)
    if text_column and found and all(source.format != "jsonl" for source in found):
        raise SettingError("--text-column names a field of JSON Lines, but no source is one.")

    reader = Reader(found, ReadOptions(split, encoding, text_column))
    try:
        # The nearest existing folder is on the same disk, so that renaming is enough.
        nearest = next(folder for folder in [target, *target.absolute().parents] if folder.exists())
        with scratch_path(nearest) as staging:
            manifest = _write_data(reader, lang, staging / "data", given)
            _publish(staging, manifest, target)
    except OSError as error:
        raise StoreError(f"Cannot write {target}: {error.strerror or error}.") from error
    return load(target)


def build_nearby(sources: Sequence[PathLike], folder: Path, name: str, **options: Any) -> Corpus:
    """Build in `folder` as NAME.firth, or NAME-2.firth if something else has that name."""
    names = [source.name for source in find_sources(sources, skip_folder=is_corpus)]
    for number in count(1):
        path = folder / f"{name}{f'-{number}' if number > 1 else ''}.firth"
        if not path.exists() or (is_corpus(path) and Manifest.read(path).lists_exactly(names)):
            break
    return build(sources, path, **options)


def _require_free(target: Path) -> None:
    if is_corpus(target):
        Manifest.read(target)  # refuses a newer format
    elif target.exists() and (
        not target.is_dir()
        or any(not child.name.startswith((PARTIAL, ".DS_Store")) for child in target.iterdir())
    ):
        raise StoreError(
            f"{target} already holds something that is not a Firth corpus, and was left as it is. "
            "Choose a new name for the corpus."
        )


def _write_data(reader: Reader, lang: str | None, data: Path, given: list[PathLike]) -> Manifest:
    with progress.task("Reading texts", reader.total_bytes) as task:
        batches = reader.batches(SHARD_CHARACTERS, task.advance)
        language, batches = (lang, batches) if lang else _with_language(batches)

        def write_shard(job: tuple[int, Batch]) -> ShardContents:
            contents = make_shard(job[1], language)
            save_arrays(shard_folder(data, job[0]), contents.shard.arrays)
            contents.shard.arrays.clear()
            return contents

        vocabulary, documents = VocabularyBuilder(language), DocumentsBuilder()
        digest, shards = hashlib.sha256(f"{__version__} {language}".encode()), []
        for number, contents in enumerate(parallel.stream(write_shard, enumerate(batches))):
            save_arrays(shard_folder(data, number), {"entries": vocabulary.add(contents.lexicon)})
            documents.add(contents)
            digest.update(contents.digest)
            shards.append(contents.shard.describe())
        if not any(shard["token_count"] for shard in shards):
            raise _nothing_to_read(reader, given)

        raw = any(source["format"] != "conllu" for source in reader.read)
        tables = {"vocabulary": vocabulary.table(), **documents.tables(typed=raw)}
        for name, table in tables.items():
            table.write_parquet(data / f"{name}.parquet", compression="lz4")
        digest.update(tables["vocabulary"]["lemma"].str.join("\n").cast(pl.Binary).item())

    notes = documents.notes
    if raw and not has_lemmas(language):
        notes.append(f"There is no lemmatiser for the language {language!r}: lemmas equal norms.")
    return Manifest(
        fingerprint=digest.hexdigest()[:16],
        language=language,
        language_given=lang is not None,
        settings=asdict(reader.options),
        shards=shards,
        sources=reader.read,
        skipped=reader.skipped,
        notes=notes,
        built_with=__version__,
    )


def _with_language(batches: Iterator[Batch]) -> tuple[str, Iterator[Batch]]:
    first = next(batches, None)
    if first is None:
        return identify_language(""), batches
    if first.annotated:
        text = running_words(first.passages, 20_000)
    else:
        text = "\n".join(text for passage in first.passages for text in passage.texts)
    return identify_language(text), chain([first], batches)


def _nothing_to_read(reader: Reader, given: list[PathLike]) -> InputError:
    places = ", ".join(map(str, given[:3])) or "an empty list of sources"
    reasons = "; ".join(f"{file['name']} is {file['reason']}" for file in reader.skipped[:3])
    return InputError(
        f"There is no text in {places}{f' ({reasons})' if reasons else ''}. Firth reads {READABLE}."
    )


def _publish(staging: Path, manifest: Manifest, target: Path) -> None:
    """Move the data into place. Replacing the manifest is the one step that switches over."""
    name = manifest.fingerprint
    fresh = (staging / "data").rename(staging / name)
    home = target if target.exists() else staging / "corpus"
    (home / "data").mkdir(parents=True, exist_ok=True)
    previous = Manifest.read(home).fingerprint if is_corpus(home) else name
    current = home / "data" / name
    if not current.exists():
        fresh.rename(current)
    else:
        _repair(current, fresh)
    manifest.write(home)
    if home != target:
        target.absolute().parent.mkdir(parents=True, exist_ok=True)
        home.rename(target)
    if previous != name:
        for part in ("data", "derived"):
            shutil.rmtree(target / part / previous, ignore_errors=True)


def _repair(current: Path, fresh: Path) -> None:
    """The same texts were built again: replace only damaged files, since others may be open."""
    for file in [path for path in fresh.rglob("*") if path.is_file()]:
        twin = current / file.relative_to(fresh)
        if not twin.exists() or not filecmp.cmp(file, twin, shallow=False):
            twin.parent.mkdir(parents=True, exist_ok=True)
            file.replace(twin)
