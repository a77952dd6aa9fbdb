import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from chalknote import Annotator
from chalknote.bundle import DEFAULT_BUNDLE
from chalknote_distill.adapt import corrections, head
from chalknote_distill.adapt.checking import held_out_choices, report
from chalknote_distill.adapt.questions import Question
from chalknote_distill.adapt.reader import Reader
from chalknote_distill.adapt.sheet import read_sheet
from chalknote_distill.cli import main

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
SHEET, LABELLED = EXAMPLES / "maths-skills.csv", EXAMPLES / "maths-labelled.csv"
MOON = "Why does the Moon appear to change shape during a month?"
GOAL = "I will practise the piano every day."


@pytest.fixture(scope="module")
def adapt(tiny_encoder):
    def invoke(*arguments, succeeds=True):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(corrections, "_REHEARSED", 200)
            words = map(str, ["adapt", "--encoder", tiny_encoder, *arguments])
            result = CliRunner().invoke(main, list(words), catch_exceptions=False)
        assert (result.exit_code == 0) == succeeds, result.output
        return result.output

    return invoke


@pytest.fixture(scope="module")
def maths(adapt, tmp_path_factory):
    folder = tmp_path_factory.mktemp("maths")
    return folder, adapt(SHEET, "--labelled", LABELLED, "--name", "Maths", "-o", folder)


@pytest.fixture(scope="module")
def reader(tiny_encoder, tmp_path_factory):
    return Reader(str(tiny_encoder), tmp_path_factory.mktemp("reader"))


def saved(path, *rows):
    path.write_text("".join(json.dumps({"format": 1, "source": "corrections"} | row) + "\n" for row in rows))
    return path


def skills_of(annotator, text):
    return annotator.annotate(text, "question")["question"]["skills"]


def test_descriptions_alone_give_skills(adapt, tmp_path):
    assert "accuracy is unknown" in adapt(SHEET, "-o", tmp_path)
    annotator = Annotator(tmp_path)
    for skill in read_sheet(SHEET):
        best = skills_of(annotator, skill.whole)[0]
        assert (best["scheme"], best["code"], best["name"]) == ("maths-skills", skill.code, skill.name)


def test_labels_are_learnt_and_reported_for_each_skill(maths):
    folder, output = maths
    assert skills_of(Annotator(folder), "What is 2/3 + 1/6?")[0]["code"] == "NUM.1"
    assert "Cross-validated accuracy on 40 labelled questions" in output
    assert output.count("Label 3 more") == 8
    card = (folder / "MODEL_CARD.md").read_text(encoding="utf-8")
    assert "| DAT.2 | 5 |" in card
    assert str(folder.parent) not in card


def test_skills_leave_everything_else_as_it_was(maths, annotator):
    adapted = Annotator(maths[0])
    assert adapted.annotate(GOAL) == annotator.annotate(GOAL)
    assert adapted.annotate(MOON)["question"] | {"skills": []} == annotator.annotate(MOON)["question"]


def test_the_graph_computes_what_was_fitted(reader, tmp_path):
    from chalknote.model import load_graph
    from chalknote.skills import skill_windows
    from chalknote.tokens import Splitter
    from chalknote_distill.adapt.reader import WINDOWS

    skills = read_sheet(SHEET)
    likeness, text = head.Likeness(reader, skills), "what is the the goal 7 7 7?"
    features = reader.read([Question(text), Question("which 42")])
    prior = likeness.logits(features)
    lesson = head.learn(features, prior, head.targets([(1,), ()], len(skills)))
    head.write_graph(reader, likeness, lesson, tmp_path / "skills.onnx")
    [ids] = skill_windows(Splitter(reader.tokenizer), WINDOWS, text, ())
    expected = np.exp((prior + lesson.logits(features))[0])
    [scores] = load_graph(tmp_path / "skills.onnx", ["skills"])(ids)
    np.testing.assert_allclose(scores, expected / expected.sum(), atol=1e-4)


