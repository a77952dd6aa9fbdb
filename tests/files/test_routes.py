import base64
import csv
import io
import json
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from chalknote.batch import uploads
from chalknote.errors import InputError

GOAL = "I will read 3 books by the end of March."


def upload(name, text, **more):
    return {"name": name, "data": base64.b64encode(text.encode()).decode(), **more}


def test_a_file_is_read_judged_and_written_with_its_corrections(client, annotator):
    sheet = f"Name,Old goal,New goal\nPupil 1,Run,{GOAL}\n"
    asked = client.post("/v1/files/read", json=upload("a.csv", sheet)).json
    assert "“Old goal”, “New goal”" in asked["question"]

    file = upload("a.csv", sheet, subject=asked["subject"], columns=asked["columns"][-1:])
    items = client.post("/v1/files/read", json=file).json["items"]
    (answer,) = client.post("/v1/files/judge", json={"subject": "goal", "items": items}).json
    assert answer == {**annotator.annotate(GOAL, "goal"), "status": "ok", "corrected": False}

    answer["goal"]["time_bound"]["met"] = False
    reply = client.post("/v1/files/write", json={**file, "output": ".csv", "answers": [answer]}).json
    (row,) = csv.DictReader(io.StringIO(base64.b64decode(reply["data"]).decode("utf-8-sig")))
    assert (row["Name"], row["Chalknote measurable"], row["Chalknote time-bound"]) == ("Pupil 1", "yes", "no")


@pytest.mark.parametrize(
    ("route", "request_", "refusal"),
    [
        ("read", {"json": upload("a.gift", "Why?{")}, (400, "damaged")),
        ("read", {"data": "Goal\nRun"}, (415, "unsupported_media_type")),
        ("read", {"json": {}, "headers": {"Origin": "https://example.org"}}, (403, "forbidden")),
        ("judge", {"json": {"subject": "goal", "items": [{"text": 1}]}}, (400, "bad_json")),
        ("judge", {"json": {"subject": "goal", "items": [{"text": "a"}] * 101}}, (400, "bad_json")),
        ("judge", {"json": {"subject": "goal", "items": [{"text": "a" * 2**21}]}}, (413, "too_long")),
    ],
)
def test_a_bad_request_is_refused(client, route, request_, refusal):
    response = client.post(f"/v1/files/{route}", **request_)
    assert (response.status_code, response.json["error"]["code"]) == refusal


def write(annotator, **fields):
    blank = {"kind": "other", "goal": None, "question": None, "status": "blank", "corrected": False}
    body = upload("a.csv", "Question\nWhy?", output=".xlsx", answers=[blank]) | fields
    return uploads.write(json.dumps(body).encode(), annotator.manifest)


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"answers": []}, "bad_answers"),
        ({"answers": [{}]}, "bad_json"),
        ({"data": "not base64"}, "bad_json"),
        ({"output": ".exe"}, "bad_output"),
        ({"output": "qmatrix", "level": "moods"}, "bad_level"),
        (upload("a.csv", "Question\n" + "Why?\n" * 20_001), "too_long"),
    ],
)
def test_a_bad_download_is_refused(annotator, fields, code):
    with pytest.raises(InputError) as refusal:
        write(annotator, **fields)
    assert refusal.value.code == code


def test_a_workbook_is_written_with_no_temporary_file(annotator, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert write(annotator)["data"].startswith(b"PK")


def test_files_never_hold_every_thread(client, monkeypatch):
    """Two are taken while a third arrives, and someone typing is still answered."""
    release, entered = threading.Event(), threading.Barrier(3)

    def held(*_):
        entered.wait(30)
        release.wait(30)
        return []

    monkeypatch.setattr("chalknote.batch.routes.judge_each", held)
    batch = {"subject": "goal", "items": []}
    with ThreadPoolExecutor(2) as pool:
        slow = [
            pool.submit(client.application.test_client().post, "/v1/files/judge", json=batch) for _ in "ab"
        ]
        entered.wait(30)
        third = client.post("/v1/files/judge", json=batch)
        typed = client.post("/v1/annotate", json={"text": GOAL})
        release.set()
    assert [reply.status_code for reply in (third, typed, *(one.result() for one in slow))] == [
        429,
        200,
        200,
        200,
    ]
