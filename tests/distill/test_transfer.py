from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from chalknote_distill.graft import Grafter, reask
from chalknote_distill.noise import Noiser
from chalknote_distill.recipe import Course, Noise
from chalknote_distill.recombine import Recombiner, goals_by_source, new_rows, questions_by_source
from chalknote_distill.rows import Row


def question(text, topic, *choices):
    return Row(id=text, text=text, kind="question", topic=topic, concepts=[], choices=list(choices))


ROWS = [
    Row(id="a", text="I will learn to swim by June", kind="goal"),
    Row(id="b", text="we hope to paint the fence", kind="goal"),
    question("Plants need the sun for", "LS1", "food", "shade"),
    question("Frogs use the pond as", "LS1", "home", "fuel"),
    question("Magnets pull the nail with", "PS2", "force", "glue"),
    question("Brakes slow the bike through", "PS2", "friction", "light"),
]


def recombined(rows, count, seed=0):
    return new_rows(Recombiner(rows, Noiser(rows, Noise()), seed).rows(count), rows)


def test_crossing_joins_rows_at_a_shared_word_and_a_stems_end_keeps_its_choices():
    grafter = Grafter(ROWS[2:4], Random(0))
    made = {(row.text, *row.choices) for row in (grafter.cross(ROWS[2]) for _ in range(100))}
    assert made == {("Plants need the sun for", "food", "shade"), ("Plants need the pond as", "home", "fuel")}


def test_questions_borrow_only_within_their_topic():
    made = [set(row.text.split()) for row in recombined(ROWS[2:], 300)]
    life, forces = {"Plants", "sun", "Frogs", "pond"}, {"Magnets", "nail", "Brakes", "bike"}
    assert any(words & life for words in made)
    assert any(words & forces for words in made)
    assert not any(words & life and words & forces for words in made)


def test_reasking_keeps_one_questions_setting_and_takes_anothers_task():
    scene = question("A pond dries up. It is 2.5 m deep. Why?", "LS2", "heat", "frost")
    made = reask(scene, question("Foxes leave. What changes next?", "LS2", "more voles", "less grass"))
    assert made.text == "A pond dries up. It is 2.5 m deep. What changes next?"
    assert made.choices == ["more voles", "less grass"]


def test_each_named_source_is_recombined_alone_and_a_new_source_changes_no_others_rows():
    exam = [replace(row, source="exam") for row in ROWS[2:4]]
    quiz = [replace(row, source="quiz-new", topic="LS1") for row in ROWS[4:]]
    counts = {"quiz-*": 50, "*": 30}
    alone, together = (list(questions_by_source(rows, counts, 0)) for rows in (exam, exam + quiz))
    assert (len(alone), together[50:]) == (30, alone)
    assert not any({"Plants", "sun", "Frogs", "pond"} & set(row.text.split()) for row in together[:50])


def test_goals_are_recombined_from_the_goals_of_the_named_sources_alone():
    rows = [*(replace(row, source="class") for row in ROWS), Row(id="c", text="try to knit", kind="goal")]
    made = list(goals_by_source(rows, {"class": 200, "absent": 9}, Noiser(rows, Noise()), 0))
    assert len(made) == 200
    assert "I will learn to paint the fence" in {row.text for row in made}
    assert not any({"knit", "Plants", "Magnets"} & set(row.text.split()) for row in made)


@given(st.integers())
def test_gaps_keep_a_questions_tags_and_every_choice(seed):
    row = Noiser(ROWS, Noise(typos=0, stem_only=0, gaps=1))(ROWS[2], Random(seed))
    assert (row.topic, row.concepts, sorted(row.choices)) == ("LS1", [], ["food", "shade"])
    assert row.text
    assert set(row.text.split()) <= set(ROWS[2].text.split())


def test_asking_for_more_rows_keeps_the_first_ones_and_so_the_teachers_cache():
    few, many = recombined(ROWS, 40), recombined(ROWS, 200)
    assert 0 < len(few) < len(many)
    assert many[: len(few)] == few


@given(st.lists(st.sampled_from(ROWS), max_size=6), st.text(min_size=1).filter(str.strip), st.integers())
def test_recombined_rows_are_new_and_carry_no_label(rows, other_text, seed):
    rows = [*rows, Row(id="o", text=other_text, kind="other")]
    made = recombined(rows, 30, seed)
    whole = {(row.text, *row.choices) for row in made}
    assert len(whole) == len(made)
    assert all(row.text for row in made)
    assert not whole & {known for row in rows for known in ((row.text,), (row.text, *row.choices))}
    assert all(row == Row(id=row.id, source="recombined", text=row.text, choices=row.choices) for row in made)


def test_a_course_reads_each_source_as_often_as_it_says():
    course, random = Course(epochs=2, learning_rate=1, drill={"rare": 2.5}, review=0.25), Random(0)
    rare, rest = ([course.readings(source, random) for _ in range(2000)] for source in ("rare", "rest"))
    assert (set(rare), set(rest)) == ({2, 3}, {0, 1})
    assert 2 * sum(rare + rest) == pytest.approx(course.rows_read({"rare": 2000, "rest": 2000}), rel=0.03)


def test_a_drill_names_sources_by_pattern_and_an_exact_name_wins():
    course = Course(epochs=1, learning_rate=1, drill={"quiz-*": 2, "*-hard": 3, "quiz-old": 0})
    sources = ("quiz-new", "quiz-hard", "exam-hard", "quiz-old", "exam")
    assert [course.readings(source, Random(0)) for source in sources] == [2, 2, 3, 0, 1]
