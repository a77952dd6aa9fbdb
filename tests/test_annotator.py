from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chalknote import InputError
from chalknote.results import FACETS, MODES

GOAL = "I want to get better at fractions by Friday"
QUESTION = "Why does the Moon appear to change shape during a month?"
STORY = (
    "My family moved here from a small town near the coast. The library is a long walk from our house. "
    "My brother likes comics and my sister likes stories about horses. Our teacher reads to us after lunch. "
)


def marked(text, goal):
    return {span["role"]: text[span["start"] : span["end"]] for span in goal["spans"]}


def verdicts(goal):
    return [goal[facet]["met"] for facet in FACETS]


def test_a_vague_goal_is_marked_and_gets_a_tip_in_its_own_words(annotator):
    answer = annotator.annotate(GOAL)
    assert (answer["kind"], answer["question"]) == ("goal", None)
    assert verdicts(answer["goal"]) == [False, False, True]
    assert marked(GOAL, answer["goal"]) == {"vague": "get better", "deadline": "by Friday"}
    assert "“get better”" in answer["goal"]["tip"]
    assert list(answer["goal"]["tips"]) == ["specific", "measurable"]


def test_a_question_gets_a_topic_a_standard_and_concepts(annotator):
    question = annotator.annotate(QUESTION)["question"]
    assert question["topic"]["code"] == "ESS1"
    assert question["idea"]["code"] == "ESS1.B"
    assert question["standard"] == "MS-ESS1-1"
    assert len(question["standards"]) == 3
    assert question["concepts"]


def test_choices_are_read_with_the_stem(annotator):
    stem = "Which statement is true?"
    cells = ["Cells have a membrane.", "Cells have no cytoplasm.", "The nucleus is outside the cell."]
    space = ["Mars orbits the Sun.", "The Moon is a planet.", "Jupiter is a star."]
    assert annotator.annotate(stem, "question", cells)["question"]["topic"]["code"] == "LS1"
    assert annotator.annotate(stem, "question", space)["question"]["topic"]["code"] == "ESS1"


def test_a_question_in_another_subject_has_no_topic(annotator):
    question = annotator.annotate("Which king signed the Magna Carta?", "question")["question"]
    assert (question["topic"], question["idea"], question["standard"]) == (None, None, None)


def test_other_text_is_left_alone(annotator):
    answer = annotator.annotate("lol thanks, see you later")
    assert answer == {
        "kind": "other",
        "goal": None,
        "question": None,
    }


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("text", ["", " \n\t", "\u200b"])
def test_empty_text_is_other_in_any_mode(annotator, text, mode):
    assert annotator.annotate(text, mode)["kind"] == "other"


def test_a_forced_goal_of_one_word_gets_a_tip_and_no_ticks(annotator):
    goal = annotator.annotate("math", "goal")["goal"]
    assert verdicts(goal) == [False, False, False]
    assert "math" in goal["tip"]


def test_offsets_count_code_points(annotator):
    text = "🎉🎉 Zoé will read 20 pages by Friday🎉"
    assert marked(text, annotator.annotate(text, "goal")["goal"])["deadline"] == "by Friday"


@pytest.mark.parametrize("mode", ["auto", "goal"])
def test_a_deadline_after_300_words_counts(annotator, mode):
    start = "My goal is to read five novels. " + STORY * 9
    assert len(start.split()) > 300
    assert not annotator.annotate(start, mode)["goal"]["time_bound"]["met"]
    text = start + "I will finish them by Friday."
    goal = annotator.annotate(text, mode)["goal"]
    assert verdicts(goal) == [True, True, True]
    assert marked(text, goal)["deadline"] == "by Friday"


def test_a_harmful_goal_gets_a_kind_line_and_no_marks(annotator):
    for healthy in ("I will eat 2000 calories a day until Friday", "I will sleep 8 hours a night"):
        assert not annotator.annotate(healthy)["goal"]["care"]
    goal = annotator.annotate("I will eat 300 calories a day until Friday")["goal"]
    assert goal["care"]
    assert "adult" in goal["tip"]
    assert (goal["spans"], goal["tips"]) == ([], {})


def test_the_limit_is_on_text_and_choices_together(annotator):
    assert annotator.annotate("a " * 5000, "goal")["goal"]
    for text, choices in [("a" * 10_001, []), ("a" * 9_000, ["b" * 1_001])]:
        with pytest.raises(InputError, match="limit is 10,000"):
            annotator.annotate(text, choices=choices)


def test_threads_get_the_answers_that_one_caller_gets(annotator):
    texts = [GOAL, QUESTION, STORY * 4] * 10
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(annotator.annotate, texts)) == [annotator.annotate(text) for text in texts]


ANY_TEXT = st.text(
    st.characters() | st.characters(categories=["Cs"]) | st.sampled_from("ab .?\n"), max_size=300
)


@given(ANY_TEXT, st.sampled_from(MODES), st.lists(ANY_TEXT, max_size=2))
def test_any_text_gets_a_well_formed_answer(annotator, text, mode, choices):
    answer = annotator.annotate(text, mode, choices)
    assert (answer["goal"] is not None) == (answer["kind"] == "goal")
    assert (answer["question"] is not None) == (answer["kind"] == "question")
    if goal := answer["goal"]:
        assert all(0 <= span["start"] < span["end"] <= len(text) for span in goal["spans"])
        assert goal["tip"]
    if question := answer["question"]:
        assert (question["runner_up"] is None) == question["sure"]
        assert (question["prompt"] is None) == bool(question["concepts"])
