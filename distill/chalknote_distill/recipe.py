"""A recipe: every setting of a run, read from TOML."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from random import Random
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from chalknote.bundle import DEFAULT_BUNDLE, MANIFEST, Bundle, read_bundle
from chalknote.errors import ChalknoteError

RECIPES = Path(__file__).with_name("recipes")
#: The stage that holds the student before its first round.
START = "start"

Count = Annotated[int, Meta(gt=0)]
Positive = Annotated[float, Meta(gt=0)]
Share = Annotated[float, Meta(ge=0, le=1)]
Head = Literal["kind", "facets", "care", "idea", "standard", "concepts"]


class Settings(Struct, kw_only=True, frozen=True, forbid_unknown_fields=True):
    """A table of a recipe. A misspelt key is an error, not a silent default."""


class Schedule(Settings, kw_only=True, frozen=True):
    #: Passes over the rows. A fraction reads that share of them.
    epochs: Positive
    learning_rate: Positive
    #: For what starts from nothing, such as the heads.
    head_learning_rate: Positive = 1e-3
    #: Tokens in a batch, padding included.
    batch_tokens: Count = 1024
    warmup: Share = 0.06
    #: The share of the learning rate that is left at the last step.
    final_rate: Share = 0.0
    weight_decay: Share = 0.01


class Noise(Settings, kw_only=True, frozen=True):
    """The chance of each change to a row, drawn afresh on every pass."""

    typos: Share = 0.25
    background: Share = 0.08
    stem_only: Share = 0.25
    #: A question loses a few words and its choices change places, so that it can't be learnt by heart.
    gaps: Share = 0.0


class Course(Schedule, kw_only=True, frozen=True):
    """A schedule that can read some sources more often than others."""

    #: How many times a pass reads each row of these sources. A fraction is the chance of one more.
    #: A name may hold ``*``. A source's own name counts first, then the first that fits.
    drill: dict[str, Annotated[float, Meta(ge=0)]] = {}
    #: The same for every other source.
    review: Positive = 1.0

    def _times(self, source: str) -> float:
        fitting = (times for name, times in self.drill.items() if fnmatchcase(source, name))
        return self.drill.get(source, next(fitting, self.review))

    def readings(self, source: str, random: Random) -> int:
        return int(self._times(source) + random.random())

    def rows_read(self, counts: Mapping[str, int]) -> float:
        """How many rows the whole course reads, repeats included, given each source's number of rows."""
        return self.epochs * sum(count * self._times(source) for source, count in counts.items())


class Teacher(Course, kw_only=True, frozen=True):
    name: Annotated[str, Meta(pattern=r"^[\w-]+$")]
    #: A BERT-family encoder with an uncased WordPiece vocabulary: a hub name or a folder. Or the name of
    #: an earlier teacher, to train it further, as after a round of new rows.
    encoder: str
    #: Lowest layers left as they are, with the embeddings. They then need no backward pass.
    frozen_layers: Annotated[int, Meta(ge=0)] = 0
    #: A later pass keeps that of the first.
    dropout: Share = 0.0
    #: Its say in the ensemble. At 0 it is trained and reported, but has none.
    weight: Annotated[float, Meta(ge=0)] = 1.0
    #: The share that it reads of the questions on whose concepts the student's starting bundle is sure
    #: and right. They are most of the questions, and teach little.
    easy_questions: Share = 1.0

    @property
    def stage(self) -> str:
        return f"teacher-{self.name}"


class Round(Course, kw_only=True, frozen=True):
    """Prune each layer to this shape, then train."""

    heads: Count
    feed_forward: Count
    #: Heads that learn from the labels alone, to unlearn a mistake that the teachers share. The other
    #: heads keep the teachers of the round before.
    mend: list[Head] = []
    #: Heads that also match the teachers at a high temperature, and how much that counts for each.
    softened: dict[Head, Positive] = {}
    #: How far each row's word vectors are moved, all together, in the direction that most misleads the
    #: student. It then can't lean on one word, but a step takes two thirds longer.
    nudge: Annotated[float, Meta(ge=0)] = 0.0
    #: After the round, move the weights this share of the way back to those before the first round, to
    #: regain what was forgotten (Wortsman et al. 2022). No round may have pruned them.
    fall_back: Share = 0.0


