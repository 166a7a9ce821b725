"""Words that a line end cuts in two.

The stored text stays as it is. The tokeniser gets a copy in which the bytes of such a break
are overwritten with FILLER, which it takes as part of a word and then drops from the form.
"""

import re

from firth.language.normalization import is_known
from firth.language.word_classes import function_words

FILLER = "\x7f"
HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"

_HYPHEN_AT_LINE_END = re.compile(rb"-[ \t]*\n[ \t]*(?=[A-Za-z\xc3-\xdf])")
_SOFT_HYPHEN_AT_LINE_END = re.compile(rb"\xc2\xad[ \t]*\n[ \t]*(?=\S)")
_WORD_END, _WORD_START = re.compile(r"[^\W\d_]{1,40}$"), re.compile(r"[^\W\d_]+")

_HAN_WRAP = re.compile(rf"(?<=[{HAN}，、；：︰])[ \t]*\n(\n?)[ \t\u3000]*(?=[{HAN}，、。])")
# Some books leave a blank line after every line; a heading is shorter than those lines.
_SHORTEST_FULL_LINE = 20


def mend_hyphens(text: bytes, lang: str) -> bytes:
    """Join "exam-ple" without its hyphen and "well-known" with it; leave "pre- and" apart."""
    filler, listed = FILLER.encode(), set(function_words(lang) or ())

    def mend(found: re.Match[bytes]) -> bytes:
        before = _WORD_END.search(
            text[max(0, found.start() - 80) : found.start()].decode(errors="replace")
        )
        after = _WORD_START.match(text[found.end() : found.end() + 80].decode(errors="replace"))
        if not before or not after:
            return found[0]
        first, second = before[0], after[0]
        if second[0].isupper() and not first.isupper():
            compound = True
        elif is_known(first + second, lang):
            # A dictionary may have both "well-known" and "wellknown"; "to-day" is out of use.
            compound = first.lower() not in listed and is_known(f"{first}-{second}", lang)
        elif second in listed and len(second) <= 3 and not is_known(f"{first}-{second}", lang):
            return found[0]
        else:
            compound = is_known(first, lang) and is_known(second, lang)
        return (b"-" if compound else filler) + filler * (len(found[0]) - 1)

    text = _SOFT_HYPHEN_AT_LINE_END.sub(lambda found: filler * len(found[0]), text)
    return _HYPHEN_AT_LINE_END.sub(mend, text)


def mend_han_lines(text: str) -> str:
    """Chinese has no spaces, so its lines are wrapped anywhere."""

    def mend(found: re.Match[str]) -> str:
        line = text[max(0, found.start() - _SHORTEST_FULL_LINE) : found.start()]
        heading = found[1] and (len(line) < _SHORTEST_FULL_LINE or "\n" in line or " " in line)
        new_paragraph = "\u3000" in found[0] and not found[1]
        return found[0] if heading or new_paragraph else FILLER * len(found[0].encode())

    return _HAN_WRAP.sub(mend, text)
