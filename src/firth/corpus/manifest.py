"""The file that makes a folder a corpus. docs/store.md describes the whole format."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from firth.errors import StoreError
from firth.files import replacing

MANIFEST = "manifest.json"
FORMAT = "firth-corpus"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Manifest:
    fingerprint: str  # of the contents; names the folders under data/ and derived/
    language: str
    language_given: bool
    settings: dict[str, Any]
    shards: list[dict[str, Any]]
    sources: list[dict[str, str]]
    skipped: list[dict[str, str]]
    notes: list[str]
    built_with: str

    def write(self, folder: Path) -> None:
        fields = {"format": FORMAT, "format_version": FORMAT_VERSION, **asdict(self)}
        with replacing(folder / MANIFEST) as temporary:
            temporary.write_text(json.dumps(fields, indent=1, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        fields = _fields(folder)
        if not folder.exists():
            raise StoreError(
                f"{folder} does not exist. Make a corpus with: firth build TEXTS -o {folder}"
            )
        if fields is None:
            raise StoreError(
                f"{folder} is not a Firth corpus: it has no readable {MANIFEST}. "
                f"If it holds your texts, run: firth build {folder} -o NAME.firth"
            )
        if fields.pop("format_version", None) != FORMAT_VERSION:
            raise StoreError(
                f"{folder} was built by a newer Firth ({fields.get('built_with')}). "
                "Upgrade Firth to open it."
            )
        del fields["format"]
        try:
            manifest = cls(**fields)
        except TypeError as error:
            raise damaged(folder / MANIFEST) from error
        if not str(manifest.fingerprint).isalnum():
            raise damaged(folder / MANIFEST)
        return manifest


def is_corpus(folder: Path) -> bool:
    return _fields(folder) is not None


def damaged(path: Path) -> StoreError:
    return StoreError(
        f"{path} is missing or damaged. Restore it from a copy, or build the corpus again."
    )


def _fields(folder: Path) -> dict[str, Any] | None:
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError):
        return None
    return fields if isinstance(fields, dict) and fields.get("format") == FORMAT else None
