"""Choosing a dictionary."""

import os

import polars as pl

from firth.dictionaries.definitions import read_definitions
from firth.dictionaries.dictionary import Dictionary
from firth.dictionaries.wordnets import WORDNET_LANGUAGES, open_wordnet, wordnet_download
from firth.errors import SettingError

type DictionarySource = str | os.PathLike[str] | pl.DataFrame


def open_dictionary(
    source: DictionarySource, language: str, *, name: str | None = None
) -> Dictionary | None:
    """Open "wordnet", which is fetched if need be, or a table of definitions.

    "auto" is the language's wordnet if it has been fetched, and else None. `name` is what to call
    a table, in place of its file's name.
    """
    if not isinstance(source, str | os.PathLike | pl.DataFrame):
        raise SettingError(
            '`dictionary` must be "auto", "wordnet", a file or a Polars frame, '
            f"not a {type(source).__name__}."
        )
    if not isinstance(source, str) or source.lower() not in ("auto", "wordnet"):
        return read_definitions(source, language, name)
    download = wordnet_download(language)
    if source.lower() == "auto":
        return open_wordnet(language) if download and download.is_present else None
    if download is None:
        raise SettingError(
            f"Firth has no wordnet for the language {language!r}, only for "
            f"{', '.join(WORDNET_LANGUAGES)}. Give a table of definitions as the `dictionary`."
        )
    download.fetch(insist=False)
    return open_wordnet(language)
