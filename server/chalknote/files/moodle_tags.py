"""What Moodle XML and GIFT share: Chalknote's tags, and a category for the imported copies."""

import re

#: Marks the tags that Chalknote wrote, so that a later run replaces them and leaves the teacher's alone.
PREFIX = "chalknote:"
IMPORT_NOTE = "Moodle imports these as new copies, beside the questions that it already has."

# Moodle drops or splits a tag at these, and GIFT ends one at a bracket.
_FORBIDDEN = re.compile(r"[\x00-\x1f<>`,\[\]\\]")
_ROOT = re.compile(r"(?:\$\w+\$(?:/|$))?(?:top(?:/(?!/)|$))?")


def tag_for(label: str) -> str:
    return PREFIX + _FORBIDDEN.sub("-", label)


def is_own(tag: str) -> bool:
    return tag.strip().lower().startswith(PREFIX)


def under_category(path: str, category: str) -> str:
    """A category's path, moved into ``category``. In a name, Moodle writes a slash twice."""
    path = path.strip() or "$course$/top"
    name = " ".join(re.sub(r"[\x00-\x1f]", " ", category).split()).replace("/", "//")
    below = _ROOT.sub("", path, 1)
    if below == name or below.startswith(name + "/"):
        return path
    return "/".join(filter(None, (path.removesuffix(below).rstrip("/"), name, below)))
