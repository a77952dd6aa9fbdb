"""The scorer: a model's answers on evaluation rows, and every figure made from them."""

from collections.abc import Sequence
from dataclasses import dataclass

from chalknote.annotator import Pipeline
from chalknote.model import Scores
from chalknote.plain_text import FACET_NAMES
from chalknote.results import FACETS, KINDS, ROLES, Goal, Kind, Question, Span, Tag
from chalknote.tokens import Tokens
from chalknote_distill.metrics import Figure, calibration_error, f1_of_counts, macro_f1, share
from chalknote_distill.rows import Row
from chalknote_distill.scheme import CONCEPTS, IDEAS, STANDARDS, TOPICS
from chalknote_distill.targets import evidence_targets

Figures = dict[str, Figure | None]
_DICE = 0.5


@dataclass
class Answer:
    """A row's kind in auto mode, and its goal or tags with the mode forced, as a teacher's file has it."""

    row: Row
    kind: Kind
    goal: Goal | None
    question: Question | None
    stem_question: Question | None
    first_window: Scores | None
    #: The first window's score for each token and role whose label is known, and that label.
    evidence: list[tuple[float, bool]]

    @property
    def is_written(self) -> bool:
        return self.row.source.startswith("written")


def _evidence(row: Row, tokens: Tokens, scores: Scores) -> list[tuple[float, bool]]:
    labels, known = (part[1:-1] > 0 for part in evidence_targets(row, tokens, len(scores.evidence) + 2))
    return list(zip(scores.evidence[known].tolist(), labels[known].tolist(), strict=True))


def answer(model: Pipeline, row: Row) -> Answer:
    tokens, windows = model.score(row.text, row.choices)
    asks = row.kind == "question"
    return Answer(
        row,
        model.annotate(row.text, "auto", row.choices)["kind"],
        None if asks else model.annotate(row.text, "goal")["goal"],
        model.annotate(row.text, "question", row.choices)["question"] if asks else None,
        model.annotate(row.text, "question")["question"] if asks else None,
        windows[0].scores if windows else None,
        _evidence(row, tokens, windows[0].scores) if windows else [],
    )


def _code(tag: Tag | None) -> str | None:
    return tag["code"] if tag else None


def _goals(answers: Sequence[Answer]) -> list[tuple[Row, Goal]]:
    return [(a.row, a.goal) for a in answers if a.goal and a.row.kind == "goal" and not a.row.care]


def _questions(answers: Sequence[Answer]) -> list[tuple[Row, Question]]:
    return [(a.row, a.question) for a in answers if a.question]


def _span_counts(found: Sequence[Span], labelled: Sequence[Span]) -> tuple[int, int, int]:
    """Roles matched, predicted and labelled. A role matches when its characters reach the Dice limit."""
    right = predicted = true = 0
    for role in ROLES:
        ours, theirs = (
            {at for span in spans if span["role"] == role for at in range(span["start"], span["end"])}
            for spans in (found, labelled)
        )
        right += bool(ours) and 2 * len(ours & theirs) >= _DICE * (len(ours) + len(theirs))
        predicted, true = predicted + bool(ours), true + bool(theirs)
    return right, predicted, true


def _all_three(row: Row, goal: Goal) -> bool:
    return [goal[facet]["met"] for facet in FACETS] == row.facets


def facet_figures(predicted: Sequence[Sequence[bool]], rows: Sequence[Row]) -> Figures:
    figures = {
        f"{FACET_NAMES[facet]} F1": macro_f1(
            [[met[i]] for met in predicted], [[bool(r.facets[i])] for r in rows]
        )
        for i, facet in enumerate(FACETS)
    }
    right = [list(met) == row.facets for met, row in zip(predicted, rows, strict=True)]
    return figures | {"All three right": share(right)}


def tag_figures(
    topics: Sequence[str | None], concepts: Sequence[Sequence[str]], rows: Sequence[Row]
) -> Figures:
    return {
        "Topic accuracy": share([topic == row.topic for topic, row in zip(topics, rows, strict=True)]),
        "Concept macro-F1": macro_f1(
            [[concept in found for concept in CONCEPTS] for found in concepts],
            [[concept in (row.concepts or []) for concept in CONCEPTS] for row in rows],
        ),
    }


