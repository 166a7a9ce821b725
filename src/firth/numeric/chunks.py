"""Cutting bytes at white space and interning the pieces.

Real text repeats itself, so the costly work on a piece is done once for each distinct one.
"""

from typing import NamedTuple

import numpy as np

from firth.numeric.arrays import Bools, Ints
from firth.numeric.bits import lowest_bit
from firth.numeric.counting import tally
from firth.numeric.jit import inlined, kernel


class Chunks(NamedTuple):
    distinct: bytes  # each distinct chunk, followed by a line feed
    ids: Ints  # for each chunk of the text, its place in `distinct`
    starts: Ints  # its byte offset
    after_blank_line: Bools


def split_chunks(text: bytes) -> Chunks:
    """Cut `text` at ASCII white space and control characters."""
    padded = text + bytes(24)
    data = np.frombuffer(padded, np.uint8)[: len(text)]
    eights = np.ndarray(len(text) + 17, "<u8", padded, strides=(1,))  # the 8 bytes at each offset
    most = len(text) // 2 + 1
    ids, starts = np.empty(most, np.int32), np.empty(most, np.uint32)
    blank, packed = np.empty(most, np.bool_), np.empty(len(text) + 1, np.uint8)
    slots = 1 << max(16, (len(text) // 24).bit_length(), min(len(text), 2**18).bit_length())
    while True:
        table = np.zeros(slots, np.uint32)
        keys = np.empty((slots // 2, 3), np.uint64)
        count, size = _intern(data, eights, table, keys, packed, ids, starts, blank)
        if count >= 0:
            return Chunks(packed[:size].tobytes(), ids[:count], starts[:count], blank[:count])
        slots *= 4


@inlined
def _leading(eight: np.uint64) -> tuple[np.uint64, np.uint64]:
    """Return the bytes that come before the first one below 33, and their number."""
    low = (eight - np.uint64(0x2121212121212121)) & ~eight & np.uint64(0x8080808080808080)
    if low == 0:
        return eight, np.uint64(8)
    bits = lowest_bit(low) - np.uint64(7)
    return eight & ((np.uint64(1) << bits) - np.uint64(1)), bits >> np.uint64(3)


@kernel
def _intern(
    data: Ints,
    eights: Ints,
    table: Ints,
    keys: Ints,
    packed: Ints,
    ids: Ints,
    starts: Ints,
    blank: Bools,
) -> tuple[int, int]:
    # A chunk's key is its first 8 bytes, a digest of the others (exact for up to 8 more), and
    # its length with its place in `packed`. Indices are unsigned to spare a check on each use.
    zero, one, half = np.uint64(0), np.uint64(1), np.uint64(32)
    mixer, mask = np.uint64(0x9E3779B97F4A7C15), np.uint64(len(table) - 1)
    at = used = known = count = zero
    line_feeds = 0
    while at < np.uint64(len(data)):
        if data[at] <= 32:
            line_feeds += data[at] == 10
            at += one
            continue
        head, length = _leading(eights[at])
        tail, more = zero, length
        while more == 8:
            part, more = _leading(eights[at + length])
            tail, length = (tail ^ tail >> half) * mixer + part, length + more
        digest = (head ^ head >> half) * mixer + tail
        slot = ((digest ^ digest >> half) * mixer >> half) & mask
        while table[slot]:
            found = np.uint64(table[slot]) - one
            if (
                keys[found, 0] == head
                and keys[found, 1] == tail
                and keys[found, 2] >> half == length
            ):
                same, place = length if length < 16 else zero, keys[found, 2] ^ length << half
                while same < length and packed[place + same] == data[at + same]:
                    same += one
                if same == length:
                    break
            slot = (slot + one) & mask
        if not table[slot]:
            if known == np.uint64(len(keys)):
                return -1, 0
            keys[known, 0], keys[known, 1], keys[known, 2] = head, tail, length << half | used
            for k in range(length):
                packed[used + k] = data[at + k]
            packed[used + length] = 10
            used, known = used + length + one, known + one
            table[slot] = known
        ids[count], starts[count], blank[count] = table[slot] - 1, at, line_feeds > 1
        count += one
        line_feeds = np.int64(eights[at + length] & np.uint64(255) == 10)  # type: ignore[assignment]
        at += length + one
    return np.int64(count), np.int64(used)  # type: ignore[return-value]


def expand_chunks(
    chunks: Chunks, first_piece: Ints, pieces: Ints, piece_starts: Ints
) -> tuple[Ints, Ints, Ints]:
    """Replace each chunk by its pieces, which are `first_piece[id]` up to `first_piece[id + 1]`.

    Return the pieces in text order, their byte offsets, and each chunk's first place.
    """
    total = int((np.diff(first_piece) * tally(chunks.ids, len(first_piece) - 1)).sum())
    out = np.empty(total, np.int32), np.empty(total, np.uint32), np.empty(len(chunks.ids), np.int32)
    table = np.column_stack([pieces, piece_starts]).astype(np.uint32)
    _expand(chunks.ids, chunks.starts, first_piece.astype(np.uint32), table, *out)
    return out


@kernel
def _expand(
    ids: Ints,
    chunk_starts: Ints,
    first_piece: Ints,
    table: Ints,
    pieces: Ints,
    starts: Ints,
    places: Ints,
) -> None:
    at = np.uint64(0)
    for i in range(len(ids)):
        places[i], chunk = at, np.uint64(ids[i])
        piece, stop = np.uint64(first_piece[chunk]), np.uint64(first_piece[chunk + np.uint64(1)])
        while piece < stop:
            pieces[at], starts[at] = table[piece, 0], chunk_starts[i] + table[piece, 1]
            at, piece = at + np.uint64(1), piece + np.uint64(1)
