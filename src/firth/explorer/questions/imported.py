"""The explorer's questions, answered from a NephoVis folder."""

import numpy as np
import polars as pl

from firth.clouds.compare.medoids import parameter_effects
from firth.clouds.context.marking import SEPARATOR
from firth.clouds.describe.description import relevant_words
from firth.clouds.describe.distinctive import contrast_words
from firth.clouds.models.model_set import RECOMMENDED
from firth.errors import SettingError, UnknownWordError, require_choice
from firth.exchange.imported import MIN_POINTS, ImportedStudy, numbers
from firth.exchange.nephovis import MEDOID_COLUMNS, PMI_COLUMNS, NephoVis
from firth.explorer.questions import answers, shapes
from firth.explorer.questions.answers import columns, records, short_name, values
from firth.explorer.questions.shapes import Options
from firth.numeric.arrays import Floats, Ints, offsets_of
from firth.reading.metadata import with_types

_FACTS = ("tokens", "foc_context_words", "pam_cluster", "medoid")


class ImportedQuestions:
    """The option `projection` names one of the folder's solutions."""

    def __init__(self, folder: NephoVis) -> None:
        self._name = folder.name
        self._studies = {name: ImportedStudy(name, lemma) for name, lemma in folder.lemmas.items()}

    def corpus(self) -> shapes.Corpus:
        info: shapes.CorpusInfo = {
            "name": self._name,
            "language": "",
            "language_given": False,
            "documents": 0,
            "words": 0,
            "types": 0,
            "layers": [],
            "own_layers": [],
            "skipped": [],
            "notes": [],
        }
        solutions = {name: list(study.lemma.solutions) for name, study in self._studies.items()}
        return {
            "info": info,
            "imported": solutions,
            "parsed": False,
            "dated": None,
            "vectors": False,
            "suggestions": list(solutions),
            "metadata": [],
            "studies": [],
            "grid": {},
        }

    def complete(self, start: str) -> list[shapes.Completion]:
        found = (study for name, study in self._studies.items() if name.startswith(start))
        return [{"word": study.name, "count": len(study.variables)} for study in found]

    def sample(self, options: Options) -> shapes.Sample:
        study = self._study(options)
        lines = study.lines(None)
        return {
            "name": study.name,
            "corpus": self._name,
            "language": "und",
            "occurrences": len(lines),
            "forms": records(
                pl.Series("form", [line.target.lower() for line in lines]).value_counts(sort=True)
            ),
            "notes": [],
            "ids": study.variables["_id"].to_list(),
            "left": [SEPARATOR.join(f"{word} " for word in line.left) for line in lines],
            "target": [line.target for line in lines],
            "right": [SEPARATOR.join(f" {word}" for word in line.right) for line in lines],
            "columns": columns(study.annotations),
        }

    def cloud(self, options: Options, model: str) -> shapes.Cloud:
        study, key, name = self._model(options, model)
        points, labels, probability, eps = study.cloud(key, name)
        listed = study.context_words(name)
        words = study.pairs(name)[2].to_list()
        lines = study.lines(name)
        places = {word: place for place, word in enumerate(words)}
        # The files do not say which bold word is which context word, so each has its own cell.
        cells = [
            [(0, places[word]) for word in context]
            + [(offset, places[context[0]]) for offset in line.marked if context]
            for context, line in zip(listed, lines, strict=True)
        ]
        flat = np.array([cell for of_token in cells for cell in of_token], int).reshape(-1, 2)
        known = pl.Series(labels).replace(-1, None)
        return {
            "name": model,
            "description": f"Is {short_name(name, study.name)}, from the folder.",
            "label": "",
            "notes": ["Its clusters were found on this plot, since the folder has no distances."],
            "settings": {
                "projection": key,
                "perplexity": None,
                "stress": None,
                "clusters": "hdbscan",
                "min_points": MIN_POINTS,
            },
            "cluster": values(known),
            "nearest": values(known),
            "pattern": values(known * 0),
            "copies": values(known * 0 + 1),
            "x": values(pl.Series(points[:, 0])),
            "y": values(pl.Series(points[:, 1])),
            "probability": values(pl.Series(probability)),
            "eps": values(pl.Series(eps)),
            "context_words": list(map(len, listed)),
            "reasons": ["the folder gives it no place" if label < 0 else None for label in labels],
            "clusters": _clusters(labels, eps, study.cluster_words(name, labels)),
            "patterns": [],
            "words": words,
            "marks": {
                "pointers": offsets_of(np.array(list(map(len, cells)))).tolist(),
                "offsets": flat[:, 0].tolist(),
                "words": flat[:, 1].tolist(),
                "weights": [1] * len(flat),
            },
            "weighted": False,
            "levels": None,
            "definitions": [],
            "types_differ": True,
            "dense": False,
        }

    def models(self, options: Options) -> shapes.Models:
        study = self._study(options)
        free = study.models.drop("_model", "model.x", "model.y")
        parameters = pl.DataFrame(
            [with_types(c).cast(pl.String) for c in free if c.name not in _FACTS]
        )
        facts = [
            with_types(c).cast(pl.String).alias("group")
            if c.name == "pam_cluster"
            else with_types(c)
            for c in free
            if c.name in _FACTS[:-1]
        ]
        distances = self._distances(study)
        return {
            "names": [short_name(name, study.name) for name in study.names],
            "descriptions": study.names,
            "parameters": columns(parameters),
            "facts": columns(pl.DataFrame(facts)),
            "medoids": _medoids(study),
            "distances": answers.square(distances),
            "effects": records(parameter_effects(distances, parameters))
            if np.isfinite(distances).all()
            else [],
        }

    def model_map(self, options: Options) -> shapes.ModelMap:
        models = self._study(options).models
        return {
            "x": values(numbers(models["model.x"])),
            "y": values(numbers(models["model.y"])),
            "stress": None,
        }

    def collocates(self, options: Options) -> shapes.Collocates:
        table = self._study(options).lemma.table("ppmi")
        if table is None or "cw" not in table:
            return {"words": [], "totals": []}
        found = {
            ours: numbers(table[theirs])
            for ours, theirs in PMI_COLUMNS.items()
            if ours != "word" and theirs in table
        }
        return {"words": records(pl.DataFrame({"word": table["cw"], **found})), "totals": []}

    def word_map(self, options: Options, model: str) -> list[shapes.MappedWord]:
        study, key, name = self._model(options, model)
        _, numbered, words = study.pairs(name)
        x, y = study.coordinates(f"{key}cws", name, words).T
        table = pl.DataFrame({"word": words, "tokens": np.bincount(numbered), "x": x, "y": y})
        return records(table.sort("tokens", descending=True).with_columns(nearest=[], distances=[]))

    def relevance(
        self, options: Options, model: str, thresholds: shapes.Thresholds
    ) -> shapes.Relevance:
        study, key, name = self._model(options, model)
        table = study.cluster_words(name, study.cloud(key, name).labels)
        return answers.relevance_answer(
            table,
            relevant_words(table, **thresholds),
            lambda words: np.full((len(words),) * 2, np.nan),
        )

    def distinctive(
        self, options: Options, models: list[str], ids: list[str]
    ) -> shapes.Distinctive:
        study = self._study(options)
        chosen = study.variables["_id"].is_in(ids).to_numpy()

        def table(names: list[str]) -> pl.DataFrame:
            pairs = [study.pairs(self._model(options, name)[2]) for name in names]
            flat = pl.concat([words.gather(numbered) for _, numbered, words in pairs])
            numbered = flat.rank("dense").to_numpy() - 1
            words = flat.unique().sort()
            return contrast_words(
                np.concatenate([tokens for tokens, *_ in pairs]), numbered, words, chosen
            )

        return answers.distinctive_answer(table, models)

    def explain(self, options: Options, model: str, ids: list[str]) -> shapes.Explanation:
        raise SettingError("A NephoVis folder has no vectors to explain a token with.")

    def document(self, options: Options, id: str, reach: int) -> shapes.Passage:
        raise SettingError("A NephoVis folder has only the lines, and not their documents.")

    def _study(self, options: Options) -> ImportedStudy:
        word = "+".join(options.get("words", []))
        if word not in self._studies:
            raise UnknownWordError(f'The folder has no "{word}".', list(self._studies)[:8])
        return self._studies[word]

    def _model(self, options: Options, model: str) -> tuple[ImportedStudy, str, str]:
        """Return the study, the key of its coordinates, and the model's full name."""
        study = self._study(options)
        names = {short_name(name, study.name): name for name in study.names} | {
            RECOMMENDED: study.medoids[0]
        }
        require_choice("The model", model, names)
        solutions = study.lemma.solutions
        return (
            study,
            solutions.get(options.get("projection", ""), next(iter(solutions.values()))),
            names[model],
        )

    def _distances(self, study: ImportedStudy) -> Floats:
        table = study.lemma.table("modelsdist")
        if table is None or not {"_model", *study.names} <= set(table.columns):
            return np.full((len(study.names),) * 2, np.nan)
        table = study.models.select("_model").join(
            table.unique("_model"), on="_model", how="left", maintain_order="left"
        )
        return np.column_stack([numbers(table[name]).to_numpy() for name in study.names])


