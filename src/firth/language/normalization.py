"""Norms, lemmas and stems: functions of a word alone, applied to a vocabulary."""

import polars as pl

_DOTLESS_I = {"tr", "az"}
_LONGEST_LEMMATISED = 60


def normalize(forms: pl.Series, lang: str) -> pl.Series:
    """Return forms in Unicode NFC and lower case, with one kind of apostrophe and hyphen."""
    norms = forms.str.replace_many({"\u00ad": "", "’": "'", "‐": "-", "‑": "-"})
    norms = norms.str.normalize("NFC").str.replace_all("İ", "i", literal=True)
    if lang in _DOTLESS_I:
        norms = norms.str.replace_all("I", "ı", literal=True)
    return norms.str.to_lowercase()


def has_lemmas(lang: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return lang in SUPPORTED_LANGUAGES


def lemmatize(norms: pl.Series, lang: str) -> pl.Series:
    """Return each norm's lemma, regardless of context. An unknown word is its own lemma."""
    if not has_lemmas(lang):
        return norms
    from simplemma.strategies import DefaultStrategy

    find = DefaultStrategy().get_lemma
    # With digits there is nothing to gain, and "1990s" would become "nineteen-nineties".
    words = norms.filter(norms.str.contains(rf"^\p{{L}}\D{{0,{_LONGEST_LEMMATISED}}}$")).unique()
    lemmas = [find(word, lang) or word for word in words.to_list()]
    return norms.replace(words, pl.Series(lemmas, dtype=pl.String))


def stem(norms: pl.Series, lang: str) -> pl.Series | None:
    """Return Snowball stems, or None where Snowball lacks the language."""
    import Stemmer

    try:
        stemmer = Stemmer.Stemmer(lang, maxCacheSize=0)
    except KeyError:
        return None
    return pl.Series(stemmer.stemWords(norms.to_list()), dtype=pl.String)
