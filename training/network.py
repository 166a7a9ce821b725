"""A frozen BERT or MPNet with a low-rank adapter on its top layers, in PyTorch.

Lines are packed side by side into rows of equal length, so little time goes to padding.
"""

from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from firth.encoders.weights import Affine, BaseWeights

LENGTH = 128  # of a row


class Batch(NamedTuple):
    pieces: Tensor  # rows × length
    positions: Tensor  # within a line
    lines: Tensor  # the same number for the pieces of one line
    members: Tensor  # the marks' pieces, as places in the flattened rows
    offsets: Tensor  # where each mark's begin
    marks: Tensor  # their rows in the material


class Shape(NamedTuple):
    adapted: int  # so many layers, from the top, are trained
    rank: int
    dimensions: int


class Network(nn.Module):
    def __init__(self, folder: Path, shape: Shape) -> None:
        super().__init__()
        base = BaseWeights(folder)
        self.layers, self._heads, self._epsilon = base.layers, base.heads, base.epsilon
        self._words = torch.as_tensor(base.embeddings())
        self._places = torch.as_tensor(base.positions(LENGTH))
        self._first_norm = _tensors(base.first_norm())
        bias = base.attention_bias(LENGTH)
        self._attention_bias = torch.as_tensor(0.0 if bias is None else bias)
        self._parts = {
            (layer, part): _tensors(base.part(layer, part))
            for layer in range(base.layers)
            for part in base.parts
        }
        self.adapter = nn.ParameterDict()
        for (layer, part), frozen in self._parts.items():
            rows, *columns = frozen["weight"].shape
            if layer < base.layers - shape.adapted:
                continue
            self.adapter[f"{layer}/{part}/bias"] = torch.zeros(rows)
            if columns:
                lots = torch.randn(shape.rank, *columns)
                self.adapter[f"{layer}/{part}/a"] = lots / columns[0] ** 0.5
                self.adapter[f"{layer}/{part}/b"] = torch.zeros(rows, shape.rank)
            else:
                self.adapter[f"{layer}/{part}/weight"] = torch.zeros(rows)
        self.head = nn.Linear(base.width, shape.dimensions)

    def forward(self, batch: Batch) -> Tensor:
        """Return a unit vector for each mark."""
        return functional.normalize(self.head(self.pooled(batch)), dim=1)

    def pooled(self, batch: Batch) -> Tensor:
        states = self._words[batch.pieces] + self._places[batch.positions]
        states = functional.layer_norm(
            states, states.shape[-1:], **self._first_norm, eps=self._epsilon
        )
        together = batch.lines[:, None, :, None] == batch.lines[:, None, None, :]
        bias = torch.where(together, self._attention_bias, -torch.inf)
        for layer in range(self.layers):
            states = self._layer(layer, states, bias)
        return functional.embedding_bag(batch.members, states.flatten(0, 1), batch.offsets)

    def tensors(self) -> dict[str, Tensor]:
        """Return the adapter, as Firth reads it."""
        named = {f"head.{name}": value for name, value in self.head.named_parameters()}
        named |= {f"layers.{name.replace('/', '.')}": value for name, value in self.adapter.items()}
        return {name: value.detach().half().cpu() for name, value in named.items()}

    def _layer(self, layer: int, states: Tensor, bias: Tensor) -> Tensor:
        def weight(part: str, kind: str) -> Tensor:
            frozen = self._parts[layer, part][kind]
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
        attended = functional.scaled_dot_product_attention(query, key, value, bias)
        joined = linear("attention_out", attended.transpose(1, 2).flatten(2))
        states = norm("attention_norm", states + joined)
        return norm("output_norm", states + linear("down", functional.gelu(linear("up", states))))


def _tensors(part: Affine) -> dict[str, Tensor]:
    return {"weight": torch.as_tensor(part.weight), "bias": torch.as_tensor(part.bias)}
