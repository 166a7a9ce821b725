"""Naming the language of a corpus."""

import re
from collections import Counter

from firth.errors import SettingError

UNDETERMINED = "und"
UNSPACED = {"ja", "th", "lo", "km", "my", "bo"}

_THREE_LETTERS = {
    **{"eng": "en", "spa": "es", "nld": "nl", "dut": "nl", "zho": "zh", "chi": "zh", "kor": "ko"},
    **{"fra": "fr", "fre": "fr", "deu": "de", "ger": "de", "ita": "it", "por": "pt", "rus": "ru"},
}
_EXCERPTS = 15
_EXCERPT_LENGTH = 1500
_SHORTEST_TELLING = 100
_SCRIPTS = {"ko": "[가-힣]", "ja": "[ぁ-ヿ]", "zh": "[一-鿿]"}


def language_code(lang: str) -> str:
    """Reduce a tag such as `en-GB` or `pt_BR` to its language."""
    match = re.fullmatch(r"([A-Za-z]{2,3})(?:[-_].+)?", lang.strip())
    if not match:
        raise SettingError(
            f"{lang!r} is not a language code. Give the ISO 639 code, such as en, es, nl or zh."
        )
    code = match[1].lower()
    return _THREE_LETTERS.get(code, code)


def identify_language(text: str) -> str:
    """Let excerpts from all through the text vote, so that a preface does not decide."""
    import chardet

    if len(text) < _SHORTEST_TELLING:
        return next(
            (lang for lang, script in _SCRIPTS.items() if re.search(script, text)), UNDETERMINED
        )
    starts = range(0, len(text), max(_EXCERPT_LENGTH, len(text) // _EXCERPTS))
    excerpts = (text[start : start + _EXCERPT_LENGTH].encode() for start in starts)
    votes = Counter(chardet.detect(excerpt)["language"] or UNDETERMINED for excerpt in excerpts)
    return votes.most_common(1)[0][0]
