"""The export stage: the student as a bundle, calibrated, quantized and with its thresholds tuned."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from chalknote.annotator import Annotator, Pipeline
from chalknote.bundle import GRAPH, TOKENIZER, write_manifest
from chalknote.errors import ChalknoteError
from chalknote.model import Scores
from chalknote_distill.graph import export_float, quantize
from chalknote_distill.pipelines import calibrated, pipeline, precomputed, untuned_manifest
from chalknote_distill.rows import Row
from chalknote_distill.run import Run
from chalknote_distill.student import student_stage
from chalknote_distill.thresholds import tune

BUNDLE = "bundle"


def _decisions(row: Row, scores: Scores) -> list[int]:
    if row.is_question:
        return [int(scores.kind.argmax()), int(scores.topic.argmax()), int(scores.standard.argmax())]
    return [int(scores.kind.argmax()), *(scores.facets >= 0.5).tolist()]


def drift(reference: Pipeline, quantized: Pipeline, rows: Sequence[Row]) -> float:
    """The share of kinds, facets, topics and standards on which two models differ."""
    first, second = (
        [
            decision
            for row in rows
            for window in model.score(row.text, row.choices)[1]
            for decision in _decisions(row, window.scores)
        ]
        for model in (reference, quantized)
    )
    return float(np.mean(np.not_equal(first, second)))


def export_bundle(run: Run) -> Path:
    rows, stage = run.corpus.calibration, student_stage(run)
    if not rows:
        raise ChalknoteError("Export needs evaluation rows to calibrate on. Add a dev folder with --data.")

    def work(folder: Path) -> None:
        network = calibrated(run, stage, "student")
        export_float(network, run.recipe.window + 2, folder / "float.onnx")
        # Built aside, so that a graph which fails the drift check is never left where a bundle belongs.
        candidate = folder / "candidate"
        candidate.mkdir(exist_ok=True)
        quantize(folder / "float.onnx").replace(candidate / GRAPH)
        shutil.copy(run.folder / "vocabulary" / TOKENIZER, candidate)
        write_manifest(candidate, untuned_manifest(run))
        quantized = Annotator(candidate)
        changed = drift(pipeline(run, precomputed(run, network, rows, exact=True)), quantized, rows)
        limit = run.recipe.export.drift_limit
        if changed > limit:
            raise ChalknoteError(
                f"int8 changes {changed:.1%} of the float student's decisions; the limit is {limit:.1%}."
            )
        (folder / "drift").write_text(str(changed))
        tune(quantized, rows)
        write_manifest(candidate, quantized.manifest)
        shutil.rmtree(folder / BUNDLE, ignore_errors=True)
        candidate.replace(folder / BUNDLE)

    inputs = (run.stamp(stage, "student"), rows, run.recipe.export, untuned_manifest(run))
    return run.stage("export", inputs, work) / BUNDLE
