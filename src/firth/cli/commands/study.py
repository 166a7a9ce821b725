"""`firth study`."""

from collections.abc import Callable
from typing import Annotated, Literal

import polars as pl

import firth
from firth.cli.common import Scheduler
from firth.cli.deriving import runner
from firth.cli.output import FIGURES, Output, tell
from firth.cli.report import report
from firth.cli.running import Run
from firth.clouds.study.cloud import Cloud
from firth.clouds.study.many_words import ModelName, Words
from firth.clouds.study.study import Study
from firth.errors import SettingError
from firth.options.declaration import Option
from firth.origins.records import latest

_OF_A_CLOUD: dict[str, Callable[[Cloud, int], pl.DataFrame]] = {
    "clusters": Cloud.summary,
    "definitions": lambda cloud, _: cloud.definitions,
    "patterns": lambda cloud, _: cloud.patterns,
    "tokens": lambda cloud, _: cloud.tokens,
    "context-words": lambda cloud, _: cloud.context_words,
    "word-map": lambda cloud, _: cloud.word_map(),
    "lost": lambda cloud, _: cloud.lost,
    "stability": lambda cloud, _: cloud.stability().clusters,
    "token-stability": lambda cloud, _: cloud.stability().tokens,
}
_OF_THE_GRID: dict[str, Callable[[Study], pl.DataFrame]] = {
    "models": lambda study: study.model_map.models,
    "medoids": lambda study: study.medoids,
}
_TableName = Literal[*_OF_A_CLOUD, *_OF_THE_GRID]  # type: ignore[valid-type]
_PICTURES = (*FIGURES, "html")


@runner("study", saves=_PICTURES)
def study(
    run: Run,
    words: Words | None = None,
    model: ModelName = None,
    examples: Annotated[int, Option("Lines for each cluster.")] = 3,
    trust: Annotated[bool, Option("Also test each cluster in other models and samples.")] = False,
    table: Annotated[_TableName | None, Option("Give one table.")] = None,
    scheduler: Scheduler = None,
) -> None:
    out = run.out
    if words is not None:
        if run.given.keys() & {"word", "concordance"} or table or trust or out.format in _PICTURES:
            raise SettingError(
                "--words gives one summary, as a table. Leave out the word, --concordance, "
                "--table and --trust."
            )
        with firth.on_cluster(scheduler):
            return run.show(run.call("study_words", words=words, model=model))
    with firth.on_cluster(scheduler):
        result: Study = run.call("study")
        if scheduler:
            result.cloud(model)  # which counts the corpus, if that is still to do
    if out.format not in _PICTURES and (table or out.format != "table"):
        usual = "stability" if trust else "clusters"
        return run.show(_table(result, table or usual, model, examples))
    if model is None:
        result.model_set.require_room()
        latest.set(result.origins.of_clouds(tested=trust))
    else:
        latest.set(result.cloud(model).origin_with(trust))
    if not out.path or out.format not in _PICTURES:
        return out.text(*report(result, model, examples, trust))
    if out.format == "html":
        result.save_html(out.path)
    else:
        (result.cloud(model) if model else result).plot(out.path)
    Output(None, None).text(*report(result, model, examples, trust))
    out.saved()
    if out.format in FIGURES and not model:
        tell("It has a panel for each model above. --model recommended draws the first alone.")
    return None


def _table(study: Study, name: str, model: str | None, examples: int) -> pl.DataFrame:
    if name in _OF_THE_GRID:
        latest.set(study.origins.of_grid(name))
        return _OF_THE_GRID[name](study)
    cloud = study.cloud(model)
    latest.set(cloud.origin_with(trust="stability" in name))
    return _OF_A_CLOUD[name](cloud, examples)
