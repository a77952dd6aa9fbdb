"""Moving the default labels towards a school's judgement, with the encoder left as it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import onnx
import torch
from msgspec import UNSET
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from chalknote.annotator import Annotator
from chalknote.errors import ChalknoteError
from chalknote.results import FACETS, KINDS
from chalknote_distill.corpus import OWN_CORPUS
from chalknote_distill.losses import probabilities, text_loss
from chalknote_distill.rows import Row, parse_row, read_objects
from chalknote_distill.scheme import CONCEPTS, LABELS
from chalknote_distill.targets import EXCLUSIVE, HEADS, OUTPUTS, text_targets

#: Rows of the project's corpus on which the model is held to its old answers.
_REHEARSED = 3000
#: What such a row counts for beside a correction. A head that picks one label of many gives way more easily.
_HOLD = torch.cat(
    [torch.full([at.stop - at.start], 0.5 if head in EXCLUSIVE else 0.1) for head, at in HEADS.items()]
)
#: The rows most like a correction are let go, because the school would judge them its own way too.
_RELEASED = 30
#: The variance of the prior on each weight.
_FREEDOM = 1000.0
_BIAS = "heads.text.bias"
#: Begins the name of everything that corrections add to a graph.
SHIFT_PREFIX = "school"


def disputed(annotator: Annotator, row: Row) -> list[int]:
    """The outputs on which a row disagrees with the model. Care is left out: no file may weaken it."""
    outputs: list[int] = []

    def dispute(head: str, differing: Sequence[bool]) -> None:
        own = range(OUTPUTS)[HEADS[head]]
        whole = head in EXCLUSIVE and any(differing)
        outputs.extend(own if whole else [at for at, differs in zip(own, differing, strict=False) if differs])

    if row.kind in KINDS:
        dispute("kind", [annotator.annotate(row.text, "auto", row.choices)["kind"] != row.kind])
    if None not in row.facets and (goal := annotator.annotate(row.text, "goal")["goal"]) and not goal["care"]:
        dispute("facets", [goal[facet]["met"] != getattr(row, facet) for facet in FACETS])
    if row.is_question and (question := annotator.annotate(row.text, "question", row.choices)["question"]):
        idea = question["idea"]["code"] if question["idea"] else None
        dispute("idea", [row.idea not in (UNSET, idea)])
        dispute("standard", [row.standard not in (UNSET, question["standard"])])
        if row.concepts is not None:
            found = [concept["code"] for concept in question["concepts"]]
            dispute("concepts", [(concept in found) != (concept in row.concepts) for concept in CONCEPTS])
    return outputs


def _read(annotator: Annotator, rows: Sequence[Row]) -> tuple[Tensor, Tensor]:
    """Each row's embedding, and the logits that the model gives it now."""
    embeddings, logits = [], []
    for row in tqdm(rows, "Reading", delay=2, leave=False, disable=None):
        windows = annotator.score(row.text, row.choices)[1]
        scores = min(windows, key=lambda window: window.scores.kind[KINDS.index("other")]).scores
        parts = {head: torch.from_numpy(getattr(scores, head)).clamp(1e-12) for head in HEADS}
        logits.append(
            torch.cat([p.log() if head in EXCLUSIVE else p.logit(1e-7) for head, p in parts.items()])
        )
        embeddings.append(torch.from_numpy(scores.embedding))
    return torch.stack(embeddings), torch.stack(logits)


@dataclass
class Rehearsal:
    """The model's present answers on a sample of its own corpus."""

    embeddings: Tensor
    logits: Tensor
    #: Which outputs mean something for each row: a goal's topic, say, doesn't.
    weight: Tensor

    @classmethod
    def of(cls, annotator: Annotator) -> "Rehearsal":
        corpus = [line for path in sorted(OWN_CORPUS.glob("train/*.jsonl")) for line in read_objects(path)]
        sample = Random(0).sample(corpus, _REHEARSED)
        rows = [parse_row(fields, place, labelled=True) for place, fields in sample]
        weight = torch.from_numpy(np.stack([text_targets(row)[1] for row in rows]))
        return cls(*_read(annotator, rows), weight)


def fit_shift(annotator: Annotator, rows: Sequence[Row], rehearsal: Rehearsal) -> tuple[Tensor, Tensor]:
    """A weight and a bias whose product with the embedding is added to the logits."""
    embeddings, logits = _read(annotator, rows)
    target, weight = (torch.from_numpy(np.stack(part)) for part in zip(*map(text_targets, rows), strict=True))
    centre = rehearsal.embeddings.mean(0)
    # The embedding varies mostly along what the model already tells apart. Evening out its directions
    # lets a correction hold on to the finer ones.
    _, spread, directions = torch.linalg.svd(rehearsal.embeddings - centre, full_matrices=False)
    spread = spread.square() / len(rehearsal.embeddings)
    whitening = directions.T / ((spread + spread.mean()) * len(spread)).sqrt()
    own, others = ((part - centre) @ whitening for part in (embeddings, rehearsal.embeddings))

    held, free = rehearsal.weight * _HOLD, torch.zeros(OUTPUTS)
    likeness = functional.normalize(own) @ functional.normalize(others).T
    for row, nearest in zip(rows, likeness.topk(min(_RELEASED, len(others))).indices, strict=True):
        outputs = torch.tensor(disputed(annotator, row), dtype=torch.long)
        held[nearest[:, None], outputs], free[outputs] = 0, 1
    batch = {
        "target": torch.cat([target, probabilities(rehearsal.logits)]),
        "weight": torch.cat([weight.floor(), held]),
    }
    features, before = torch.cat([own, others]), torch.cat([logits, rehearsal.logits])
    shift = torch.zeros(features.shape[1], OUTPUTS, requires_grad=True)
    optimizer = torch.optim.LBFGS([shift], max_iter=60, history_size=10, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        total = text_loss(before + features @ shift * free, batch) + shift.square().sum() / (2 * _FREEDOM)
        total.backward()
        return total

    optimizer.step(loss)
    change = whitening @ shift.detach()
    return change, -centre @ change


def add_shift(graph: Path, weight: Tensor, bias: Tensor) -> None:
    """Add to the bias of the graph's text heads. Where the shift is zero, scores stay as they were."""
    model = onnx.load(graph)
    nodes = model.graph.node
    place, head = next((at, node) for at, node in enumerate(nodes) if _BIAS in node.input)
    pooled = next(node.input[0] for node in nodes if "embedding" in node.output)
    weights, biases, shift, total = (
        f"{SHIFT_PREFIX}{len(nodes)}.{part}" for part in ("weight", "bias", "shift", "sum")
    )
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(value.numpy(), name)
        for name, value in ((weights, weight), (biases, bias))
    )
    head.input[list(head.input).index(_BIAS)] = total
    nodes.insert(place, onnx.helper.make_node("Add", [_BIAS, shift], [total]))
    nodes.insert(place, onnx.helper.make_node("Gemm", [pooled, weights, biases], [shift]))
    onnx.save(model, graph)


def correct(annotator: Annotator, rows: Sequence[Row], graph: Path) -> None:
    """Change ``graph``, a copy of the annotator's."""
    for level in ("ideas", "standards", "concepts"):
        own, known = (getattr(labels, level) for labels in (annotator.manifest.labels, LABELS))
        if [label.code for label in own] != [label.code for label in known]:
            raise ChalknoteError(f"This model has other {level} than this release, so it can’t be corrected.")
    add_shift(graph, *fit_shift(annotator, rows, Rehearsal.of(annotator)))
