"""What a model is trained on: lines of text, with senses marked in them."""

from typing import NamedTuple

import numpy as np


class Sense(NamedTuple):
    words: list[str]
    definition: str
    relatives: list[int]  # senses whose definitions tell something of this one


class Material(NamedTuple):
    senses: list[Sense]
    lemmas: list[list[int]]  # the senses of each
    texts: list[str]
    marks: np.ndarray  # rows of text, start, stop, sense and lemma, in the order of the texts
