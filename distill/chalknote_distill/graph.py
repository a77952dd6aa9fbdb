"""The student as an ONNX graph, float and int8, through Optimum."""

import warnings
from pathlib import Path
from typing import Any

import chalknote.runtime  # noqa: F401  (turns telemetry off before Optimum loads onnxruntime)

# isort: split
import onnx
import torch
from onnxruntime.quantization import QuantFormat, QuantizationMode, QuantType
from optimum.exporters.onnx import OnnxConfig, export
from optimum.onnxruntime import ORTQuantizer, QuantizationConfig
from optimum.utils import DummyTextInputGenerator, NormalizedTextConfig
from torch import Tensor, nn
from transformers import PreTrainedModel

from chalknote.model import Scores
from chalknote_distill.calibration import read_out
from chalknote_distill.network import Network

OPSET = 20  # The first with Gelu as one operator.


class _Layer(nn.Module):
    """A BERT layer for one unpadded text: no mask, no batch axis to reshape, one product for Q, K and V."""

    def __init__(self, layer: Any) -> None:
        super().__init__()
        attention = layer.attention.self
        self._shape = (-1, 3 * attention.num_attention_heads, attention.attention_head_size)
        scale = attention.attention_head_size**-0.5
        self.packed = nn.Linear(attention.query.in_features, 3 * attention.all_head_size)
        for name in ("weight", "bias"):
            query, key, value = (getattr(p, name) for p in (attention.query, attention.key, attention.value))
            getattr(self.packed, name).data = torch.cat([query * scale, key, value]).detach()
        self.mix, self.widen, self.narrow = layer.attention.output, layer.intermediate, layer.output

    def forward(self, states: Tensor) -> Tensor:
        heads, size = self._shape[1] // 3, self._shape[2]
        query, key, value = self.packed(states).reshape(self._shape).transpose(0, 1).split([heads] * 3)
        context = (query @ key.transpose(1, 2)).softmax(-1) @ value
        states = self.mix(context.transpose(0, 1).reshape(1, 1, -1, heads * size), states)
        output: Tensor = self.narrow(self.widen(states), states)
        return output


class Graph(PreTrainedModel):
    def __init__(self, network: Network, longest: int) -> None:
        super().__init__(network.encoder.config)
        embeddings = network.encoder.embeddings
        self.words, self.norm = embeddings.word_embeddings, embeddings.LayerNorm
        places = embeddings.position_embeddings.weight[:longest] + embeddings.token_type_embeddings.weight[0]
        self.places = nn.Parameter(places.detach())
        self.layers = nn.Sequential(*map(_Layer, network.encoder.encoder.layer))
        self.heads = network.heads

    def forward(self, input_ids: Tensor) -> dict[str, Tensor]:
        states = self.norm(self.words(input_ids) + self.places[: input_ids.shape[1]])
        # A fourth axis keeps onnxruntime from fusing each Add and LayerNormalization into its
        # SkipLayerNormalization, which takes several times as long as the pair.
        states = self.layers(states[None]).reshape(1, -1, self.heads.width)
        return dict(zip(Scores._fields, read_out(self.heads(states)), strict=True))


class _Signature(OnnxConfig):  # type: ignore[misc]
    NORMALIZED_CONFIG_CLASS = NormalizedTextConfig
    DUMMY_INPUT_GENERATOR_CLASSES = (DummyTextInputGenerator,)

    @property
    def inputs(self) -> dict[str, dict[int, str]]:
        return {"input_ids": {1: "tokens"}}

    @property
    def outputs(self) -> dict[str, dict[int, str]]:
        return {name: {0: "words"} if name == "evidence" else {} for name in Scores._fields}


def export_float(network: Network, longest: int, path: Path) -> None:
    graph = Graph(network, longest).train(False)
    graph.config.save_pretrained(path.parent)  # The quantizer looks for it there.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The tracer warns of each constant that it folds.
        shapes = {"batch_size": 1, "sequence_length": 8}
        export(
            graph, _Signature(graph.config), path, OPSET, input_shapes=shapes, disable_dynamic_axes_fix=True
        )


def quantize(source: Path) -> Path:
    """Quantize the embeddings and the layers. The heads stay float, so that they can be adapted."""
    graph = onnx.load(source).graph
    weights = {tensor.name for tensor in graph.initializer}
    # Attention multiplies two activations, which would cost more to quantize than to multiply.
    weighted = [
        node.name
        for node in graph.node
        if node.name.startswith(("/layers", "/words")) and weights.intersection(node.input)
    ]
    config = QuantizationConfig(
        is_static=False,
        format=QuantFormat.QOperator,
        mode=QuantizationMode.IntegerOps,
        activations_dtype=QuantType.QUInt8,
        # Seven-bit signed weights can't saturate on AVX2, and unlike unsigned ones they can use VNNI.
        weights_dtype=QuantType.QInt8,
        weights_symmetric=True,
        reduce_range=True,
        per_channel=True,
        operators_to_quantize=["MatMul", "Gather"],
        nodes_to_quantize=weighted,
    )
    ORTQuantizer(source).quantize(config, source.parent, file_suffix="int8")
    return source.with_stem(f"{source.stem}_int8")
