import json
import shutil

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer

from chalknote import Annotator
from chalknote.bundle import DEFAULT_BUNDLE, GRAPH, TOKENIZER, read_bundle, write_manifest
from chalknote.tokens import Splitter
from chalknote_distill.adapt.corrections import add_shift
from chalknote_distill.calibration import read_out
from chalknote_distill.network import Network
from chalknote_distill.recipe import RECIPES, Recipe, read_recipe
from chalknote_distill.restore import restore
from chalknote_distill.run import Run
from chalknote_distill.soft_labels import _read_cache
from chalknote_distill.targets import OUTPUTS

RECIPE = """
name = "refined"
window = {window}

[student]
encoder = {bundle}
rounds = [
    {{ heads = 2, feed_forward = 32, epochs = 1, learning_rate = 1e-3 }},
    {{ heads = 2, feed_forward = 32, epochs = 1, learning_rate = 1e-3 }},
    {{ heads = 2, feed_forward = 32, epochs = 1, learning_rate = 1e-3, mend = ["care"], nudge = 0.1 }},
]

[export]
drift_limit = 0.2
"""


def refining(bundle, folder, window=32):
    path = folder / "refine.toml"
    path.write_text(RECIPE.format(bundle=json.dumps(str(bundle)), window=window))
    return path


@pytest.fixture(scope="module")
def refined(distill, finished, tmp_path_factory):
    """A run whose result has replaced the bundle that it started from."""
    folder = tmp_path_factory.mktemp("refined")
    bundle = shutil.copytree(finished / "out", folder / "model")
    distill("all", folder / "run", "-o", bundle, recipe=refining(bundle, folder))
    return folder


@pytest.mark.parametrize("text", ["I want to read more by June", "Why do we have seasons?", "see you at 3"])
def test_the_restored_network_scores_as_the_shipped_graph_does(text):
    tokens, (window,) = Annotator().score(text, [])
    ids = Splitter(Tokenizer.from_file(str(DEFAULT_BUNDLE / TOKENIZER))).frame(tokens.ids)
    with torch.no_grad():
        *outputs, _ = read_out(restore(DEFAULT_BUNDLE)(torch.tensor([ids])))
    for ours, theirs in zip(outputs, window.scores, strict=False):
        np.testing.assert_allclose(ours, theirs, atol=0.08)


def test_the_shipped_recipe_starts_from_the_shipped_bundle():
    assert read_recipe(RECIPES / "refine.toml", Recipe).student.bundle == read_bundle()


def test_earlier_rounds_teach_and_a_mending_round_adds_no_teacher(refined):
    teachers = {path.parent.name for path in (refined / "run").glob("*/soft")}
    assert teachers == {"start", "student-1"}


def test_the_card_compares_with_the_start_and_keeps_its_credits(refined, finished):
    card = (refined / "model" / "MODEL_CARD.md").read_text(encoding="utf-8")
    assert Annotator(refined / "model").manifest.name == "refined"
    assert "| Starting bundle | Student | **Student, int8** |" in card
    assert f"| the bundle `{read_bundle(finished / 'out').hash[:12]}` |" in card
    assert card.count("| Recombined from") == card.count("| Written by models") == 1


def test_a_bundle_teaches_beside_a_new_teacher(distill, finished, tiny_encoder, tmp_path):
    recipe = refining(finished / "out", tmp_path)
    teacher = f"name = 'new', encoder = {json.dumps(str(tiny_encoder))}, epochs = 1, learning_rate = 1e-3"
    table = f"teachers = [{{ {teacher} }}]\n[student]\nbundle_weight = 0.5"
    recipe.write_text(recipe.read_text().replace("[student]", table))
    distill("all", tmp_path / "run", "-o", tmp_path / "model", recipe=recipe)
    assert {path.parent.name for path in (tmp_path / "run").glob("*/soft")} == {"start", "teacher-new"}
    card = (tmp_path / "model" / "MODEL_CARD.md").read_text(encoding="utf-8")
    assert "| Starting bundle | Teacher new | Ensemble | Student |" in card
    assert "| Starting bundle | – | – | – | 0.5 |" in card


def with_goal_teacher(recipe, encoder, later_encoder):
    course = "epochs = 1, learning_rate = 1e-3"
    table = f"""teachers = [
        {{ name = "new", encoder = {json.dumps(str(encoder))}, {course} }},
        {{ name = "goals", encoder = {json.dumps(str(later_encoder))}, weight = 0, {course} }},
    ]
    [student]
    goal_teacher = "goals"
    recombined_goals = {{ "*" = 20 }}"""
    recipe.write_text(recipe.read_text().replace("[student]", table))
    return recipe


