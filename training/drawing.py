"""Choosing the lines that teach most, with some words changed so that only the context tells."""

import random
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from material import RARITY, Material

# The chances that a labelled word gives way to another form of its lemma, so that "duties" is no
# other sense than "duty", and to a synonym, which gives rare senses lines of their own.
_OTHER_FORM, _SYNONYM = 0.25, 0.1
_RUNNING_TEXT = ("semcor", "examples")
_ONE_SENSE = 0.3  # the worth of a word that has no rival senses
_LUCK = 0.3
_CHARACTERS_A_PIECE, _MARKERS = 4.3, 2.5


def drawn(material: Material, pieces: Mapping[str, int], seed: int) -> Material:
    """Take about so many word `pieces` from each source, in random order."""
    rows = _worthiest(material, pieces, np.random.default_rng(seed))
    edges = np.searchsorted(material.marks[:, 0], np.arange(len(material.texts) + 1))
    forms, chance = _Forms(material), random.Random(seed)
    texts, marks = list[str](), []
    for row in rows:
        text, varied, done = material.texts[row], "", 0
        for _, start, stop, sense, lemma in material.marks[edges[row] : edges[row + 1]].tolist():
            word, lot = text[start:stop], chance.random()
            if material.sources[row] in _RUNNING_TEXT and word.islower():
                if lot < _OTHER_FORM:
                    word = chance.choice(forms.of_lemma.get(lemma, [word]))
                elif lot < _OTHER_FORM + _SYNONYM:
                    word, lemma = chance.choice(forms.synonyms(word, sense, lemma))
            varied, done = varied + text[done:start] + word, stop
            marks.append((len(texts), len(varied) - len(word), len(varied), sense, lemma))
        texts.append(varied + text[done:])
    sources = [material.sources[row] for row in rows]
    return material._replace(texts=texts, sources=sources, marks=np.array(marks))


def _worthiest(
    material: Material, pieces: Mapping[str, int], lots: np.random.Generator
) -> list[int]:
    """A line is worth its rare senses of ambiguous words, for its length."""
    lines, _, _, senses, lemmas = material.marks.T
    is_ambiguous = np.array([len(rivals) > 1 for rivals in material.lemmas])[lemmas]
    worth = np.bincount(senses)[senses] ** -RARITY * np.where(is_ambiguous, 1, _ONE_SENSE)
    lengths = np.array(list(map(len, material.texts))) / _CHARACTERS_A_PIECE + _MARKERS
    order = np.argsort(
        -np.bincount(lines, worth) / lengths * lots.lognormal(0, _LUCK, len(lengths))
    )
    sources, chosen = np.array(material.sources)[order], []
    for source, most in pieces.items():
        rows = order[sources == source]
        chosen += rows[lengths[rows].cumsum() <= most].tolist()
    return lots.permutation(chosen).tolist()


class _Forms:
    """The forms in which each English lemma was met, shortest first."""

    def __init__(self, material: Material) -> None:
        met: dict[int, set[str]] = defaultdict(set)
        for row, start, stop, _, lemma in material.marks.tolist():
            word, source = material.texts[row][start:stop], material.sources[row]
            if word.isalpha() and word.islower() and not source.startswith("translated"):
                met[lemma].add(word)
        self.of_lemma = {
            lemma: sorted(words, key=lambda word: (len(word), word)) for lemma, words in met.items()
        }
        self._of_sense: dict[tuple[int, str], list[tuple[str, int]]] = defaultdict(list)
        for lemma, words in self.of_lemma.items():
            for sense in material.lemmas[lemma]:
                for word in words:
                    self._of_sense[sense, self._ending(word, lemma)].append((word, lemma))

    def synonyms(self, word: str, sense: int, lemma: int) -> list[tuple[str, int]]:
        """Return other words of this sense in the same inflection, with their lemmas."""
        alike = self._of_sense.get((sense, self._ending(word, lemma)), [])
        return [other for other in alike if other[1] != lemma] or [(word, lemma)]

    def _ending(self, word: str, lemma: int) -> str:
        if word == self.of_lemma.get(lemma, [word])[0]:
            return ""
        return next((ending for ending in ("ing", "s") if word.endswith(ending)), "ed")
