"""Corrections alone, from two imagined schools. Usage: python benchmarks/adapt/judgement.py DATA"""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from chalknote import Annotator
from chalknote_distill.adapt.command import ENCODER
from chalknote_distill.adapt.school import School, adapt
from chalknote_distill.card import markdown_table
from chalknote_distill.corpus import OWN_CORPUS
from chalknote_distill.rows import Row, parse_row, read_objects

CORRECTIONS = 20
_ROUTINE = re.compile(r"\b(every|each|a|per) (day|night|morning|week)\b|\bdaily\b")


def routine_is_time_bound(row: Row) -> Row:
    return replace(row, time_bound=True) if row.kind == "goal" and _ROUTINE.search(row.text) else row


def reactions_are_energy(row: Row) -> Row:
    return replace(row, topic="PS3", idea="PS3.D") if row.idea == "PS1.B" else row


def agrees(annotator: Annotator, row: Row) -> bool:
    answer = annotator.annotate(row.text, "goal" if row.kind == "goal" else "question", row.choices)
    if goal := answer["goal"]:
        return goal["time_bound"]["met"] == row.time_bound
    topic = answer["question"] and answer["question"]["topic"]
    return (topic["code"] if topic else None) == row.topic


def read(*paths: Path) -> list[Row]:
    return [parse_row(fields, place, labelled=True) for path in paths for place, fields in read_objects(path)]


def main(data: Path, folder: Path) -> None:
    train = read(*(OWN_CORPUS / "train" / f"{name}-written.jsonl" for name in ("goals", "questions")))
    real = read(data / "dev" / "goals.jsonl", data / "dev" / "questions.jsonl")
    base, lines = Annotator(), []
    schools: list[tuple[str, str, Callable[[Row], Row]]] = [
        ("A routine (“every day”) is time-bound", "goal", routine_is_time_bound),
        ("Chemical reactions belong under energy", "question", reactions_are_energy),
    ]
    for name, kind, judge in schools:
        changed = [judge(row) for row in train if row.kind == kind and judge(row) != row]
        given = {row.id: row for row in Random(0).sample(changed, CORRECTIONS)}
        adapt(base, School(name, corrections=given), ENCODER, folder)
        test = [row for row in real if row.kind == kind]
        line, models = [name], (base, Annotator(folder))
        for rows in ([judge(r) for r in test if judge(r) != r], [r for r in test if judge(r) == r]):
            before, after = (sum(agrees(model, row) for row in rows) / len(rows) for model in models)
            line.append(f"{before:.0%} → {after:.0%} of {len(rows):,}")
        lines.append(line)
    print(markdown_table(["The school's judgement", "Texts that it changes", "All other texts"], lines))
    print(f"Adapted from the bundle `{base.bundle.hash[:12]}`.")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
