"""Packing lines into batches of word pieces."""

from collections.abc import Iterator
from itertools import batched
from pathlib import Path

import numpy as np
import torch
from network import LENGTH, Batch
from tokenizers import Tokenizer

ROWS = 8
_TEXTS_A_BLOCK = 50_000


def pack(base: Path, texts: list[str], marks: np.ndarray) -> list[Batch]:
    """`marks` has rows of a text's number, a start and a stop. Those past a row's end are lost."""
    lengths, pieces, spans = _tokenise(base, texts)
    starts = np.fromiter(_places(lengths), np.int64)
    size = -(-(starts[-1] + lengths[-1]) // (ROWS * LENGTH)) * ROWS * LENGTH
    owners = np.repeat(np.arange(len(texts)), lengths)
    positions = np.arange(len(owners)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    places = starts[owners] + positions
    grid = np.zeros((3, size), np.int64)
    grid[2] = -1
    grid[:, places] = pieces, positions, owners

    # Counting characters through all the texts makes each mark a search in one sorted list.
    is_text = spans[:, 1] > spans[:, 0]
    stride = max(map(len, texts)) + 1
    begins, ends = (owners[:, None] * stride + spans)[is_text].T
    origins = marks[:, 0].astype(np.int64) * stride
    first = np.searchsorted(ends, origins + marks[:, 1], side="right")
    counts = np.searchsorted(begins, origins + marks[:, 2]) - first
    kept = np.flatnonzero(counts > 0)
    first, counts = first[kept], counts[kept]
    offsets = np.r_[0, np.cumsum(counts)]
    members = places[is_text][np.repeat(first - offsets[:-1], counts) + np.arange(offsets[-1])]

    edges = np.searchsorted(members[offsets[:-1]], np.arange(0, size + 1, ROWS * LENGTH))
    batches = []
    for number, rows in enumerate(grid.reshape(3, -1, ROWS, LENGTH).swapaxes(0, 1)):
        low, high = edges[number : number + 2]
        inside = members[offsets[low] : offsets[high]] % (ROWS * LENGTH)
        arrays = *rows, inside, offsets[low:high] - offsets[low], kept[low:high]
        batches.append(Batch(*(torch.as_tensor(array) for array in arrays)))
    return batches


def _tokenise(base: Path, texts: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(LENGTH)
    lengths, pieces, spans = [], [], []
    for block in batched(texts, _TEXTS_A_BLOCK, strict=False):
        encoded = tokenizer.encode_batch(block)
        lengths += map(len, encoded)
        pieces.append(np.fromiter((piece for line in encoded for piece in line.ids), np.int64))
        edges = (edge for line in encoded for span in line.offsets for edge in span)
        spans.append(np.fromiter(edges, np.int64).reshape(-1, 2))
    return np.array(lengths), np.concatenate(pieces), np.concatenate(spans)


def _places(lengths: np.ndarray) -> Iterator[int]:
    place = 0
    for length in lengths.tolist():
        if place % LENGTH + length > LENGTH:
            place += -place % LENGTH
        yield place
        place += length
