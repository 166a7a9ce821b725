"""Reading SemCor and wordnets, as NLTK distributes them, into lines with their senses."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from held_out import HELD_OUT
from lxml import etree
from material import Material, Sense
from nltk.corpus import wordnet

PACKAGES = ("wordnet", "omw-1.4", "extended_omw", "semcor")
# Those of the multilingual base's languages for which Wiktionary links 9,000 words to WordNet.
_LANGUAGES = """arb bul cat ces cmn deu ell fin fra hbs hun ita jpn kor nld pol por ron rus spa swe
tur"""
_TRANSLATIONS = 5  # of each SemCor sentence
_FEWEST_TRANSLATED = 3  # words in it
_MOST_WORDS = 64
_CLINGS_LEFT = re.compile(r"[,.;:!?)%]+|'[a-z]{0,2}|n't|''")
_QUOTES = {"``": '"', "''": '"'}
_TOKEN = re.compile(r"\w+|'[a-z]{1,2}\b|\S")

Synset = Any


class Word(NamedTuple):
    text: str
    lemma: str = ""
    sense: Synset = None
    language: str = "eng"


Line = tuple[str, list[Word]]  # its source, and its words


def gather(corpora: Path, seed: int) -> Material:
    """Only the senses that SemCor attests take part."""
    chance, semcor = random.Random(seed), list(_semcor(corpora / "semcor"))
    attested = sorted({word.sense for line in semcor for word in line if _is_labelled(word)})
    dictionaries = [_dictionary(corpora, language, attested) for language in _LANGUAGES.split()]
    lines = [("semcor", words) for words in semcor]
    lines += [*_wordnet(attested), *_translated(semcor, dictionaries, chance)]

    numbers = {synset: number for number, synset in enumerate(attested)}
    rivals: dict[tuple[str, str, str], dict[int, None]] = defaultdict(dict)
    english = [Word(word, word, synset) for synset in attested for word in _words(synset)]
    foreign = [word for entries in dictionaries for words in entries.values() for word in words]
    for word in english + foreign:
        rivals[_headword(word)][numbers[word.sense]] = None
    lemmas = {headword: number for number, headword in enumerate(rivals)}

    texts, sources, marks = [], [], []
    for source, words in lines:
        text, found = "", []
        for word in words[:_MOST_WORDS]:
            text += " " * bool(text and not _CLINGS_LEFT.fullmatch(word.text))
            start, text = len(text), text + _QUOTES.get(word.text, word.text)
            if word.sense in numbers and _is_labelled(word) and _headword(word) in lemmas:
                labels = numbers[word.sense], lemmas[_headword(word)]
                found.append((len(texts), start, len(text), *labels))
        if found:
            marks += found
            texts.append(text)
            sources.append(source)

    def sense(synset: Synset) -> Sense:
        related = {numbers[other] for other in _relatives(synset) if other in numbers}
        return Sense(_words(synset), synset.definition(), sorted(related))

    of_lemmas = [list(senses) for senses in rivals.values()]
    return Material(list(map(sense, attested)), of_lemmas, texts, sources, np.array(marks))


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


def _wordnet(synsets: list[Synset]) -> Iterator[Line]:
    """Examples; and definitions and words alone, which are to name the senses that are found."""
    for synset in synsets:
        words = _words(synset)
        for example in synset.examples():
            yield "examples", [_in_example(text, words, synset) for text in _TOKEN.findall(example)]
        definition = [Word(text) for text in _TOKEN.findall(f": {synset.definition()}")]
        for word in filter(str.isalpha, words):
            yield "definitions", [Word(word, word, synset), *definition]
    for word in sorted(filter(str.isalpha, set(wordnet.all_lemma_names()))):
        usual = max(wordnet.lemmas(word), key=lambda lemma: lemma.count())
        yield "words", [Word(word, word, usual.synset())]


def _dictionary(corpora: Path, language: str, synsets: list[Synset]) -> dict[Synset, list[Word]]:
    by_offset = {f"{synset.offset():08}-{_pos(synset)}": synset for synset in synsets}
    path = corpora / "extended_omw" / "wikt" / f"wn-wikt-{language}.tab"
    entries = defaultdict(list)
    for row in path.read_text("utf-8").splitlines():
        offset, kind, text = [*row.split("\t"), "", ""][:3]
        if kind.endswith("lemma") and offset in by_offset:
            entries[by_offset[offset]].append(Word(text, text, by_offset[offset], language))
    return dict(entries)


def _translated(
    semcor: list[list[Word]], dictionaries: list[dict[Synset, list[Word]]], chance: random.Random
) -> Iterator[Line]:
    """SemCor with its labelled words put into another language, each by its sense."""
    for entries in dictionaries:
        for words in entries.values():
            yield from (("translated words", [word]) for word in words if " " not in word.text)
    for sentence in semcor:
        senses = [word.sense if _is_labelled(word) else None for word in sentence]
        for entries in chance.sample(dictionaries, _TRANSLATIONS):
            if sum(sense in entries for sense in senses) >= _FEWEST_TRANSLATED:
                words = [
                    chance.choice(entries.get(sense) or [Word(word.text)])
                    for word, sense in zip(sentence, senses, strict=True)
                ]
                yield "translated", words


def _headword(word: Word) -> tuple[str, str, str]:
    return word.lemma.lower(), _pos(word.sense), word.language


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
