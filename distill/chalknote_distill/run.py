"""A run's folder: what each stage left there, and whether it is still good."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
from tokenizers import Tokenizer

from chalknote.bundle import MANIFEST, TOKENIZER
from chalknote.errors import ChalknoteError
from chalknote.tokens import Splitter
from chalknote_distill.corpus import Corpus
from chalknote_distill.recipe import Recipe
from chalknote_distill.targets import Encoder
from chalknote_distill.training import accelerator

_STAMP = "stamp"
_DONE = "done"


def digest(*inputs: object) -> str:
    return hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()


@dataclass
class Run:
    recipe: Recipe
    folder: Path

    def stage(self, name: str, inputs: object, work: Callable[[Path], None]) -> Path:
        """Do ``work`` in the stage's folder, unless it is done. What other inputs left there is cleared."""
        folder, stamp, devices = self.folder / name, digest(inputs), accelerator()
        if devices.is_main_process and not (
            (folder / _STAMP).exists() and (folder / _STAMP).read_text() == stamp
        ):
            if (folder / _STAMP).exists():
                shutil.rmtree(folder)
            folder.mkdir(parents=True, exist_ok=True)
            (folder / _STAMP).write_text(stamp)
        devices.wait_for_everyone()
        if not (folder / _DONE).exists():
            work(folder)
            devices.wait_for_everyone()
            (folder / _DONE).touch()
        return folder

    def has(self, name: str) -> bool:
        return (self.folder / name / _DONE).exists()

    def finished(self, name: str, command: str) -> Path:
        if not self.has(name):
            raise ChalknoteError(
                f"{self.folder} has no finished {name}. Run `chalknote-distill {command}` first."
            )
        return self.folder / name

    def stamp(self, name: str, command: str) -> str:
        """Names the inputs that a finished stage was made from."""
        return (self.finished(name, command) / _STAMP).read_text()

    @cached_property
    def corpus(self) -> Corpus:
        return msgspec.json.decode(
            (self.finished("corpus", "corpus") / "corpus.json").read_bytes(), type=Corpus
        )

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer.from_file(str(self.finished("vocabulary", "corpus") / TOKENIZER))

    @property
    def starting_bundle(self) -> Path | None:
        """The run's copy of the bundle that its student goes on from, if it does."""
        folder = self.finished("vocabulary", "corpus")
        return folder if (folder / MANIFEST).exists() else None

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(Splitter(self.tokenizer), self.recipe.window)
