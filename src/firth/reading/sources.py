"""Finding the files of a corpus, in corpus order, under names that stay the same."""

import glob
import os
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from firth.errors import InputError

_FORMATS = {
    **dict.fromkeys(["", ".txt", ".text", ".md"], "text"),
    **dict.fromkeys([".jsonl", ".ndjson"], "jsonl"),
    **dict.fromkeys([".conllu", ".conll"], "conllu"),
}
# Read as plain text, these would fill a corpus with markup.
_NOT_READ = {
    *(".csv", ".tsv", ".xlsx", ".xls", ".parquet", ".json", ".xml", ".tei", ".html", ".htm"),
    *(".vrt", ".vert", ".doc", ".docx", ".odt", ".rtf", ".pdf", ".epub", ".zip", ".xz", ".tar"),
}
READABLE = "plain text (.txt), JSON Lines (.jsonl) and CoNLL-U (.conllu), also gzipped"


@dataclass(frozen=True)
class Source:
    path: Path
    name: str  # the path below the folder that the user gave; document ids start with it
    format: str | None
    named: bool  # given by name, not found in a folder


def find_sources(
    paths: Iterable[str | os.PathLike[str]], *, skip_folder: Callable[[Path], bool]
) -> list[Source]:
    """Return each file once, sorted by path. Hidden files and folders are passed over."""
    found: dict[Path, Source] = {}
    for path in (match for given in paths for match in _expand(given)):
        for source in _walk(path, skip_folder) if path.is_dir() else [_named(path)]:
            known = found.setdefault(source.path.resolve(), source)
            if (source.named, source.name) > (known.named, known.name):
                found[source.path.resolve()] = source
    ordered = sorted(found.values(), key=lambda source: _parts(source.path))
    return _distinguish(ordered)


def _expand(given: str | os.PathLike[str]) -> list[Path]:
    """Expand wildcards too, since Windows shells leave that to the program."""
    path = Path(given).expanduser()
    matches = [path] if path.exists() else list(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    if not matches:
        raise InputError(
            f"{given} does not exist. Check the path; the current folder is {Path.cwd()}."
        )
    return matches


def _named(path: Path) -> Source:
    suffix = _suffix(path)
    if suffix in _NOT_READ:
        raise InputError(f"Firth cannot read {path}. It reads {READABLE}: save the file as one.")
    return Source(path, _name(Path(path.name)), _FORMATS.get(suffix, "text"), named=True)


def _walk(root: Path, skip_folder: Callable[[Path], bool]) -> Iterator[Source]:
    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot read the folder {error.filename}: {error.strerror}.")

    if skip_folder(root):
        raise InputError(f"{root} is a corpus already. Give the files that hold your texts.")
    seen = set()
    for folder, folders, names in os.walk(root, onerror=refuse, followlinks=True):
        here = Path(folder)
        if here.resolve() in seen:
            folders.clear()
            continue
        seen.add(here.resolve())
        folders[:] = sorted(f for f in folders if f[0] != "." and not skip_folder(here / f))
        for path in (here / name for name in names if name[0] != "."):
            yield Source(path, _name(path.relative_to(root)), _FORMATS.get(_suffix(path)), False)


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _parts(path: Path) -> tuple[str, ...]:
    # macOS decomposes accents in file names, and a name need not be valid Unicode.
    text = os.path.abspath(path).encode(errors="replace").decode()  # noqa: PTH100
    return Path(unicodedata.normalize("NFC", text)).parts


def _name(relative: Path) -> str:
    return "/".join(_parts(relative)[-len(relative.parts) :]).removesuffix(".gz")


def _distinguish(sources: list[Source]) -> list[Source]:
    """Lengthen clashing names by their folders until they differ."""
    for depth in range(1, max((len(_parts(source.path)) for source in sources), default=0)):
        uses = Counter(source.name for source in sources)
        if len(uses) == len(sources):
            break
        sources = [
            replace(source, name="/".join(_parts(source.path)[-depth:]))
            if uses[source.name] > 1 and depth > source.name.count("/")
            else source
            for source in sources
        ]
    return sources
