"""Files as schools' tools and teachers leave them, where a wrong reading would go unnoticed."""

import io

import pytest
import xlsxwriter
from test_banks import questions, zipped
from test_tables import texts, workbook

from chalknote.files.documents import ChoiceNeeded

ICE, CELL = "Why does ice float?", "What is a cell?"
READ, RUN = "Read three books by May", "Run a mile in June"


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
@pytest.mark.parametrize(
    ("subject", "listed"),
    [
        ("goal", ["My goal is to read 3 books...", RUN]),
        ("goal", ["My goal is to earn your trust", RUN]),
        ("goal", [RUN, "I will swim each day, time, score, and log it", READ]),
        ("question", ["What is the aim of a fair test?", ICE]),
        ("question", ["Which specific organ pumps blood?", "Name a gas."]),
    ],
)
def test_no_line_of_a_list_is_taken_for_its_heading(read, name, subject, listed):
    assert texts(read(name, "\n".join(listed), subject)) == listed


@pytest.mark.parametrize("heading", ["My goal is…", "My goal for this term is:", "Write your SMART goal"])
def test_a_prompt_above_a_list_is_its_heading(read, heading):
    assert texts(read("a.txt", f"{heading}\n{RUN}", "goal")) == [RUN]


def test_lists_that_only_look_like_tables_keep_every_line(read):
    listed = ["Name, in order, the planets.", ICE, CELL]
    assert texts(read("a.txt", "\n".join(listed), "question")) == listed
    assert len(read("a.csv", f"Question 1: {ICE},heat\nQuestion 2: {CELL},cells", "question").items) == 2
    assert texts(read("a.txt", f"1. {RUN}\n2.\n3. {READ}", "goal")) == [RUN, "", READ]


def test_full_rows_above_the_headings_are_reported(read):
    (note,) = read("a.csv", f"Pupil 1,{RUN}\nName,Goal\nPupil 2,{READ}\n", "goal").notes
    assert "1 row above the headings in row 2" in note
    assert read("a.csv", f"Our class,\nName,Goal\nPupil 2,{READ}\n", "goal").notes == []


@pytest.mark.parametrize(
    ("heading", "answer"),
    [
        ("Did you meet your goal last term?", "Yes"),
        ("Why is this goal important?", "It will help me"),
        ("Last term's goal reached", "Partly"),
    ],
)
def test_a_column_that_only_mentions_a_goal_is_not_chosen_unasked(read, heading, answer):
    with pytest.raises(ChoiceNeeded, match="What will you work on"):
        read("a.csv", f"Timestamp,{heading},What will you work on?\n9:00,{answer},{READ}\n", "goal")


def test_a_worksheets_other_boxes_are_named_until_columns_are_chosen(read):
    sheet = (
        "Name,What is your goal?,How will you measure it?,By when?\nPupil 1,Read more,Count my books,May\n"
    )
    document = read("a.csv", sheet, "goal")
    assert texts(document) == ["Read more"]
    assert "“How will you measure it?”, “By when?”" in document.notes[0]
    assert read("a.csv", sheet, "goal", ["B", "D"]).notes == []


@pytest.mark.parametrize(
    ("sheet", "columns", "name"),
    [
        ("Email,Name,Name2,Goal\nanonymous,,Pupil One,Run", [], "Pupil One"),
        ("Email,Name,Name2,Goal\none@example.org,Pupil One,pupil,Run", [], "Pupil One"),
        ("Email,Name,Goal\none@example.org,,Run", [], "one@example.org"),
        ("Email,Name,Goal\nanonymous,,Run", [], ""),
        ("Please enter your name,Goal\nPupil One,Run", [], "Pupil One"),
        ("1. First & Last Name,Goal\nPupil One,Run", [], "Pupil One"),
        ("Name of student,Teacher's name,Goal\nPupil One,Teacher,Run", [], "Pupil One"),
        (f"One,7A,{RUN}", [], "One"),
        ("Name,Goal,,Name,Goal\nOne,Run,,Two,Swim", ["B"], "One"),
        ("Name,Goal,,Name,Goal\nOne,Run,,Two,Swim", ["E"], "Two"),
    ],
)
def test_a_goal_carries_its_own_pupils_name(read, sheet, columns, name):
    assert [item.name for item in read("a.csv", sheet, "goal", columns).items] == [name]


