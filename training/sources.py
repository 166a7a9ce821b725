"""Reading the public data, as NLTK distributes it, into lines with their senses."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from held_out import HELD_OUT
from lxml import etree
from material import UNLABELLED, Mark, Material, Sense
from nltk.corpus import europarl_raw, gutenberg, masc_tagged, wordnet

PACKAGES = (
    *("wordnet", "omw-1.4", "extended_omw", "semcor", "framenet_v17"),
    *("gutenberg", "masc_tagged", "europarl_raw"),
)
# Those of the multilingual base's languages for which Wiktionary links 9,000 words to WordNet.
LANGUAGES = "arb bul cat ces cmn deu ell fin fra hbs hun ita jpn kor nld pol por ron rus spa swe tur"
_FEWEST_WORDS, _MOST_WORDS = 6, 64
_TOKENS_OF_A_PLAIN_WORD = 20  # labelled for each word that has one sense
_TOKENS_OF_ANY_WORD = 200  # marked for the teacher; beyond that, by the root of its frequency
_TRANSLATIONS = 5  # of each SemCor sentence
_CLINGS_LEFT = re.compile(r"[,.;:!?)%]+|'[a-z]{0,2}|n't|''")
_QUOTES = {"``": '"', "''": '"'}
_TOKEN = re.compile(r"\w+|'[a-z]{1,2}\b|\S")
_SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.!?])\s+(?=[A-Z])")
_FRAMENET = "{http://framenet.icsi.berkeley.edu}"


class Word(NamedTuple):
    text: str
    sense: int = UNLABELLED
    lemma: str = ""  # with its part of speech or language, as in "bank.n"


Line = tuple[str, list[Word]]  # its source, and its words


class Inventory:
    """WordNet's senses, and then FrameNet's."""

    def __init__(self) -> None:
        self.synsets = list(wordnet.all_synsets())
        self.numbers = {synset: number for number, synset in enumerate(self.synsets)}
        self.senses: list[Sense] = []
        self.of_lemma: dict[str, list[int]] = defaultdict(list)
        for number, synset in enumerate(self.synsets):
            relatives = synset.hypernyms() + synset.instance_hypernyms() + synset.verb_groups()
            relatives += synset.similar_tos() * (synset.pos() == "s")
            for lemma in synset.lemmas():
                relatives += [other.synset() for other in lemma.derivationally_related_forms()]
            words = [name.replace("_", " ") for name in synset.lemma_names()]
            related = sorted({self.numbers[relative] for relative in relatives})
            self.senses.append(Sense("wordnet", words, synset.definition(), related))
            for word in words:
                self.of_lemma[self.lemma(word, number)].append(number)

    def lemma(self, word: str, sense: int) -> str:
        return f"{word.lower()}.{self.synsets[sense].pos().replace('s', 'a')}"

    def word(self, text: str, lemma: str, sense: int) -> Word:
        return Word(text, sense, self.lemma(lemma, sense))


def gather(corpora: Path, seed: int) -> Material:
    inventory, chance = Inventory(), random.Random(seed)
    semcor = list(_semcor(corpora / "semcor", inventory))
    lines = [
        *semcor,
        *_wordnet(inventory, chance),
        *_framenet(corpora / "framenet_v17" / "lu", inventory),
        *_translated(corpora / "extended_omw" / "wikt", semcor, inventory, chance),
        *_plain_text(),
    ]
    chance.shuffle(lines)
    return _marked(lines, inventory, chance)


def _semcor(folder: Path, inventory: Inventory) -> Iterator[Line]:
    keys = {
        lemma.key(): number
        for number, synset in enumerate(inventory.synsets)
        for lemma in synset.lemmas()
    }
    for path in sorted(folder.glob("brown*/tagfiles/*.xml")):
        for sentence in etree.parse(path).iter("s"):
            words = []
            for element in sentence:
                text, lemma = (element.text or "").replace("_", " "), element.get("lemma", "")
                sense = keys.get(f"{lemma}%{element.get('lexsn')}")
                # Names are tagged with their class, such as "person".
                if sense is None or element.get("pn"):
                    words += map(Word, text.split())
                else:
                    words.append(inventory.word(text, lemma.replace("_", " "), sense))
            yield "semcor", words


def _wordnet(inventory: Inventory, chance: random.Random) -> Iterator[Line]:
    """Examples; and definitions and words alone, which name the senses that a model finds."""
    for number, synset in enumerate(inventory.synsets):
        words = inventory.senses[number].words
        for example in synset.examples():
            found = [
                (text, next((word for word in words if word in _lemmas_of(text.lower())), None))
                for text in _TOKEN.findall(example)
            ]
            marked = [inventory.word(t, w, number) if w else Word(t) for t, w in found]
            yield "examples", marked
        definition = [Word(text) for text in _TOKEN.findall(f": {synset.definition()}")]
        for word in words:
            is_ambiguous = len(inventory.of_lemma[inventory.lemma(word, number)]) > 1
            if " " not in word and (is_ambiguous or chance.random() < 0.3):
                yield "definitions", [inventory.word(word, word, number), *definition]
    for word in sorted(set(wordnet.all_lemma_names())):
        if word.isalpha():
            usual = max(wordnet.lemmas(word), key=lambda lemma: lemma.count())
            yield "words", [inventory.word(word, word, inventory.numbers[usual.synset()])]


def _framenet(folder: Path, inventory: Inventory) -> Iterator[Line]:
    for path in sorted(folder.glob("lu*.xml")):
        unit = etree.parse(path).getroot()
        word, lemma = unit.get("name").rpartition(".")[0], f"{unit.get('name').lower()} in frames"
        definition = re.sub(r"^\s*(COD|FN)\s*:\s*", "", unit.findtext(f"{_FRAMENET}definition"))
        frame, sense = unit.get("frame").replace("_", " ").lower(), len(inventory.senses)
        inventory.senses.append(Sense("framenet", [word], f"{definition} ({frame})", []))
        inventory.of_lemma[lemma].append(sense)
        for sentence in unit.iter(f"{_FRAMENET}sentence"):
            targets = sentence.findall(f".//{_FRAMENET}label[@name='Target'][@start]")
            start = int(targets[0].get("start")) if len(targets) == 1 else None
            tokens = re.finditer(r"\S+", sentence.findtext(f"{_FRAMENET}text"))
            yield (
                "framenet",
                [Word(t[0], sense, lemma) if t.start() == start else Word(t[0]) for t in tokens],
            )


def _translated(
    folder: Path, semcor: list[Line], inventory: Inventory, chance: random.Random
) -> Iterator[Line]:
    """SemCor with its labelled words put into another language, each by its sense."""
    by_offset = {
        f"{synset.offset():08}-{synset.pos().replace('s', 'a')}": number
        for number, synset in enumerate(inventory.synsets)
    }
    dictionaries = []
    for language in LANGUAGES.split():
        words: dict[int, list[Word]] = defaultdict(list)
        for row in (folder / f"wn-wikt-{language}.tab").read_text("utf-8").splitlines():
            offset, kind, text = [*row.split("\t"), "", ""][:3]
            if kind.endswith("lemma") and offset in by_offset:
                word = Word(text, by_offset[offset], f"{text.lower()}.{offset[-1]} in {language}")
                words[word.sense].append(word)
                inventory.of_lemma[word.lemma].append(word.sense)
                if " " not in text and chance.random() < 0.3:
                    yield "translated", [word]
        dictionaries.append(words)
    for _, sentence in semcor:
        for words in chance.sample(dictionaries, _TRANSLATIONS):
            options = [words.get(w.sense) if not _is_held_out(w) else None for w in sentence]
            if sum(map(bool, options)) >= 3:
                pairs = zip(sentence, options, strict=True)
                yield "translated", [chance.choice(to) if to else Word(w.text) for w, to in pairs]


def _plain_text() -> Iterator[Line]:
    prose = [name for name in gutenberg.fileids() if not re.match("bible|shakes|milton", name)]
    texts = [gutenberg.raw(prose), europarl_raw.english.raw(), " ".join(masc_tagged.words())]
    for sentence in _SENTENCE_END.split(" ".join(texts).replace(" .", ".")):
        words = _TOKEN.findall(sentence)
        if len(words) >= _FEWEST_WORDS:
            yield "plain", list(map(Word, words))


@cache
def _lemmas_of(form: str) -> frozenset[str]:
    return frozenset(
        lemma for pos in "nvar" for lemma in wordnet._morphy(form, pos) if form.isalpha()
    )


def _is_held_out(word: Word) -> bool:
    lemma = word.lemma.rpartition(".")[0]
    return lemma in HELD_OUT or not HELD_OUT.isdisjoint(_lemmas_of(word.text.lower()))


def _marked(lines: list[Line], inventory: Inventory, chance: random.Random) -> Material:
    """Besides the labelled words, mark some that have one sense, and some for a teacher."""
    counts = Counter(word.text.lower() for _, words in lines for word in words)
    taken, numbers = Counter[str](), {lemma: n for n, lemma in enumerate(inventory.of_lemma)}

    @cache
    def only_sense(form: str) -> Word | None:
        synsets, lemmas = set(wordnet.synsets(form)), _lemmas_of(form)
        if len(synsets) != 1 or len(lemmas) != 1 or len(form) < 4:
            return None
        return inventory.word(form, *lemmas, inventory.numbers[synsets.pop()])

    def label(word: Word, source: str) -> tuple[int, int] | None:
        form = word.text.lower()
        if _is_held_out(word):
            return None
        if word.sense == UNLABELLED:
            if source in ("translated", "definitions") or not form.isalpha():
                return None
            plain = only_sense(form) if form == word.text else None
            if not plain or taken[plain.lemma] >= _TOKENS_OF_A_PLAIN_WORD:
                is_marked = chance.random() ** 2 < _TOKENS_OF_ANY_WORD / counts[form]
                return (UNLABELLED, UNLABELLED) if is_marked else None
            taken[plain.lemma] += 1
            word = plain
        return word.sense, numbers[word.lemma]

    texts, sources, marks = [], [], []
    for source, words in lines:
        text, found = "", []
        for word in words[:_MOST_WORDS]:
            text += " " * bool(text and not _CLINGS_LEFT.fullmatch(word.text))
            start, text = len(text), text + _QUOTES.get(word.text, word.text)
            if word.text and (labels := label(word, source)):
                found.append((len(texts), *Mark(start, len(text), *labels)))
        if found:
            marks += found
            texts.append(text)
            sources.append(source)
    lemmas = [list(dict.fromkeys(senses)) for senses in inventory.of_lemma.values()]
    return Material(inventory.senses, lemmas, texts, sources, np.array(marks, np.int32))
