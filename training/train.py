"""Train the adapters of the sense model from public data: python training/train.py

It fetches the data and the bases, and uses a GPU if there is one. docs/sense-model.md has the
recipe, and `benchmarks/induction.py` scores the result.
"""

import argparse
import shutil
from pathlib import Path
from typing import NamedTuple

import nltk
import torch
from batches import pack
from huggingface_hub import snapshot_download
from learning import Objective, definition_vectors, learn
from network import Network, Shape
from safetensors.torch import save_file
from sources import PACKAGES, gather

ADAPTERS = Path(__file__).parents[1] / "src" / "firth" / "encoders" / "adapters"
SHAPE = Shape(layers=12, adapted=6, rank=32, dimensions=256)
DEFINER, DEFINER_LAYERS = "sentence-transformers/all-MiniLM-L6-v2", 6
SEED = 0


class Plan(NamedTuple):
    base: str
    steps: int | None  # or else once through the lines
    reach: int
    cuts: tuple[float, float, float]  # coarse, usual and fine


PLANS = {
    "english": Plan("sentence-transformers/all-MiniLM-L12-v2", None, 20, (0.2, 0.12, 0.08)),
    "multilingual": Plan(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 600, 20, (0.28, 0.19, 0.11)
    ),
}


def fetched(name: str) -> Path:
    files = ["config.json", "tokenizer.json", "model.safetensors"]
    return Path(snapshot_download(name, allow_patterns=files))


def semcor_folder(data: Path) -> Path:
    nltk.data.path.insert(0, str(data))
    for package in PACKAGES:
        if not (data / "corpora" / package).is_dir():
            nltk.download(package, str(data), raise_on_error=True)
            shutil.unpack_archive(data / "corpora" / f"{package}.zip", data / "corpora")
    return data / "corpora" / "semcor"


def main(data: Path, output: Path, most_steps: int | None) -> None:
    torch.set_default_device(torch.accelerator.current_accelerator(check_available=True) or "cpu")
    material = gather(semcor_folder(data), SEED)
    definitions = definition_vectors(fetched(DEFINER), DEFINER_LAYERS, material, SHAPE.dimensions)
    output.mkdir(exist_ok=True)
    for name, plan in PLANS.items():
        torch.manual_seed(SEED)
        base = fetched(plan.base)
        network, batches = Network(base, SHAPE), pack(base, material.texts, material.marks)
        learn(network, batches[: most_steps or plan.steps], Objective(material, definitions))
        facts = {"base": plan.base, "layers": str(SHAPE.layers), "reach": str(plan.reach)}
        facts["cuts"] = ",".join(map(str, plan.cuts))
        save_file(network.tensors(), output / f"{name}.safetensors", facts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path.home() / "nltk_data")
    parser.add_argument("--output", type=Path, default=ADAPTERS)
    parser.add_argument("--most-steps", type=int, help="for a trial")
    main(**vars(parser.parse_args()))
