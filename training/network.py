"""A frozen encoder of the BERT family with a low-rank adapter, in PyTorch.

Lines are packed side by side into rows of equal length, so no time goes to padding.
"""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

# The adapter's name for each part of a layer, with BERT's and MPNet's.
_PARTS = {
    "query": ("attention.self.query", "attention.attn.q"),
    "key": ("attention.self.key", "attention.attn.k"),
    "value": ("attention.self.value", "attention.attn.v"),
    "attention_out": ("attention.output.dense", "attention.attn.o"),
    "up": ("intermediate.dense",) * 2,
    "down": ("output.dense",) * 2,
    "attention_norm": ("attention.output.LayerNorm", "attention.LayerNorm"),
    "output_norm": ("output.LayerNorm",) * 2,
}
_NEAR, _FAR, _BUCKETS = 8, 128, 16  # of MPNet's distances, in each direction


class Batch(NamedTuple):
    pieces: Tensor  # rows × length
    positions: Tensor  # within a line
    lines: Tensor  # the same number for the pieces of one line
    members: Tensor  # the marks' pieces, as places in the flattened rows
    offsets: Tensor  # where each mark's begin
    marks: Tensor  # their rows in the material


class Network(nn.Module):
    def __init__(self, base: Path, layers: int | None = None, rank: int = 1, dims: int = 1) -> None:
        super().__init__()
        config = json.loads((base / "config.json").read_text("utf-8"))
        weights = load_file(base / "model.safetensors")
        self.layers = layers or config["num_hidden_layers"]
        self._heads, self._epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        self._first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        self._is_mpnet = config["model_type"] == "mpnet"

        def frozen(tensor: Tensor) -> nn.Parameter:
            return nn.Parameter(tensor.float(), requires_grad=False)

        self.base, self.adapter = nn.ParameterDict(), nn.ParameterDict()
        for part, names in _PARTS.items():
            for kind in ("weight", "bias"):
                stack = [
                    weights[f"encoder.layer.{n}.{names[self._is_mpnet]}.{kind}"]
                    for n in range(self.layers)
                ]
                self.base[f"{part}/{kind}"] = frozen(torch.stack(stack))
                if stack[0].ndim == 1:
                    self.adapter[f"{part}/{kind}"] = torch.zeros(self.layers, len(stack[0]))
                    continue
                rows, columns = stack[0].shape
                self.adapter[f"{part}/a"] = torch.randn(self.layers, rank, columns) / columns**0.5
                self.adapter[f"{part}/b"] = torch.zeros(self.layers, rows, rank)
        segment = weights.get("embeddings.token_type_embeddings.weight", torch.zeros(1, 1))[0]
        self.words = frozen(weights["embeddings.word_embeddings.weight"])
        self.places = frozen(weights["embeddings.position_embeddings.weight"] + segment)
        self.scale = frozen(weights["embeddings.LayerNorm.weight"])
        self.shift = frozen(weights["embeddings.LayerNorm.bias"])
        if self._is_mpnet:
            self.distance_bias = frozen(weights["encoder.relative_attention_bias.weight"])
        self.head = nn.Linear(config["hidden_size"], dims)
        self.layer = _layer

    def forward(self, batch: Batch) -> Tensor:
        """Return a unit vector for each mark."""
        return functional.normalize(self.head(self.pooled(batch)).float(), dim=1)

    def pooled(self, batch: Batch) -> Tensor:
        states = self.words[batch.pieces] + self.places[batch.positions + self._first_position]
        states = functional.layer_norm(states, (len(self.scale),), self.scale, self.shift)
        apart = batch.lines[:, None, :, None] != batch.lines[:, None, None, :]
        bias = torch.where(apart, -1e4, self._position_bias(batch.pieces))
        merged = {name: self._merged(name).unbind() for name in self.base}
        for n in range(self.layers):
            weights = {name: stack[n] for name, stack in merged.items()}
            states = self.layer(states, bias, weights, self._heads, self._epsilon)
        return functional.embedding_bag(batch.members, states.flatten(0, 1).float(), batch.offsets)

    def tensors(self) -> dict[str, Tensor]:
        """Return the adapter, as Firth reads it."""
        named = {f"head.{name}": value for name, value in self.head.named_parameters()}
        for name, stack in self.adapter.items():
            named |= {f"layers.{n}.{name.replace('/', '.')}": one for n, one in enumerate(stack)}
        return {name: value.detach().half().cpu().clone() for name, value in named.items()}

    def _merged(self, name: str) -> Tensor:
        if name in self.adapter:
            return self.base[name] + self.adapter[name]
        part = name.partition("/")[0]
        return self.base[name] + self.adapter[f"{part}/b"] @ self.adapter[f"{part}/a"]

    def _position_bias(self, pieces: Tensor) -> Tensor | float:
        if not self._is_mpnet:
            return 0.0
        places = torch.arange(pieces.shape[1], device=pieces.device)
        ahead = places[None, :] - places[:, None]
        far = _NEAR + (ahead.abs().clamp(min=1) / _NEAR).log() / math.log(_FAR / _NEAR) * _NEAR
        buckets = torch.where(ahead.abs() < _NEAR, ahead.abs(), far.long().clamp(max=_BUCKETS - 1))
        return self.distance_bias[buckets + _BUCKETS * (ahead > 0)].permute(2, 0, 1).contiguous()


def _layer(
    states: Tensor, bias: Tensor, weights: dict[str, Tensor], heads: int, epsilon: float
) -> Tensor:
    def linear(part: str, values: Tensor) -> Tensor:
        return functional.linear(values, weights[f"{part}/weight"], weights[f"{part}/bias"])

    def norm(part: str, values: Tensor) -> Tensor:
        scale, shift = weights[f"{part}/weight"], weights[f"{part}/bias"]
        return functional.layer_norm(values, (len(scale),), scale, shift, epsilon)

    query, key, value = (
        linear(part, states).unflatten(2, (heads, -1)).transpose(1, 2)
        for part in ("query", "key", "value")
    )
    attended = functional.scaled_dot_product_attention(query, key, value, bias.to(query.dtype))
    states = norm(
        "attention_norm", states + linear("attention_out", attended.transpose(1, 2).flatten(2))
    )
    return norm("output_norm", states + linear("down", functional.gelu(linear("up", states))))
