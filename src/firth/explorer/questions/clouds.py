"""Questions about a study: its sample, its models and their clouds."""

from functools import partial

import numpy as np
import polars as pl

from firth.clouds.context.marking import surroundings
from firth.clouds.describe.description import relevant_words
from firth.encoders import sense_encoders
from firth.errors import SettingError, require_whole
from firth.explorer.questions import answers, shapes
from firth.explorer.questions.shapes import Options
from firth.explorer.questions.studies import OpenStudies


class CloudQuestions:
    def __init__(self, studies: OpenStudies) -> None:
        self._studies = studies

    def sample(self, options: Options) -> shapes.Sample:
        return answers.sample_answer(self._studies.of(options))

    def cloud(self, options: Options, model: str) -> shapes.Cloud:
        study = self._studies.of(options)
        answer = answers.cloud_answer(study.cloud(model))
        if study.settings.sense_count is None:  # the slider tries many, some of them unseen
            study.remember()
        return answer

    def fetch_sense_model(self) -> None:
        """The server fetches nothing until the user asks for this."""
        if encoder := sense_encoders.encoder_for(self._studies.corpus.language):
            encoder.download.fetch()

    def models(self, options: Options) -> shapes.Models:
        return answers.models_answer(self._studies.of(options))

    def model_map(self, options: Options) -> shapes.ModelMap:
        models, stress = self._studies.of(options).model_map
        return {
            "x": answers.values(models["x"]),
            "y": answers.values(models["y"]),
            "stress": stress,
        }

    def collocates(self, options: Options) -> shapes.Collocates:
        table = self._studies.of(options).collocates().with_columns(pl.col("^pmi_.*$").round(3))
        same = pl.selectors.matches("^(target_)?total_")
        return {
            "words": answers.records(table.drop(same)),
            "totals": table.select(same).head(1).to_dicts(),
        }

    def word_map(self, options: Options, model: str) -> list[shapes.MappedWord]:
        table = self._studies.of(options).cloud(model).word_map()
        rounded = pl.col("distances").list.eval(pl.element().round(3))
        return answers.records(table.with_columns(pl.col("x", "y").round(3), rounded))

    def relevance(
        self, options: Options, model: str, thresholds: shapes.Thresholds
    ) -> shapes.Relevance:
        cloud = self._studies.of(options).cloud(model)
        relevant = relevant_words(cloud.context_words, **thresholds)
        return answers.relevance_answer(cloud.context_words, relevant, cloud.word_distances)

    def distinctive(
        self, options: Options, models: list[str], ids: list[str]
    ) -> shapes.Distinctive:
        return answers.distinctive_answer(
            partial(self._studies.of(options).distinctive_words, ids), models
        )

    def explain(self, options: Options, model: str, ids: list[str]) -> shapes.Explanation:
        cloud = self._studies.of(options).cloud(model)
        if len(ids) not in (1, 2):
            raise SettingError("Select one token, or two.")
        table = cloud.explain(*ids)
        nearest = cloud.tokens.filter(pl.col("id") == ids[0])["nearest"].item()
        cluster = nearest if len(ids) == 1 else None
        return {
            "cluster": cluster,
            "similarity": float(table["contribution"].sum()),
            "words": answers.records(table),
        }

    def document(self, options: Options, id: str, reach: int) -> shapes.Passage:
        study = self._studies.of(options)
        (row,), found = study.sample.rows_of([id]), study.contexts.occurrences
        ends = np.array([found.first[row], found.last[row]])
        text = surroundings(found.stream, ends, require_whole("reach", reach, 1))
        return answers.picked(shapes.Passage, text._asdict())