def test_cross_validation_never_sees_the_label_that_it_scores(reader):
    random = np.random.default_rng(0)
    features = reader.read([Question("".join(random.choice(list("abcdefghij "), 12))) for _ in range(80)])
    wanted = head.targets([(int(label),) for label in random.integers(8, size=80)], 8)
    choices = held_out_choices(features, np.zeros_like(wanted), wanted)
    assert wanted[range(80), choices].mean() < 0.3


def test_unlabelled_questions_draw_a_skill_towards_them(reader):
    likeness = head.Likeness(reader, read_sheet(SHEET))
    features = reader.read([Question(f"{n} / {n + 1}") for n in range(20)])
    before = likeness.logits(features).max(1).mean()
    likeness.settle(features.meaning)
    assert likeness.logits(features).max(1).mean() > before


def test_the_report_names_the_skill_that_another_is_taken_for():
    skills = read_sheet(SHEET)[:3]
    lines = report(skills, head.targets([(0,)] * 8 + [(1,)] * 8, 3), [0] * 12 + [1] * 4).splitlines()
    assert [line.split("|")[-2].strip() for line in lines[-3:]] == [
        "",
        "Label more: it is taken for NUM.1",
        "Label 8 more",
    ]


def test_corrections_change_their_own_labels_and_no_others(adapt, maths, annotator, tmp_path):
    goal = annotator.annotate(GOAL, "goal")["goal"]
    facets = {facet: goal[facet]["met"] for facet in ("specific", "measurable", "time_bound")}
    rows = saved(
        tmp_path / "corrections.jsonl",
        {"text": GOAL, "kind": "goal", **facets, "time_bound": not facets["time_bound"], "care": False},
        {"text": MOON, "kind": "question", "topic": "PS4", "idea": "PS4.B"},
        {"text": "I will skip lunch", "kind": None, "care": True},
    )
    output = adapt("--corrections", rows, "--model", maths[0], "-o", tmp_path / "out")
    assert "Corrections: 3. Of those, 2 differed from the default labels, and 0 still do." in output
    adapted = Annotator(tmp_path / "out")
    assert adapted.annotate(GOAL, "goal")["goal"]["time_bound"]["met"] != facets["time_bound"]
    assert adapted.annotate(MOON)["question"]["topic"]["code"] == "PS4"
    assert (
        adapted.annotate("Which organelle releases energy from food?")["question"]["topic"]["code"] == "LS1"
    )
    assert skills_of(adapted, MOON) == skills_of(Annotator(maths[0]), MOON)
    before, after = (model.score(GOAL)[1][0].scores for model in (annotator, adapted))
    for output in ("kind", "care", "evidence", "standard", "concepts"):
        np.testing.assert_allclose(getattr(after, output), getattr(before, output), atol=1e-5)
    np.testing.assert_allclose(after.facets[:2], before.facets[:2], atol=1e-5)


def test_corrections_that_name_skills_are_labels(adapt, tmp_path):
    rows = saved(tmp_path / "rows.jsonl", {"text": MOON, "kind": "question", "skills": ["GEO.2"]})
    assert "| GEO.2 | 1 |" in adapt(SHEET, "--corrections", rows, "-o", tmp_path / "out")
    assert (tmp_path / "out" / "model.onnx").read_bytes() == (DEFAULT_BUNDLE / "model.onnx").read_bytes()


def test_nothing_is_written_over_other_files(adapt, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "holds other files" in adapt(SHEET, "-o", tmp_path, succeeds=False)
    assert "the model being adapted" in adapt(SHEET, "-o", DEFAULT_BUNDLE, succeeds=False)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_bad_input_is_refused_by_name(adapt, tmp_path):
    out = ("-o", tmp_path / "out")
    assert "Give a sheet of skills" in adapt("--labelled", LABELLED, *out, succeeds=False)
    newer = saved(tmp_path / "rows.jsonl", {"format": 2, "text": MOON})
    assert "newer format" in adapt("--corrections", newer, *out, succeeds=False)
    assert "Cannot load the encoder" in adapt(SHEET, "--encoder", tmp_path, *out, succeeds=False)
    assert not (tmp_path / "out").exists()