def _medoids(study: ImportedStudy) -> list[shapes.Medoid]:
    given, rows = study.lemma.table("medoids"), {}
    if given is not None and "medoid" in given:
        rows = {row["medoid"]: row for row in records(pl.DataFrame(map(with_types, given)))}
    found = []
    for group, name in enumerate(study.medoids, 1):
        measures = {ours: rows.get(name, {}).get(theirs) for ours, theirs in MEDOID_COLUMNS.items()}
        ours = {"name": short_name(name, study.name), "group": group}
        found.append(answers.picked(shapes.Medoid, measures | ours))
    return found


def _clusters(labels: Ints, eps: Floats, words: pl.DataFrame) -> list[shapes.Cluster]:
    found: list[shapes.Cluster] = []
    for cluster in sorted(set(labels[labels >= 0].tolist()), key=lambda number: number or np.inf):
        members = np.flatnonzero(labels == cluster)
        best = words.filter(pl.col("cluster") == cluster, pl.col("keyness") > 0).sort(
            "keyness", descending=True
        )
        found.append(
            {
                "cluster": cluster,
                "name": ", ".join(best["word"].head(3)) if cluster else "in no cluster",
                "size": len(members),
                "share": len(members) / (labels >= 0).sum(),
                "type": "on the plot",
                "examples": members[np.argsort(eps[members])[:3]].tolist() if cluster else None,
            }
        )
    return found
