"""From a batch of passages to a shard: a pure function."""

import hashlib
from typing import NamedTuple

import numpy as np
import polars as pl

from firth.corpus.shard import DOCUMENT_GAP, NO_HEAD, Shard
from firth.language.normalization import compose, normalize
from firth.language.tokenizer import tokenize
from firth.numeric.arrays import Ints, offsets_of
from firth.numeric.counting import positional_index
from firth.reading.conllu import parse_conllu
from firth.reading.metadata import metadata_table
from firth.reading.passages import Passage
from firth.reading.reader import Batch

ENTRY = ["form", "lemma", "tag"]


class ShardContents(NamedTuple):
    shard: Shard  # without `entries`, which come from merging the lexicons
    lexicon: pl.DataFrame  # form, lemma (missing in raw text), tag, norm, count
    documents: pl.DataFrame  # of those that begin here: id, source, first_token, first_byte
    metadata: pl.DataFrame  # of the same documents, after a column of row numbers
    digest: bytes


class _Tokenized(NamedTuple):
    text: bytes
    lexicon: pl.DataFrame
    arrays: dict[str, Ints]
    document_bytes: Ints
    relation_names: list[str]


def make_shard(batch: Batch, lang: str) -> ShardContents:
    passages = batch.passages
    texts = pl.Series([text for passage in passages for text in passage.texts], dtype=pl.String)
    if batch.annotated:
        cut = _from_treebank(passages, lang)
        digest = hashlib.sha256(texts.str.join("").item().encode())
    else:
        cut = _from_raw_text(passages, texts, lang)
        digest = hashlib.sha256(cut.text)

    arrays = cut.arrays
    tokens = len(arrays["words"])
    first_tokens = np.searchsorted(arrays["starts"], cut.document_bytes.astype(np.uint32))
    openers = np.zeros(tokens + 1, np.bool_)
    openers[0] = openers[arrays["sentences"]] = openers[first_tokens] = True
    arrays["sentences"] = np.flatnonzero(openers[:tokens]).astype(np.uint32)
    index, arrays["positions"] = positional_index(arrays["words"], len(cut.lexicon))
    arrays["index"] = index.astype(np.uint32)
    arrays["text"] = np.frombuffer(cut.text, np.uint8)

    forms = compose(cut.lexicon["form"])
    lexicon = cut.lexicon.with_columns(
        form=forms, norm=normalize(forms, lang), count=pl.Series(np.diff(index))
    )
    owner = np.repeat(np.arange(len(passages)), [len(passage.ids) for passage in passages])
    documents = pl.DataFrame(
        {
            "id": pl.Series([name for p in passages for name in p.ids], dtype=pl.String),
            "source": pl.Series([p.source for p in passages], dtype=pl.String).gather(owner),
            "first_token": first_tokens.astype(np.int64),
            "first_byte": cut.document_bytes.astype(np.int64),
        }
    )
    metadata = metadata_table([passage.metadata for passage in passages])
    metadata = metadata[owner] if metadata.width else metadata
    for table in (documents, metadata):
        digest.update(table.write_ndjson().encode())
    shard = Shard(tokens, len(cut.text), cut.relation_names, arrays=arrays)
    return ShardContents(shard, lexicon, documents, metadata, digest.digest())


def _from_raw_text(passages: list[Passage], texts: pl.Series, lang: str) -> _Tokenized:
    opens = np.repeat([bool(p.ids) for p in passages], [len(p.texts) for p in passages])
    pieces = pl.Series(["", DOCUMENT_GAP]).gather(opens.astype(np.uint32)) + texts
    text = pieces.str.join("").cast(pl.Binary).item()
    tokens = tokenize(text, lang)
    nothing = pl.lit(None, pl.String)
    return _Tokenized(
        text,
        tokens.forms.to_frame("form").with_columns(lemma=nothing, tag=nothing),
        {
            "words": tokens.ids,
            "starts": tokens.starts,
            "widths": tokens.forms.str.len_bytes().to_numpy(),
            "sentences": tokens.sentences,
        },
        offsets_of(pieces.str.len_bytes().to_numpy())[:-1][opens] + len(DOCUMENT_GAP),
        [],
    )


def _from_treebank(passages: list[Passage], lang: str) -> _Tokenized:
    text, words, document_bytes = parse_conllu(passages, DOCUMENT_GAP)
    key = [*ENTRY, "width"]
    lexicon = words.select(key).unique(maintain_order=True)
    numbered = words.join(
        lexicon.with_row_index("word"),
        on=key,
        how="left",
        nulls_equal=True,
        maintain_order="left",
    )
    arrays = {
        "words": numbered["word"].to_numpy().astype(np.int32),
        "starts": words["start"].to_numpy().astype(np.uint32),
        "widths": lexicon.drop_in_place("width").to_numpy().astype(np.uint32),
        "sentences": words["opens"].arg_true().to_numpy(),
    }
    names = []
    if words["head"].count():
        relations = words["relation"].fill_null("dep")
        names = relations.unique().sort().to_list()
        arrays["heads"] = words["head"].fill_null(NO_HEAD).to_numpy().astype(np.int32)
        arrays["relations"] = relations.cast(pl.Enum(names)).to_physical().to_numpy()
    lemmas = compose(lexicon["lemma"]).fill_null(normalize(lexicon["form"], lang))
    lexicon = lexicon.with_columns(lemma=lemmas)
    return _Tokenized(text, lexicon, arrays, np.array(document_bytes, np.int64), names)
