"""Lines of tab-separated fields, as offsets into their bytes."""

from typing import NamedTuple

import numpy as np

from firth.numeric.arrays import Ints
from firth.numeric.chunks import split_chunks
from firth.numeric.jit import kernel

# Bytes that UTF-8 never uses stand in for white space while fields are interned as chunks.
_MARK, _TAB, _SPACE = 0xFD, 0xFE, 0xFF
_RESTORE = bytes.maketrans(bytes([_TAB, _SPACE]), b"\t ")


class Lines(NamedTuple):
    data: Ints
    bounds: Ints  # field k of a line is data[bounds[k] : bounds[k + 1] - 1]; a missing one is empty
    widths: Ints  # the number of fields in each line

    @property
    def first_bytes(self) -> Ints:
        return self.data[self.bounds[:, 0]]

    def text(self, line: int) -> str:
        return self.data[self.bounds[line, 0] : self.bounds[line, -1] - 1].tobytes().decode()

    def intern(self, lines: Ints, fields: list[int]) -> tuple[bytes, Ints]:
        """Return the distinct values of some fields, and for each line which one it has.

        A value has tabs between its fields and a line feed after it.
        """
        keys = np.empty(len(self.data) + len(lines) * (len(fields) + 2), np.uint8)
        size = _copy_fields(self.data, self.bounds, lines, np.array(fields), keys)
        chunks = split_chunks(keys[:size].tobytes())
        return chunks.distinct.translate(_RESTORE, bytes([_MARK])), chunks.ids


def split_lines(text: bytes, fields: int) -> Lines:
    """Cut text that ends in a line feed. The last field takes in any further ones."""
    data = np.frombuffer(text, np.uint8)
    count = int(np.count_nonzero(data == 10))
    bounds, widths = np.empty((count, fields + 1), np.uint32), np.empty(count, np.int32)
    _find_bounds(data, np.empty(len(data) + 1, np.uint32), bounds, widths)
    return Lines(data, bounds, widths)


@kernel
def _find_bounds(data: Ints, ends: Ints, bounds: Ints, widths: Ints) -> None:
    # First without a branch, since fields are too short for one to be predicted.
    count = np.uint64(0)
    for at in range(len(data)):
        ends[count] = at
        count += np.uint64(np.uint8(data[at] - 9) < 2)
    line, field, start, most = 0, 0, 0, bounds.shape[1] - 1
    for k in range(count):
        if field < most:
            bounds[line, field] = start
        field, start = field + 1, ends[k] + 1
        if data[ends[k]] == 10:
            for rest in range(min(field, most), most + 1):
                bounds[line, rest] = start
            widths[line], line, field = field, line + 1, 0


@kernel
def _copy_fields(data: Ints, bounds: Ints, lines: Ints, fields: Ints, keys: Ints) -> int:
    at, one = np.uint64(0), np.uint64(1)
    for line in lines:
        keys[at] = _MARK
        for field in fields:
            place, stop = np.uint64(bounds[line, field]), np.uint64(bounds[line, field + 1])
            while place + one < stop:
                at += one
                keys[at] = data[place] if data[place] > 32 else _SPACE
                place += one
            at += one
            keys[at] = _TAB
        keys[at] = 32
        at += one
    return np.int64(at)  # type: ignore[return-value]


def spell_out(spellings: bytes, bounds: Ints, ids: Ints, gaps: Ints) -> tuple[bytes, Ints]:
    """Write the spelling of each id after its gap: nothing (0), a space (1) or a blank line (2).

    Return the text, and where each spelling starts.
    """
    sizes = np.diff(bounds)[ids] + gaps
    text, starts = np.empty(int(sizes.sum()), np.uint8), np.empty(len(ids), np.uint32)
    _spell(np.frombuffer(spellings, np.uint8), bounds, ids, gaps.astype(np.uint8), text, starts)
    return text.tobytes(), starts


@kernel
def _spell(spellings: Ints, bounds: Ints, ids: Ints, gaps: Ints, text: Ints, starts: Ints) -> None:
    at = 0
    for i in range(len(ids)):
        for _ in range(gaps[i]):
            text[at] = 32 if gaps[i] == 1 else 10
            at += 1
        starts[i] = at
        for place in range(bounds[ids[i]], bounds[ids[i] + 1]):
            text[at] = spellings[place]
            at += 1
