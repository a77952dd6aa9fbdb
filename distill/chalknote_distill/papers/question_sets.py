"""Nadeem and Ostendorf's training sets. Concepts come from keywords and from the standards."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

from msgspec import UNSET
from msgspec.structs import replace

from chalknote_distill.papers.recipe import Nadeem
from chalknote_distill.papers.words import words_of
from chalknote_distill.rows import Row, read_objects
from chalknote_distill.scheme import LABELS

_KEYWORDS_NEEDED = 2


def keyword_concepts(row: Row, keywords: Mapping[str, str]) -> list[str]:
    words = set(words_of(row))
    return [
        code for code, own in keywords.items() if len(words.intersection(own.split())) >= _KEYWORDS_NEEDED
    ]


def _concepts_named(names: Sequence[str]) -> list[str]:
    text = " ".join(names).lower().replace(",", "")
    return [concept.code for concept in LABELS.concepts if concept.name.lower().replace(",", "") in text]


def proxy_rows(folder: Path) -> Iterator[Row]:
    """The standards' text, with the concepts that its authors gave it."""
    for path in sorted(folder.glob("*.jsonl")):
        for _, entry in read_objects(path):
            names = [entry["name"]] if entry.get("dimension") == "CCC" else entry.get("ccc", [])
            for part in ("text", "clarification"):
                if entry.get(part) and (concepts := _concepts_named(names)):
                    code = entry.get("id") or entry["code"]
                    yield Row(id=f"ngss:{code}:{part}", source="ngss", text=entry[part], concepts=concepts)


def question_sets(
    recipe: Nadeem, rows: Sequence[Row], proxy: Sequence[Row], seed: int
) -> dict[str, list[Row]]:
    """The sets that a schedule can name. As in the paper, T holds every question of TC."""
    questions = [row for row in rows if row.kind == "question" and row.idea is not UNSET]
    Random(seed).shuffle(questions)
    matched: list[Row] = []
    weak: list[Row] = []
    others: list[Row] = []
    for row in questions:
        if len(weak) < recipe.keyword_rows and (concepts := keyword_concepts(row, recipe.keywords)):
            matched.append(row)
            weak.append(replace(row, concepts=concepts))
        else:
            others.append(row)
    labelled = [*matched, *others][: recipe.rows]
    return {
        "T": [replace(row, concepts=None) for row in labelled],
        "TC": weak,
        "C": list(proxy),
        "L": labelled,
    }
