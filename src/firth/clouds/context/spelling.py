"""Which tokens stand in proper names, to judge by their capitals."""

from collections.abc import Sequence

import numpy as np

from firth.clouds.context.contexts import Contexts
from firth.clouds.context.occurrences import Occurrences
from firth.numeric.arrays import Bools, Ints

_ALWAYS = 0.9  # a word with a capital so often is a name itself, or a German noun
_BARE, _COMMON = 0.8, 0.05


def in_proper_names(contexts: Contexts, articles: Sequence[str]) -> Bools:
    """A token is in a name if it is tagged so, or has a capital and so has a word beside it.

    One function word may stand between the two, as in "Secretary of State". A capital alone is
    no evidence, since older texts write "the Government", unless it is common and nearly always
    lacks an article. Then the word is also someone's name, as "Frank" is.
    """
    found = contexts.occurrences
    (has_capital, is_function), is_inner = _kinds(found, found.first), _is_inner(found, found.first)
    if has_capital[is_inner].sum() >= _ALWAYS * is_inner.sum():
        return np.zeros(len(found), np.bool_)

    def at(offset: int) -> tuple[Ints, Bools]:
        column = int(np.searchsorted(contexts.offsets, offset))
        inside = contexts.in_sentence[:, column]
        return np.where(inside, contexts.positions[:, column], found.first), inside

    def beside(offset: int) -> tuple[Bools, Bools]:
        positions, inside = at(offset)
        capital, function = _kinds(found, positions)
        return capital & ~function & inside & _is_inner(found, positions), function & inside

    has_partner = np.zeros(len(found), np.bool_)
    for side in (-1, 1):
        (near, is_link), (far, _) = beside(side), beside(2 * side)
        has_partner |= near | (is_link & far)
    is_marked = has_capital & is_inner & ~is_function
    alone = is_marked & ~has_partner
    before = (found.vocabulary["norm"].gather(found.stream.entries_at(at(k)[0])) for k in (-1, -2))
    is_bare = ~np.any([words.is_in(articles).to_numpy() for words in before], axis=0)
    is_a_name = alone.mean() >= _COMMON and is_bare[alone].mean() >= _BARE
    classes = found.vocabulary["word_class"].gather(found.stream.entries_at(found.first))
    return (classes == "PROPN").to_numpy() | (is_marked & has_partner) | (has_capital & is_a_name)


def written_with_capital(found: Occurrences) -> Bools:
    """Whether each token has a capital that its place in the sentence does not explain."""
    return _kinds(found, found.first)[0] & _is_inner(found, found.first)


def _kinds(found: Occurrences, positions: Ints) -> tuple[Bools, Bools]:
    entries = found.vocabulary[found.stream.entries_at(positions)]
    is_function = entries["word_class"].is_in(["FUNCTION", "ADP", "DET", "PRON"])
    return entries["form"].str.contains(r"^\p{Lu}\p{Ll}").to_numpy(), is_function.to_numpy()


def _is_inner(found: Occurrences, positions: Ints) -> Bools:
    """Whether it is neither first in its sentence nor after a mark, such as a quotation's."""
    is_later = positions > found.stream.sentence_around(positions)[0]
    before = found.vocabulary["form"].gather(found.stream.entries_at(positions - is_later))
    return is_later & before.str.contains(r"[\p{L}\p{N},]|^\.$").to_numpy()
