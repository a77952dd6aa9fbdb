"""Time ``chalknote goals`` and ``chalknote tag`` as whole processes, and typing during a large upload."""

import base64
import csv
import io
import json
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

import psutil
import xlsxwriter
from helper import COMMAND, ask, running_helper
from texts import timed_texts

TEXTS = timed_texts()


class Cost(NamedTuple):
    seconds: float
    #: The peak of the command's resident memory plus what its workers don't share with it.
    megabytes: float


def cost(*arguments: object) -> Cost:
    start, peak = time.perf_counter(), 0
    with subprocess.Popen([*COMMAND, *map(str, arguments)], stderr=subprocess.PIPE) as command:
        process = psutil.Process(command.pid)
        while command.poll() is None:
            with suppress(psutil.Error):
                workers = sum(worker.memory_full_info().uss for worker in process.children())
                peak = max(peak, process.memory_info().rss + workers)
            with suppress(subprocess.TimeoutExpired):
                command.wait(0.25)
        if command.returncode:
            raise SystemExit(command.communicate()[1].decode())
    return Cost(time.perf_counter() - start, peak / 1e6)


def class_sheet(rows: int) -> str:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["Timestamp", "Name", "Class", "What is your goal this term?"])
    for number, goal in enumerate(islice(cycle(TEXTS["goals"]), rows)):
        writer.writerow(["2026/09/07 9:05:00", f"Pupil {number}", f"7{number % 6}", goal])
    return text.getvalue()


def moodle_bank(questions: int) -> str:
    form = '<question type="essay"><questiontext format="html"><text>{}</text></questiontext></question>\n'
    stems = islice(cycle(TEXTS["questions"]), questions)
    return "<quiz>\n" + "".join(form.format(escape(f"<p>{escape(stem)}</p>")) for stem in stems) + "</quiz>\n"


def time_commands(folder: Path, most_rows: int) -> None:
    def goals(rows: int, suffix: str = ".csv", *options: object) -> Cost:
        (folder / "in.csv").write_text(class_sheet(rows), encoding="utf-8", newline="")
        return cost("goals", folder / "in.csv", "-o", folder / f"out{suffix}", *options)

    def report(name: str, rows: int, spent: Cost) -> None:
        each = spent.seconds * 1000 / rows
        print(f"{rows:,} {name}: {spent.seconds:.1f} s, {each:.2f} ms a row, {spent.megabytes:.0f} MB")

    for suffix in (".csv", ".xlsx", ".html"):
        median = statistics.median(goals(150, suffix).seconds for _ in range(5))
        print(f"150 goals to {suffix}, with start-up: {median:.2f} s")

    for rows in (most_rows // 100, most_rows // 10, most_rows):
        report("goals, CSV to CSV", rows, two := goals(rows, ".csv", "--jobs", 2))
    one = goals(most_rows, ".csv", "--jobs", 1)
    print(f"Two cores against one, on {most_rows:,} goals: {one.seconds / two.seconds:.2f}×")

    report("goals, CSV to XLSX", most_rows, goals(most_rows, ".xlsx"))
    with xlsxwriter.Workbook(book := folder / "in.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(csv.reader(io.StringIO(class_sheet(most_rows)))):
            sheet.write_row(number, 0, row)
    report("goals, XLSX to XLSX", most_rows, cost("goals", book, "-o", folder / "out.xlsx"))
    (folder / "in.xml").write_text(moodle_bank(most_rows), encoding="utf-8")
    spent = cost("tag", folder / "in.xml", "-o", folder / "out.xml", "--qmatrix", folder / "q.csv")
    report("questions, Moodle XML with a Q-matrix", most_rows, spent)


def upload(port: int) -> None:
    """What the page does with the largest file that it takes, up to the first 2,000 rows."""

    def post(route: str, body: object) -> bytes:
        address, headers = f"http://127.0.0.1:{port}/v1/files/{route}", {"Content-Type": "application/json"}
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            urllib.request.Request(address, json.dumps(body).encode(), headers)
        ) as reply:
            return bytes(reply.read())

    data = base64.b64encode(moodle_bank(20_000).encode()).decode()
    items = json.loads(post("read", {"name": "bank.xml", "data": data}))["items"]
    for start in range(0, 2_000, 25):
        post("judge", {"subject": "question", "items": items[start : start + 25]})


def keystroke(port: int) -> float:
    time.sleep(0.02)
    start = time.perf_counter()
    ask(port, TEXTS["goals"][:1])
    return (time.perf_counter() - start) * 1000


def time_typing() -> None:
    with running_helper() as (port, helper):
        idle, busy = [keystroke(port) for _ in range(50)], []
        with ThreadPoolExecutor(1) as pool:
            uploading = pool.submit(upload, port)
            while not uploading.done():
                busy.append(keystroke(port))
            uploading.result()
        for name, times in (("at rest", idle), ("during a large upload", busy)):
            print(f"Typing {name}: median {statistics.median(times):.1f} ms, worst {max(times):.0f} ms")
        print(f"The helper afterwards: {helper.memory_info().rss / 1e6:.0f} MB")


def main() -> None:
    """The one argument, if any, is the number of rows in the largest file."""
    with tempfile.TemporaryDirectory() as folder:
        time_commands(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 100_000)
    time_typing()


if __name__ == "__main__":
    main()
