"""A bundle's int8 graph as a network again, so that training can go on without the run that made it."""

from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor
from transformers import BertConfig, BertModel

from chalknote.bundle import GRAPH, read_bundle
from chalknote.errors import ChalknoteError
from chalknote_distill.adapt.corrections import SHIFT_PREFIX
from chalknote_distill.network import Network

#: Each part of a layer in ``graph.py``, and its name in BERT.
_PARTS = {
    "mix.dense": "attention.output.dense",
    "mix.LayerNorm": "attention.output.LayerNorm",
    "widen.dense": "intermediate.dense",
    "narrow.dense": "output.dense",
    "narrow.LayerNorm": "output.LayerNorm",
}


def _weights(graph: onnx.GraphProto) -> dict[str, Tensor]:
    """Every weight as a float, under the name and in the layout that it had before export."""
    stored = {tensor.name: torch.tensor(to_array(tensor)).float() for tensor in graph.initializer}
    for name in [name.removesuffix("_quantized") for name in stored if name.endswith("_quantized")]:
        stored[name] = (stored[f"{name}_quantized"] - stored[f"{name}_zero_point"]) * stored[f"{name}_scale"]
    # Export renames each matrix, so it is found through the node that multiplies by it.
    for node in graph.node:
        if node.op_type.startswith("MatMul") and node.input[1] in stored:
            module = ".".join(node.name.split("/")[1:-1]).removeprefix("layers.layers.")
            stored[f"{module}.weight"] = stored[node.input[1].removesuffix("_quantized")].T
    return {name.removeprefix("layers."): weight for name, weight in stored.items()}


def _head_size(graph: onnx.GraphProto) -> int:
    split_into_heads = next(node for node in graph.node if node.op_type == "Reshape")
    shape = next(node for node in graph.node if split_into_heads.input[1] in node.output)
    return int(to_array(shape.attribute[0].t)[-1])


def check_restorable(bundle: Path, window: int) -> None:
    """Refuse a bundle if training it further would lose part of it, or run past its positions."""
    manifest = read_bundle(bundle).manifest
    inputs = {name for node in onnx.load(bundle / GRAPH).graph.node for name in node.input}
    if manifest.skills or any(name.startswith(SHIFT_PREFIX) for name in inputs):
        raise ChalknoteError(
            f"The model in {bundle} has a school’s skills or corrections, which training would lose. "
            "Start from the model that it was adapted from, and adapt the result."
        )
    if window > manifest.windows.size:
        raise ChalknoteError(f"The model in {bundle} needs a window of at most {manifest.windows.size}.")


def restore(bundle: Path, dropout: float = 0.0) -> Network:
    """The network that ``graph.py`` exported, to within the rounding of its weights."""
    graph = onnx.load(bundle / GRAPH).graph
    weights, head_size = _weights(graph), _head_size(graph)
    vocabulary, width = weights["words.weight"].shape
    layers = range(sum(name.endswith(".packed.bias") for name in weights))
    cut_heads = list(range(len(weights["0.packed.bias"]) // 3 // head_size, width // head_size))
    config = BertConfig(
        vocab_size=vocabulary,
        hidden_size=width,
        num_hidden_layers=len(layers),
        num_attention_heads=width // head_size,
        intermediate_size=len(weights["0.widen.dense.bias"]),
        max_position_embeddings=len(weights["places"]),
        type_vocab_size=1,
        pruned_heads=dict.fromkeys(layers, cut_heads),
        hidden_dropout_prob=dropout,
        attention_probs_dropout_prob=0.0,
        attn_implementation="eager",
    )
    network = Network(BertModel(config))
    encoder = {
        "embeddings.word_embeddings.weight": weights["words.weight"],
        "embeddings.position_embeddings.weight": weights["places"],
        "embeddings.token_type_embeddings.weight": torch.zeros(1, width),
    }
    for kind in ("weight", "bias"):
        encoder[f"embeddings.LayerNorm.{kind}"] = weights[f"norm.{kind}"]
        for layer in layers:
            query, key, value = weights[f"{layer}.packed.{kind}"].chunk(3)
            parts = {theirs: weights[f"{layer}.{ours}.{kind}"] for ours, theirs in _PARTS.items()} | {
                "attention.self.query": query * head_size**0.5,
                "attention.self.key": key,
                "attention.self.value": value,
            }
            encoder |= {f"encoder.layer.{layer}.{name}.{kind}": part for name, part in parts.items()}
    network.encoder.load_state_dict(encoder)
    for name in ("text", "token"):
        head = {kind: weights[f"heads.{name}.{kind}"] for kind in ("weight", "bias")}
        network.heads.get_submodule(name).load_state_dict(head)
    return network.eval()
