"""Thinning a BERT encoder: drop the attention heads and feed-forward units that the loss needs least."""

from collections.abc import Sequence
from typing import Any

import torch
from accelerate.utils import send_to_device
from torch import Tensor, nn
from transformers.pytorch_utils import prune_linear_layer

from chalknote_distill.network import Network
from chalknote_distill.objective import Objective
from chalknote_distill.targets import Example, collate
from chalknote_distill.training import accelerator


def keep_layers(network: Network, layers: Sequence[int]) -> None:
    stack = network.encoder.encoder
    stack.layer = nn.ModuleList(stack.layer[index] for index in layers)
    network.encoder.config.num_hidden_layers = len(layers)


def _importance(objective: Objective, batches: Sequence[Sequence[Example]]) -> dict[nn.Module, Tensor]:
    """For each head and unit, by how much silencing it would move a row's loss, to first order."""
    totals: dict[nn.Module, Tensor] = {}

    def watch(module: nn.Module, group: int) -> Any:
        def before(_: nn.Module, inputs: tuple[Tensor]) -> None:
            activity = inputs[0].detach()

            def add(gradient: Tensor) -> None:
                effect = (activity * gradient).float().sum(1).unflatten(1, (-1, group)).sum(2)
                totals[module] = effect.abs().sum(0) + totals.get(module, 0)

            inputs[0].register_hook(add)

        return module.register_forward_pre_hook(before)

    hooks = []
    for layer in objective.network.encoder.encoder.layer:
        hooks.append(watch(layer.attention.output.dense, layer.attention.self.attention_head_size))
        hooks.append(watch(layer.output.dense, 1))
    devices = accelerator()
    objective.to(devices.device).eval()
    for examples in batches:
        with devices.autocast():
            loss = objective(send_to_device(collate(examples), devices.device))
        loss.backward()
    objective.zero_grad()
    objective.cpu()
    for hook in hooks:
        hook.remove()
    return {module: devices.reduce(total).cpu() for module, total in totals.items()}


def prune(objective: Objective, batches: Sequence[Sequence[Example]], heads: int, feed_forward: int) -> None:
    encoder = objective.network.encoder
    layers, config = encoder.encoder.layer, encoder.config
    if heads >= layers[0].attention.self.num_attention_heads and feed_forward >= config.intermediate_size:
        return
    importance = _importance(objective, batches)
    for index, layer in enumerate(layers):
        # Transformers names a head by its place in the unpruned layer.
        left = [
            head for head in range(config.num_attention_heads) if head not in layer.attention.pruned_heads
        ]
        ranked = importance[layer.attention.output.dense].argsort(descending=True)
        encoder.prune_heads({index: [left[place] for place in ranked[heads:].tolist()]})
        units: Any = torch.sort(importance[layer.output.dense].argsort(descending=True)[:feed_forward]).values
        layer.intermediate.dense = prune_linear_layer(layer.intermediate.dense, units, dim=0)
        layer.output.dense = prune_linear_layer(layer.output.dense, units, dim=1)
    config.intermediate_size = min(feed_forward, config.intermediate_size)
