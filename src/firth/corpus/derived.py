"""Results kept under their settings. They can always be deleted and made again."""

import hashlib
import json
import logging
import shutil
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import polars as pl

from firth.corpus.checks import require_intact, sealed, unsealed
from firth.corpus.shard import map_array, save_arrays, save_table
from firth.errors import StoreError
from firth.files import scratch_path
from firth.version import __version__

# Raise this when the same settings come to give another result.
METHOD_REVISION = 3

# Named tables, arrays and JSON values.
Bundle: TypeAlias = dict[str, Any]

_RECORD = "record.json"
_UNWRITTEN_KEPT = 10  # of each kind


def key_of(settings: Mapping[str, object]) -> str:
    text = json.dumps([__version__, METHOD_REVISION, settings], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


class DerivedResults:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._locks: dict[tuple[str, str], threading.Lock] = {}
        self._kept: dict[tuple[str, str], Bundle] = {}
        self._unwritten: dict[tuple[str, str], Bundle] = {}

    def within(self, kind: str, settings: Mapping[str, object]) -> "DerivedResults":
        """Return a place for results that all depend on these settings."""
        return DerivedResults(self._folder / kind / key_of(settings))

    def fetch(
        self,
        kind: str,
        settings: Mapping[str, object],
        make: Callable[[], Bundle],
        *,
        replacing: bool = False,
        keep: bool = False,
    ) -> Bundle:
        """Return the stored result for these settings, or make and store it.

        With `replacing`, a new result takes the place of all others of its kind. With `keep`,
        a stored one stays mapped, and is not checked again at each use.
        """
        key = key_of(settings)
        # A second thread that wants the same result waits for it.
        with self._locks.setdefault((kind, key), threading.Lock()):
            found = self._kept.get((kind, key)) or self.read(kind, key)
            if found is not None and keep:
                self._kept[kind, key] = found
            elif found is None:
                found = make()
                if replacing:
                    shutil.rmtree(self._folder / kind, ignore_errors=True)
                self.write(kind, settings, found)
        return found

    def read(self, kind: str, key: str) -> Bundle | None:
        """Return a result, or None if it is absent or damaged."""
        folder = self._folder / kind / key
        try:
            record = _record(folder)
            for name, expected in record["tables"].items():
                require_intact(folder / f"{name}.parquet", expected)
            tables = {
                n: pl.read_parquet(folder / f"{n}.parquet", glob=False) for n in record["tables"]
            }
            arrays = {n: map_array(folder / f"{n}.npy", own) for n, own in record["arrays"].items()}
            return {**record["values"], **tables, **arrays}
        except (OSError, ValueError, KeyError, StoreError, pl.exceptions.PolarsError):
            return self._unwritten.get((kind, key))

    def write(self, kind: str, settings: Mapping[str, object], bundle: Bundle) -> None:
        """On a full or read-only disk, the last few results are kept in memory instead."""
        tables = {name: v for name, v in bundle.items() if isinstance(v, pl.DataFrame)}
        arrays = {name: v for name, v in bundle.items() if isinstance(v, np.ndarray)}
        values = {
            name: v for name, v in bundle.items() if name not in tables and name not in arrays
        }
        key = key_of(settings)
        folder = self._folder / kind / key
        try:
            with scratch_path(folder.parent) as temporary:
                record = {
                    "settings": settings,
                    "values": values,
                    "arrays": save_arrays(temporary, arrays),
                }
                record["tables"] = {
                    n: save_table(temporary / f"{n}.parquet", t) for n, t in tables.items()
                }
                (temporary / _RECORD).write_text(sealed(record), encoding="utf-8")
                if folder.exists() and self.read(kind, key) is None:
                    logging.getLogger("firth").warning("%s was damaged, and is made again.", folder)
                    shutil.rmtree(folder)
                temporary.rename(folder)
        except OSError:
            of_kind = [entry for entry in list(self._unwritten) if entry[0] == kind]
            for oldest in of_kind[:-_UNWRITTEN_KEPT]:
                self._unwritten.pop(oldest, None)
            self._unwritten[kind, key] = bundle

    def records(self, kind: str) -> Iterator[dict[str, Any]]:
        """Yield the `settings` and JSON `values` of each current result of a kind, newest first."""
        paths = (self._folder / kind).glob(f"[!.]*/{_RECORD}")
        for path in sorted(paths, key=lambda path: -path.stat().st_mtime):
            with suppress(OSError, ValueError, KeyError, StoreError):
                record = _record(path.parent)
                if key_of(record["settings"]) == path.parent.name:
                    yield record


def _record(folder: Path) -> dict[str, Any]:
    fields = json.loads((folder / _RECORD).read_bytes())
    return unsealed(fields if isinstance(fields, dict) else {}, folder / _RECORD)
