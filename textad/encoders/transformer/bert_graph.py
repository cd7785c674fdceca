"""A BERT-family encoder as an 8-bit ONNX graph, built straight from its safetensors weights.

Building takes under a second and needs neither torch nor transformers, whose imports cost more than
encoding a thousand short texts.
"""

from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from textad.encoders.transformer.model_files import Entries, loading

# Without VNNI, x86 adds pairs of 8-bit products in 16 bits; 7-bit weights can't overflow there.
# Every processor gets the same weights, so a saved detector scores alike everywhere.
WEIGHT_RANGE = 63
RUNTIME_OPS = "com.microsoft"


def load_weights(folder: Path) -> dict[str, np.ndarray]:
    """The encoder's weights, named as in a bare `BertModel`."""
    path = folder / "model.safetensors"
    with loading(folder):
        stored = load_file(path)
    weights = Entries(path, {})
    for name, value in stored.items():
        name = name.removeprefix("bert.").removeprefix("roberta.")
        name = name.replace(".gamma", ".weight").replace(".beta", ".bias")
        weights[name] = value.astype(np.float32, copy=False)
    return weights


class _Graph:
    """Rounds each text's states to 8 bits as a whole, so it takes one text at a time."""

    def __init__(self, weights: dict[str, np.ndarray], config: dict[str, Any]) -> None:
        self.weights, self.config = weights, config
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, op: str, *inputs: str | np.ndarray, domain: str = "", **attributes: Any) -> str:
        names = []
        for value in inputs:
            if isinstance(value, str):
                names.append(value)
            else:
                names.append(f"constant{len(self.constants)}")
                self.constants.append(numpy_helper.from_array(value, names[-1]))
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, names, [output], domain=domain, **attributes))
        return output

    def rounded(self, name: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A linear layer's 8-bit weights, their scale for each output, and its bias."""
        weight = self.weights[f"{name}.weight"].T
        scale = np.maximum(np.abs(weight).max(axis=0), 1e-12) / WEIGHT_RANGE
        return np.round(weight / scale).astype(np.int8), scale, self.weights[f"{name}.bias"]

    def linears(self, states: str, *names: str) -> list[str]:
        return [
            self.add(
                "DynamicQuantizeMatMul",
                states,
                weight,
                scale,
                np.zeros(len(scale), np.int8),
                bias,
                domain=RUNTIME_OPS,
            )
            for weight, scale, bias in map(self.rounded, names)
        ]

    def norm(self, states: str, name: str) -> str:
        scale, shift = self.weights[f"{name}.LayerNorm.weight"], self.weights[f"{name}.LayerNorm.bias"]
        epsilon = self.config.get("layer_norm_eps", 1e-12)
        return self.add("LayerNormalization", states, scale, shift, epsilon=epsilon)

    def layer(self, states: str, name: str) -> str:
        heads = self.config["num_attention_heads"]
        projections = self.linears(
            states, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        )
        attended = self.add("MultiHeadAttention", *projections, num_heads=heads, domain=RUNTIME_OPS)
        (attended,) = self.linears(attended, f"{name}.attention.output.dense")
        states = self.norm(self.add("Add", attended, states), f"{name}.attention.output")
        inner = self.add("Gelu", *self.linears(states, f"{name}.intermediate.dense"), domain=RUNTIME_OPS)
        (outer,) = self.linears(inner, f"{name}.output.dense")
        return self.norm(self.add("Add", outer, states), f"{name}.output")


class _BatchedGraph(_Graph):
    """Rounds each token's states on their own. That halves the error, and no text affects another in its batch."""

    def linears(self, states: str, *names: str) -> list[str]:
        largest = self.add("ReduceMax", self.add("Abs", states), axes=[-1])
        step = self.add(
            "Mul", self.add("Max", largest, np.array(1e-12, np.float32)), np.array(1 / 127, np.float32)
        )
        one, zero = np.array(1, np.float32), np.array(128, np.uint8)
        steps = self.add("QuantizeLinear", self.add("Mul", states, self.add("Reciprocal", step)), one, zero)
        outputs = []
        for weight, scale, bias in map(self.rounded, names):
            product = self.add("MatMulIntegerToFloat", steps, weight, one, scale, zero, domain=RUNTIME_OPS)
            outputs.append(self.add("Add", self.add("Mul", product, step), bias))
        return outputs


def build(config: dict[str, Any], weights: dict[str, np.ndarray], layers: int, batched: bool) -> bytes:
    """A graph from summed embeddings (texts, tokens, width) to the states after so many `layers`."""
    graph = (_BatchedGraph if batched else _Graph)(weights, config)
    states = graph.norm("embeddings", "embeddings")
    for index in range(layers):
        states = graph.layer(states, f"encoder.layer.{index}")

    def described(name: str) -> Any:
        shape = ["texts" if batched else 1, "tokens", config["hidden_size"]]
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)

    outputs = [described(states)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", [described("embeddings")], outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME_OPS, 1)],
        ir_version=8,
    )
    return model.SerializeToString()
