"""Princeton's WordNet and the Open Multilingual Wordnet: fetched, and kept as a table."""

import hashlib
from contextlib import suppress
from pathlib import Path

import polars as pl

from firth.dictionaries.dictionary import Dictionary
from firth.dictionaries.wordnet_files import read_english, read_translated
from firth.errors import DownloadError, InputError
from firth.reading.archives import DAMAGE
from firth.system import progress
from firth.system.downloads import Download, RemoteFile
from firth.system.files import replacing

# Raise this when the same archives come to give other senses.
_REVISION = 2
_ROWS_A_GROUP = 4096  # a look-up reads one group

_HOME = (
    "https://raw.githubusercontent.com/nltk/nltk_data/"
    "5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora"
)
_PRINCETON = RemoteFile(
    "wordnet.zip",
    f"{_HOME}/wordnet.zip",
    "cbda5ea6eef7f36a97a43d4a75f85e07fccbb4f23657d27b4ccbc93e2646ab59",
    10_775_600,
)
_TRANSLATIONS = RemoteFile(
    "omw-1.4.zip",
    f"{_HOME}/omw-1.4.zip",
    "3b941e664852f3297b6040236626065796a2aaf7d7f9eec8779a3beaa1096c2d",
    26_634_772,
)
ENGLISH = Download("dictionary-english", "WordNet", (_PRINCETON,))
MULTILINGUAL = Download(
    "dictionary-multilingual", "the Open Multilingual Wordnet", (_PRINCETON, _TRANSLATIONS)
)

# Each language's folder in the archive, and its code there.
_PROJECTS = {
    "ar": ("arb", "arb"), "bg": ("bul", "bul"), "ca": ("mcr", "cat"), "da": ("dan", "dan"),
    "el": ("ell", "ell"), "es": ("mcr", "spa"), "eu": ("mcr", "eus"), "fi": ("fin", "fin"),
    "fr": ("fra", "fra"), "gl": ("mcr", "glg"), "he": ("heb", "heb"), "hr": ("hrv", "hrv"),
    "id": ("msa", "ind"), "is": ("isl", "isl"), "it": ("ita", "ita"), "ja": ("jpn", "jpn"),
    "lt": ("slk", "lit"), "ms": ("msa", "zsm"), "nb": ("nor", "nob"), "nl": ("nld", "nld"),
    "nn": ("nor", "nno"), "no": ("nor", "nob"), "pl": ("pol", "pol"), "pt": ("por", "por"),
    "ro": ("ron", "ron"), "sk": ("slk", "slk"), "sl": ("slv", "slv"), "sq": ("als", "als"),
    "sv": ("swe", "swe"), "th": ("tha", "tha"), "zh": ("cow", "cmn"),
}  # fmt: skip
WORDNET_LANGUAGES = ("en", *_PROJECTS)


def wordnet_download(language: str) -> Download | None:
    return ENGLISH if language == "en" else MULTILINGUAL if language in _PROJECTS else None


def open_wordnet(language: str) -> Dictionary:
    """Its download must be present. The first time, or after damage, this makes its table."""
    download = wordnet_download(language)
    assert download is not None
    sources = [_REVISION, language, *(file.sha256 for file in download.files)]
    digest = hashlib.sha256(str(sources).encode()).hexdigest()[:16]
    path = download.folder / f"prepared-{language}-{digest}.parquet"
    try:
        about = pl.read_parquet_metadata(path)
        entries = pl.scan_parquet(path, glob=False)
    except OSError, pl.exceptions.PolarsError:
        entries, about = _prepare(download, language, path)
    return Dictionary(about["name"], digest, about["credit"], language, entries)


def _prepare(download: Download, language: str, path: Path) -> tuple[pl.LazyFrame, dict[str, str]]:
    name, source = "WordNet 3.0", "WordNet 3.0 (Fellbaum 1998)"
    english = download.folder / _PRINCETON.name
    try:
        with progress.task(f"Preparing {download.title}"):
            if language == "en":
                entries = read_english(english)
            else:
                archive = download.folder / _TRANSLATIONS.name
                entries, name = read_translated(english, archive, *_PROJECTS[language], language)
                source = (
                    f"{name}, in the Open Multilingual Wordnet 1.4 (Bond and Foster 2013), "
                    f"with the definitions of {source} where it has none"
                )
    except (InputError, *DAMAGE) as error:
        command = f"firth download dictionary --lang {language}"
        raise DownloadError(
            f"This computer's copy of {download.title} is damaged. "
            f"Run `{command} --remove`, and then `{command}`."
        ) from error
    entries = entries.sort("key", maintain_order=True)
    about = {"name": name, "credit": f"Dictionary senses are from {source}."}
    # In a read-only folder it is only slower.
    with suppress(OSError), replacing(path) as temporary:
        entries.write_parquet(temporary, row_group_size=_ROWS_A_GROUP, metadata=about)
    return entries.lazy(), about
