"""What a model is trained on: lines of text, with senses marked in them."""

from typing import NamedTuple

import numpy as np

RARITY = 0.3  # a token weighs its sense's frequency to the minus this power


class Sense(NamedTuple):
    words: list[str]
    definition: str
    relatives: list[int]  # senses whose definitions tell something of this one


class Material(NamedTuple):
    senses: list[Sense]
    lemmas: list[list[int]]  # the senses of each
    texts: list[str]
    sources: list[str]  # of each text
    marks: np.ndarray  # rows of text, start, stop, sense and lemma, in the order of the texts
