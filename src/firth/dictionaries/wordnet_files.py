"""Reading WordNet's database files, and the lists that put other languages' words in its synsets.

NLTK has a reader, but it takes seconds to load, and we need only a few of the fields.
"""

from pathlib import Path

import polars as pl

from firth.dictionaries.dictionary import keys_of
from firth.reading.archives import open_zip

# The ending of each word class's files, its letter in an id, and its tag.
_CLASSES = (("noun", "n", "NOUN"), ("verb", "v", "VERB"), ("adj", "a", "ADJ"), ("adv", "r", "ADV"))
_ADJECTIVE_POSITION = r"\((?:a|p|ip)\)$"
_FROM_THE_EXAMPLES_ON = r'(?:[;:]|\b,|[;,] e\.g\.,?)\s*".*'
# Marks of doubt, and a particle that is a token of its own in a corpus, as in 呼吸+する.
_BESIDE_A_LEMMA = r"^[!?]+|\+[\p{Han}\p{Hiragana}]+$"
_NO_WORD = "GAP!"

_WORD, _TEXT = pl.col("word"), pl.col("text")


def read_english(archive: Path) -> pl.DataFrame:
    """Return a dictionary's entries. Within a word class, the commonest sense is first."""
    senses = []
    for ending, letter, _ in _CLASSES:
        for line in _lines(archive, f"wordnet/index.{ending}"):
            word, _, count, *rest = line.split()
            senses += [(word, f"{offset}-{letter}") for offset in rest[-int(count) :]]
    return _entries(pl.DataFrame(senses, ["word", "id"], orient="row"), _synsets(archive), "en")


def read_translated(
    english: Path, archive: Path, folder: str, code: str, language: str
) -> tuple[pl.DataFrame, str]:
    """Return a dictionary's entries, and its name."""
    heading, *lines = _lines(archive, f"omw-1.4/{folder}/wn-data-{code}.tab")
    cells = pl.col("line").str.split("\t")
    rows = pl.DataFrame({"line": lines}).select(
        # WordNet files its "satellites" with the other adjectives.
        id=cells.list.first().str.replace("-s$", "-a"),
        kind=cells.list.get(1, null_on_oob=True).str.strip_prefix(f"{code}:"),
        text=cells.list.last().str.strip_chars(),
    )

    def gathered(kind: str) -> pl.LazyFrame:
        return rows.lazy().filter(kind=kind).group_by("id").agg(_TEXT.alias(kind))

    words = rows.filter(~_TEXT.str.ends_with(_NO_WORD), kind="lemma").select(
        "id", word=_TEXT.str.replace_all(_BESIDE_A_LEMMA, "")
    )
    synsets = (
        _synsets(english)
        .lazy()
        .join(gathered("def"), on="id", how="left")
        .join(gathered("exe"), on="id", how="left")
        .join(words.lazy().group_by("id").agg(_WORD), on="id")
        .select(
            "id",
            "pos",
            definition=pl.col("def").list.join("; ").fill_null(pl.col("definition")),
            examples=pl.col("exe").fill_null([]),
            words=_WORD,
        )
    )
    name = " ".join(heading.split("\t")[0].removeprefix("#").split())
    return _entries(words, synsets.collect(), language), name


def _synsets(archive: Path) -> pl.DataFrame:
    rows = []
    for ending, letter, tag in _CLASSES:
        for line in _lines(archive, f"wordnet/data.{ending}"):
            fields, _, gloss = line.partition("|")
            offset, _, _, count, *rest = fields.split()
            words = "\t".join(rest[: 2 * int(count, 16) : 2])
            rows.append((f"{offset}-{letter}", tag, words, gloss))
    gloss_text = pl.col("gloss")
    quoted = gloss_text.str.extract(_FROM_THE_EXAMPLES_ON, 0).fill_null("")
    return pl.DataFrame(rows, ["id", "pos", "words", "gloss"], orient="row").select(
        "id",
        "pos",
        definition=gloss_text.str.replace(_FROM_THE_EXAMPLES_ON, "").str.strip_chars("; "),
        examples=quoted.str.extract_all(r'"[^"]+"').list.eval(pl.element().str.strip_chars('" ')),
        words=pl.col("words")
        .str.split("\t")
        .list.eval(pl.element().str.replace(_ADJECTIVE_POSITION, "")),
    )


def _entries(senses: pl.DataFrame, synsets: pl.DataFrame, language: str) -> pl.DataFrame:
    """`senses` has a word and an id in each row. The synset's other words are its synonyms."""
    keyed = senses.select("id", keys_of(senses["word"], language)).unique(maintain_order=True)
    members = synsets.select("id", word="words").explode("word")
    members = members.with_columns(
        _WORD.str.replace_all("_", " "), member=keys_of(members["word"], language)
    )
    synonyms = (
        keyed.join(members, on="id", maintain_order="left_right")
        .group_by("key", "id", maintain_order=True)
        .agg(synonyms=_WORD.filter(pl.col("member") != pl.col("key")).unique(maintain_order=True))
    )
    return synonyms.join(synsets.drop("words"), on="id", maintain_order="left")


def _lines(archive: Path, name: str) -> list[str]:
    """A file of WordNet begins with its licence, which is indented."""
    with open_zip(archive, str(archive)) as files:
        text = files.read(name).decode()
    return [line for line in text.split("\n") if line and not line.startswith(" ")]
