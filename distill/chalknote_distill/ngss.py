"""The standards' own text as training rows, after Nadeem and Ostendorf (2017)."""

import re
from collections.abc import Iterator
from pathlib import Path

from chalknote_distill.rows import Row, read_objects
from chalknote_distill.scheme import IDEAS, STANDARDS


def _idea_in(text: str) -> str | None:
    found = re.match(r"[A-Z]+\d\.[A-E]", text)
    return found[0] if found and found[0] in IDEAS else None


def standards_rows(folder: Path) -> Iterator[Row]:
    """Rows that teach ideas and standards only.

    They are not questions, and their authors assign concepts more freely than the corpus does.
    """
    for path in sorted(folder.glob("*.jsonl")):
        for _, entry in read_objects(path):
            code = entry.get("id") or entry.get("code")
            idea = _idea_in((entry.get("dci") or [entry.get("name", "")])[0])
            for part in ("text", "clarification"):
                if idea and entry.get(part):
                    row = Row(id=f"ngss:{code}:{part}", source="ngss", text=entry[part], idea=idea)
                    if code in STANDARDS:
                        row.standard = code
                    yield row
