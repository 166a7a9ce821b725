import os
from pathlib import Path

import pytest
from hypothesis import settings
from made_up import bank_documents, write_jsonl

import firth

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        reason = "the reference data folder, shared, is not beside the checkout"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return folder


@pytest.fixture
def corpus_of(tmp_path_factory):
    """Build a corpus from one text, or from files given by name."""

    def build(files, lang="en", **options):
        folder = tmp_path_factory.mktemp("texts")
        for name, content in ({"a.txt": files} if isinstance(files, str) else files).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return firth.build(folder, tmp_path_factory.mktemp("out") / "c.firth", lang=lang, **options)

    return build


@pytest.fixture(scope="session")
def banks(tmp_path_factory):
    """A made-up corpus in which "bank" has three uses, each in its own documents."""
    folder = tmp_path_factory.mktemp("banks")
    source = write_jsonl(folder / "banks.jsonl", bank_documents())
    return firth.build(source, folder / "banks.firth", lang="en")


@pytest.fixture(scope="session")
def treebank(shared, tmp_path_factory):
    path = tmp_path_factory.mktemp("treebank") / "ewt.firth"
    return firth.build(shared / "reference" / "corpus.conllu", path, lang="en")
