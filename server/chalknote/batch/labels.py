"""An answer as the cells of a table, or as tags. ``extension/src/results/cells.ts`` makes the same cells."""

import json
from pathlib import Path
from typing import Any

from chalknote.batch.judging import Judged
from chalknote.files.documents import Subject
from chalknote.manifest import Labels
from chalknote.results import FACETS, Question, Tag

_WORDING: dict[str, Any] = json.loads(Path(__file__).with_name("columns.json").read_text(encoding="utf-8"))


def headings(subject: Subject, labels: Labels) -> list[str]:
    skills = ["skills"] if subject == "question" and labels.skills else []
    return [f"Chalknote {name}" for name in (*_WORDING[subject], *skills)]


def status_words(subject: Subject, judged: Judged) -> str:
    care = judged["goal"] and judged["goal"]["care"]
    return str(_WORDING["status"]["care" if care else judged["status"]]).replace("{subject}", subject)


def _yes_no(value: bool) -> str:
    return "yes" if value else "no"


def _code(tag: Tag | None) -> str:
    return tag["code"] if tag else ""


def cells(subject: Subject, labels: Labels, judged: Judged) -> list[str]:
    """One for each of ``headings``."""
    goal, question = judged["goal"], judged["question"]
    values = [status_words(subject, judged)]
    if goal and not goal["care"] and judged["status"] == "ok":
        values += [*(_yes_no(goal[facet]["met"]) for facet in FACETS), _yes_no(goal["sure"]), goal["tip"]]
    elif question:
        values += [
            _code(question["topic"]) or "none",
            question["topic"]["name"] if question["topic"] else "",
            _code(question["idea"]),
            question["standard"] or "",
            "; ".join(concept["name"] for concept in question["concepts"]),
            _yes_no(question["sure"]),
            _code(question["runner_up"]),
            "; ".join(skill["code"] for skill in question["skills"]),
        ]
    width = len(headings(subject, labels))
    return [*values, *[""] * width][:width]


def codes(question: Question | None) -> dict[str, list[str]]:
    """A question's labels, under the names that ``Labels`` gives their lists."""
    if question is None:
        return {}
    return {
        "topics": [question["topic"]["code"]] if question["topic"] else [],
        "ideas": [question["idea"]["code"]] if question["idea"] else [],
        "standards": [question["standard"]] if question["standard"] else [],
        "concepts": [concept["code"] for concept in question["concepts"]],
        "skills": [skill["code"] for skill in question["skills"]],
    }


def needs_checking(judged: Judged) -> bool:
    answer = judged["goal"] or judged["question"]
    return not judged["corrected"] and (judged["status"] != "ok" or not (answer and answer["sure"]))


def tags(judged: Judged) -> list[str]:
    found = [code for level in codes(judged["question"]).values() for code in level]
    return list(dict.fromkeys([*found, *(["check"] if needs_checking(judged) else [])]))
