"""How well each skill is recognised, by cross-validation, and where more labels would help."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from chalknote.files.documents import counted
from chalknote.model import Array
from chalknote_distill.adapt.head import learn
from chalknote_distill.adapt.reader import Features
from chalknote_distill.adapt.sheet import NONE, SheetSkill
from chalknote_distill.card import cell, markdown_table
from chalknote_distill.metrics import share

_FOLDS = 5
#: With fewer labels than this, a skill's accuracy says little.
_ENOUGH_LABELS = 8
_GOOD_ACCURACY = 0.8


def held_out_choices(features: Features, prior: Array, wanted: Array) -> list[int]:
    """Each labelled question's best skill, according to a head that never saw it."""
    shuffled = np.random.default_rng(0).permutation(len(wanted))
    by_skill = shuffled[np.argsort(wanted[shuffled].argmax(1), kind="stable")]
    choices = np.zeros(len(wanted), int)
    for fold in tqdm(range(min(_FOLDS, len(wanted))), "Checking", delay=2, leave=False, disable=None):
        held = by_skill[fold::_FOLDS].tolist()
        rest = np.setdiff1d(by_skill, held).tolist()
        lesson = learn(features.take(rest), prior[rest], wanted[rest])
        choices[held] = (prior[held] + lesson.logits(features.take(held))).argmax(1)
    return [int(choice) for choice in choices]


def _advice(labels: int, mistakes: Counter[str]) -> str:
    if labels < _ENOUGH_LABELS:
        return f"Label {_ENOUGH_LABELS - labels} more"
    if labels - mistakes.total() >= _GOOD_ACCURACY * labels:
        return ""
    rival = mistakes.most_common(1)[0][0]
    return "Label more, or widen its description" if rival == NONE else f"Label more: it is taken for {rival}"


def report(skills: Sequence[SheetSkill], wanted: Array, choices: Sequence[int]) -> str:
    """In Markdown. A question counts as right when its best skill is one that it was given."""
    if not choices:
        return (
            f"No question is labelled, so accuracy is unknown. Label {_ENOUGH_LABELS} a skill to measure it."
        )
    codes = [*(skill.code for skill in skills), NONE]
    right = [bool(row[choice]) for row, choice in zip(wanted, choices, strict=True)]
    lines = []
    for index, code in enumerate(codes):
        own = np.flatnonzero(wanted[:, index]).tolist()
        if len(own) or code != NONE:
            mistakes = Counter(codes[choices[at]] for at in own if not right[at])
            accuracy = cell(share([right[at] for at in own]))
            advice = "" if code == NONE else _advice(len(own), mistakes)
            lines.append([code.replace("|", "\\|"), len(own), accuracy, advice])
    return (
        f"Cross-validated accuracy on {counted(len(right), 'labelled question')}, with its 95% interval: "
        f"{cell(share(right))}\n\n{markdown_table(['Skill', 'Labels', 'Accuracy', 'Needs'], lines)}"
    )
