"""The shape of an answer, the same in the library, over HTTP and on the command line."""

from typing import Literal, TypedDict

Mode = Literal["auto", "goal", "question"]
Kind = Literal["goal", "question", "other"]
Facet = Literal["specific", "measurable", "time_bound"]
Role = Literal["measure", "deadline", "vague"]

# These orders are also the orders of the graph's outputs.
KINDS: tuple[Kind, ...] = ("goal", "question", "other")
FACETS: tuple[Facet, ...] = ("specific", "measurable", "time_bound")
ROLES: tuple[Role, ...] = ("measure", "deadline", "vague")
MODES: tuple[Mode, ...] = ("auto", "goal", "question")


class Verdict(TypedDict):
    met: bool
    score: float


class Span(TypedDict):
    role: Role
    start: int
    end: int


class Goal(TypedDict):
    specific: Verdict
    measurable: Verdict
    time_bound: Verdict
    spans: list[Span]
    tip: str
    tips: dict[Facet, str]
    sure: bool
    care: bool


class Tag(TypedDict):
    code: str
    name: str
    score: float


class Skill(Tag):
    scheme: str


class Question(TypedDict):
    topic: Tag | None
    idea: Tag | None
    standard: str | None
    standards: list[Tag]
    concepts: list[Tag]
    skills: list[Skill]
    sure: bool
    runner_up: Tag | None
    prompt: str | None


class Annotation(TypedDict):
    kind: Kind
    goal: Goal | None
    question: Question | None
