import csv
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from chalknote.batch import workers
from chalknote.batch.judging import judge_each
from chalknote.files.documents import Item

GOAL = "I will read 3 books by the end of March."
QUESTION = "Why does the Moon appear to change shape during a month?"


def lines(result):
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def table(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("command", "sample", "mode"),
    [("goals", "class-goals.csv", "goal"), ("tag", "science-bank.gift", "question")],
)
def test_a_text_gets_the_same_answer_in_a_file_as_alone(run, annotator, samples, command, sample, mode):
    found = lines(run(command, samples / sample))
    assert len(found) > 25
    for line in found:
        alone = annotator.annotate(line["text"], mode, line["choices"])
        assert {key: line[key] for key in alone} == alone


def test_no_row_disappears(run):
    answers = [GOAL, "", QUESTION, "word " * 30_000]
    Path("a.csv").write_text("Name,Goal\n" + "".join(f"Pupil,{answer}\n" for answer in answers))
    assert [line["status"] for line in lines(run("goals", "a.csv"))] == [
        "ok",
        "blank",
        "doubtful",
        "too_long",
    ]
    assert run("goals", "a.csv", "-o", "b.csv").exit_code == 0
    assert [(row["Chalknote status"], row["Chalknote time-bound"]) for row in table("b.csv")] == [
        ("ok", "yes"),
        ("blank", ""),
        ("may not be a goal", ""),
        ("too long", ""),
    ]


def test_a_json_records_own_fields_are_kept(run):
    Path("a.jsonl").write_text(json.dumps({"goal": GOAL, "status": "draft"}))
    (line,) = lines(run("goals", "a.jsonl"))
    assert (line["status"], line["fields"]) == ("ok", {"goal": GOAL, "status": "draft"})


def test_workers_give_the_same_answers_in_order(annotator, monkeypatch):
    monkeypatch.setattr(workers, "_WORTH_A_WORKER", 0)
    items = [Item(f"I will read {count} books by May") for count in range(200)]
    assert list(workers.judge_all(annotator, "goal", items, 2)) == judge_each(annotator, "goal", items)


def test_a_bank_comes_back_tagged_with_its_q_matrix(run):
    Path("a.gift").write_text(f"::Moon::{QUESTION}{{}}\n\n::Empty::{{}}\n")
    result = run("tag", "a.gift", "-o", "b.gift", "--qmatrix", "q.csv")
    assert "[tag:chalknote:ESS1]" in Path("b.gift").read_text()
    moon, empty = table("q.csv")
    assert (moon["item"], moon["ESS1"], empty.pop("item"), set(empty.values())) == (
        "Moon",
        "1",
        "Empty",
        {"0"},
    )
    assert re.search(r"1 item with no skill.*: Empty\.\n.*too few items.*: ESS1 \(1\)", result.stderr)
    assert re.search("new copies.*--category", result.stderr)

    run("tag", "a.gift", "--qmatrix", "q.csv", "--level", "ideas", "--no-concepts")
    assert list(table("q.csv")[0]) == ["item", "ESS1.B"]


def test_a_report_holds_its_rows_as_inert_data(run):
    text = "</script><script>alert(1)</script> CHALKNOTE_RESULTS"
    Path("a.txt").write_text(text)
    run("goals", "a.txt", "-o", "a.html")
    page = Path("a.html").read_text(encoding="utf-8")
    _, row = re.search(r'<script id="data"[^>]*>(.*?)</script>', page, re.DOTALL)[1].splitlines()
    assert json.loads(row)["text"] == text
    assert not re.search(r"<link|<script[^>]* src=|@import", page)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["goals", "a.csv", "-o", "./a.csv"], "is the file being read"),
        (["goals", "a.csv", "-o", "link.csv"], "is the file being read"),
        (["tag", "a.gift", "-o", "x.csv", "--qmatrix", "x.csv"], "both outputs"),
        (["goals", "a.csv", "-o", "x.pdf"], "can be saved as .csv"),
        (["tag", "a.gift", "-o", "x.xml"], "can be saved as .gift"),
        (["tag", "a.gift", "-o", "x.csv", "--qmatrix", "absent/q.csv"], "there is no folder absent"),
        (["tag", "a.gift", "--qmatrix", "q.csv", "--level", "skills"], "no skills"),
        (["goals", "a.gift"], "Use chalknote tag"),
        (["goals", "two.csv"], "“Old goal”, “New goal”. Choose with --column"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(run, samples, arguments, cause):
    shutil.copy(samples / "class-goals.csv", "a.csv")
    shutil.copy(samples / "science-bank.gift", "a.gift")
    Path("link.csv").hardlink_to("a.csv")
    Path("two.csv").write_text("Name,Old goal,New goal\nPupil,Run,Swim\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_an_interrupted_run_leaves_the_old_output_whole(run, samples, monkeypatch):
    def interrupted(*arguments):
        yield from list(workers.judge_all(*arguments))[:10]
        raise KeyboardInterrupt

    monkeypatch.setattr("chalknote.batch.terminal.judge_all", interrupted)
    Path("out.csv").write_text("old")
    assert run("goals", samples / "class-goals.csv", "-o", "out.csv").exit_code == 1
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"out.csv": "old"}


def test_a_pipe_that_closes_early_still_leaves_the_whole_q_matrix(tmp_path):
    (tmp_path / "a.txt").write_text(f"{QUESTION}\n" * 40)
    command = [sys.executable, "-m", "chalknote", "tag", "a.txt", "--qmatrix", "q.csv"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        said = process.stderr.read().decode()
    assert len(table(tmp_path / "q.csv")) == 40
    assert said.endswith("Saved q.csv\n")


def test_other_commands_do_not_load_the_readers():
    script = "import sys, chalknote.cli, chalknote.app; print(*{'lxml', 'bs4'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""
