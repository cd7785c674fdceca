"""A BERT-family encoder as an 8-bit ONNX graph, built straight from its safetensors weights.

Building takes under a second and needs neither torch nor transformers, whose imports cost more than
encoding a thousand short texts.
"""

from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

# Without VNNI, x86 adds pairs of 8-bit products in 16 bits; 7-bit weights can't overflow there.
# Every processor gets the same weights, so a saved detector scores alike everywhere.
WEIGHT_RANGE = 63
RUNTIME_OPS = "com.microsoft"


def load_weights(folder: Path) -> dict[str, np.ndarray]:
    """The encoder's weights, named as in a bare `BertModel`."""
    weights = {}
    for name, value in load_file(folder / "model.safetensors").items():
        name = name.removeprefix("bert.").removeprefix("roberta.")
        name = name.replace(".gamma", ".weight").replace(".beta", ".bias")
        weights[name] = value.astype(np.float32, copy=False)
    return weights


class _Graph:
    def __init__(self, weights: dict[str, np.ndarray], epsilon: float) -> None:
        self.weights = weights
        self.epsilon = epsilon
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

    def linear(self, states: str, name: str) -> str:
        weight = self.weights[f"{name}.weight"].T
        scale = np.maximum(np.abs(weight).max(axis=0), 1e-12) / WEIGHT_RANGE
        rounded = np.round(weight / scale).astype(np.int8)
        zero = np.zeros(len(scale), np.int8)
        bias = self.weights[f"{name}.bias"]
        return self.add("DynamicQuantizeMatMul", states, rounded, scale, zero, bias, domain=RUNTIME_OPS)

    def norm(self, states: str, name: str) -> str:
        scale, shift = self.weights[f"{name}.LayerNorm.weight"], self.weights[f"{name}.LayerNorm.bias"]
        return self.add("LayerNormalization", states, scale, shift, epsilon=self.epsilon)

    def layer(self, states: str, name: str, heads: int) -> str:
        projections = [
            self.linear(states, f"{name}.attention.self.{part}") for part in ("query", "key", "value")
        ]
        attended = self.add("MultiHeadAttention", *projections, num_heads=heads, domain=RUNTIME_OPS)
        attended = self.linear(attended, f"{name}.attention.output.dense")
        states = self.norm(self.add("Add", attended, states), f"{name}.attention.output")
        inner = self.add("Gelu", self.linear(states, f"{name}.intermediate.dense"), domain=RUNTIME_OPS)
        outer = self.linear(inner, f"{name}.output.dense")
        return self.norm(self.add("Add", outer, states), f"{name}.output")


def build(config: dict[str, Any], weights: dict[str, np.ndarray], layers: int) -> bytes:
    """A graph from one text's summed embeddings (1, tokens, width) to its states after so many `layers`."""
    graph = _Graph(weights, config.get("layer_norm_eps", 1e-12))
    states = graph.norm("embeddings", "embeddings")
    for index in range(layers):
        states = graph.layer(states, f"encoder.layer.{index}", config["num_attention_heads"])

    def described(name: str) -> Any:
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "tokens", config["hidden_size"]])

    outputs = [described(states)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", [described("embeddings")], outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME_OPS, 1)],
        ir_version=8,
    )
    return model.SerializeToString()
