"""What every system is to the table: something that labels rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from msgspec import Struct

from chalknote.annotator import Annotator
from chalknote.results import FACETS
from chalknote_distill.rows import Row
from chalknote_distill.scoring import Figures, facet_figures, tag_figures
from chalknote_distill.targets import Encoder


class Predictions(Struct):
    """An entry for each row, in whichever of these the system gives."""

    facets: list[list[bool]] = []
    topics: list[str | None] = []
    concepts: list[list[str]] = []

    def figures(self, rows: Sequence[Row]) -> Figures:
        if self.facets:
            return facet_figures(self.facets, rows)
        tags = tag_figures(self.topics or [None] * len(rows), self.concepts or [[]] * len(rows), rows)
        given = (self.topics, self.concepts)
        return {
            name: figure if has else None for (name, figure), has in zip(tags.items(), given, strict=True)
        }


class System(Protocol):
    def predict(self, rows: Sequence[Row]) -> Predictions: ...


def token_ids(encoder: Encoder, rows: Sequence[Row]) -> list[list[int]]:
    splitter = encoder.splitter
    return [splitter.frame(splitter.split(row.text, row.choices).ids[: encoder.window]) for row in rows]


@dataclass
class Shipped:
    annotator: Annotator

    def predict(self, rows: Sequence[Row]) -> Predictions:
        found = Predictions()
        for row in rows:
            answer = self.annotator.annotate(row.text, "question" if row.is_question else "goal", row.choices)
            if goal := answer["goal"]:
                found.facets.append([goal[facet]["met"] for facet in FACETS])
            if question := answer["question"]:
                found.topics.append(question["topic"]["code"] if question["topic"] else None)
                found.concepts.append([concept["code"] for concept in question["concepts"]])
        return found
