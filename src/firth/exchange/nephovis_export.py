"""A study as a NephoVis folder."""

import html
import os
import re
from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from pathlib import Path

import polars as pl

from firth import parallel
from firth.clouds.cloud import Cloud
from firth.clouds.marking import SEPARATOR, marks, token_pieces
from firth.clouds.study import Study
from firth.exchange.nephovis import MEDOID_COLUMNS, PATHS, PMI_COLUMNS, Lemma, NephoVis, require_new

_SIDE = 15
_BASES = {"window": "BOW", "path": "LEMMAPATH", "relation": "LEMMAREL"}
_MODEL_COLUMNS = {
    "name": "_model", "x": "model.x", "y": "model.y", "base": "foc_base", "window": "foc_win",
    "word_class": "foc_pos", "bound": "bound", "path": "LEMMAPATH", "relation": "LEMMAREL",
    "ppmi": "foc_pmi", "length": "soc_length", "pool": "soc_pos", "tokens": "tokens",
    "context_words": "foc_context_words", "group": "pam_cluster", "medoid": "medoid",
}  # fmt: skip


def write_nephovis(
    studies: Study | Sequence[Study], folder: str | os.PathLike[str], *, medoids_only: bool = False
) -> None:
    """Write a new folder with every model's tokens and context words, or only the medoids'."""
    require_new(Path(folder).expanduser())
    given = [studies] if isinstance(studies, Study) else studies
    named = {re.sub(r"[^\w+-]", "_", study.name): study for study in given}
    lemmas = {name: _lemma(name, study, medoids_only) for name, study in named.items()}
    rows = [
        {
            "type": name,
            "models": len(lemmas[name].get("models")),
            "stress": study.model_map.stress,
            "date": date.today().isoformat(),
        }
        for name, study in named.items()
    ]
    NephoVis(Path(folder).name, pl.DataFrame(rows), lemmas).save(folder)


def _lemma(name: str, study: Study, medoids_only: bool) -> Lemma:
    kept = study.models["is_medoid"] if medoids_only else study.models["group"].is_not_null()
    models, settings = study.model_map.models.filter(kept), study.settings
    clouds = study.clouds(models["name"].to_list())
    distances = study.model_distances[kept.to_numpy()][:, kept.to_numpy()]
    maps = parallel.run("Placing the context words", Cloud.word_map, clouds)
    words = pl.concat([own["word"] for own in maps]).unique(maintain_order=True)
    infix = {"tsne": f".tsne.{settings.perplexity:g}", "nmds": ".mds", "umap": ".umap"}[
        settings.projection
    ]
    bound = [pl.col("bound").cast(pl.String).str.to_uppercase()] * ("bound" in models)
    tables = {
        ".models": _renamed(
            models.with_columns(pl.col("base").replace(_BASES), *bound), _MODEL_COLUMNS
        ),
        ".models.dist": pl.DataFrame(distances, models["name"].to_list(), orient="row")
        .fill_nan(None)
        .with_columns(_model=models["name"]),
        ".medoids": _renamed(study.medoids, MEDOID_COLUMNS),
        infix: _coordinates(study.tokens["id"], clouds, [cloud.tokens for cloud in clouds], "id"),
        f"{infix}.cws": _coordinates(words, clouds, maps, "word"),
        ".variables": _variables(study, clouds),
        ".ppmi": _renamed(study.collocates(), PMI_COLUMNS),
    }
    files = {f"{name}{middle}.tsv": table for middle, table in tables.items()}
    paths = {middle.replace(".", ""): file for middle, file in zip(tables, files, strict=True)}
    paths["solutions"] = f"{name}.solutions.json"
    return Lemma({**files, paths["solutions"]: {infix.replace(".", ""): infix}, PATHS: paths})


def _renamed(table: pl.DataFrame, names: dict[str, str]) -> pl.DataFrame:
    return table.select(
        table[ours].alias(theirs) for ours, theirs in names.items() if ours in table
    )


def _coordinates(
    ids: pl.Series, clouds: list[Cloud], tables: list[pl.DataFrame], key: str
) -> pl.DataFrame:
    """What a model lacks stands at 0, 0."""
    columns = [ids.alias("_id")]
    for cloud, table in zip(clouds, tables, strict=True):
        own = ids.to_frame(key).join(
            table.select(key, "x", "y"), on=key, how="left", maintain_order="left"
        )
        columns += (own[axis].fill_null(0).alias(f"{cloud.name}.{axis}") for axis in "xy")
    return pl.DataFrame(columns)


def _variables(study: Study, clouds: list[Cloud]) -> pl.DataFrame:
    workbench, size = study.workbench, len(study.tokens)
    sides = [[line.split(SEPARATOR) for line in side] for side in token_pieces(workbench.contexts)]
    lines = list(zip(sides[0], study.tokens["target"], sides[1], strict=True))
    table = study.tokens.drop("left", "right").rename({"id": "_id"})
    table = table.with_columns(
        label=study.senses().tokens["label"],
        cluster=study.tokens.join(study.cloud().tokens, on="id", how="left", maintain_order="left")[
            "cluster"
        ],
    )
    columns = {"_ctxt.raw": [_line(*line, {}) for line in lines]}
    # Models with the same first-order choices share these columns.
    for name, cloud in {cloud.name.partition(".LENGTH")[0]: cloud for cloud in clouds}.items():
        selection = workbench.embed(cloud.name).selection
        found = marks(workbench.contexts, selection)
        labels = workbench.labels(selection.used_words).to_list()
        cells = [slice(*ends) for ends in pairwise(found.pointers.tolist())]
        words = [list(dict.fromkeys(labels[word] for word in found.words[own])) for own in cells]
        scores = [f"<sup>{weight:.3f}</sup>" * ("PPMIweight" in name) for weight in found.weights]
        marked = [dict(zip(found.offsets[own].tolist(), scores[own], strict=True)) for own in cells]
        columns[f"_cws.{name}"] = [";".join(own) or "NA" for own in words]
        columns[f"_count.{name}"] = [str(len(own) or "NA") for own in words]
        columns[f"_ctxt.{name}"] = [_line(*lines[row], marked[row]) for row in range(size)]
    return table.with_columns(pl.Series(name, values) for name, values in columns.items())


def _line(left: list[str], target: str, right: list[str], marked: dict[int, str]) -> str:
    def shown(pieces: list[str], first: int) -> list[str]:
        escaped = enumerate((html.escape(piece.strip(), quote=False) for piece in pieces), first)
        return [
            f"<strong>{word}</strong>{marked[k]}" if k in marked else word
            for k, word in escaped
            if word
        ]

    middle = f'<span class="target">{html.escape(target, quote=False)}</span>'
    return " ".join([*shown(left[-_SIDE:], -_SIDE), middle, *shown(right[:_SIDE], 1)])
