"""Tokens as lines of text, and the vectors that an encoder gives them, stored line by line."""

import hashlib
from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from firth.corpus.query.lines import spaced_lines
from firth.corpus.store.derived import DerivedResults
from firth.corpus.store.stream import TokenStream
from firth.encoders.word_pieces import Line
from firth.numeric.arrays import Floats, Ints, unit_rows

_LINES_A_LOT = 2000  # so that a long job that is stopped keeps most of its work


class _Lot(NamedTuple):
    digests: Ints
    vectors: Floats


def lines_of(stream: TokenStream, first: Ints, last: Ints, reach: int) -> list[Line]:
    return spaced_lines(stream, first, last, reach).rows()


def read_once(
    read: Callable[[list[Line]], Floats], lines: Sequence[Line], store: DerivedResults
) -> Floats:
    """Return unit vectors, and read only the lines that `store` has not seen."""
    digests = np.frombuffer(b"".join(map(_digest, lines)), np.int64)
    wanted, first, row_of = np.unique(digests, return_index=True, return_inverse=True)
    missing, rows, found = np.ones(len(wanted), np.bool_), list[Ints](), list[Floats]()

    def read_next() -> _Lot:
        new = np.flatnonzero(missing)[:_LINES_A_LOT]
        return _Lot(wanted[new], read([lines[row] for row in first[new]]).astype(np.float16))

    # Lots are numbered in the order of their making, so the first that is absent is ours to make.
    for number in count():
        lot = store.fetch("lines", _Lot, {"lot": number}, read_next)
        places = np.minimum(np.searchsorted(wanted, lot.digests), len(wanted) - 1)
        is_useful = (wanted[places] == lot.digests) & missing[places]
        rows.append(places[is_useful])
        found.append(lot.vectors[is_useful])
        missing[rows[-1]] = False
        if not missing.any():
            break
    vectors = np.vstack(found)[np.argsort(np.concatenate(rows))]
    return unit_rows(vectors.astype(np.float32))[row_of]


def _digest(line: Line) -> bytes:
    return hashlib.blake2b("\n".join(line).encode(), digest_size=8).digest()
