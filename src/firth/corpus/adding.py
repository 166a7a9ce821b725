"""Adding documents to a corpus."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from firth.corpus.building import BuildJob, describe_source
from firth.corpus.corpus import Corpus, load, opening
from firth.corpus.merging import merge
from firth.corpus.publishing import publish
from firth.corpus.workshop import workshop
from firth.errors import InputError
from firth.reading.passages import ReadOptions
from firth.reading.sources import Source


@opening
def add(
    corpus: Corpus, sources: Any, *, metadata: Any = None, encoding: str | None = None
) -> Corpus:
    """Read more texts into a corpus, and open the result. It equals a corpus built from all.

    The corpus's own options apply, and its patterns on file names; a table of `metadata` must be
    given again. Files that are in it already are passed over, so the whole folder may be given.
    """
    path = corpus.path
    current = load(path)
    settings = current.manifest.settings
    options = ReadOptions(**settings["reading"] | ({"encoding": encoding} if encoding else {}))
    given = (
        [] if metadata is None else metadata if isinstance(metadata, list | tuple) else [metadata]
    )
    patterns = [
        p for p in settings["patterns"] if not any(isinstance(g, str) and g == p for g in given)
    ]
    job = BuildJob(
        sources, path, options, [*patterns, *given], current.language, settings["tagger_given"]
    )
    with workshop(path, f"add-{job.key}") as folder:
        old = load(path)  # another process may have changed it while this one waited
        job.sources = [own for source in job.sources if (own := _unless_known(source, old))]
        if not job.sources and job.texts is None:
            return old
        publish(folder, job.write(folder, is_whole=False), folder / "new")
        new = _numbered_on(load(folder / "new"), old)
        publish(folder / "merged", merge(old, new, folder / "merged" / "data"), path)
    return load(path)


def _unless_known(source: Source, corpus: Corpus) -> Source | None:
    """Name a file as a rebuild would: by its path below the folder that the corpus came from."""
    facts = describe_source(source, corpus.path)
    for folder in corpus.manifest.source_folders:
        if source.member is None and facts["path"].startswith(folder):
            below = facts["path"].removeprefix(folder).rpartition("/")[0]
            source = replace(source, name=f"{below}/{Path(source.name).name}".lstrip("/"))
    for known in corpus.manifest.sources_named.get(source.name, []):
        if (known["bytes"], known["start"]) == (facts["bytes"], facts["start"]):
            return None
        if known["path"] == facts["path"]:
            raise InputError(
                f"{source} is in the corpus, and has changed since. Nothing was added. "
                "Build the corpus again to take the change; your labels will stay."
            )
    return source


def _numbered_on(new: Corpus, old: Corpus) -> Corpus:
    """Texts from Python that have no ids are numbered, so the new ones continue the count."""
    number, ids = r"^texts:(\d+)", old.documents.filter(pl.col("source") == "texts")["id"]
    if last := ids.str.extract(number).cast(pl.Int64).max():
        for name in {"id", "parent"} & set(new.documents.columns):
            own = pl.col(name).cast(pl.String)
            moved = pl.format(
                "texts:{}{}",
                own.str.extract(number).cast(pl.Int64) + last,
                own.str.replace(number, ""),
            )
            new.documents = new.documents.with_columns(pl.coalesce(moved, own).alias(name))
    return new