def test_a_goal_teacher_reads_the_goals_and_the_ensemble_the_rest(distill, finished, tiny_encoder, tmp_path):
    recipe = with_goal_teacher(refining(finished / "out", tmp_path), tiny_encoder, "new")
    run = Run(read_recipe(recipe, Recipe), tmp_path / "run")
    distill("all", run.folder, "-o", tmp_path / "model", recipe=recipe)
    ensemble, specialist = (run.folder / stage / "soft" for stage in ("teacher-new", "teacher-goals"))
    goals = {tuple(run.encoder(row).ids) for row in run.corpus.train if row.kind == "goal"}
    rest = {tuple(run.encoder(row).ids) for row in run.corpus.train if row.kind != "goal"}
    assert _read_cache(ensemble).keys() == rest
    assert _read_cache(specialist).keys() > goals
    assert (ensemble / "axes.pt").read_bytes() == (specialist / "axes.pt").read_bytes()
    card = (tmp_path / "model" / "MODEL_CARD.md").read_text(encoding="utf-8")
    assert card.count("| teaches goals |") == card.count("| Recombined from") == 1


def test_a_new_first_teacher_takes_the_axes_of_the_cached_goals(distill, finished, tiny_encoder, tmp_path):
    recipe, run = (
        with_goal_teacher(refining(finished / "out", tmp_path), tiny_encoder, "new"),
        tmp_path / "run",
    )
    for command in ("corpus", "teacher", "student"):
        distill(command, run, recipe=recipe)
    axes = (run / "teacher-goals" / "soft" / "axes.pt").read_bytes()
    later = '{ name = "later", encoder = "goals", epochs = 1, learning_rate = 1e-3 },\n    ]\n    [student]'
    text = recipe.read_text().replace('name = "new",', 'name = "new", weight = 0,')
    recipe.write_text(text.replace("]\n    [student]", later))
    distill("teacher", run, "later", recipe=recipe)
    distill("student", run, recipe=recipe)
    for stage in ("teacher-goals", "teacher-later"):
        assert (run / stage / "soft" / "axes.pt").read_bytes() == axes


def test_a_goal_teacher_must_be_a_pass_of_the_first_teacher(distill, finished, tiny_encoder, tmp_path):
    recipe = with_goal_teacher(refining(finished / "out", tmp_path), tiny_encoder, tiny_encoder)
    assert "goal_teacher must" in distill("corpus", tmp_path / "run", recipe=recipe, succeeds=False)


def test_the_first_teacher_may_go_on_from_the_goal_teacher(finished, tiny_encoder, tmp_path):
    recipe = with_goal_teacher(refining(finished / "out", tmp_path), tiny_encoder, "new")
    text = recipe.read_text().replace("weight = 0,", "").replace('name = "new",', 'name = "new", weight = 0,')
    recipe.write_text(text.replace('goal_teacher = "goals"', 'goal_teacher = "new"'))
    settings = read_recipe(recipe, Recipe)
    assert settings.pass_before(settings.ensemble[0]) == settings.goal_teacher


def test_falling_all_the_way_back_gives_the_starting_weights_unless_pruned(distill, finished, tmp_path):
    recipe, run = refining(finished / "out", tmp_path), tmp_path / "run"
    recipe.write_text(recipe.read_text().replace("nudge = 0.1", "fall_back = 1"))
    distill("corpus", run, recipe=recipe)
    distill("student", run, recipe=recipe)
    start, moved, back = (
        Network.load(run / s).heads.text.weight for s in ("start", "student-2", "student-3")
    )
    assert torch.allclose(back, start)
    assert not torch.allclose(moved, start)
    recipe.write_text(recipe.read_text().replace("feed_forward = 32", "feed_forward = 16"))
    assert "no round has pruned" in distill("student", run, recipe=recipe, succeeds=False)


def test_a_bundles_say_is_refused_where_no_teacher_shares_it(distill, finished, tmp_path):
    recipe = refining(finished / "out", tmp_path)
    recipe.write_text(recipe.read_text().replace("[student]", "[student]\nbundle_weight = 0.5"))
    assert "needs teachers" in distill("corpus", tmp_path / "run", recipe=recipe, succeeds=False)


def test_a_second_run_does_not_start_over_from_its_own_result(distill, refined):
    before = read_bundle(refined / "model").hash
    distill("all", refined / "run", "-o", refined / "model", recipe=refined / "refine.toml")
    assert read_bundle(refined / "model").hash == before


def test_a_corrected_bundle_is_refused_rather_than_losing_its_corrections(distill, finished, tmp_path):
    bundle = shutil.copytree(finished / "out", tmp_path / "model")
    manifest = read_bundle(bundle).manifest
    add_shift(bundle / GRAPH, torch.zeros(32, OUTPUTS), torch.ones(OUTPUTS))
    write_manifest(bundle, manifest)
    message = distill("corpus", tmp_path / "run", recipe=refining(bundle, tmp_path), succeeds=False)
    assert "skills or corrections" in message


def test_a_window_longer_than_the_bundles_is_refused(distill, finished, tmp_path):
    recipe = refining(finished / "out", tmp_path, window=64)
    assert "at most 32" in distill("corpus", tmp_path / "run", recipe=recipe, succeeds=False)
