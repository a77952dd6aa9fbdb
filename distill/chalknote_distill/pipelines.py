"""Networks behind the shipped annotator's own code, so that they are all judged as users would meet them."""

from collections.abc import Sequence

import numpy as np

from chalknote.annotator import Pipeline
from chalknote.manifest import FORMAT, Manifest, Thresholds, Windows
from chalknote.model import Model, Scores
from chalknote.results import FACETS
from chalknote.tokens import window_starts
from chalknote_distill.calibration import calibrate, read_out
from chalknote_distill.inference import each_logits
from chalknote_distill.network import Network
from chalknote_distill.rows import Row
from chalknote_distill.run import Run
from chalknote_distill.scheme import CONCEPTS, LABELS, TIPS
from chalknote_distill.soft_labels import Ids

MAX_CHARACTERS = 10_000


def untuned_manifest(run: Run) -> Manifest:
    size = run.recipe.window
    thresholds = Thresholds(
        goal=0.5,
        question=0.5,
        goal_window=0.2,
        facets=dict.fromkeys(FACETS, 0.5),
        care=0.5,
        evidence=0.6,
        concepts=[0.5] * len(CONCEPTS),
        sure_facet=0.7,
        sure_topic=0.9,
    )
    return Manifest(
        FORMAT, run.recipe.name, {}, MAX_CHARACTERS, Windows(size, size * 3 // 4), LABELS, thresholds, TIPS
    )


def pipeline(run: Run, model: Model) -> Pipeline:
    return Pipeline(untuned_manifest(run), run.tokenizer, model)


def calibrated(run: Run, stage: str, command: str) -> Network:
    network = Network.load(run.finished(stage, command))
    calibrate(network, [run.encoder(row) for row in run.corpus.calibration])
    return network


def precomputed(run: Run, network: Network, rows: Sequence[Row], *, exact: bool = False) -> Model:
    """A network's scores for these rows, with and without their choices, worked out in batches."""
    splitter, cut = run.encoder.splitter, untuned_manifest(run).windows
    windows: set[Ids] = set()
    for row in rows:
        for ids in (splitter.split(row.text, row.choices).ids, splitter.split(row.text).ids):
            starts = window_starts(len(ids), cut)
            windows.update(tuple(splitter.frame(ids[start : start + cut.size])) for start in starts)
    ordered = sorted(windows)
    scores = {
        ordered[index]: Scores(*(part.numpy() for part in read_out(logits)))
        for index, logits in each_logits(network, ordered, exact=exact)
    }
    return lambda ids: scores[tuple(ids)]


def averaged(models: Sequence[Model], weights: Sequence[float]) -> Model:
    def score(ids: list[int]) -> Scores:
        *outputs, embeddings = zip(*(model(ids) for model in models), strict=True)
        return Scores._make([*(np.average(output, 0, weights) for output in outputs), embeddings[0]])

    return score
