"""First-order selection: which words around each token a model uses, and their weights."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from firth.clouds.context.background import Background
from firth.clouds.context.kinds import Context, PathContext, RelationContext, WindowContext
from firth.clouds.context.occurrences import Occurrences
from firth.clouds.context.relations import Tree, patterns_up_to
from firth.numeric.arrays import Bools, Floats, Ints, Sparse, distinct, offsets_of
from firth.words.counting import Window, words_around

PATH_WEIGHTS = (1.0, 0.6, 0.3)


@dataclass(frozen=True, eq=False)
class Selection:
    """Context words as parallel arrays, ordered by token."""

    tokens: Ints
    positions: Ints
    words: Ints
    weights: Floats
    repeats_add: bool  # whether a word counts again when it recurs in one context
    reasons: Ints  # for each token of the sample: why it is lost, or None

    @classmethod
    def of(
        cls,
        size: int,
        tokens: Ints,
        positions: Ints,
        words: Ints,
        weights: Floats | None,
        why_none: str,
    ) -> Selection:
        """Without `weights`, each context is a set."""
        values = np.ones(len(words)) if weights is None else weights
        fresh = cls(tokens, positions, words, values, weights is not None, np.full(size, None))
        return fresh.keep(np.ones(len(words), np.bool_), why_none)

    def keep(self, chosen: Bools, reason: str) -> Selection:
        tokens, reasons = self.tokens[chosen], self.reasons.copy()
        emptied = np.bincount(tokens, minlength=len(reasons)) == 0
        reasons[emptied & ~reasons.astype(np.bool_)] = reason
        parts = self.positions[chosen], self.words[chosen], self.weights[chosen]
        return Selection(tokens, *parts, self.repeats_add, reasons)

    @cached_property
    def is_placed(self) -> Bools:
        """For each token of the sample, whether it is not lost."""
        return ~self.reasons.astype(np.bool_)

    @cached_property
    def used_words(self) -> Ints:
        return distinct(self.words)

    def matrix(self, words: Ints) -> Sparse:
        """Return W, with a column for each of the ascending `words`."""
        from scipy import sparse

        size, width = len(self.reasons), len(words)
        cells = self.tokens.astype(np.int64) * width + np.searchsorted(words, self.words)
        cells, first, cell_of = np.unique(cells, return_index=True, return_inverse=True)
        values = np.bincount(cell_of, self.weights) if self.repeats_add else self.weights[first]
        rows, columns = np.divmod(cells, max(width, 1))
        pointers = offsets_of(np.bincount(rows, minlength=size))
        return sparse.csr_matrix(
            (values.astype(np.float64), columns.astype(np.int32), pointers.astype(np.int32)),
            shape=(size, width),
        )


class Contexts:
    """The surroundings of a sample. The widest window is cut once; a model is a mask on it."""

    def __init__(self, occurrences: Occurrences, background: Background, reach: int) -> None:
        self.occurrences, self.background = occurrences, background
        stream, first, last = occurrences.stream, occurrences.first, occurrences.last
        self.offsets = np.r_[-reach:0, 1 : reach + 1]
        self.words, self.positions = words_around(
            stream, occurrences.of_entry, first, last, (reach, reach)
        )
        start, stop = stream.sentence_around(first)[0], stream.sentence_around(last)[1]
        self.in_sentence = (self.positions >= start[:, None]) & (self.positions < stop[:, None])
        self._selections: dict[Context, Selection] = {}

    def select(self, context: Context, ppmi: str = "no") -> Selection:
        if context not in self._selections:
            self._selections[context] = self._select(context)
        selection = self._selections[context]
        if ppmi == "no":
            return selection
        counting = self.background.counting
        scores = self.scores(counting.measure, selection)
        if ppmi == "weight":
            selection = replace(selection, weights=selection.weights * scores)
        return selection.keep(
            scores > counting.threshold, "none of its context words is associated with the target"
        )

    def scores(self, measure: str, selection: Selection) -> Floats:
        """Return each selected word's association with the type of its own token."""
        scores = np.zeros(len(selection.words))
        kinds = self.occurrences.kinds[selection.tokens]
        for kind, (counts, total) in enumerate(self._cooccurrences):
            words = selection.words[kinds == kind]
            scores[kinds == kind] = self.background.associate(measure, counts[words], total, words)
        return scores

    def in_window(self, window: Window, *, bound: bool, weights: Floats | None = None) -> Selection:
        """Return the eligible words of a window. `weights` has the shape of `words`."""
        inside = (self.offsets >= -window[0]) & (self.offsets <= window[1])
        tokens, columns = np.nonzero(inside & (self.in_sentence if bound else self.positions >= 0))
        cells = self.positions[tokens, columns], self.words[tokens, columns]
        why = f"it stands alone in its {'sentence' if bound else 'document'}"
        values = None if weights is None else weights[tokens, columns]
        return self._eligible(Selection.of(len(self.words), tokens, *cells, values, why))

    @cached_property
    def _cooccurrences(self) -> list[tuple[Ints, int]]:
        rows = self.occurrences.cooccurrences(self.background.window, len(self.background.layer))
        return [(counts, int(counts.sum())) for counts in rows]

    def _eligible(self, selection: Selection) -> Selection:
        return selection.keep(
            (selection.words >= 0) & self.background.eligible[selection.words],
            f"no word around it occurs {self.background.min_count} times or more in the corpus",
        )

    def _select(self, context: Context) -> Selection:
        if isinstance(context, WindowContext):
            selection = self.in_window(context.window, bound=context.bound)
            wanted = self.background.pool(context.word_class)[selection.words]
            return selection.keep(
                wanted, f"no frequent word in its window is of the class {context.word_class}"
            )

        found = [
            (token, start + word, weight)
            for token, (tree, start) in enumerate(self._trees)
            if tree
            for word, weight in _related(context, tree, self.occurrences.first[token] - start)
        ]
        tokens, positions, weights = np.array(found).reshape(-1, 3).T
        tokens, positions = tokens.astype(np.int64), positions.astype(np.int64)
        words = self.occurrences.of_entry[self.occurrences.stream.entries_at(positions)]
        weighted = context == PathContext("weight")
        why = "no word of its sentence is related to it in this way"
        selection = Selection.of(
            len(self.words), tokens, positions, words, weights if weighted else None, why
        )
        selection.reasons[[tree is None for tree, _ in self._trees]] = (
            "its sentence is not a dependency tree"
        )
        return self._eligible(selection)

    @cached_property
    def _trees(self) -> list[tuple[Tree | None, int]]:
        stream = self.occurrences.stream
        classes = self.occurrences.vocabulary["word_class"]
        names, codes = np.array(classes.dtype.categories), classes.to_physical().to_numpy()  # type: ignore[attr-defined]
        trees: list[tuple[Tree | None, int]] = []
        for parse in stream.parses_around(self.occurrences.first):
            if parse is None:
                trees.append((None, 0))
                continue
            # A head outside the sentence leaves its word unattached, so that there is no tree.
            heads = [
                -1 if step == 0 else word + step if word + step >= 0 else -2
                for word, step in enumerate(parse.heads)
            ]
            entries = stream.entries_at(np.arange(parse.start, parse.start + len(heads)))
            tree = Tree(heads, parse.relations, names[codes[entries]].tolist())
            trees.append((tree if tree.is_tree() else None, parse.start))
        return trees


def _related(
    context: PathContext | RelationContext, tree: Tree, target: int
) -> Iterable[tuple[int, float]]:
    if isinstance(context, RelationContext):
        patterns = context.patterns
        if isinstance(context.level, int):
            patterns = tuple(patterns_up_to(context.level, tree.classes[target]))
        return [(word, 1.0) for word in tree.matches(target, patterns)]
    if isinstance(context.steps, int):
        return [(word, 1.0) for word in tree.distances(target, context.steps)]
    distances = tree.distances(target, len(PATH_WEIGHTS))
    return [(word, PATH_WEIGHTS[steps - 1]) for word, steps in distances.items()]
