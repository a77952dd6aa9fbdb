"""How headings and typed quizzes are worded. The extension's paste page reads ``patterns.json`` too."""

import json
import re
import unicodedata
from pathlib import Path

_sources = json.loads(Path(__file__).with_name("patterns.json").read_text(encoding="utf-8"))
_ROLES = {role: re.compile(source) for role, source in _sources["roles"].items()}
FORMULA, PROMPT, INSTRUCTION, NUMBERED, LETTERED, ANSWER, PICTURE = (
    re.compile(_sources[name], re.IGNORECASE)
    for name in ("formula", "prompt", "instruction", "number", "choice", "answer", "picture")
)
_LONGEST_HEADING = 500


def simplified(heading: str) -> str:
    """A heading without the differences that mean nothing: case, spacing and closing punctuation."""
    text = unicodedata.normalize("NFKC", heading).lower().replace("’", "'").replace("_", " ")
    return " ".join(text.split()).rstrip(" :*?.")


def role_of(heading: str) -> str:
    """What a column with this heading holds, or nothing if that is unknown."""
    text = simplified(heading[:_LONGEST_HEADING])
    return next((role for role, pattern in _ROLES.items() if pattern.search(text)), "")
