"""An answer in words, for the terminal."""

from chalknote.results import FACETS, Annotation, Goal, Question, Tag

FACET_NAMES = {"specific": "Specific", "measurable": "Measurable", "time_bound": "Time-bound"}
_ROLE_NAMES = {"measure": "Measure", "deadline": "Deadline", "vague": "To sharpen"}


def _goal_lines(text: str, goal: Goal) -> list[str]:
    if goal["care"]:
        return [goal["tip"]]
    return [
        *(f"{FACET_NAMES[facet]}: {'yes' if goal[facet]['met'] else 'not yet'}" for facet in FACETS),
        *(f"{_ROLE_NAMES[span['role']]}: “{text[span['start'] : span['end']]}”" for span in goal["spans"]),
        *([] if goal["sure"] else ["Chalknote is not sure about this one."]),
        f"Tip: {goal['tip']}",
        "Whether it is attainable and relevant is for the pupil and teacher to judge.",
    ]


def _named(tag: Tag | None) -> str:
    return f"{tag['code']} {tag['name']}" if tag else "none"


def _question_lines(question: Question) -> list[str]:
    closest = question["standards"][0]
    return [
        f"Topic: {_named(question['topic'])}",
        *([] if question["sure"] else [f"Not sure. It could also be: {_named(question['runner_up'])}"]),
        f"Core idea: {_named(question['idea'])}",
        f"Standard: {_named(closest if question['standard'] else None)}",
        f"Concepts: {'; '.join(concept['name'] for concept in question['concepts']) or 'none'}",
        *([f"To bring one in, ask: {question['prompt']}"] if question["prompt"] else []),
        *(f"{skill['scheme']}: {_named(skill)}" for skill in question["skills"]),
    ]


def describe(text: str, annotation: Annotation) -> str:
    if annotation["goal"]:
        return "\n".join(_goal_lines(text, annotation["goal"]))
    if annotation["question"]:
        return "\n".join(_question_lines(annotation["question"]))
    return (
        "This reads as neither a goal nor a question. To judge it as one, add --mode goal or --mode question."
    )
