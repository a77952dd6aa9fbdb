import shutil

import numpy as np
import torch

from chalknote import Annotator
from chalknote.model import Scores
from chalknote.runtime import open_session
from chalknote_distill import training
from chalknote_distill.calibration import read_out
from chalknote_distill.graph import export_float
from chalknote_distill.network import Network


def test_the_stages_make_a_bundle_that_the_annotator_runs(finished):
    annotator = Annotator(finished / "out")
    assert annotator.manifest.name == "tiny"
    assert annotator.annotate("I will swim " * 40, "goal")["goal"]["tip"]
    assert len(annotator.annotate("Why?", "question", ["a", "b"])["question"]["standards"]) == 3


def test_the_card_sets_every_network_side_by_side(finished):
    card = (finished / "out" / "MODEL_CARD.md").read_text(encoding="utf-8")
    assert (
        "| Teacher first | Teacher second | Ensemble | Student, no teacher | Student | **Student, int8** |"
        in card
    )
    assert "| Topic accuracy |" in card
    assert "| Expected calibration error: evidence |" in card
    assert str(finished.parent) not in card


def test_all_skips_what_is_done(distill, finished):
    weights = finished / "student-2" / "network.safetensors"
    before = weights.stat().st_mtime_ns
    assert "MODEL_CARD.md" in distill("all", finished)
    assert weights.stat().st_mtime_ns == before


def test_the_graph_computes_what_the_pruned_student_does(finished, tmp_path):
    network = Network.load(finished / "student-2")
    assert network.encoder.encoder.layer[0].attention.self.num_attention_heads == 2
    ids = [[2, 9, 30, 11, 50, 3]]
    with torch.no_grad():
        expected = read_out(network(torch.tensor(ids)))
    export_float(network, 34, tmp_path / "float.onnx")
    outputs = open_session(tmp_path / "float.onnx").run(Scores._fields, {"input_ids": np.array(ids)})
    for ours, theirs in zip(outputs, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4)


def test_a_killed_run_resumes_to_the_same_weights(distill, finished, tmp_path, monkeypatch):
    collate, batches = training.collate, []

    def dying(examples):
        batches.append(examples)
        if len(batches) == 4:
            raise KeyboardInterrupt
        return collate(examples)

    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(training, "collate", dying)
    distill("corpus", tmp_path)
    distill("teacher", tmp_path, "first", succeeds=False)
    distill("teacher", tmp_path, "first")
    assert [e.ids for e in batches[4]] == [e.ids for e in batches[3]]
    weights = "teacher-first/network.safetensors"
    assert (tmp_path / weights).read_bytes() == (finished / weights).read_bytes()


def test_export_fails_when_int8_drifts(distill, finished, tmp_path, monkeypatch):
    folder = shutil.copytree(finished, tmp_path / "run", ignore=shutil.ignore_patterns("export"))
    monkeypatch.setattr("chalknote_distill.export.drift", lambda *_: 0.5)
    assert "the limit is 20.0%" in distill("export", folder, succeeds=False)
    assert not (folder / "export" / "bundle").exists()


def test_a_stage_out_of_order_names_the_one_to_run(distill, tmp_path):
    assert "chalknote-distill corpus" in distill("teacher", tmp_path, succeeds=False)


def test_a_missing_teacher_is_named_before_any_student_is_built(distill, tmp_path):
    distill("corpus", tmp_path)
    assert "chalknote-distill teacher" in distill("student", tmp_path, succeeds=False)
    assert not (tmp_path / "start").exists()


def test_a_misspelt_setting_is_an_error(distill, tiny_recipe, tmp_path):
    recipe = tmp_path / "bad.toml"
    recipe.write_text(tiny_recipe.read_text().replace("frozen_layers", "frozen"))
    assert "unknown field `frozen`" in distill("corpus", tmp_path, recipe=recipe, succeeds=False)
