"""Finding a target among the pieces that a tokenizer made of its line."""

from collections.abc import Sequence
from typing import NamedTuple

MOST_SUBWORDS = 128

# Left, target and right. They are joined as they are, so the spaces are in left and right.
Line = tuple[str, str, str]
Span = tuple[int, int]


class Pieces(NamedTuple):
    """What an encoder reads of a line, and where the target is: `ids[slice(*target)]`."""

    ids: list[int]
    target: Span


def around_target(
    line: Line,
    ids: Sequence[int],
    offsets: Sequence[Span],
    special: Sequence[int],
    *,
    most: int = MOST_SUBWORDS,
) -> Pieces:
    """Keep at most `most` pieces, with the target in the middle and the markers at both ends.

    `offsets` count characters of the joined line, and `special` is 1 for a marker.
    """
    words = [place for place, is_marker in enumerate(special) if not is_marker]
    if not words:
        return Pieces(list(ids) or [0], (0, len(ids) or 1))
    start, stop = len(line[0]), len(line[0]) + len(line[1])
    overlaps = [min(offsets[place][1], stop) - max(offsets[place][0], start) for place in words]
    # A target that the tokenizer drops is represented by the piece nearest to it.
    enough = min(max(overlaps), 1)
    found = [number for number, overlap in enumerate(overlaps) if overlap >= enough]
    room = most - (len(ids) - len(words))
    first = max(0, min(found[len(found) // 2] - room // 2, len(words) - room))
    kept = [ids[place] for place in words[first : first + room]]
    before, after = ids[: words[0]], ids[words[-1] + 1 :]
    target = max(found[0] - first, 0), min(found[-1] + 1 - first, room)
    return Pieces([*before, *kept, *after], (len(before) + target[0], len(before) + target[1]))
