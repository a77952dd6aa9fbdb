import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chalknote_distill import corpus
from chalknote_distill.corpus import read_corpus
from chalknote_distill.noise import Noiser, with_typos
from chalknote_distill.recipe import RECIPES, Noise, Recipe, read_recipe
from chalknote_distill.rows import CorpusError, Row, parse_row

GOAL = {
    "id": "g",
    "text": "I'll read 20 pages by Friday.",
    "is_goal": True,
    "specific": True,
    "measurable": True,
    "time_bound": True,
    "spans": [{"role": "measure", "start": 10, "end": 18}, {"role": "deadline", "start": 19, "end": 28}],
}


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "OWN_CORPUS", tmp_path)

    def write(name, *rows):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\n".join(r if isinstance(r, str) else json.dumps(r) for r in rows))

    return write


def test_the_projects_own_corpus_and_recipe_are_sound():
    own = read_corpus()
    assert {row.kind for row in own.train} == {"goal", "question", "other", "fragment"}
    assert all(row.source.startswith("written") for row in [*own.train, *own.test, *own.calibration])
    assert read_recipe(RECIPES / "default.toml", Recipe).ensemble


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("{oops", "malformed"),
        ({"id": "x"}, "text"),
        (GOAL | {"specific": "yes"}, "specific"),
        (GOAL | {"spans": [{"role": "vague", "start": 0, "end": 99}]}, "outside the text"),
        (GOAL | {"disputed": ["care"]}, "no facet or concept"),
        ({"id": "q", "text": "Why?", "idea": "PS9.A"}, "unknown label PS9.A"),
        ({"id": "q", "text": "Why?", "topic": "LS1", "idea": "PS1.A"}, "not that of the idea"),
    ],
)
def test_a_bad_row_is_reported_with_its_file_and_line(write, row, reason):
    write("train/rows.jsonl", GOAL, "", row)
    with pytest.raises(CorpusError, match=rf"rows\.jsonl, line 3: .*{reason}"):
        read_corpus()


@pytest.mark.parametrize("folder", ["train", "unlabelled"])
def test_overlap_with_evaluation_text_is_refused(write, folder):
    write("dev/held.jsonl", GOAL)
    write(f"{folder}/rows.jsonl", {"id": "copy", "text": "i’ll READ 20  pages by friday"})
    with pytest.raises(CorpusError, match=r"rows\.jsonl, line 1: .*held\.jsonl, line 1"):
        read_corpus()


def test_labels_kept_by_id_are_laid_over_their_text(write):
    write("unlabelled/rows.jsonl", {"id": "a", "text": "Why is ice cold?"}, {"id": "b", "text": "Why not?"})
    write("labels/rows.jsonl", {"id": "a", "topic": "PS3", "idea": "PS3.B"}, {"id": "absent", "idea": None})
    first, second = read_corpus().train
    assert (first.kind, first.idea, second.kind) == ("question", "PS3.B", None)


@given(st.integers())
def test_noise_keeps_spans_on_their_words(seed):
    row, random = parse_row(GOAL, "", labelled=True), Random(seed)
    noiser = Noiser([Row(id="o", text="It rains a lot here.", kind="other")], Noise())
    noisy = with_typos(noiser.among_sentences(row, random), random)
    measure, deadline = (noisy.text[span["start"] : span["end"]].split(" ") for span in noisy.spans)
    assert (measure[0], len(measure), len(deadline)) == ("20", 2, 2)
    assert f" {' '.join(measure + deadline)} " in f"{noisy.text} ".replace(".", " ")
