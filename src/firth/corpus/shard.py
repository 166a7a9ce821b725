"""A shard: a few million tokens and their text, as arrays that are mapped from disk.

Its tokens are numbers in a lexicon of its own, so it is made without regard to any other.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from firth.corpus.manifest import damaged
from firth.numeric.arrays import Ints


@dataclass
class Shard:
    """Arrays by name.

    text                 UTF-8 bytes
    words, starts        for each token: its place in the lexicon, and its offset in `text`
    sentences            the first token of each sentence
    index, positions     the tokens of word w are `positions[index[w]:index[w + 1]]`
    entries, widths      for each word of the lexicon: its row in the corpus's vocabulary, and
                         the bytes that it spans
    heads, relations     if parsed: the distance to each token's head (0 at the root), and
                         its place in `relation_names`
    """

    token_count: int
    byte_count: int
    relation_names: Sequence[str] = ()
    folder: Path | None = None
    arrays: dict[str, Ints] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Ints:
        if name not in self.arrays and self.folder:
            self.arrays[name] = map_array(self.folder / f"{name}.npy")
        return self.arrays[name]

    def describe(self) -> dict[str, object]:
        return {
            "token_count": self.token_count,
            "byte_count": self.byte_count,
            "relation_names": list(self.relation_names),
        }


def shard_folder(data: Path, number: int) -> Path:
    return data / "shards" / f"{number:05d}"


def save_arrays(folder: Path, arrays: Mapping[str, Ints]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)


def map_array(path: Path) -> Ints:
    try:
        return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
    except (OSError, ValueError, EOFError) as error:
        raise damaged(path) from error
