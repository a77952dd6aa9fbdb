import csv
import io
import json
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chalknote import InputError
from chalknote.files.documents import ChoiceNeeded

HEADER = ["Timestamp", "Name", "Class", "What is your goal this term?"]
ROWS = [
    ["9:00", "Zoë", "7A", "Read, write; and “draw” by May"],
    ["9:01", "Pupil 2", "7A", ""],
    ["9:02", "Pupil 3", "7B", 'Say "thanks"\nevery day'],
]
CASES = json.loads(Path(__file__).with_name("pasted-cases.json").read_text(encoding="utf-8"))


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def texts(document):
    return [item.text for item in document.items]


@given(
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    newline=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    above=st.lists(st.sampled_from([[], ["Our goals, term 1"], ["Goals"], ["Class:", "7A"]]), max_size=3),
    case=st.sampled_from([str, str.upper, str.lower, " {} ".format]),
    gap=st.sampled_from([[], [[]], [[""] * 4]]),
    name=st.sampled_from(["a.csv", "A.CSV", "a.tsv", "a.xlsx"]),
)
def test_a_table_reads_the_same_however_it_was_saved(
    read, delimiter, encoding, newline, quoting, above, case, gap, name
):
    rows = [*above, list(map(case, HEADER)), ROWS[0], *gap, *ROWS[1:], *gap]
    text = delimited(rows, delimiter=delimiter, lineterminator=newline, quoting=quoting)
    document = read(name, workbook(Sheet=rows) if name == "a.xlsx" else text.encode(encoding))
    assert document.subject == "goal"
    assert [[item.name, item.group, item.text] for item in document.items] == [row[1:] for row in ROWS]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_text_is_read_as_the_paste_page_reads_it(read, case):
    if case["items"] is None:
        with pytest.raises(ChoiceNeeded):
            read("pasted.txt", case["text"], case["subject"])
        return
    document = read("pasted.txt", case["text"], case["subject"])
    found = [
        {"text": item.text}
        | {key: getattr(item, key) for key in ("choices", "name", "group", "picture") if getattr(item, key)}
        for item in document.items
    ]
    assert found == case["items"]
    assert document.notes == case.get("notes", [])


def test_two_possible_columns_are_named_and_can_be_chosen_or_joined(read):
    sheet = "Name,Goal date,My goal,By when will you meet the goal?\nPupil 1,1 May,Read a book,by June\n"
    with pytest.raises(ChoiceNeeded, match=r"in “My goal”, “By when will you meet the goal\?”\.$"):
        read("a.csv", sheet, "goal")
    for column in ("my GOAL", "C", "Column C"):
        assert texts(read("a.csv", sheet, "goal", [column])) == ["Read a book"]
    assert texts(read("a.csv", sheet, "goal", ["My goal", "by when"])) == ["Read a book by June"]
    with pytest.raises(InputError, match=r"No column is called “Aim”.*“Goal date”"):
        read("a.csv", sheet, "goal", ["Aim"])


def test_unknown_headings_lose_no_row(read):
    sheet = "Alumno,Meta\nUno,Read three books by May\nDos,Run a mile in June\n"
    assert texts(read("a.csv", sheet, "goal"))[-2:] == ["Read three books by May", "Run a mile in June"]
    assert texts(read("a.csv", sheet, "goal", ["meta"])) == ["Read three books by May", "Run a mile in June"]


def test_commas_in_a_typed_list_stay_in_its_goals(read):
    goals = ["Read, write and draw", "Run far, by May", "Swim"]
    assert texts(read("a.csv", "\n".join(["Goal", *goals]), "goal")) == goals
    assert texts(read("a.csv", "\n".join(goals), "goal")) == goals
    assert texts(read("a.txt", "\n".join(goals[:2]), "goal")) == goals[:2]


