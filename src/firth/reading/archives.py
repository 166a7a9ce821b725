"""Compressed files and archives, and the limit on how far they may expand."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from zlib_ng import gzip_ng, zlib_ng

from firth.errors import InputError

COMPRESSED: dict[str, Callable[..., Any]] = {
    ".gz": gzip_ng.open,  # nearly three times as fast as the standard library
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
_ZLIB_NG_ERROR: type[Exception] = zlib_ng.error  # type: ignore[assignment]
DAMAGE = (
    gzip.BadGzipFile, EOFError, zlib.error, _ZLIB_NG_ERROR, lzma.LZMAError, zipfile.BadZipFile,
)  # fmt: skip

# Real text shrinks up to some thirty times; files made to fill a disk, a thousand times.
ALWAYS_ALLOWED = 200_000_000
MOST_EXPANSION = 100


def require_modest(expanded: int, packed: int, name: str) -> None:
    if expanded > max(ALWAYS_ALLOWED, MOST_EXPANSION * packed):
        raise InputError(
            f"{name} expands to over {ALWAYS_ALLOWED // 10**6} MB and over {MOST_EXPANSION} times "
            "its size, which real texts do not. If you trust it, unpack it yourself first."
        )


def open_zip(file: Path | IO[bytes], name: str) -> zipfile.ZipFile:
    """Open an archive. Reading a member stops at its declared size, so that can be trusted."""
    try:
        archive = zipfile.ZipFile(file)
    except (*DAMAGE, OSError, ValueError, NotImplementedError) as error:
        raise InputError(
            f"{name} is damaged, or is not the kind of file that its name says ({error})."
        ) from error
    members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):
        raise InputError(f"{name} has a password. Unpack it, or save it without one.")
    packed = file.stat().st_size if isinstance(file, Path) else file.seek(0, io.SEEK_END)
    require_modest(sum(member.file_size for member in members), packed, name)
    return archive


class Expanding(io.BufferedIOBase):
    """A decompressing stream that stops at the limit. It cannot seek: zlib-ng's fails to rewind."""

    def __init__(self, stream: IO[bytes], packed: int, name: str) -> None:
        self._stream, self._packed, self._name = stream, packed, name
        self._expanded = 0

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            return b"".join(iter(lambda: self.read(1 << 22), b""))
        data = self._stream.read(size)
        self._expanded += len(data)
        require_modest(self._expanded, self._packed, self._name)
        return data

    def read1(self, size: int = -1) -> bytes:
        return self.read(size)
