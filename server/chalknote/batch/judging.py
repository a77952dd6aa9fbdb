"""One item's answer, and what kept it from being an ordinary one."""

from collections.abc import Iterable
from typing import Literal

from chalknote.annotator import Pipeline
from chalknote.errors import InputError
from chalknote.files.documents import Item, Subject
from chalknote.results import Annotation

Status = Literal["ok", "blank", "too_long", "picture", "doubtful"]


class Judged(Annotation):
    status: Status
    #: The teacher has changed or confirmed its labels.
    corrected: bool


def judge(annotator: Pipeline, subject: Subject, item: Item) -> Judged:
    try:
        # Where the text reads as the subject, this is also the forced answer, so most items run once.
        answer = annotator.annotate(item.text, "auto", item.choices)
    except InputError:
        return {"kind": "other", "goal": None, "question": None, "status": "too_long", "corrected": False}
    status: Status = "ok"
    if answer["kind"] != subject:
        answer = annotator.annotate(item.text, subject, item.choices)
        status = "doubtful" if answer["kind"] == subject else "blank"
    return {**answer, "status": "picture" if item.picture else status, "corrected": False}


def judge_each(annotator: Pipeline, subject: Subject, items: Iterable[Item]) -> list[Judged]:
    return [judge(annotator, subject, item) for item in items]
