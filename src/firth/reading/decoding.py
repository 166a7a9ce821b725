"""Opening a user's file as text."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from firth.errors import InputError, SettingError

_SAMPLE_BYTES = 1 << 20


class NotTextError(InputError):
    """A file is binary."""


class TextFile:
    """Decoded text, with every kind of line end read as a line feed."""

    def __init__(self, stream: io.TextIOWrapper, raw: BinaryIO, encoding: str) -> None:
        self._stream, self._raw, self._begun = stream, raw, False
        self.encoding = encoding

    def read(self, size: int = -1) -> str:
        text = self._stream.read(size)
        if not self._begun:
            self._begun, text = True, text.removeprefix("\ufeff")
        return text

    @property
    def bytes_read(self) -> int:
        """How far into the file on disk the reading has come."""
        return self._raw.tell()


def require_encoding(encoding: str) -> None:
    try:
        "".encode(encoding)
    except LookupError:
        raise SettingError(
            f"{encoding!r} is not an encoding. Give a name such as utf-8, cp1252 or gb18030."
        ) from None


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[TextFile]:
    """Open a file, gzipped or not. Whatever goes wrong while reading it names the file."""
    try:
        with path.open("rb") as raw:
            zipped = path.suffix.lower() == ".gz"
            data = cast(BinaryIO, gzip.GzipFile(fileobj=raw) if zipped else raw)
            encoding = encoding or _detect(data, path)
            with io.TextIOWrapper(data, encoding) as stream:
                yield TextFile(stream, raw, codecs.lookup(encoding).name)
    except UnicodeError as error:
        raise InputError(
            f"{path} is not valid {encoding} text throughout ({error}). "
            "Name its encoding with --encoding, or save it again as UTF-8."
        ) from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is damaged or not a gzip file ({error}).") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error


def _detect(data: BinaryIO, path: Path) -> str:
    import chardet

    # Plain ASCII fits most encodings, so the sample is the first block with anything else.
    first = sample = data.read(_SAMPLE_BYTES)
    while sample and sample.isascii() and b"\0" not in sample:
        sample = data.read(_SAMPLE_BYTES)
    data.seek(0)
    found = chardet.detect(
        sample or first, max_bytes=_SAMPLE_BYTES, prefer_superset=bool(sample), compat_names=False
    )
    if found["encoding"] is None:
        raise NotTextError(
            f"{path} is not a text file. Save it as plain text, or, if it is one, "
            "name its encoding with --encoding."
        )
    return found["encoding"]
