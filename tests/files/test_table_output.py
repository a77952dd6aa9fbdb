import csv
import datetime
import io
import zipfile

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from chalknote import InputError
from chalknote.files.cells import cell_text
from chalknote.files.table_output import write_csv, write_xlsx

HEADINGS = ["Chalknote status", "Chalknote tip"]


def written(document, suffix, tip="tip"):
    out, added = io.BytesIO(), (["ok", f"{tip} {item.id}"] for item in document.items)
    if suffix == ".xlsx":
        write_xlsx(document, HEADINGS, added, out)
    else:
        write_csv(document, HEADINGS, added, out, document.delimiter)
    return out.getvalue()


def csv_rows(data, delimiter=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter))


cells = st.text("ab1 .,;\"'\n\té😀<&_x\x07", max_size=8).filter(lambda text: not text.startswith("\t"))


@given(
    rows=st.lists(st.tuples(cells, cells), min_size=1, max_size=5), suffix=st.sampled_from([".csv", ".xlsx"])
)
def test_every_cell_comes_back_and_a_second_run_adds_no_column(read, rows, suffix):
    table = [["Name", "Notes", "Goal"], *(["Pupil", notes, f"Run {goal}"] for notes, goal in rows)]
    csv.writer(source := io.StringIO()).writerows(table)
    once = written(read("a.csv", source.getvalue(), "goal"), suffix, "old")
    twice = written(read("a" + suffix, once, "goal"), suffix)
    result = [list(map(cell_text, row)) for row in read("a" + suffix, twice, "goal").sheets[0].rows]
    assert result == [table[0] + HEADINGS, *([*row, "ok", f"tip {n}"] for n, row in enumerate(table[1:], 1))]


def test_titles_empty_rows_and_semicolons_stay(read):
    source = "Our class\n\nName;Goal\nPupil 1;Run\n\nPupil 2\n"
    assert csv_rows(written(read("a.csv", source), ".csv"), ";") == [
        ["Our class"],
        [],
        ["Name", "Goal", *HEADINGS],
        ["Pupil 1", "Run", "ok", "tip 1"],
        [],
        ["Pupil 2", "", "ok", "tip 2"],
    ]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =A1"])
def test_text_that_starts_like_a_formula_stays_text(read, text):
    document = read("a.csv", f"Name,Goal,Score\n{text},Run,-5\n")
    assert csv_rows(written(document, ".csv"))[1][:3] == ["'" + text, "Run", "-5"]
    cell = openpyxl.load_workbook(io.BytesIO(written(document, ".xlsx"))).active["A2"]
    assert (cell.value, cell.data_type) == (text, "s")


def test_a_workbook_keeps_its_formats_formulas_charts_and_other_sheets(read):
    with xlsxwriter.Workbook(source := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet("Notes").write("A1", "Keep me")
        sheet = book.add_worksheet("Class")
        sheet.write_row("B3", ["Date", "Goal", "Points"], book.add_format({"bold": True}))
        sheet.write("B4", datetime.date(2026, 9, 7), book.add_format({"num_format": "d mmm"}))
        sheet.write("C4", "Run")
        sheet.write_formula("D4", "=1+1", None, 2)
        (chart := book.add_chart({"type": "bar"})).add_series({"values": "=Class!D4"})
        sheet.insert_chart("J1", chart)
    result = io.BytesIO(written(read("a.xlsx", source.getvalue()), ".xlsx"))

    before, after = zipfile.ZipFile(source), zipfile.ZipFile(result)
    changed = [name for name in before.namelist() if before.read(name) != after.read(name)]
    assert changed == ["xl/worksheets/sheet2.xml"]
    assert b"<drawing " in after.read(changed[0])
    sheet = openpyxl.load_workbook(result, read_only=True)["Class"]
    assert [cell.value for cell in sheet[4]] == [
        None,
        datetime.datetime(2026, 9, 7),
        "Run",
        "=1+1",
        "ok",
        "tip 1",
    ]
    assert sheet["C3"].font.bold


def test_a_bank_or_a_list_becomes_a_table_with_headings(read):
    assert csv_rows(written(read("a.gift", "::Sun::Is it hot?{T}"), ".csv")) == [
        ["ID", "Question", "Choice 1", "Choice 2", *HEADINGS],
        ["Sun", "Is it hot?", "True", "False", "ok", "tip Sun"],
    ]
    listed = written(read("a.txt", "Run far", "goal"), ".csv")
    assert csv_rows(listed) == [["", *HEADINGS], ["Run far", "ok", "tip 1"]]


def test_a_cell_too_long_for_a_workbook_is_never_cut_short(read):
    with pytest.raises(InputError, match="Cell A2 is too long"):
        written(read("a.csv", "Goal\n" + "a" * 40_000), ".xlsx")
