"""The labels that the model learns and the wording that it ships with, from ``wording.toml``."""

import tomllib
from pathlib import Path

import msgspec

from chalknote.manifest import Concept, Label, Labels, Tips

_wording = tomllib.loads(Path(__file__).with_name("wording.toml").read_text(encoding="utf-8"))

TIPS = msgspec.convert(_wording["tips"], Tips)
LABELS = Labels(
    topics=[Label(*entry) for entry in _wording["topics"].items()],
    ideas=[Label(*entry) for entry in _wording["ideas"].items()],
    standards=[Label(*entry) for entry in _wording["standards"].items()],
    concepts=[Concept(code, **entry) for code, entry in _wording["concepts"].items()],
)

TOPICS: list[str | None] = [*_wording["topics"], None]
IDEAS: list[str | None] = [*_wording["ideas"], None]
STANDARDS: list[str | None] = [*_wording["standards"], None]
CONCEPTS: list[str] = list(_wording["concepts"])


def topic_of(idea: str | None) -> str | None:
    return idea and idea.partition(".")[0]
