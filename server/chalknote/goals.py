"""Reading a goal's verdicts and evidence off the model's scores."""

from chalknote.manifest import Manifest
from chalknote.model import Window
from chalknote.results import FACETS, ROLES, Facet, Goal, Role, Span, Verdict
from chalknote.tips import choose_tips, quote
from chalknote.tokens import Tokens

#: The evidence that each facet shows, and whether it shows when the facet is met or when it is not.
EVIDENCE: dict[Facet, tuple[Role, bool]] = {
    "specific": ("vague", False),
    "measurable": ("measure", True),
    "time_bound": ("deadline", True),
}


def best_run(scores: list[float], share: float) -> tuple[int, int]:
    """The first and last index of the run whose scores pass this share of the highest by most in sum.

    A fixed threshold would cut faint evidence down to one word, and pad strong evidence with its neighbours.
    """
    threshold = share * max(scores)
    best, best_sum = (0, 0), float("-inf")
    first, total = 0, 0.0
    for index, score in enumerate(scores):
        if total <= 0:
            first, total = index, 0.0
        total += score - threshold
        if total > best_sum:
            best, best_sum = (first, index), total
    return best


def _span(role: Role, window: Window, tokens: Tokens, share: float) -> Span:
    first, last = best_run(window.scores.evidence[:, ROLES.index(role)].tolist(), share)
    return {
        "role": role,
        "start": tokens.word_bounds(window.start + first)[0],
        "end": tokens.word_bounds(window.start + last)[1],
    }


def read_goal(text: str, tokens: Tokens, windows: list[Window], manifest: Manifest) -> Goal:
    """Judge a goal. A facet is met if it is met in any window that reads as a goal."""
    thresholds = manifest.thresholds
    main = max(windows, key=lambda window: window.scores.kind[0])
    goal_windows = [w for w in windows if w is main or float(w.scores.kind[0]) >= thresholds.goal_window]
    care = any(float(window.scores.care[0]) >= thresholds.care for window in windows)

    verdicts: dict[Facet, Verdict] = {}
    spans: dict[Facet, Span] = {}
    sure = True
    for index, facet in enumerate(FACETS):
        scores = [float(window.scores.facets[index]) for window in goal_windows]
        score = max(scores)
        met = score >= thresholds.facets[facet]
        verdicts[facet] = {"met": met, "score": round(score, 4)}
        sure = sure and (score if met else 1 - score) >= thresholds.sure_facet
        role, shown_when = EVIDENCE[facet]
        if met == shown_when and not care:
            window = goal_windows[scores.index(score)] if met else main
            spans[facet] = _span(role, window, tokens, thresholds.evidence)

    tips: dict[Facet, str] = {}
    if care:
        tip = manifest.tips.care
    else:
        # Even where nothing is marked, the scores for measure and vague words peak inside the aim.
        aim = main.start + int(main.scores.evidence[:, ::2].argmax()) // 2
        vague = spans.get("specific")
        tip, tips = choose_tips(
            text,
            [facet for facet in FACETS if not verdicts[facet]["met"]],
            aim=quote(text, tokens.word_bounds(aim)[0], manifest.tips.quote_words),
            vague=text[vague["start"] : vague["end"]] if vague else "",
            wording=manifest.tips,
        )
    return {
        "specific": verdicts["specific"],
        "measurable": verdicts["measurable"],
        "time_bound": verdicts["time_bound"],
        "spans": sorted(spans.values(), key=lambda span: span["start"]),
        "tip": tip,
        "tips": tips,
        "sure": sure,
        "care": care,
    }