def test_each_class_sheet_is_read_and_names_its_group(read):
    data = workbook(
        Notes=[["Fill in one row each"]],
        Red=[["Name", "Goal"], ["Pupil 1", "Run"]],
        Blue=[["Goal", "Name"], ["Swim", "Pupil 2"]],
    )
    document = read("a.xlsx", data, "goal")
    assert [(item.text, item.group) for item in document.items] == [("Run", "Red"), ("Swim", "Blue")]
    assert document.notes == ["Of the 3 sheets, these were read: “Red”, “Blue”."]
    assert texts(read("a.xlsx", data, "goal", sheets=["blue"])) == ["Swim"]


def test_json_records_keep_their_choices_and_ids(read):
    lines = '{"id": "q7", "question": "Which?", "choices": ["a|b", 2]}\n\n{"Question": null, "id": "q7"}\n'
    first, second = read("a.jsonl", lines).items
    assert (first.id, first.text, first.choices) == ("q7", "Which?", ["a|b", "2"])
    assert (second.id, second.text) == ("q7 (2)", "")


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", 'Goal\nRun\n""\n\n'), ("a.jsonl", '{"text": "Run"}\n{"text": " "}\n\n')]
)
def test_a_blank_answer_with_nothing_beside_it_is_still_a_row(read, name, content):
    assert texts(read(name, content, "goal")) == ["Run", ""]


def test_a_results_sheet_keeps_pupils_answers_out_of_the_document(read):
    document = read("a.csv", "Timestamp,Which question was about ice?\n9:00,the third\n", "question")
    assert texts(document) == ["Which question was about ice?"]
    assert document.sheets == []


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", 'Name,Goal\nA,Run\nB,"Swim\nC,Read\n', "line 3: a quotation mark"),
        ("a.csv", "Name,Goal\nA,Run\nB,Swim, by May\n", "row 3: it has more cells than headings"),
        ("a.jsonl", '{"text": "Run"}\n{"text": "Sw\n{"text": "Read"}\n', "line 2: it is not valid JSON"),
        ("a.xlsx", workbook(Sheet=[HEADER])[:-30], "list of contents is missing"),
        ("a.xlsx", "Name,Goal\n", "named .xlsx, but is not one"),
        ("a.csv", b"%PDF-1.7", "a PDF"),
        ("a.csv", b"\x89PNG\r\n\0\0", "zero byte"),
        ("a.csv", "\ufeff\n,,\n", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_a_damaged_table_is_refused_with_the_place_or_cause(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content, "goal")


def test_tables_past_a_limit_are_refused(read):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["ZZ90000"] = "Goal", "stray"
    book.save(far := io.BytesIO())
    for name, content, limit in [
        ("a.csv", "Goal\n" + "Run\n" * 200_001, "200,000 rows"),
        ("a.csv", "Goal" + "," * 2_001, "2,000 columns"),
        ("a.xlsx", far.getvalue(), "5,000,000 cells"),
    ]:
        with pytest.raises(InputError, match=limit):
            read(name, content, "goal")


def test_a_merged_name_or_class_belongs_to_each_of_its_rows(read):
    book = openpyxl.Workbook()
    for row in [
        ["Our goals"],
        ["Class", "Name", "Goal"],
        ["7A", "Pupil 1", "Read 3 books"],
        ["", "", "Learn to swim"],
        ["", "Pupil 2", "Run a mile"],
        [],
        ["7B", "", "Bake a loaf"],
    ]:
        book.active.append(row)
    for cells in ("A1:C1", "A3:A6", "B3:B4", "B5:B6", "C5:C6"):
        book.active.merge_cells(cells)
    book.save(data := io.BytesIO())
    assert [(item.group, item.name, item.text) for item in read("a.xlsx", data.getvalue(), "goal").items] == [
        ("7A", "Pupil 1", "Read 3 books"),
        ("7A", "Pupil 1", "Learn to swim"),
        ("7A", "Pupil 2", "Run a mile"),
        ("7B", "", "Bake a loaf"),
    ]
