"""The options of a matrix of documents, which every model of documents takes too."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

from firth.options.declaration import Option
from firth.options.shared import RUN_LENGTH, WORD_LIST, WordList
from firth.words.recipe import MOST_DIMENSIONS

Weights = Annotated[
    Literal["log-entropy", "tfidf", "tfidf-textbook", "bm25", "relative", "count", "binary"],
    Option("How the counts are weighted.", label="Weights"),
]
TermFrequency = Annotated[
    Literal["raw", "relative", "log"] | None,
    Option("For tfidf-textbook: the count itself, its share of the document, or 1 + its log."),
]
Base = Annotated[
    Literal["e", "10", 10] | None, Option("For tfidf-textbook: the base of the logarithms.")
]
RunLengths = Annotated[
    int | Sequence[int],
    replace(RUN_LENGTH, help="Count runs of so many words; several lengths may be given."),
]
MinDocuments = Annotated[
    int, Option("Only the words that so many documents have.", low=1, label="Fewest documents")
]
Commonest = Annotated[
    int | None, Option("Only so many of the commonest words; 0 keeps all.", label="Commonest words")
]
OnlyWords = Annotated[
    WordList,
    Option(
        "Only the function words (builtin; in Python, True), or those of a file or a list.",
        notation=WORD_LIST,
        metavar="builtin|FILE|list:A,B",
        is_file=True,
        label="Words",
        names={False: "all", True: "only function words"},
    ),
]
Dimensions = Annotated[
    int | None,
    Option(
        "How many dimensions to keep: by default 100, or as many as the matrix allows.",
        low=1,
        high=MOST_DIMENSIONS,
        label="Dimensions",
        hint="100",
    ),
]
Reduction = Annotated[
    int | None,
    Option(
        "Reduce the matrix by LSA first, to so many dimensions.",
        low=1,
        high=MOST_DIMENSIONS,
        label="LSA",
        hint="none",
    ),
]
Document = Annotated[
    str, Option("A document's id.", argument=True, metavar="ID", label="Document", hint="its id")
]
RowCount = Annotated[int, Option("How many rows to give; 0 gives all.")]
