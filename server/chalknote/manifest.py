"""A bundle's ``manifest.json``: every label, threshold and word that the runtimes read off."""

from msgspec import Struct

from chalknote.results import Facet

FORMAT = 1


class Label(Struct):
    code: str
    name: str


class Concept(Label):
    prompt: str


class SkillLabel(Label):
    scheme: str


class Labels(Struct, omit_defaults=True):
    """In the graph's order. Its topic, idea and standard outputs have one more entry, last, for none."""

    topics: list[Label]
    ideas: list[Label]
    standards: list[Label]
    concepts: list[Concept]
    #: A school's own labels, in the order of the second graph's output, which also ends with none.
    skills: list[SkillLabel] = []


class Windows(Struct):
    """How long text is cut, in tokens, not counting ``[CLS]`` and the closing ``[SEP]``."""

    size: int
    stride: int


class Thresholds(Struct):
    goal: float
    question: float
    goal_window: float
    facets: dict[Facet, float]
    care: float
    #: A share of the highest score for the same role in the window.
    evidence: float
    concepts: list[float]
    sure_facet: float
    sure_topic: float


class Tips(Struct):
    """Wording, in which ``{words}`` stands for a quotation of the writer."""

    missing: dict[Facet, str]
    complete: str
    care: str
    body: str
    body_words: list[str]
    quote_words: int


class SkillReading(Struct):
    """How an adapted bundle's second graph is read."""

    windows: Windows
    #: The score at which a skill is given beside the best one.
    also: float


class Manifest(Struct, omit_defaults=True):
    format: int
    name: str
    files: dict[str, str]
    max_characters: int
    windows: Windows
    labels: Labels
    thresholds: Thresholds
    tips: Tips
    skills: SkillReading | None = None
