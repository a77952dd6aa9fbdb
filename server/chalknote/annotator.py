"""The annotator that every interface is a door onto."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from tokenizers import Tokenizer

from chalknote.bundle import DEFAULT_BUNDLE, TOKENIZER, read_bundle
from chalknote.errors import InputError
from chalknote.goals import read_goal
from chalknote.manifest import Manifest, Thresholds
from chalknote.model import Model, Window, load_model
from chalknote.questions import read_question
from chalknote.results import MODES, Annotation, Kind, Mode
from chalknote.skills import SkillModel, load_skills
from chalknote.tokens import Splitter, Tokens, window_starts

MOST_CHOICES = 200


def _read_kind(windows: list[Window], thresholds: Thresholds) -> Kind:
    goal = max(float(window.scores.kind[0]) for window in windows)
    question = max(float(window.scores.kind[1]) for window in windows)
    if goal >= question:
        return "goal" if goal >= thresholds.goal else "other"
    return "question" if question >= thresholds.question else "other"


class Pipeline:
    """Tokenize, run and read off, over any model: a bundle's graph, or a network under evaluation."""

    def __init__(
        self, manifest: Manifest, tokenizer: Tokenizer, model: Model, skills: SkillModel | None = None
    ) -> None:
        self.manifest = manifest
        self._splitter = Splitter(tokenizer)
        self._model = model
        self._skills = skills

    def annotate(self, text: str, mode: Mode = "auto", choices: Sequence[str] = ()) -> Annotation:
        """Judge one goal or tag one question. A mode other than ``auto`` forces the kind.

        Safe to call from several threads. Raises :class:`InputError` for input that is refused.
        """
        self._check(text, mode, choices)
        tokens, windows = self.score(text, () if mode == "goal" else choices)
        if not windows:
            return {"kind": "other", "goal": None, "question": None}
        kind = _read_kind(windows, self.manifest.thresholds) if mode == "auto" else mode
        if kind == "goal" and len(tokens.ids) > len(tokens.encoding):
            return self.annotate(text, "goal")  # Evidence must lie in the text, not in its choices.
        question = read_question(windows, self.manifest) if kind == "question" else None
        if question and self._skills:
            question["skills"] = self._skills(text, choices)
        return {
            "kind": kind,
            "goal": read_goal(text, tokens, windows, self.manifest) if kind == "goal" else None,
            "question": question,
        }

    def score(self, text: str, choices: Sequence[str] = ()) -> tuple[Tokens, list[Window]]:
        """The model's raw scores for each window. Text with nothing to read has no windows."""
        tokens = self._splitter.split(text, choices)
        if not len(tokens.encoding):
            return tokens, []
        cut = self.manifest.windows
        return tokens, [
            Window(start, self._model(self._splitter.frame(tokens.ids[start : start + cut.size])))
            for start in window_starts(len(tokens.ids), cut)
        ]

    def _check(self, text: object, mode: object, choices: Sequence[str]) -> None:
        if not isinstance(text, str):
            raise InputError("bad_text", "The text must be a string.")
        if mode not in MODES:
            raise InputError("bad_mode", "The mode must be auto, goal or question.")
        if not isinstance(choices, list | tuple) or not all(isinstance(choice, str) for choice in choices):
            raise InputError("bad_choices", "The choices must be a list of strings.")
        if len(choices) > MOST_CHOICES:
            raise InputError("too_long", f"A question can have at most {MOST_CHOICES} choices.")
        length, limit = len(text) + sum(map(len, choices)), self.manifest.max_characters
        if length > limit:
            raise InputError(
                "too_long",
                f"The text is too long: {length:,} characters, and the limit is {limit:,}. "
                "Check one goal or question at a time.",
            )


class Annotator(Pipeline):
    """Feedback from the bundle in the folder ``model``, or from the one that ships with Chalknote."""

    def __init__(self, model: str | PathLike[str] | None = None) -> None:
        self.bundle = read_bundle(DEFAULT_BUNDLE if model is None else Path(model))
        tokenizer = Tokenizer.from_file(str(self.bundle.folder / TOKENIZER))
        super().__init__(self.bundle.manifest, tokenizer, load_model(self.bundle), load_skills(self.bundle))
