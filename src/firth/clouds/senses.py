"""The user's own senses of a word: labels, and what follows from them."""

import os
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import polars as pl

from firth.clouds.analysis import name_classes
from firth.clouds.embedding import Embedding
from firth.clouds.label_files import EXPORTED, clean_labels, read_labels
from firth.clouds.origins import study_origin
from firth.clouds.scoring import Agreement, measure_agreement, score_models
from firth.clouds.suggestions import Suggester
from firth.clouds.variation import Classes, Varying
from firth.clouds.workbench import RECOMMENDED, Workbench
from firth.corpus.label_log import ANCHOR, LabelLog
from firth.corpus.lines import quoted_line
from firth.errors import SettingError, TooFewTokensError, require_choice, require_whole
from firth.numeric.arrays import Ints
from firth.numeric.ridge import Classifier
from firth.origins import Provenance

DEFAULT_SET = "default"
MOST_SENSES = 200
LONGEST_NAME = 200


class Senses(Varying):
    """Made by `Study.senses`. Every change is saved with the corpus at once.

    In each table, `label` is what the user gave and `suggestion` what Firth made of the labels.
    A token never has both.
    """

    def __init__(self, workbench: Workbench, name: str = DEFAULT_SET) -> None:
        self.workbench, self.name = workbench, _name("The name of a label set", name)
        self._word: str = workbench.sample["name"]
        self._log, self._target = LabelLog(workbench.corpus.path), workbench.target
        self._known: tuple[pl.DataFrame, pl.DataFrame] | None = None

    def __repr__(self) -> str:
        labels = self._current()["label"]
        return f"<Senses of {self._word}: {labels.n_unique()} senses, {len(labels):,} labels>"

    def label(self, tokens: str | Iterable[str], sense: str | None) -> int:
        """Give tokens, by id, a sense; None takes their labels off. Return a number for `undo`."""
        ids = [tokens] if isinstance(tokens, str) else list(tokens)
        places = self._target.find_ids(ids)
        if not ids or places.has_nulls():
            given = f"{ids[places.is_null().arg_true()[0]]!r} is no token" if ids else "Name tokens"
            example = self.workbench.sample["lines"]["id"][0]
            raise SettingError(f'{given} of "{self._word}". Ids look like {example!r}.')
        return self._write(places.to_numpy(), sense)

    def rename(self, old: str, new: str | None) -> int:
        """Rename a sense, or merge it into another; None takes its labels off."""
        current = self._current()
        require_choice("The sense", old, current["label"].unique().sort())
        return self._write(current.filter(pl.col("label") == old)["place"].to_numpy(), new)

    def undo(self, action: int | None = None) -> None:
        """Take back the last change to this word's labels, or the one with this number."""
        self._log.undo(self.name, self._word, action)

    def import_labels(
        self, source: str | os.PathLike[str] | pl.DataFrame, *, column: str | None = None
    ) -> int:
        """Take labels from a table with id and label (or sense), as one change. Return how many.

        Rows with no label are passed over, and suggestions are never taken for labels.
        """
        labels = read_labels(self._target, source, column)
        if len(labels):
            self._add(labels)
        return len(labels)

    @property
    def origin(self) -> Provenance:
        about = "Their classes were senses that we had labelled, and suggestions for the rest."
        return study_origin(self.workbench).then("senses", label_set=self.name, cluster_text=about)

    @property
    def names(self) -> list[str]:
        """The senses, the one with the oldest label first."""
        return self._current()["label"].unique(maintain_order=True).to_list()

    @property
    def labels(self) -> pl.DataFrame:
        """Every labelled token, in the sample or not, with the anchors that an import needs."""
        current = self._current().sort("place")
        places = current["place"].to_numpy()
        anchors = self._target.anchors(places).select(ANCHOR.names()).rename(EXPORTED)
        lines = self._target.lines(places).insert_column(1, current["label"])
        return lines.select(pl.exclude(anchors.columns)).hstack(anchors)

    @property
    def stale(self) -> pl.DataFrame:
        """Labels whose text is no longer in the corpus. They return if it does."""
        lost = self._entries().filter(pl.col("place").is_null(), pl.col("word") == self._word)
        # Those of a concordance are not lost to a study of the corpus, nor the other way round.
        own = pl.col("start") == pl.col("end")
        lost = lost.filter(~own if self.workbench.supplies.concordance is None else own)
        return lost.drop_nulls("label").select("label", "left", "target", "right", "document")

    @property
    def tokens(self) -> pl.DataFrame:
        """The sample: id, label, suggestion, confidence, the line and metadata."""
        return self._table(self.workbench.sample["places"], self.workbench.sample["lines"])

    def extend(self) -> pl.DataFrame:
        """Return the same columns for every occurrence of the word in the corpus."""
        self._require_two()
        return self._table(self._target.places, self._target.lines(self._target.places))

    def queue(self, count: int = 10) -> pl.DataFrame:
        """Return the unlabelled tokens of the sample whose labels would teach most, in order."""
        current, count = self._current(), require_whole("count", count, 1, 1000)
        labelled = current["place"].to_numpy()
        places = self._suggester.queue(self._train(current), labelled, count)
        return self._table(places, self._target.lines(places))

    def inventory(self, examples: int = 3) -> pl.DataFrame:
        """Return each sense with its share of the sample, context words and examples.

        The share counts labels and suggestions. An example that is only suggested says so.
        """
        tokens, classes = self.tokens, self._classes()
        describer, selection = self.workbench.describer, self._vectors().selection
        _, (_noise, *found) = name_classes(describer, selection, classes.rows, classes.codes + 1)
        found += [{"words": [], "phrase": None}] * (len(classes.table) - len(found))
        line = quoted_line()
        marked = pl.when(pl.col("label").is_null()).then(line + " (suggested)").otherwise(line)
        outside = self.labels.join(tokens, on="id", how="anti").select(
            "label", "left", "target", "right"
        )
        ranked = pl.concat([tokens, outside], how="diagonal").sort(
            pl.col("label").is_null(), -pl.col("confidence"), maintain_order=True
        )
        facts = ranked.group_by(sense=pl.coalesce("label", "suggestion")).agg(
            labels=pl.count("label"),
            suggestions=pl.count("suggestion"),
            examples=marked.unique(maintain_order=True).head(
                require_whole("examples", examples, 0)
            ),
        )
        return (
            classes.table.hstack(self._shares(classes.rows, classes.codes, len(classes.table)))
            .drop("tokens", "documents")
            .with_columns(
                words=pl.Series([own["words"] for own in found], dtype=pl.List(pl.String)),
                phrase=pl.Series([own["phrase"] for own in found], dtype=pl.String),
            )
            .join(facts, on="sense")
            .select("sense", "labels", "suggestions", pl.exclude("sense", "labels", "suggestions"))
            .sort("share", "sense", descending=[True, False])
        )

    def rank_models(self) -> pl.DataFrame:
        """Rank the models, and the most frequent sense, by how well they predict the labels.

        Each labelled token of the sample is given the sense of its nearest labelled neighbours.
        """
        return score_models(self.workbench, self._labels_at(self.workbench.sample["places"]))

    def agreement(self, other: "Senses | str") -> Agreement:
        """Compare with another set of labels, given by name, or with a column of the lines."""
        current = self._current().sort("place")
        places = current["place"].to_numpy()
        lines = self._target.lines(places)
        if isinstance(other, str):
            sets = self._log.sets()["label_set"].unique().sort().to_list()
            columns = [c for c in lines.columns if c not in ("id", "left", "target", "right")]
            require_choice("The other labels", other, [*sets, *columns])
            other = Senses(self.workbench, other) if other in sets else other
        theirs = clean_labels(lines[other]) if isinstance(other, str) else other._labels_at(places)
        both = lines.select(
            "id", current["label"], theirs.alias("other"), "left", "target", "right"
        )
        return measure_agreement(both.drop_nulls("other"))

    def _classes(self) -> Classes:
        self._require_two()
        names = self._current()["label"].unique().sort().alias("sense")
        senses = self.tokens.select(pl.coalesce("label", "suggestion")).to_series()
        rows = np.flatnonzero(senses.is_not_null().to_numpy() & self._vectors().selection.has_words)
        return Classes(
            rows, names.search_sorted(senses[rows]).to_numpy().astype(np.int64), names.to_frame()
        )

    def _vectors(self) -> Embedding:
        return self.workbench.embed(RECOMMENDED)

    @cached_property
    def _suggester(self) -> Suggester:
        return Suggester(self.workbench)

    def _entries(self) -> pl.DataFrame:
        """Read the log each time, since another tab or process may have added to it."""
        entries, known = self._log.latest(self.name, self._word, self._target.forms), self._known
        if known is None or not known[0].equals(entries):
            places = self._target.find_anchors(entries.select(ANCHOR.names()))
            known = self._known = entries, entries.with_columns(places)
        return known[1]

    def _current(self) -> pl.DataFrame:
        """Return place and label, oldest first."""
        entries = self._entries().drop_nulls("place")
        latest = entries.unique("place", keep="last", maintain_order=True)
        return latest.drop_nulls("label").select("place", "label")

    def _labels_at(self, places: Ints) -> pl.Series:
        wanted = pl.DataFrame({"place": places}, {"place": pl.Int64})
        return wanted.join(self._current(), on="place", how="left", maintain_order="left")["label"]

    def _write(self, places: Ints, sense: str | None) -> int:
        label = pl.lit(None if sense is None else _name("A sense's name", sense), pl.String)
        return self._add(self._target.anchors(places).with_columns(label=label))

    def _add(self, labels: pl.DataFrame) -> int:
        names = pl.concat([self._current()["label"], labels["label"].drop_nulls()])
        if names.n_unique() > MOST_SENSES:
            raise SettingError(
                f"That would make {names.n_unique():,} senses, and a word takes at most "
                f"{MOST_SENSES}. Check that the labels are senses, and not ids or lines."
            )
        return self._log.add(self.name, self._word, labels)

    def _train(self, current: pl.DataFrame) -> Classifier:
        codes = current["label"].rank("dense").to_numpy().astype(np.int64) - 1
        return self._suggester.train(current["place"].to_numpy(), codes)

    def _table(self, places: Ints, lines: pl.DataFrame) -> pl.DataFrame:
        current, labels = self._current(), self._labels_at(places)
        names, open_ = current["label"].unique().sort(), labels.is_null().arg_true()
        suggestion = pl.Series("suggestion", [None] * len(places), pl.String)
        confidence = pl.Series("confidence", [None] * len(places), pl.Float64)
        if len(names) > 1 and len(open_):
            codes, sure = self._suggester.suggest(self._train(current), places[open_.to_numpy()])
            suggestion.scatter(open_, names.gather(codes))
            confidence.scatter(open_, sure)
        return lines.select("id", labels, suggestion, confidence, pl.exclude("id"))

    def _require_two(self) -> None:
        if len(self.names) < 2:
            raise TooFewTokensError(
                f'"{self._word}" has labels for fewer than two senses. Label a few tokens of each '
                "sense first."
            )


def _name(what: str, text: object) -> str:
    name = clean_labels(pl.Series([str(text).encode(errors="replace").decode()])).item()
    if not name or len(name) > LONGEST_NAME:
        raise SettingError(f"{what} must have from 1 to {LONGEST_NAME} characters.")
    return str(name)
