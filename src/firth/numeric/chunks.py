"""Cutting bytes at white space and interning the pieces.

Real text repeats itself, so the costly work on a piece is done once for each distinct one.
"""

from typing import NamedTuple

import numpy as np

from firth.numeric.arrays import Bools, Ints
from firth.numeric.jit import kernel


class Chunks(NamedTuple):
    distinct: bytes  # each distinct chunk, followed by a line feed
    ids: Ints  # for each chunk of the text, its place in `distinct`
    starts: Ints  # its byte offset
    after_blank_line: Bools


def split_chunks(text: bytes) -> Chunks:
    """Cut `text` at ASCII white space and control characters."""
    data = np.frombuffer(text, np.uint8)
    most = len(data) // 2 + 1
    ids, starts = np.empty(most, np.int32), np.empty(most, np.uint32)
    blank, packed = np.empty(most, np.bool_), np.empty(len(data) + 1, np.uint8)
    slots = 1 << max(10, (len(data) // 24).bit_length())
    while True:
        table, bounds = np.zeros(slots, np.uint64), np.zeros(slots // 2 + 1, np.uint32)
        count, size = _intern(data, table, bounds, packed, ids, starts, blank)
        if count >= 0:
            return Chunks(packed[:size].tobytes(), ids[:count], starts[:count], blank[:count])
        slots *= 4


@kernel
def _intern(
    data: Ints, table: Ints, bounds: Ints, packed: Ints, ids: Ints, starts: Ints, blank: Bools
) -> tuple[int, int]:
    # A slot holds the hash's upper half and the chunk's id plus one. Indices are unsigned
    # to spare numba's check for negative ones.
    one, low = np.uint64(1), np.uint64(0xFFFFFFFF)
    mask, size = np.uint64(len(table) - 1), np.uint64(len(data))
    at = used = distinct = count = np.uint64(0)
    line_feeds = 0
    while at < size:
        if data[at] <= 32:
            line_feeds += data[at] == 10
            at += one
            continue
        start, digest = at, np.uint64(0xCBF29CE484222325)
        while at < size and data[at] > 32:
            digest = (digest ^ np.uint64(data[at])) * np.uint64(0x100000001B3)
            at += one
        length, slot = at - start, (digest ^ (digest >> np.uint64(32))) & mask
        while True:
            if table[slot] == 0:
                if distinct + one == np.uint64(len(bounds)):
                    return -1, 0
                for k in range(length):
                    packed[used + k] = data[start + k]
                packed[used + length] = 10
                used += length + one
                found = distinct
                distinct += one
                bounds[distinct] = used
                table[slot] = (digest & ~low) | distinct
                break
            if (table[slot] ^ digest) & ~low == 0:
                found = (table[slot] & low) - one
                known = np.uint64(bounds[found])
                if np.uint64(bounds[found + one]) - known == length + one:
                    k = np.uint64(0)
                    while k < length and packed[known + k] == data[start + k]:
                        k += one
                    if k == length:
                        break
            slot = (slot + one) & mask
        ids[count], starts[count], blank[count] = found, start, line_feeds > 1
        count += one
        line_feeds = 0
    return np.int64(count), np.int64(used)  # type: ignore[return-value]


def expand_chunks(
    chunks: Chunks, first_piece: Ints, pieces: Ints, piece_starts: Ints, piece_ends: Ints
) -> tuple[Ints, Ints, Ints, Ints]:
    """Replace each chunk by its pieces, which are `first_piece[id]` up to `first_piece[id + 1]`.

    Return the pieces in text order, their byte starts and ends, and each chunk's first place.
    """
    total = int(np.diff(first_piece) @ np.bincount(chunks.ids, minlength=len(first_piece) - 1))
    out = np.empty(total, np.int32), np.empty(total, np.uint32), np.empty(total, np.uint32)
    places = np.empty(len(chunks.ids), np.int32)
    table = np.column_stack([pieces, piece_starts, piece_ends]).astype(np.uint32)
    _expand(chunks.ids, chunks.starts, first_piece.astype(np.uint32), table, *out, places)
    return *out, places


@kernel
def _expand(
    ids: Ints,
    chunk_starts: Ints,
    first_piece: Ints,
    table: Ints,
    pieces: Ints,
    starts: Ints,
    ends: Ints,
    places: Ints,
) -> None:
    at = 0
    for i in range(len(ids)):
        places[i] = at
        for piece in range(first_piece[ids[i]], first_piece[ids[i] + 1]):
            pieces[at] = table[piece, 0]
            starts[at] = chunk_starts[i] + table[piece, 1]
            ends[at] = chunk_starts[i] + table[piece, 2]
            at += 1