class Student(Settings, kw_only=True, frozen=True):
    #: A BERT encoder, whose vocabulary, pruned, is the run's. Or a bundle to train further, which keeps
    #: its own vocabulary: its folder, or "shipped".
    encoder: str
    vocabulary: Count = 18000
    rounds: Annotated[list[Round], Meta(min_length=1)]
    #: Which of the encoder's layers to keep. All, if left out.
    layers: list[int] | None = None
    dropout: Share = 0.0
    #: Unlabelled texts to make by recombining the rows; repeats are dropped.
    recombined: Annotated[int, Meta(ge=0)] = 0
    #: More of them, all questions: how many to make from the questions of these sources, and of no others.
    #: A name may hold ``*``. A source belongs to the first name that fits.
    recombined_questions: dict[str, Count] = {}
    #: The same for goals. These rows have the source "recombined-goals".
    recombined_goals: dict[str, Count] = {}
    #: As for a teacher, recombined questions included. The teachers need not read those left out.
    easy_questions: Share = 1.0
    #: Another pass of the ensemble's first teacher, which teaches goals in the ensemble's place. After a
    #: round of new goals, the questions then need not be read again, and the other way about.
    goal_teacher: str | None = None
    #: The teachers' share of a target, where a row has a label too.
    soft_share: Share = 0.5
    hidden_weight: Annotated[float, Meta(ge=0)] = 1.0
    #: The starting bundle's say beside the teachers, whose mistakes are seldom its own.
    bundle_weight: Annotated[float, Meta(ge=0)] = 0.0

    @property
    def bundle(self) -> Bundle | None:
        folder = DEFAULT_BUNDLE if self.encoder == "shipped" else Path(self.encoder)
        return read_bundle(folder) if (folder / MANIFEST).exists() else None


class Export(Settings, kw_only=True, frozen=True):
    #: The most that int8 may differ from float: the share of decisions that change.
    drift_limit: Share = 0.02


class Recipe(Settings, kw_only=True, frozen=True):
    name: str
    student: Student
    #: With none, a student that starts from a bundle is taught by that and by its own earlier rounds.
    teachers: list[Teacher] = []
    seed: int = 0
    window: Annotated[int, Meta(ge=8)] = 96
    noise: Noise = Noise()
    export: Export = Export()

    def __post_init__(self) -> None:
        if len({teacher.name for teacher in self.teachers}) < len(self.teachers):
            raise ValueError("Each teacher needs a name of its own")
        if self.teachers and not self.ensemble:
            raise ValueError("At least one teacher needs a weight above 0")
        if self.student.bundle_weight and not (self.teachers and self.student.bundle):
            raise ValueError("bundle_weight needs teachers, and a student that starts from a bundle")
        if self.student.goal_teacher and not (
            self.goal_teacher
            and self.goal_teacher != self.ensemble[0]
            and self._first_pass(self.goal_teacher) == self._first_pass(self.ensemble[0])
        ):
            raise ValueError("goal_teacher must name another pass of the ensemble's first teacher")
        shares = [self.student.easy_questions, *(teacher.easy_questions for teacher in self.teachers)]
        if min(shares) < 1 and not self.student.bundle:
            raise ValueError("easy_questions needs a student that starts from a bundle")

    def pass_before(self, teacher: Teacher) -> Teacher | None:
        """The teacher that this one goes on from, if it does."""
        earlier = self.teachers[: self.teachers.index(teacher)]
        return next((other for other in earlier if other.name == teacher.encoder), None)

    def _first_pass(self, teacher: Teacher) -> Teacher:
        earlier = self.pass_before(teacher)
        return self._first_pass(earlier) if earlier else teacher

    @property
    def ensemble(self) -> list[Teacher]:
        return [teacher for teacher in self.teachers if teacher.weight]

    @property
    def goal_teacher(self) -> Teacher | None:
        return next((other for other in self.teachers if other.name == self.student.goal_teacher), None)

    @property
    def says(self) -> dict[str, float]:
        """The stage of each network that teaches, and its say."""
        says = {teacher.stage: teacher.weight for teacher in self.ensemble}
        return says | {START: self.student.bundle_weight} if self.student.bundle_weight else says


AnySettings = TypeVar("AnySettings", bound=Settings)


def read_recipe(path: Path, kind: type[AnySettings]) -> AnySettings:
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=kind)
    except (OSError, UnicodeDecodeError, msgspec.DecodeError) as error:
        raise ChalknoteError(f"{path}: {error}") from error
