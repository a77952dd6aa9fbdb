import io
import json
from pathlib import Path

import msgspec

from chalknote.batch import labels
from chalknote.batch.qmatrix import QMatrix
from chalknote.files.documents import Item
from chalknote.manifest import Labels
from chalknote_distill.rows import parse_row, read_objects

HERE = Path(__file__).parent
CASES = json.loads((HERE / "cell-cases.json").read_text(encoding="utf-8"))
LABELS = msgspec.convert(CASES["labels"], Labels)
SKILLED = CASES["rows"][-1]["row"]


def test_cells_are_those_that_the_paste_page_makes():
    for case in CASES["rows"]:
        assert labels.cells(case["subject"], LABELS, case["row"]) == case["cells"]
        assert len(labels.headings(case["subject"], LABELS)) == len(case["cells"])


def test_a_schools_skills_reach_the_tags_and_the_q_matrix():
    assert labels.tags(SKILLED) == ["PS1", "PS1.A", "MS-PS1-4", "scale", "S2", "check"]
    matrix = QMatrix(LABELS)
    matrix.add(Item("", id="=q1"), SKILLED)
    matrix.write(out := io.BytesIO())
    assert out.getvalue() == b"item,S2,scale\r\n'=q1,1,1\r\n"
    assert matrix.warnings()[0].endswith("S1 (0), S2 (1), scale (1).")


def test_saved_corrections_of_format_1_are_corpus_rows():
    """The browser's tests check that this file is what the page saves."""
    found = read_objects(HERE / "corrections-1.jsonl")
    goal, other, care, question = (parse_row(fields, place, labelled=True) for place, fields in found)
    assert (goal.kind, goal.facets, goal.source) == ("goal", [True, False, False], "corrections")
    assert (other.kind, other.care, care.kind, care.care) == ("other", False, None, True)
    assert (question.topic, question.idea, question.standard) == ("LS1", "LS1.A", None)
