import pytest
from browsing import running
from made_up import bank_documents, write_jsonl

import firth

# Tokens that narrow models lose, and a sentence that is repeated.
ODD = ["Of the bank and a", "To a bank in the", *["Visit our bank online today."] * 9]


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explored")
    odd = [{"id": f"odd{n}", "year": 1999, "text": text} for n, text in enumerate(ODD)]
    source = write_jsonl(folder / "banks.jsonl", bank_documents() + odd)
    return firth.build(source, folder / "banks.firth", lang="en")


@pytest.fixture(scope="session")
def study(corpus):
    return firth.study(corpus, "bank")


@pytest.fixture(scope="session")
def address(corpus):
    with running("explore", corpus.path) as (_, url):
        yield url


@pytest.fixture
def app(visit, address):
    return visit(address)
