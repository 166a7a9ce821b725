"""An encoder's layers, written out for ONNX Runtime.

The graph takes lines of one length, so there is no padding and no mask:

- `embedded`: lines x pieces x width, each piece's row of the table of embeddings;
- `places`: lines x any number, the pieces whose vectors are wanted.

It returns `vectors`, lines x places x dimensions. The top layer runs for those places only.
"""

from functools import partial, reduce
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper

from firth.encoders.weights import Affine, Weights
from firth.encoders.word_pieces import MOST_SUBWORDS

_FUSED = "com.microsoft"
# Without VNNI, x86 adds two products in 16 bits, and 2 x 255 x 64 is the most that fits.
_LARGEST_WEIGHT = 64
_STEP, _ZERO, _TINY = np.float32(1 / 127), np.uint8(128), np.float32(1e-12)
# A few channels are far larger than the rest, which rounding would flatten. Turning states and
# weights by one Hadamard matrix spreads those over 32 channels, and leaves products as they are.
_TURN = (reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 5) / np.sqrt(32)).astype(np.float32)


def write_graph(weights: Weights, path: Path, *, exact: bool) -> None:
    """Matrices are multiplied in 8 bits, or if `exact` in 32."""
    path.write_bytes(_Graph(weights, exact).model().SerializeToString())


class _Graph:
    def __init__(self, weights: Weights, is_exact: bool) -> None:
        self._weights, self._is_exact = weights, is_exact
        self._in_bytes: dict[str, tuple[str, str]] = {}
        self._names = (f"v{number}" for number in count())
        inputs = [
            helper.make_tensor_value_info(
                "embedded", TensorProto.FLOAT, ["lines", "pieces", weights.width]
            ),
            helper.make_tensor_value_info("places", TensorProto.INT64, ["lines", "places"]),
        ]
        shape: list[str | int] = ["lines", "places", len(weights.head().bias)]
        output = helper.make_tensor_value_info("vectors", TensorProto.FLOAT, shape)
        self._model = helper.make_model(
            helper.make_graph([], "encoder", inputs, [output]),
            ir_version=10,
            opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(_FUSED, 1)],
        )

    def model(self) -> ModelProto:
        weights = self._weights
        length = self._node("Shape", "embedded", start=1, end=2)
        positions = self._node("Slice", weights.positions(MOST_SUBWORDS), [0], length, [0])
        states = self._norm(weights.first_norm(), "embedded", positions)
        bias = top_bias = ""
        if (table := weights.attention_bias(MOST_SUBWORDS)) is not None:
            lengths = self._node("Concat", length, length, axis=0)
            square = self._node("Slice", table, [0, 0], lengths, [1, 2])
            bias = self._node("Unsqueeze", square, [0])
            rows = self._node("Gather", square, "places", axis=1)
            top_bias = self._node("Transpose", rows, perm=[1, 0, 2, 3])
        for layer in range(weights.layers - 1):
            states = self._layer(layer, states, states, bias)
        wanted = self._node(
            "GatherND", states, self._node("Unsqueeze", "places", [2]), batch_dims=1
        )
        states = self._layer(weights.layers - 1, wanted, states, top_bias)
        head = weights.head()
        self._node("Add", self._node("MatMul", states, head.weight.T), head.bias)
        self._model.graph.node[-1].output[0] = "vectors"
        return self._model

    def _layer(self, layer: int, wanted: str, states: str, bias: str) -> str:
        """Return the next states of the `wanted` pieces, which attend to all `states`."""

        def part(name: str) -> Affine:
            return self._weights.part(layer, name)

        query, key, value, out = map(part, ("query", "key", "value", "attention_out"))
        attended = self._node(
            "MultiHeadAttention",
            self._product(wanted, query),
            self._product(states, key),
            self._product(states, value),
            np.concatenate([query.bias, key.bias, value.bias]),
            "",
            bias,
            num_heads=self._weights.heads,
            domain=_FUSED,
        )
        middle = self._norm(part("attention_norm"), self._product(attended, out), out.bias, wanted)
        up, down = part("up"), part("down")
        wide = self._node("BiasGelu", self._product(middle, up), up.bias, domain=_FUSED)
        return self._norm(part("output_norm"), self._product(wide, down), down.bias, middle)

    def _product(self, states: str, matrix: Affine) -> str:
        """The matrix's bias is left for the next operator."""
        if self._is_exact:
            return self._node("MatMul", states, matrix.weight.T)
        if states not in self._in_bytes:
            self._in_bytes[states] = self._as_bytes(states)
        whole_states, largest = self._in_bytes[states]
        turned = (matrix.weight.reshape(-1, len(_TURN)) @ _TURN).reshape(matrix.weight.shape)
        steps = np.maximum(np.abs(turned).max(axis=1), _TINY) / _LARGEST_WEIGHT
        product = self._node(
            "MatMulIntegerToFloat",
            *(whole_states, np.rint(turned.T / steps).astype(np.int8), _STEP, steps, _ZERO),
            domain=_FUSED,
        )
        return self._node("Mul", product, largest)

    def _as_bytes(self, states: str) -> tuple[str, str]:
        """Each piece has a scale of its own, so that no line depends on its batch."""
        turned = self._node("MatMul", self._node("Reshape", states, [-1, len(_TURN)]), _TURN)
        turned = self._node("Reshape", turned, self._node("Shape", states))
        largest = self._node("ReduceMax", self._node("Abs", turned), [-1])
        scaled = self._node("Div", turned, self._node("Max", largest, _TINY))
        return self._node("QuantizeLinear", scaled, _STEP, _ZERO), largest

    def _norm(self, norm: Affine, *terms: Any) -> str:
        """Normalise a sum. The fused SkipLayerNormalization takes three times as long."""
        total = reduce(partial(self._node, "Add"), terms)
        epsilon = self._weights.epsilon
        return self._node("LayerNormalization", total, norm.weight, norm.bias, epsilon=epsilon)

    def _node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """An input is an earlier node's name, or else a constant."""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = next(self._names)
        self._model.graph.node.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: Any) -> str:
        name = next(self._names)
        self._model.graph.initializer.append(numpy_helper.from_array(np.asarray(values), name))
        return name
