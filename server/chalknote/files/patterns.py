"""How headings and typed quizzes are worded. The extension's paste page reads ``patterns.json`` too."""

import json
import re
import unicodedata
from pathlib import Path

_sources = json.loads(Path(__file__).with_name("patterns.json").read_text(encoding="utf-8"))
_ROLES = {role: re.compile(source) for role, source in _sources["roles"].items()}
FORMULA = re.compile(_sources["formula"], re.IGNORECASE)
PROMPT = re.compile(_sources["prompt"], re.IGNORECASE)
FIRST_PERSON = re.compile(_sources["first_person"], re.IGNORECASE)
OPEN_ENDED = re.compile(_sources["open_ended"], re.IGNORECASE)
#: "Did you meet your goal?" and "Why this goal?" ask about a goal, not for one.
ABOUT = re.compile(_sources["about"], re.IGNORECASE)
CANVAS_QUESTION = re.compile(_sources["canvas_question"], re.IGNORECASE)
RULE = re.compile(_sources["rule"], re.IGNORECASE)
NEXT_CHOICE = re.compile(_sources["next_choice"], re.IGNORECASE)
KEY_HEADING = re.compile(_sources["key_heading"], re.IGNORECASE)
AFTER_ANSWER = re.compile(_sources["after_answer"], re.IGNORECASE)
INSTRUCTION = re.compile(_sources["instruction"], re.IGNORECASE)
NUMBERED = re.compile(_sources["number"], re.IGNORECASE)
LETTERED = re.compile(_sources["choice"], re.IGNORECASE)
ANSWER = re.compile(_sources["answer"], re.IGNORECASE)
PICTURE = re.compile(_sources["picture"], re.IGNORECASE)
_LONGEST_HEADING = 500


def simplified(heading: str) -> str:
    """A heading without the differences that mean nothing: case, spacing and closing punctuation."""
    text = unicodedata.normalize("NFKC", heading).lower().replace("’", "'").replace("_", " ")
    return " ".join(text.split()).rstrip(" :*?.")


def role_of(heading: str) -> str:
    """What a column with this heading holds, or nothing if that is unknown."""
    text = simplified(heading[:_LONGEST_HEADING])
    return next((role for role, pattern in _ROLES.items() if pattern.search(text)), "")
