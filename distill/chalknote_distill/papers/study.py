"""Training each system once for each seed. A stage keeps the system and its answers on the test rows."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
import torch
from msgspec.structs import replace

from chalknote.errors import ChalknoteError
from chalknote_distill.corpus import read_corpus
from chalknote_distill.papers import nadeem, rao
from chalknote_distill.papers.question_sets import proxy_rows, question_sets
from chalknote_distill.papers.recipe import NadeemSystem, Papers, RaoSystem
from chalknote_distill.papers.systems import System
from chalknote_distill.papers.words import WordVectors, read_glove, train_vectors
from chalknote_distill.rows import Row
from chalknote_distill.run import Run, digest
from chalknote_distill.training import accelerator

SYSTEM = "system.pt"
PREDICTIONS = "predictions.json"


def _real(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if not row.source.startswith("written")]


def snapshot(run: Run, data: Sequence[Path]) -> None:
    """Fix the rows on the first run. They then stay, so that a grown corpus retrains nothing."""

    def work(folder: Path) -> None:
        corpus = read_corpus(data)
        if not {"goal", "question"} <= {row.kind for row in _real(corpus.test)}:
            raise ChalknoteError("The systems are scored on real goals and questions. Add them with --data.")
        (folder / "corpus.json").write_bytes(msgspec.json.encode(corpus))
        proxy = [row for root in data for row in proxy_rows(root / "ngss")]
        (folder / "proxy.json").write_bytes(msgspec.json.encode(proxy))

    run.stage("corpus", "snapshot", work)


@dataclass
class Study:
    recipe: Papers
    run: Run
    glove: Path | None = None

    @cached_property
    def goals(self) -> list[Row]:
        return rao.goal_rows(_real(self.run.corpus.test))

    @cached_property
    def questions(self) -> list[Row]:
        return [row for row in _real(self.run.corpus.test) if row.kind == "question"]

    @cached_property
    def proxy(self) -> list[Row]:
        return msgspec.json.decode((self.run.folder / "corpus" / "proxy.json").read_bytes(), type=list[Row])

    @cached_property
    def _sources(self) -> str:
        glove = self.glove and (self.glove.name, self.glove.stat().st_size)
        return digest(self.run.corpus, self.proxy, self.recipe.vocabulary, glove)

    def _words(self, width: int) -> WordVectors:
        if self.glove:
            return read_glove(self.glove, self.recipe.vocabulary)

        def work(folder: Path) -> None:
            words, vectors = train_vectors(self.run.corpus.train, width, self.recipe.vocabulary)
            torch.save((words, torch.from_numpy(vectors)), folder / "words.pt")

        words, vectors = torch.load(self.run.stage(f"words-{width}", self._sources, work) / "words.pt")
        return WordVectors(words, vectors.numpy())

    def _stage(
        self, name: str, seed: int, settings: object, rows: Sequence[Row], train: Callable[[Path], System]
    ) -> Path:
        def work(folder: Path) -> None:
            system = train(folder)
            torch.save(system, folder / SYSTEM)
            with accelerator().autocast():
                (folder / PREDICTIONS).write_bytes(msgspec.json.encode(system.predict(rows)))
            for checkpoint in folder.glob("checkpoint*"):
                checkpoint.unlink()

        slug = re.sub(r"\W+", "-", name.lower().replace("→", "-then-"))
        return self.run.stage(f"{slug}-{seed}", (settings, self._sources), work)

    def trained(self, system: RaoSystem | NadeemSystem, seed: int) -> Path:
        """The folder of a system, which is trained first if it has not been."""
        rows, own = self.run.corpus.train, replace(system, seeds=1, paper={})
        if isinstance(system, RaoSystem):
            goals = replace(self.recipe.rao, systems=[])

            def train_goals(folder: Path) -> System:
                return rao.train(goals, system, rows, self._words(goals.vector_width), seed, folder)

            return self._stage(system.name, seed, (goals, own), self.goals, train_goals)

        tags = replace(self.recipe.nadeem, systems=[])

        def train_tags(folder: Path) -> System:
            sets = question_sets(tags, rows, self.proxy, seed)
            return nadeem.train(tags, system, sets, self._words(tags.vector_width), seed, folder)

        return self._stage(system.name, seed, (tags, own), self.questions, train_tags)
