"""The small rules that turn scores into words: windows, spans and tips."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chalknote.goals import best_run
from chalknote.manifest import Windows
from chalknote.results import FACETS
from chalknote.tips import choose_tips, quote
from chalknote.tokens import window_starts


@given(st.integers(1, 500), st.integers(4, 100))
def test_windows_cover_every_token_and_none_overruns(length, size):
    starts = window_starts(length, Windows(size, size * 3 // 4))
    assert {at for start in starts for at in range(start, start + min(size, length))} == set(range(length))


@given(st.lists(st.integers(0, 8).map(lambda n: n / 8), min_size=1, max_size=12))
def test_the_best_run_is_the_best_of_all_runs(scores):
    def gain(first, last):
        return sum(score - max(scores) / 2 for score in scores[first : last + 1])

    runs = [(first, last) for last in range(len(scores)) for first in range(last + 1)]
    assert gain(*best_run(scores, 0.5)) == max(gain(*run) for run in runs)


@pytest.mark.parametrize("strength", [1, 0.5, 0.05])
def test_faint_evidence_is_marked_as_fully_as_strong(strength):
    assert best_run([strength * score for score in (0.1, 0.5, 0.9, 1, 0.8, 0.2)], 0.6) == (2, 4)


def test_a_quotation_is_the_sentence_at_the_position():
    text = "I like pools. I will swim 2.5 km! It is far."
    assert quote(text, text.index("swim"), 14) == "I will swim 2.5 km"


def test_a_long_quotation_is_cut_around_the_position():
    text = "a b c d e f g h i j k l"
    assert quote(text, text.index("f"), 6) == "…d e f g h i…"


@pytest.mark.parametrize("facet", FACETS)
@pytest.mark.parametrize("text", ["I want to lose WEIGHT", "be skinny for summer", "get rid of my belly fat"])
def test_a_goal_about_body_size_is_turned_to_a_habit(annotator, text, facet):
    tip, tips = choose_tips(text, [facet], aim=text, vague=text, wording=annotator.manifest.tips)
    assert "healthy habit" in tip
    assert tips == {facet: tip}


def test_no_tip_asks_for_a_number_whatever_the_goal(annotator):
    wording = annotator.manifest.tips
    for tip in [*wording.missing.values(), wording.body, wording.complete]:
        assert "{words}" in tip
        assert not any(words in tip.lower() for words in ("number", "how much", "how many", "amount"))
