"""A base model's weights with an adapter merged in, under names that all bases share."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import safe_open

from firth.numeric.arrays import Floats

_FEED_FORWARD = {
    "up": "intermediate.dense",
    "down": "output.dense",
    "output_norm": "output.LayerNorm",
}
_PARTS = {
    "bert": {
        **{part: f"attention.self.{part}" for part in ("query", "key", "value")},
        "attention_out": "attention.output.dense",
        "attention_norm": "attention.output.LayerNorm",
        **_FEED_FORWARD,
    },
    "mpnet": {
        **{part: f"attention.attn.{part[0]}" for part in ("query", "key", "value")},
        "attention_out": "attention.attn.o",
        "attention_norm": "attention.LayerNorm",
        **_FEED_FORWARD,
    },
}
# MPNet numbers its positions from just after the id of its padding.
_MPNET_FIRST_POSITION = 2
_MPNET_FARTHEST = 128


@dataclass(frozen=True)
class Affine:
    """A matrix of outputs by inputs, or a normalisation's gains, and what is then added."""

    weight: Floats
    bias: Floats


class BaseWeights:
    """Reads each tensor when it is asked for, so that the whole model is never in memory."""

    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self._kind: str = config["model_type"]
        self._base = safe_open(folder / "model.safetensors", "numpy")
        self.parts = tuple(_PARTS[self._kind])
        self.layers: int = config["num_hidden_layers"]
        self.width: int = config["hidden_size"]
        self.heads: int = config["num_attention_heads"]
        self.epsilon: float = config["layer_norm_eps"]

    def part(self, layer: int, name: str) -> Affine:
        return self._of_base(f"encoder.layer.{layer}.{_PARTS[self._kind][name]}")

    def embeddings(self) -> Floats:
        return self._base.get_tensor("embeddings.word_embeddings.weight")

    def first_norm(self) -> Affine:
        return self._of_base("embeddings.LayerNorm")

    def positions(self, most: int) -> Floats:
        """Return what is added to a piece's embedding at each place in a line."""
        table = self._base.get_tensor("embeddings.position_embeddings.weight")
        if self._kind == "mpnet":
            return table[_MPNET_FIRST_POSITION:][:most]
        return table[:most] + self._base.get_tensor("embeddings.token_type_embeddings.weight")[0]

    def attention_bias(self, most: int) -> Floats | None:
        """Return MPNet's leaning of each head, from each place to each other."""
        if self._kind != "mpnet":
            return None
        table = self._base.get_tensor("encoder.relative_attention_bias.weight")
        # Each direction has half the rows: half of those for a distance each, the rest for
        # distances that grow geometrically.
        side, exact = len(table) // 2, len(table) // 4
        ahead = np.arange(most) - np.arange(most)[:, None]
        distance = np.abs(ahead)
        growth = np.log2(np.maximum(distance, exact) / exact) / np.log2(_MPNET_FARTHEST / exact)
        far = np.minimum(exact + (growth * (side - exact)).astype(int), side - 1)
        return table[np.where(distance < exact, distance, far) + side * (ahead > 0)].transpose(
            2, 0, 1
        )

    def _of_base(self, name: str) -> Affine:
        return Affine(*(self._base.get_tensor(f"{name}.{end}") for end in ("weight", "bias")))


class Weights(BaseWeights):
    def __init__(self, folder: Path, adapter: Path) -> None:
        super().__init__(folder)
        self._adapter = safe_open(adapter, "numpy")
        self._adapted = set(self._adapter.keys())
        self.layers = int(self._adapter.metadata()["layers"])

    def part(self, layer: int, name: str) -> Affine:
        """The adapter may leave out any tensor, and the base's then stands."""
        base = super().part(layer, name)
        own = {
            end: self._of_adapter(key)
            for end in ("a", "b", "weight", "bias")
            if (key := f"layers.{layer}.{name}.{end}") in self._adapted
        }
        change = own["b"] @ own["a"] if "a" in own else own.get("weight", 0)
        return Affine(base.weight + change, base.bias + own.get("bias", 0))

    def head(self) -> Affine:
        return Affine(self._of_adapter("head.weight"), self._of_adapter("head.bias"))

    def _of_adapter(self, name: str) -> Floats:
        return self._adapter.get_tensor(name).astype(np.float32)