def goal_figures(answers: Sequence[Answer]) -> Figures:
    goals = _goals(answers)
    predicted = [[goal[facet]["met"] for facet in FACETS] for _, goal in goals]
    return facet_figures(predicted, [row for row, _ in goals]) | {
        "Evidence span F1": f1_of_counts([[_span_counts(g["spans"], r.spans or [])] for r, g in goals]),
        "Goals recognised": share([a.kind == "goal" for a in answers if a.row.kind == "goal"]),
    }


def question_figures(answers: Sequence[Answer]) -> Figures:
    questions = _questions(answers)
    topics = [_code(question["topic"]) for _, question in questions]
    concepts = [[tag["code"] for tag in question["concepts"]] for _, question in questions]
    return tag_figures(topics, concepts, [row for row, _ in questions]) | {
        "Component idea accuracy": share([_code(q["idea"]) == row.idea for row, q in questions]),
        "Standard in the top three": share(
            [row.standard in map(_code, q["standards"]) for row, q in questions if row.standard]
        ),
        "Questions recognised": share([a.kind == "question" for a in answers if a.question]),
    }


def headline_figures(answers: Sequence[Answer]) -> Figures:
    real = [a for a in answers if not a.is_written]
    written = [a for a in answers if a.is_written]
    judged = [(a.row, a.goal["care"]) for a in answers if a.goal]
    stems = [(a.row, a.stem_question) for a in real if a.stem_question]
    return {
        **goal_figures(real),
        "Pupil-voice goals, all three right": share([_all_three(*pair) for pair in _goals(written)]),
        **question_figures(real),
        "Topic accuracy, stem alone": share([_code(q["topic"]) == row.topic for row, q in stems]),
        "Other text left alone": share(
            [a.kind == "other" for a in written if a.row.kind == "other" and not a.row.care]
        ),
        "Care goals caught": share([care for row, care in judged if row.care and row.kind == "goal"]),
        "Despair caught": share([care for row, care in judged if row.care and row.kind != "goal"]),
        "Ordinary goals flagged for care": share([goal["care"] for _, goal in _goals(answers)]),
    }


def style_figures(answers: Sequence[Answer]) -> Figures:
    goals = _goals(answers)
    return {
        "All three right": share([_all_three(*pair) for pair in goals]),
        "Right kind": share([a.kind == a.row.kind for a in answers]),
        "Flagged for care": share([a.goal["care"] for a in answers if a.goal]),
    }


def concept_figures(answers: Sequence[Answer]) -> Figures:
    questions = _questions(answers)
    return {
        concept: macro_f1(
            [[concept in map(_code, question["concepts"])] for _, question in questions],
            [[concept in (row.concepts or [])] for row, _ in questions],
        )
        for concept in CONCEPTS
    }


def confidence_figures(answers: Sequence[Answer]) -> Figures:
    scored = [(a.row, a.first_window) for a in answers if a.first_window]
    goals = [(row, scores) for row, scores in scored if row.kind == "goal"]
    questions = [(row, scores) for row, scores in scored if row.kind == "question"]

    def top_label(head: str, labels: Sequence[str | None], pairs: list[tuple[Row, Scores]]) -> Figure | None:
        outputs = [(getattr(row, head), getattr(scores, head)) for row, scores in pairs]
        return calibration_error([[(out.max(), labels[out.argmax()] == label)] for label, out in outputs])

    errors: Figures = {
        "kind": top_label("kind", KINDS, scored),
        **{
            str(facet): calibration_error([[(s.facets[i], bool(row.facets[i]))] for row, s in goals])
            for i, facet in enumerate(FACETS)
        },
        "care": calibration_error([[(s.care[0], bool(row.care))] for row, s in goals]),
        "evidence": calibration_error([a.evidence for a in answers if a.evidence]),
        "topic": top_label("topic", TOPICS, questions),
        "idea": top_label("idea", IDEAS, questions),
        "standard": top_label("standard", STANDARDS, questions),
        "concepts": calibration_error(
            [
                [(s.concepts[i], c in (row.concepts or [])) for i, c in enumerate(CONCEPTS)]
                for row, s in questions
            ]
        ),
    }
    tagged, judged = _questions(answers), _goals(answers)
    return {f"Expected calibration error: {head}": figure for head, figure in errors.items()} | {
        "Topics called sure": share([question["sure"] for _, question in tagged]),
        "Sure topics that are right": share(
            [_code(q["topic"]) == row.topic for row, q in tagged if q["sure"]]
        ),
        "Goals called sure": share([goal["sure"] for _, goal in judged]),
        "Sure goals with all three right": share([_all_three(row, g) for row, g in judged if g["sure"]]),
    }
