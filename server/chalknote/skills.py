"""A school's own skills, from the second graph of an adapted bundle."""

from collections.abc import Callable, Sequence

import numpy as np
from tokenizers import Tokenizer

from chalknote.bundle import SKILLS_GRAPH, SKILLS_TOKENIZER, Bundle
from chalknote.manifest import SkillLabel, Windows
from chalknote.model import load_graph
from chalknote.results import Skill
from chalknote.tokens import Splitter, window_starts

OUTPUT = "skills"

#: Finds the skills of a question's text and choices.
SkillModel = Callable[[str, Sequence[str]], list[Skill]]


def skill_windows(splitter: Splitter, cut: Windows, text: str, choices: Sequence[str]) -> list[list[int]]:
    """The second graph's encoder learnt from plain sentences, so the choices simply follow the text."""
    ids = splitter.split(" ".join([text, *choices])).ids
    return [splitter.frame(ids[start : start + cut.size]) for start in window_starts(len(ids), cut)]


def read_skills(scores: Sequence[float], labels: Sequence[SkillLabel], also: float) -> list[Skill]:
    """The best skill and any close rival, or nothing if "none of these" scores best."""
    *own, none = scores
    ranked = sorted(zip(labels, own, strict=True), key=lambda pair: -pair[1])
    best = ranked[0][1]
    return [
        {"scheme": label.scheme, "code": label.code, "name": label.name, "score": round(score, 4)}
        for label, score in ranked
        if best >= none and score >= min(best, also)
    ]


def load_skills(bundle: Bundle) -> SkillModel | None:
    if not (reading := bundle.manifest.skills):
        return None
    splitter = Splitter(Tokenizer.from_file(str(bundle.folder / SKILLS_TOKENIZER)))
    run = load_graph(bundle.folder / SKILLS_GRAPH, [OUTPUT])

    def find(text: str, choices: Sequence[str]) -> list[Skill]:
        scores = [run(ids)[0] for ids in skill_windows(splitter, reading.windows, text, choices)]
        mean = np.mean(scores, 0, dtype=float).tolist()
        return read_skills(mean, bundle.manifest.labels.skills, reading.also)

    return find
