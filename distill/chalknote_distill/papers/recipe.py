"""The settings in ``recipes/papers.toml``."""

from typing import Annotated, Literal

from msgspec import Meta, field

from chalknote_distill.recipe import Count, Schedule, Settings, Share
from chalknote_distill.scheme import CONCEPTS

Stages = Annotated[str, Meta(pattern=r"^(TC|T|C|L)([/→](TC|T|C|L))*$")]


class Entry(Settings, kw_only=True, frozen=True):
    """One line of the table."""

    name: str
    seeds: Count = 3
    #: The paper's own figures, under the scorer's names.
    paper: dict[str, float] = field(default_factory=dict)


class RaoSystem(Entry, kw_only=True, frozen=True):
    #: One network for all three facets, or one for each.
    shared: bool
    schedule: Schedule
    #: A BERT to fine-tune. Without it, the network is a plain RNN over fixed word vectors.
    encoder: str | None = None


class Rao(Settings, kw_only=True, frozen=True):
    rows: Count
    systems: list[RaoSystem]
    vector_width: Count = 50
    rnn_width: Count = 256
    bert_dropout: Share = 0.3
    longest: Count = 300


class NadeemSystem(Entry, kw_only=True, frozen=True):
    model: Literal["svm", "lsa", "cnn"] = "cnn"
    #: The schedule of a CNN for topics alone, of one for concepts alone, and of one for both.
    topic: Stages | None = None
    concepts: Stages | None = None
    both: Stages | None = None
    pretrained: bool = True

    def __post_init__(self) -> None:
        if self.model == "cnn" and bool(self.both) == bool(self.topic or self.concepts):
            raise ValueError("A CNN needs either `both`, or one or both of `topic` and `concepts`")


class Nadeem(Settings, kw_only=True, frozen=True):
    rows: Count
    #: The most of those rows that have concepts from keywords.
    keyword_rows: Count
    keywords: dict[str, str]
    schedule: Schedule
    systems: list[NadeemSystem]
    vector_width: Count = 128
    widths: tuple[Count, ...] = (1, 3, 4, 5)
    filters: Count = 64
    dropout: Share = 0.5
    threshold: Share = 0.2
    neighbours: Count = 10
    longest: Count = 128

    def __post_init__(self) -> None:
        if self.keywords.keys() != set(CONCEPTS):
            raise ValueError(f"Give keywords for each of {', '.join(CONCEPTS)}")


class Papers(Settings, kw_only=True, frozen=True):
    rao: Rao
    nadeem: Nadeem
    vocabulary: Count = 75_000
