"""From logits to calibrated probabilities: the last step of the graph."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from chalknote_distill.inference import each_logits
from chalknote_distill.losses import IDEA_TO_TOPIC, text_loss
from chalknote_distill.network import Logits, Network
from chalknote_distill.targets import EXCLUSIVE, HEADS, OUTPUTS, Example, collate

# A few dozen examples of a rare label should nudge its bias, not set it.
_PRIOR_STRENGTH = 1.0


def read_out(logits: Logits) -> tuple[Tensor, ...]:
    """One text's outputs, in the order of ``chalknote.model.Scores``."""
    text = logits.text[0]
    kind, facets, care, idea, standard, concepts = (
        part.softmax(-1) if head in EXCLUSIVE else part.sigmoid()
        for head, part in zip(HEADS, text.split([at.stop - at.start for at in HEADS.values()]), strict=True)
    )
    evidence = logits.evidence[0, 1:-1].sigmoid()
    return kind, facets, care, evidence, idea @ IDEA_TO_TOPIC, idea, standard, concepts, logits.embedding[0]


def calibrate(network: Network, examples: Sequence[Example]) -> None:
    """Fit a temperature for each head and a bias for each yes-or-no output, and fold them into the heads."""
    if not examples:
        return
    by_index = {index: out.text for index, out in each_logits(network, [example.ids for example in examples])}
    logits = torch.cat([by_index[index] for index in range(len(examples))])
    batch = collate(examples)
    # Only real labels count: not the gentle pull that other text has on the facets.
    batch["weight"] = batch["weight"].floor()
    head_of = torch.tensor([n for n, at in enumerate(HEADS.values()) for _ in range(at.start, at.stop)])
    biased = torch.tensor([head not in EXCLUSIVE for head in HEADS])[head_of]
    # Sets differ in how readily they give a label at all, so "none" gets a bias too.
    biased[[HEADS["idea"].stop - 1, HEADS["standard"].stop - 1]] = True
    log_scale, bias = nn.Parameter(torch.zeros(len(HEADS))), nn.Parameter(torch.zeros(OUTPUTS))
    optimizer = torch.optim.LBFGS([log_scale, bias], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        total = text_loss(logits * log_scale.exp()[head_of] + bias * biased, batch)
        total = total + _PRIOR_STRENGTH * (log_scale.square().sum() + bias.square().sum())
        total.backward()
        return total

    optimizer.step(loss)
    network.heads.rescale(log_scale.detach().exp()[head_of], bias.detach() * biased)
