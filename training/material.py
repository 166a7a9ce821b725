"""What a model is trained on: lines of text, with words marked in them."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

UNLABELLED = -1


class Sense(NamedTuple):
    inventory: str
    words: list[str]
    definition: str
    relatives: list[int]  # senses whose definitions tell something of this one


class Mark(NamedTuple):
    start: int  # in characters
    stop: int
    sense: int = UNLABELLED
    lemma: int = UNLABELLED


class Material(NamedTuple):
    senses: list[Sense]
    lemmas: list[list[int]]  # the senses of each
    texts: list[str]
    sources: list[str]  # of each text
    marks: np.ndarray  # rows of a text's number and a Mark, in the order of the texts

    def save(self, path: Path) -> None:
        listed = json.dumps(self[:-1], ensure_ascii=False).encode()
        np.savez_compressed(path, listed=np.frombuffer(listed, np.uint8), marks=self.marks.T.copy())

    @classmethod
    def load(cls, path: Path) -> Material:
        with np.load(path) as saved:
            senses, *others = json.loads(saved["listed"].tobytes())
            return cls([Sense(*sense) for sense in senses], *others, saved["marks"].T)

    def without(self, *sources: str) -> Material:
        kept = ~np.isin(self.sources, sources)
        marks = self.marks[kept[self.marks[:, 0]]]
        marks[:, 0] = np.cumsum(kept)[marks[:, 0]] - 1
        rows = np.flatnonzero(kept).tolist()
        return self._replace(
            texts=[self.texts[row] for row in rows],
            sources=[self.sources[row] for row in rows],
            marks=marks,
        )