@pytest.mark.parametrize(
    ("sheet", "asked"),
    [
        (f"Timestamp,{ICE},Question\n9:00,it is light,no idea", [ICE]),
        (f"Timestamp,{ICE},Option 1 - is it safe?\n9:00,it is light,no", [ICE, "Option 1 - is it safe?"]),
        (f"name,submitted,1: {ICE},1.0,2: ,1.0\nPupil,today,it is light,1,b,0", [ICE, ""]),
        (
            f"Name,Submitted,ItemID,ItemType,{ICE},EarnedPoints,Status\nPupil,today,5,essay,light,1,Graded",
            [ICE],
        ),
        (f"Name,Wording of the item\nQ1,{ICE}\nQ2,{CELL}", [ICE, CELL]),
        (f"Timestamp,Question,Which unit is it for?\n9:00,{ICE},heat", [ICE]),
    ],
)
def test_results_sheets_and_banks_are_told_apart(read, sheet, asked):
    assert texts(read("a.csv", sheet, "question")) == asked


def test_every_results_sheet_of_a_workbook_is_read_and_none_as_a_bank(read):
    first, second = (
        [["Timestamp", ICE], ["9:00", "it is light"]],
        [["Timestamp", ICE, CELL], ["9:00", "a", "b"]],
    )
    assert texts(read("a.xlsx", workbook(A=first, B=second), "question")) == [ICE, CELL]
    assert texts(read("a.xlsx", workbook(Bank=[["Question"], [CELL]], A=first), "question")) == [CELL]


def test_text_that_excel_took_for_a_formula_is_not_blank(read):
    with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["Goal", RUN])
        sheet.write_formula("A3", "=-read more", None, "#NAME?")
        sheet.write_formula("A4", "=B99", None, "#REF!")
    assert texts(read("a.xlsx", data.getvalue(), "goal")) == [RUN, "-read more", "#REF!"]
    assert texts(read("a.xlsx", workbook(A=[["Goal"], ["=read more"]]), "goal")) == ["=read more"]


def test_json_may_wrap_its_list_and_nest_its_questions(read):
    wrapped = f'{{"title": "Heat", "questions": [{{"question": "{ICE}"}}, "{CELL}"]}}'
    assert len(read("a.json", wrapped, "question").items) == 2
    nested = f'{{"question": {{"stem": "{ICE}", "choices": [{{"text": "Air"}}]}}}}'
    assert questions(read("a.jsonl", nested, "question")) == [(ICE, ["Air"])]
    assert texts(read("a.jsonl", f'{{"question": "{ICE}", "data": [1, 2]}}', "question")) == [ICE]


def test_a_typed_quizs_key_and_explanations_are_no_questions(read):
    quiz = f"Heat\nName:\n1. {ICE}\nA. Air  B. Gaps\nAnswer: B\nExplanation: gaps.\n2. {CELL}\n\n"
    document = read("a.txt", quiz + "Answer key\n1. b\n2. A unit", "question")
    assert questions(document) == [(ICE, ["Air", "Gaps"]), (CELL, [])]
    assert "from line 9" in document.notes[0]
    assert "2 lines above" in document.notes[1]


def test_aiken_with_braces_is_not_gift(read):
    assert questions(read("a.txt", "Is {} empty?\nA. Yes\nB. No\nAnswer: A\n")) == [
        ("Is {} empty?", ["Yes", "No"])
    ]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("If a<b and c>d, which is most?", "If a<b and c>d, which is most?"),
        ("<p>Is x<y here?</p><p>Say why.</p>", "Is x<y here? Say why."),
        ("Light goes 3 x 10<sup>8</sup> m/s<sup>1</sup>", "Light goes 3 x 10^8 m/s1"),
        ("<video controls></video><span class\\=a>What <o:p>moves</o:p></span>", "What moves"),
    ],
)
def test_signs_and_powers_outlive_the_markup(read, source, words):
    assert texts(read("a.gift", source + "{T}")) == [words]


def test_a_course_export_gives_each_question_once_and_without_markup(read):
    quiz = f"""<questestinterop><item ident="a"><presentation><material>
    <mattext>&lt;p&gt;{ICE}&lt;/p&gt;</mattext></material></presentation></item></questestinterop>"""
    files = {"g1/assessment_qti.xml": quiz, "non_cc_assessments/g1.xml.qti": quiz, "logo.dat": b"\x89PNG"}
    assert texts(read("a.zip", zipped(files))) == [ICE]
