"""Documents cut into passages, so that one pass of an encoder serves all the words of one."""

from collections.abc import Iterator
from itertools import batched

import numpy as np

from firth.corpus.corpus import Corpus
from firth.corpus.counts import document_blocks
from firth.corpus.query.lines import spaced_lines
from firth.corpus.store.stream import TokenStream
from firth.encoders.word_pieces import Line
from firth.numeric.arrays import Ints, scramble
from firth.system import parallel

LENGTH, MARGIN = 32, 8  # in tokens; the margins are read only as context
_CANDIDATES = 60  # passages of each word and group, among which the fullest are read
_MOST_TOKENS = 60  # beyond these, a word's tokens in others' passages are passed over
_PASSAGES_A_JOB = 40


class ReadingPlan:
    """Chooses tokens of many words in few passages, always in the same way.

    `words` are numbers in the layer, commonest first, with their `counts` in the two groups.
    `sides` has 0, 1 or -1 for each document.
    """

    def __init__(
        self, corpus: Corpus, layer: str, sides: Ints, words: Ints, counts: Ints, seed: int
    ) -> None:
        self._stream, self._sides, known = corpus.stream, sides, corpus.layer(layer)
        place = np.full(len(known), -1, np.int32)
        place[words] = np.arange(len(words))
        self._of_entry = place[known.of_entry]
        self._candidates = self._draw(counts, seed)
        self._taken = set[int]()
        self._planned = np.zeros((len(words), 2), np.int64)

    def jobs(self, wanted: Ints, tokens: int) -> Iterator[Ints]:
        """Yield positions to read, until these places in `words` have so many in each group."""
        passages = batched(self._more(wanted, tokens), _PASSAGES_A_JOB, strict=False)
        return map(np.concatenate, passages)

    def cells(self, positions: Ints) -> Ints:
        """Return each token's word, as a place in `words`, twice, plus its group."""
        words = self._of_entry[self._stream.entries_at(positions)]
        return 2 * words + self._sides[self._stream.documents_at(positions)]

    def _draw(self, counts: Ints, seed: int) -> list[Ints]:
        """Return passages by lot for each of the `cells`."""
        stream, chances = self._stream, _CANDIDATES / np.maximum(counts.ravel(), 1)

        def draw(block: tuple[int, int]) -> Ints:
            words = stream.values_between(*block, self._of_entry)
            is_chosen = stream.chosen_between(*block, self._sides >= 0)
            positions = block[0] + np.flatnonzero((words >= 0) & is_chosen)
            lots = scramble(positions + (seed << 31)) / 2.0**64
            return positions[lots < chances[self.cells(positions)]]

        positions = np.concatenate(list(parallel.stream(draw, document_blocks(stream))))
        positions = positions[np.argsort(scramble(positions))]
        cells = self.cells(positions)
        passages = passage_of(stream, positions)[np.argsort(cells, kind="stable")]
        return np.split(passages, np.bincount(cells, minlength=counts.size).cumsum()[:-1])

    def _more(self, wanted: Ints, tokens: int) -> Iterator[Ints]:
        """Yield the positions to read in each passage. Those with most wanted words are taken."""
        is_wanted = np.zeros(len(self._planned) + 1, np.bool_)  # the last is for -1
        is_wanted[wanted] = True
        # Rare words go first, since their passages bring the common ones along.
        for word in wanted[::-1].tolist():
            for side in np.flatnonzero(self._planned[word] < tokens).tolist():
                planned = self._planned[:, side]
                drawn = dict.fromkeys(self._candidates[2 * word + side].tolist())
                passages = np.array([p for p in drawn if p not in self._taken], np.int64)
                words = words_in(self._stream, passages, self._of_entry)
                gains = (is_wanted[words] & (planned[words] < tokens)).sum(axis=1)
                for row in np.argsort(-gains, kind="stable")[: tokens - planned[word]]:
                    columns = np.flatnonzero(
                        is_wanted[words[row]] & (planned[words[row]] < _MOST_TOKENS)
                    )
                    planned[words[row, columns]] += 1
                    self._taken.add(int(passages[row]))
                    yield passages[row] + columns


def passage_of(stream: TokenStream, positions: Ints) -> Ints:
    """A passage is known by the position of its first token."""
    return positions - (positions - stream.document_around(positions)[0]) % LENGTH


def words_in(stream: TokenStream, passages: Ints, of_entry: Ints) -> Ints:
    """Return a row of `of_entry`'s words for each passage, with -1 for a repeat or no token."""
    positions = passages[:, None] + np.arange(LENGTH)
    last = stream.document_around(passages)[1][:, None] - 1
    words = np.where(
        positions <= last, of_entry[stream.entries_at(np.minimum(positions, last))], -1
    )
    is_repeat = np.tril(words[:, :, None] == words[:, None, :], -1).any(axis=2)
    return np.where(is_repeat, -1, words)


def lines_in_passages(stream: TokenStream, positions: Ints) -> list[Line]:
    """The lines of one passage's tokens are all the same text."""
    starts, (first, stop) = passage_of(stream, positions), stream.document_around(positions)
    within = np.maximum(starts - MARGIN, first), np.minimum(starts + LENGTH + MARGIN, stop)
    return spaced_lines(stream, positions, positions, LENGTH + MARGIN, within).rows()
