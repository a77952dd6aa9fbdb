import numpy as np
import pytest
from msgspec.structs import replace

from chalknote.errors import ChalknoteError
from chalknote_distill.corpus import Corpus
from chalknote_distill.hard_questions import is_easy, thinned
from chalknote_distill.prepare import prepare
from chalknote_distill.recipe import RECIPES, Recipe, read_recipe
from chalknote_distill.rows import Row
from chalknote_distill.run import Run
from chalknote_distill.targets import HEADS, OUTPUTS

SUM = Row(
    id="sum",
    text="A cart rolls 12 m in 4 s. Calculate its average speed.",
    choices=["3 m/s", "8 m/s", "16 m/s", "48 m/s"],
    kind="question",
    concepts=["scale"],
)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A run that starts from the shipped bundle."""
    run = Run(read_recipe(RECIPES / "refine.toml", Recipe), tmp_path_factory.mktemp("hard"))
    prepare(run, Corpus([SUM], [], []))
    return run


@pytest.mark.parametrize(
    ("labels", "scale", "question", "easy"),
    [
        ({}, 0.97, 1, True),
        ({}, 0.7, 1, False),
        ({}, 0.02, 1, False),
        ({"disputed": ["patterns"]}, 0.97, 1, False),
        ({"concepts": None}, 0.02, 1, True),
        ({"concepts": None}, 0.3, 1, False),
        ({"concepts": None}, 0.02, 0, False),
    ],
)
def test_an_easy_question_is_one_that_the_scores_are_sure_and_right_about(run, labels, scale, question, easy):
    scores = np.zeros(OUTPUTS, np.float32)
    scores[HEADS["kind"]] = [1 - question, question, 0]
    scores[HEADS["concepts"]] = [0, 0, scale, 0, 0, 0, 0]
    assert is_easy(run.encoder(replace(SUM, **labels)), scores) == easy


def test_only_easy_questions_are_left_out(run):
    mislabelled = replace(SUM, concepts=["systems"])
    unlabelled_goal = Row(id="goal", text="I will read 20 pages by Friday")
    chat = Row(id="chat", text="see you at lunch", kind="other")
    assert thinned(run, [SUM, mislabelled, unlabelled_goal, chat], 0) == [mislabelled, unlabelled_goal, chat]


def test_more_rows_leave_the_choice_among_the_old_ones_alone(run):
    sums = [replace(SUM, text=SUM.text.replace("12", str(metres))) for metres in range(20, 60)]
    kept = thinned(run, sums[20:], 0.5)
    assert 0 < len(kept) < 20
    assert thinned(run, sums, 0.5)[-len(kept) :] == kept


def test_a_recipe_with_no_starting_bundle_cannot_tell_easy_questions(tmp_path):
    recipe = tmp_path / "recipe.toml"
    text = (RECIPES / "default.toml").read_text()
    recipe.write_text(text.replace("[student]", "[student]\neasy_questions = 0.5"))
    with pytest.raises(ChalknoteError, match="starts from a bundle"):
        read_recipe(recipe, Recipe)
