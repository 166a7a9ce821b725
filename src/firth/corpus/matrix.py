"""A matrix that knows what its rows and columns are."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

from firth.errors import UnknownWordError
from firth.numeric.arrays import Ints, Sparse


@dataclass(frozen=True, eq=False, repr=False)
class LabelledMatrix:
    """A SciPy sparse `matrix` with the labels of its `rows` and `columns`.

    `weighting` says what the cells hold, and `settings` how they were made. `margins` are the
    row sums, the column sums and the grand total from before any word was left out;
    `frequencies` are those of the rows and columns in the corpus, and its size.
    """

    matrix: Sparse
    rows: list[str]
    columns: list[str]
    weighting: str = "count"
    settings: dict[str, Any] = field(default_factory=dict)
    margins: tuple[Ints, Ints, int] | None = None
    frequencies: tuple[Ints, Ints, int] | None = None

    def __repr__(self) -> str:
        size = f"{len(self.rows):,} x {len(self.columns):,}"
        return f"<{type(self).__name__} of {self.weighting}: {size}>"

    def __getitem__(self, cell: tuple[str, str]) -> float:
        return self.matrix[_place(self.rows, cell[0]), _place(self.columns, cell[1])].item()

    def to_frame(self) -> pl.DataFrame:
        """Return the non-zero cells as row, column, value."""
        from scipy import sparse

        cells = sparse.coo_matrix(self.matrix)
        return pl.DataFrame(
            {
                "row": pl.Series(self.rows, dtype=pl.String).gather(cells.row),
                "column": pl.Series(self.columns, dtype=pl.String).gather(cells.col),
                "value": cells.data,
            }
        )


def _place(labels: list[str], label: str) -> int:
    try:
        return labels.index(label)
    except ValueError:
        raise UnknownWordError(f'"{label}" is not in this matrix.') from None
