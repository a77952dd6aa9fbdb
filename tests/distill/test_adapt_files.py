import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from chalknote import ChalknoteError
from chalknote_distill.adapt.questions import Question, SkillFinder, distinct, read_questions
from chalknote_distill.adapt.sheet import SheetSkill, read_sheet

SKILLS = [SheetSkill("A1", "Café maths", "Prices, change; tips"), SheetSkill("2", "Maps", "Scale")]
ROWS = [[skill.code, skill.name, skill.description] for skill in SKILLS]


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


@given(
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    order=st.permutations(range(3)),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    above=st.sampled_from([[], [[]], [["Our scheme"], []]]),
)
def test_a_sheet_reads_the_same_however_it_is_saved(
    tmp_path_factory, delimiter, encoding, order, case, above
):
    header = [case(heading) for heading in ("skill code", "name", "description")]
    table = [[row[at] for at in order] for row in (header, ROWS[0], ["", "", ""], ROWS[1])]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([*above, *table])
    path = tmp_path_factory.getbasetemp() / "skills.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    assert read_sheet(path) == SKILLS


def test_a_list_down_one_cell_is_a_description_in_parts(tmp_path):
    [skill] = read_sheet(
        written(tmp_path / "s.csv", 'code,name,description\nA,Maps,"Scale, keys\n\nContours"')
    )
    assert skill.phrases == ["Scale, keys", "Contours"]


def test_a_workbook_may_have_numbers_for_codes_and_a_sheet_of_notes(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet("Skills")
    for row in (["Code", "Name", "Description"], ROWS[0], [2, "Maps", "Scale"]):
        sheet.append(row)
    workbook.save(tmp_path / "skills.xlsx")
    assert read_sheet(tmp_path / "skills.xlsx") == SKILLS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No skills were found"),
        ("a,b\n1,2", "under the headings code, name and description"),
        ("code,name\nA,One\na,Two", "Row 3 has the code “a”"),
        ("code,name\nA,One\n,Two", "Row 3 needs a code"),
        ("code,name\nNone,One", "needs another code"),
        ("code,name,description\nA,One,this, that", "quotation marks"),
        ("code,name\n" + "".join(f"{n},Skill\n" for n in range(501)), "more than 500 skills"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(ChalknoteError, match=f"skills.csv: .*{cause}"):
        read_sheet(written(tmp_path / "skills.csv", text))


def test_labels_are_codes_or_names_and_a_blank_is_no_label(tmp_path):
    path = written(tmp_path / "q.csv", "Question,Skill\nWhy a?,a1\nWhy b?,maps; A1\nWhy c?,None\nWhy d?,\n")
    assert [q.skills for q in read_questions(path, find=SkillFinder(SKILLS))] == [(0,), (0, 1), (), None]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("question,skill\nWhy?,A1\nHow?,B7", "Row 3 has “B7”"), ("question,year\nWhy?,7", "headed “skill”")],
)
def test_bad_labels_are_refused_with_their_cause(tmp_path, text, cause):
    with pytest.raises(ChalknoteError, match=cause):
        read_questions(written(tmp_path / "q.csv", text), find=SkillFinder(SKILLS))


def test_a_repeated_question_keeps_its_last_label():
    copies = [Question("Why?", (), (0,)), Question("why", (), (1,)), Question("WHY?")]
    assert distinct(copies) == [copies[1]]
