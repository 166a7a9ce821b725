"""Cutting lines into a base model's word pieces."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from firth.encoders.word_pieces import Line, Pieces, around_target
from firth.numeric.arrays import Floats

# Far more than the pieces that are kept of a line can cover.
_MOST_CHARACTERS = 2000


def write_vocabulary(tokenizer: Path, path: Path) -> None:
    """Rewrite a `tokenizer.json` in a form that `Splitter` loads quickly."""
    recipe = json.loads(tokenizer.read_bytes())
    entries = recipe["model"].pop("vocab") if recipe["model"]["type"] == "Unigram" else []
    # "[SEP]" or "</s>" in a user's text is text. So there are no added tokens, and where the
    # markers are among the pieces too, a space puts them out of any word's reach.
    markers = {marker["content"] for marker in recipe["added_tokens"]}
    recipe |= {"added_tokens": [], "padding": None, "truncation": None}
    pieces = [f" {piece}" if piece in markers else piece for piece, _ in entries]
    text = json.dumps([recipe, pieces], ensure_ascii=False).encode()
    np.savez(path, text=np.frombuffer(text, np.uint8), scores=[score for _, score in entries])


class Splitter:
    """Never changes once it is made, so threads can share it."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file, np.load(file) as stored:
            (recipe, pieces), scores = json.loads(stored["text"].tobytes()), stored["scores"]
        self._vocabulary = _Unigrams(recipe, pieces, scores) if pieces else _Whole(recipe)

    def split(self, lines: Sequence[Line]) -> list[Pieces]:
        most = _MOST_CHARACTERS
        lines = [(left[-most:], target[:most], right[:most]) for left, target, right in lines]
        # The tokenizer refuses half a surrogate pair, which this turns into one question mark.
        texts = ["".join(line).encode(errors="replace").decode() for line in lines]
        tokenizer, true_ids = self._vocabulary.tokenizer_for(texts)
        return [
            around_target(
                line, [true_ids[own] for own in found.ids], found.offsets, found.special_tokens_mask
            )
            for line, found in zip(lines, map(tokenizer.encode, texts), strict=True)
        ]


class _Whole:
    def __init__(self, recipe: dict[str, Any]) -> None:
        self._tokenizer = Tokenizer.from_str(json.dumps(recipe))
        self._ids = range(len(recipe["model"]["vocab"]))

    def tokenizer_for(self, _texts: list[str]) -> tuple[Tokenizer, Sequence[int]]:
        return self._tokenizer, self._ids


class _Unigrams:
    """Indexing 250,000 pieces takes most of a second and 300 MB, so only those in use are."""

    def __init__(self, recipe: dict[str, Any], pieces: list[str], scores: Floats) -> None:
        self._recipe, self._pieces, self._scores = recipe, pieces, scores
        self._ids = {piece: number for number, piece in enumerate(self._pieces)}
        self._longest = max(map(len, self._pieces))
        # The markers come first and keep their ids. The rarest piece sets an unknown one's cost.
        self._always = {*range(recipe["model"]["unk_id"] + 1), int(self._scores.argmin())}
        self._bare = self._tokenizer_of(sorted(self._always))

    def tokenizer_for(self, texts: list[str]) -> tuple[Tokenizer, Sequence[int]]:
        """Return a tokenizer that cuts `texts` as the whole would, and its pieces' true ids."""
        normalize, cut = (
            self._bare.normalizer.normalize_str,
            self._bare.pre_tokenizer.pre_tokenize_str,
        )
        words = {word for text in texts for word, _ in cut(normalize(text))}
        found = {
            number
            for word in words
            for start in range(len(word))
            for stop in range(start + 1, min(start + self._longest, len(word)) + 1)
            if (number := self._ids.get(word[start:stop])) is not None
        }
        ids = sorted(found | self._always)
        return self._tokenizer_of(ids), ids

    def _tokenizer_of(self, ids: list[int]) -> Tokenizer:
        vocabulary = [(self._pieces[number], self._scores[number]) for number in ids]
        model = self._recipe["model"] | {"vocab": vocabulary}
        return Tokenizer.from_str(json.dumps(self._recipe | {"model": model}))
