"""Reading labels from a table: one that Firth exported, or the user's own."""

import os

import polars as pl

from firth.clouds.targets import Target
from firth.corpus.label_log import ANCHOR
from firth.errors import InputError
from firth.reading.tables import column_name, read_table

LABEL_COLUMNS = ("label", "sense")
# An export's columns for what the log attaches a label to.
EXPORTED = {name: f"anchor_{name}" for name in ANCHOR}
_EXAMPLES = 3


def read_labels(
    target: Target, source: str | os.PathLike[str] | pl.DataFrame, column: str | None
) -> pl.DataFrame:
    """Return ANCHOR and label for each row that has a label. Nothing is guessed."""
    wanted = (column_name(column),) if column else LABEL_COLUMNS
    if isinstance(source, pl.DataFrame):
        table, name = source.rename(column_name), "The table"
    else:
        table, name = read_table(source, ("id", *wanted)), str(source)
    column = next((own for own in wanted if own in table), None)
    anchored = set(EXPORTED.values()) <= set(table.columns)
    if column is None or not (anchored or "id" in table):
        raise InputError(
            f"{name} needs a header with the columns id and {' or '.join(wanted)}; "
            f"it has {', '.join(table.columns)[:200] or 'none'}."
        )
    table = table.with_columns(label=clean_labels(table[column])).drop_nulls("label")
    if anchored:
        anchors = table.select(
            pl.col(theirs).cast(ANCHOR[ours], strict=False).alias(ours)
            for ours, theirs in EXPORTED.items()
        ).with_columns(pl.col(pl.String).fill_null(""))
        if anchors.null_count().sum_horizontal().item():
            raise InputError(
                f"{name} has rows with no anchor_start or anchor_end. Export it again."
            )
        return _without_conflicts(anchors.with_columns(table["label"]), name)

    ids = table["id"].cast(pl.String).fill_null("")
    places = target.find_ids(ids.to_list())
    wrong = places.is_null()
    if "target" in table and not wrong.any():
        # Ids count tokens, so after a change of the text they may name another one.
        lines = target.lines(places.to_numpy())
        sides = [side for side in ("left", "target", "right") if side in table]
        wrong = ~pl.select(
            pl.all_horizontal(_alike(table[s], lines[s], s) for s in sides)
        ).to_series()
    if wrong.any():
        raise InputError(
            f"{name}: {wrong.sum():,} rows are not tokens of this word in this corpus, such as "
            f"{', '.join(map(repr, ids.filter(wrong).head(_EXAMPLES)))}. No label was imported. "
            "Correct or remove those rows."
        )
    anchors = target.anchors(places.to_numpy()).select(ANCHOR.names())
    return _without_conflicts(anchors.with_columns(table["label"]), name)


def clean_labels(labels: pl.Series) -> pl.Series:
    texts = labels.cast(pl.String).str.normalize("NFC").str.replace_all(r"[\s\p{Cc}]+", " ")
    return texts.str.strip_chars().replace("", None)


def _alike(given: pl.Series, own: pl.Series, side: str) -> pl.Series:
    """Compare the letters nearest to the target, since lines may be cut wider or narrower."""
    letters = (
        c.cast(pl.String).fill_null("").str.normalize("NFKD").str.to_lowercase()
        for c in (given, own)
    )
    a, b = (c.str.replace_all(r"[^a-z0-9\p{Lo}\p{Cyrillic}\p{Greek}]", "") for c in letters)
    a, b = (c.str.reverse() if side == "left" else c for c in (a, b))
    nearest = zip(a.str.head(8), b.str.head(8), strict=True)
    return pl.Series(
        [one.startswith(two) or two.startswith(one) for one, two in nearest], dtype=pl.Boolean
    )


def _without_conflicts(labels: pl.DataFrame, name: str) -> pl.DataFrame:
    labels = labels.unique(maintain_order=True)
    twice = labels.filter(pl.struct("document", "start", "end", "form").is_duplicated())
    if len(twice):
        raise InputError(
            f"{name} gives two labels to one token "
            f"({' '.join(twice.select('left', 'target', 'right').row(0))}). Keep one."
        )
    return labels
