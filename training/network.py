"""A frozen BERT encoder with a low-rank adapter on its top layers, in PyTorch.

Lines are packed side by side into rows of equal length, so little time goes to padding.
"""

import json
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

# The adapter's name for each part of a layer, and BERT's.
_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "attention_out": "attention.output.dense",
    "up": "intermediate.dense",
    "down": "output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "output_norm": "output.LayerNorm",
}


class Batch(NamedTuple):
    pieces: Tensor  # rows × length
    positions: Tensor  # within a line
    lines: Tensor  # the same number for the pieces of one line
    members: Tensor  # the marks' pieces, as places in the flattened rows
    offsets: Tensor  # where each mark's begin
    marks: Tensor  # their rows in the material


class Shape(NamedTuple):
    layers: int  # so many of the base's run
    adapted: int  # and so many of those, from the top, are trained
    rank: int
    dimensions: int


class Network(nn.Module):
    def __init__(self, base: Path, shape: Shape) -> None:
        super().__init__()
        config = json.loads((base / "config.json").read_text("utf-8"))
        self._base = load_file(base / "model.safetensors", str(torch.get_default_device()))
        self._heads, self._epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        self._layers, self.adapter = range(shape.layers), nn.ParameterDict()
        for layer in self._layers[shape.layers - shape.adapted :]:
            for part, name in _PARTS.items():
                rows, *columns = self._base[f"encoder.layer.{layer}.{name}.weight"].shape
                self.adapter[f"{layer}/{part}/bias"] = torch.zeros(rows)
                if columns:
                    lots = torch.randn(shape.rank, *columns)
                    self.adapter[f"{layer}/{part}/a"] = lots / columns[0] ** 0.5
                    self.adapter[f"{layer}/{part}/b"] = torch.zeros(rows, shape.rank)
                else:
                    self.adapter[f"{layer}/{part}/weight"] = torch.zeros(rows)
        self.head = nn.Linear(config["hidden_size"], shape.dimensions)

    def forward(self, batch: Batch) -> Tensor:
        """Return a unit vector for each mark."""
        return functional.normalize(self.head(self.pooled(batch)), dim=1)

    def pooled(self, batch: Batch) -> Tensor:
        words, places, segments, scale, shift = (
            self._base[f"embeddings.{name}"]
            for name in (
                *(f"{kind}_embeddings.weight" for kind in ("word", "position", "token_type")),
                *("LayerNorm.weight", "LayerNorm.bias"),
            )
        )
        states = words[batch.pieces] + places[batch.positions] + segments[0]
        states = functional.layer_norm(states, scale.shape, scale, shift, self._epsilon)
        together = batch.lines[:, None, :, None] == batch.lines[:, None, None, :]
        for layer in self._layers:
            states = self._layer(layer, states, together)
        return functional.embedding_bag(batch.members, states.flatten(0, 1), batch.offsets)

    def tensors(self) -> dict[str, Tensor]:
        """Return the adapter, as Firth reads it."""
        named = {f"head.{name}": value for name, value in self.head.named_parameters()}
        named |= {f"layers.{name.replace('/', '.')}": value for name, value in self.adapter.items()}
        return {name: value.detach().half().cpu() for name, value in named.items()}

    def _layer(self, layer: int, states: Tensor, together: Tensor) -> Tensor:
        def weight(part: str, kind: str) -> Tensor:
            frozen = self._base[f"encoder.layer.{layer}.{_PARTS[part]}.{kind}"]
            change = self.adapter.get(f"{layer}/{part}/{kind}")
            return frozen if change is None else frozen + change

        def linear(part: str, values: Tensor) -> Tensor:
            result = functional.linear(values, weight(part, "weight"), weight(part, "bias"))
            a, b = (self.adapter.get(f"{layer}/{part}/{half}") for half in "ab")
            return result if a is None else result + values @ a.T @ b.T

        def norm(part: str, values: Tensor) -> Tensor:
            scale, shift = weight(part, "weight"), weight(part, "bias")
            return functional.layer_norm(values, scale.shape, scale, shift, self._epsilon)

        query, key, value = (
            linear(part, states).unflatten(2, (self._heads, -1)).transpose(1, 2)
            for part in ("query", "key", "value")
        )
        attended = functional.scaled_dot_product_attention(query, key, value, together)
        joined = linear("attention_out", attended.transpose(1, 2).flatten(2))
        states = norm("attention_norm", states + joined)
        return norm("output_norm", states + linear("down", functional.gelu(linear("up", states))))
