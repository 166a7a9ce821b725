"""Reading SemCor and WordNet, as NLTK distributes them, into lines with their senses."""

import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from held_out import HELD_OUT
from lxml import etree
from material import Material, Sense
from nltk.corpus import wordnet

PACKAGES = ("wordnet", "omw-1.4", "semcor")
# SemCor labels several words a line, and these only one, so they teach less for their cost.
_EXAMPLES_TAKEN, _DEFINITIONS_TAKEN = 0.5, 0.15
_MOST_WORDS = 64
_CLINGS_LEFT = re.compile(r"[,.;:!?)%]+|'[a-z]{0,2}|n't|''")
_QUOTES = {"``": '"', "''": '"'}
_TOKEN = re.compile(r"\w+|'[a-z]{1,2}\b|\S")

Synset = Any


class Word(NamedTuple):
    text: str
    lemma: str = ""
    sense: Synset = None


def gather(semcor: Path, seed: int) -> Material:
    """Only the senses that SemCor attests take part."""
    chance, lines = random.Random(seed), list(_semcor(semcor))
    attested = sorted({word.sense for line in lines for word in line if _is_labelled(word)})
    lines += _wordnet(attested, chance)
    chance.shuffle(lines)

    numbers = {synset: number for number, synset in enumerate(attested)}
    lemmas: dict[tuple[str, str], int] = {}
    texts, marks = [], []
    for line in lines:
        text, found = "", []
        for word in line[:_MOST_WORDS]:
            text += " " * bool(text and not _CLINGS_LEFT.fullmatch(word.text))
            start, text = len(text), text + _QUOTES.get(word.text, word.text)
            if _is_labelled(word) and word.sense in numbers:
                lemma = lemmas.setdefault((word.lemma.lower(), _pos(word.sense)), len(lemmas))
                found.append((len(texts), start, len(text), numbers[word.sense], lemma))
        if found:
            marks += found
            texts.append(text)

    def numbered(synsets: list[Synset]) -> list[int]:
        return sorted({numbers[synset] for synset in synsets if synset in numbers})

    senses = [Sense(_words(s), s.definition(), numbered(_relatives(s))) for s in attested]
    rivals = [
        numbered([found.synset() for found in wordnet.lemmas(lemma.replace(" ", "_"), pos)])
        for lemma, pos in lemmas
    ]
    return Material(senses, rivals, texts, np.array(marks))


def _semcor(folder: Path) -> Iterator[list[Word]]:
    keys = {lemma.key(): synset for synset in wordnet.all_synsets() for lemma in synset.lemmas()}
    for path in sorted(folder.glob("brown*/tagfiles/*.xml")):
        for sentence in etree.parse(path).iter("s"):
            words = []
            for element in sentence:
                text, lemma = (element.text or "").replace("_", " "), element.get("lemma", "")
                sense = keys.get(f"{lemma}%{element.get('lexsn')}")
                # Names are tagged with their class, such as "person".
                if sense is None or element.get("pn"):
                    words += map(_labelled_if_plain, text.split())
                else:
                    words.append(Word(text, lemma.replace("_", " "), sense))
            yield words


def _wordnet(synsets: list[Synset], chance: random.Random) -> Iterator[list[Word]]:
    """Examples; and definitions and words alone, which are to name the senses that are found."""
    for synset in synsets:
        words = _words(synset)
        for example in synset.examples():
            if chance.random() < _EXAMPLES_TAKEN:
                yield [_in_example(text, words, synset) for text in _TOKEN.findall(example)]
        definition = [Word(text) for text in _TOKEN.findall(f": {synset.definition()}")]
        for word in words:
            is_ambiguous = len(wordnet.lemmas(word, _pos(synset))) > 1
            if " " not in word and chance.random() < _DEFINITIONS_TAKEN * (
                1 if is_ambiguous else 0.3
            ):
                yield [Word(word, word, synset), *definition]
    for word in sorted(filter(str.isalpha, set(wordnet.all_lemma_names()))):
        yield [Word(word, word, max(wordnet.lemmas(word), key=lambda one: one.count()).synset())]


def _in_example(text: str, words: list[str], synset: Synset) -> Word:
    lemma = next((word for word in words if word in _lemmas_of(text.lower())), None)
    return Word(text, lemma, synset) if lemma else _labelled_if_plain(text)


@cache
def _labelled_if_plain(text: str) -> Word:
    """A word with one sense labels itself."""
    synsets, lemmas = set(wordnet.synsets(text)), _lemmas_of(text)
    is_plain = len(synsets) == len(lemmas) == 1 and len(text) > 3
    return Word(text, *lemmas, *synsets) if is_plain else Word(text)


def _is_labelled(word: Word) -> bool:
    return bool(word.sense) and HELD_OUT.isdisjoint({word.lemma, *_lemmas_of(word.text.lower())})


@cache
def _lemmas_of(form: str) -> frozenset[str]:
    return frozenset(lemma for pos in "nvar" for lemma in wordnet._morphy(form, pos))


def _pos(synset: Synset) -> str:
    return synset.pos().replace("s", "a")  # a satellite is an adjective


def _words(synset: Synset) -> list[str]:
    return [name.replace("_", " ") for name in synset.lemma_names()]


def _relatives(synset: Synset) -> list[Synset]:
    derived = [
        other.synset()
        for lemma in synset.lemmas()
        for other in lemma.derivationally_related_forms()
    ]
    above = synset.hypernyms() + synset.instance_hypernyms()
    return above + synset.verb_groups() + synset.similar_tos() * (synset.pos() == "s") + derived
