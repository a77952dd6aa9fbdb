"""A file's journey on the command line: read, judged with a progress bar, saved and summed up."""

import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import click

from chalknote.annotator import Annotator
from chalknote.batch import labels
from chalknote.batch.judging import Judged
from chalknote.batch.outputs import Output
from chalknote.batch.qmatrix import Level, QMatrix
from chalknote.batch.workers import default_jobs, judge_all
from chalknote.errors import ChalknoteError, InputError
from chalknote.files.documents import ChoiceNeeded, Document, Item, Selection, Subject, counted
from chalknote.files.limits import check_size
from chalknote.files.moodle_tags import IMPORT_NOTE
from chalknote.files.reading import read_document
from chalknote.files.saving import same_file, saving
from chalknote.plain_text import FACET_NAMES
from chalknote.results import FACETS

_WORTH_A_BAR = 500
_MOST_LISTED = 200


def _say(*sentences: str) -> None:
    for sentence in sentences:
        click.echo(sentence, err=True)


def _printable(text: str, width: int) -> str:
    """A pupil's text must not be able to send the terminal commands."""
    shown = "".join(character if character.isprintable() else " " for character in text[: width + 1])
    return (shown if len(shown) <= width else shown[: width - 1] + "…").ljust(width)


def _listing(subject: Subject, item: Item, judged: Judged) -> str:
    goal = judged["goal"]
    status = labels.status_words(subject, judged)
    found = [status] if status != "ok" else []
    if goal and not found:
        missing = [FACET_NAMES[facet].lower() for facet in FACETS if not goal[facet]["met"]]
        found = ["not yet " + ", ".join(missing) if missing else "all three met"]
    elif judged["question"]:
        found.append(" ".join(labels.tags({**judged, "corrected": True})) or "no label")
    unsure = status == "ok" and labels.needs_checking(judged)
    verdict = "; ".join(found) + " (not sure)" * unsure
    return f"{_printable(item.name or item.id, 14)} {_printable(item.text, 50)} {verdict}"


@dataclass
class Job:
    subject: Subject
    file: Path
    columns: Sequence[str]
    sheets: Sequence[str]
    output: Path | None
    jobs: int | None
    model: Path | None
    qmatrix: Path | None = None
    level: Level | None = None
    concepts: bool = True
    category: str = ""

    def run(self) -> None:
        self._check_paths()
        document = self._read()
        annotator = Annotator(self.model)
        suffix = self.output.suffix.lower() if self.output else ".jsonl"
        output = Output(document, annotator.manifest, suffix, self.file.stem, self.category)
        matrix = QMatrix(annotator.manifest.labels, self.level, concepts=self.concepts)
        tally: Counter[str] = Counter()
        listed = not self.output and sys.stdout.isatty()
        closed_pipe: BrokenPipeError | None = None

        def observed(answers: Iterable[Judged]) -> Iterator[Judged]:
            for item, judged in zip(document.items, answers, strict=False):
                status = labels.status_words(self.subject, judged)
                tally["not sure" if status == "ok" and labels.needs_checking(judged) else status] += 1
                if self.qmatrix:
                    matrix.add(item, judged)
                bar.update(1)
                yield judged

        # Both files are opened before the work, and neither takes its place until both are whole.
        with ExitStack() as stack:
            out = stack.enter_context(saving(self.output)) if self.output else sys.stdout.buffer
            matrix_out = stack.enter_context(saving(self.qmatrix)) if self.qmatrix else None
            count = len(document.items)
            bar = stack.enter_context(
                click.progressbar(
                    length=count,
                    file=sys.stderr,
                    hidden=count < _WORTH_A_BAR or not sys.stderr.isatty(),
                )
            )
            answers = judge_all(annotator, self.subject, document.items, self.jobs or default_jobs())
            watched = observed(stack.enter_context(closing(answers)))
            if listed:
                lines = [_listing(self.subject, *pair) for pair in zip(document.items, watched, strict=True)]
            else:
                try:
                    output.write(watched, out)
                    out.flush()
                except BrokenPipeError as error:
                    if not matrix_out:
                        raise
                    # A reader such as head has seen enough, but the Q-matrix still needs every item.
                    closed_pipe = error
                    deque(watched, 0)
            if matrix_out:
                matrix.write(matrix_out)

        if listed:
            click.echo("\n".join(lines[:_MOST_LISTED] + ["…"] * (count > _MOST_LISTED)))
        self._sum_up(document, tally)
        _say(*(matrix.warnings() if self.qmatrix else []))
        if output.for_moodle:
            _say(IMPORT_NOTE + ("" if self.category else " To keep them apart, add --category NAME."))
        if listed:
            _say("To save these, add -o results.xlsx, or -o report.html for a report to print.")
        if closed_pipe:
            raise closed_pipe  # click ends quietly on this.

    def _check_paths(self) -> None:
        paths = [path for path in (self.file, self.output, self.qmatrix) if path]
        for one, other in combinations(paths, 2):
            if same_file(one, other):
                role = "the file being read" if one is self.file else "named for both outputs"
                raise ChalknoteError(f"{other} is {role}. Choose another name.")
        if not self.qmatrix and (self.level or not self.concepts):
            raise click.UsageError("--level and --no-concepts shape the Q-matrix. Add --qmatrix CSV.")

    def _read(self) -> Document:
        try:
            check_size(self.file.stat().st_size)
            data = self.file.read_bytes()
            return read_document(self.file.name, data, Selection(self.subject, self.columns, self.sheets))
        except OSError as error:
            raise ChalknoteError(f"Cannot read {self.file}: {error.strerror}.") from error
        except ChoiceNeeded as error:
            raise ChalknoteError(
                f"{error} Choose with --column NAME, and repeat it to join several."
            ) from None
        except InputError as error:
            hint = " Use chalknote tag." if error.code == "wrong_subject" else ""
            raise ChalknoteError(f"{self.file.name}: {error}{hint}") from None

    def _sum_up(self, document: Document, tally: Counter[str]) -> None:
        source = " + ".join(f"“{_printable(name, 60).strip()}”" for name in document.chosen)
        others = ", ".join(f"{status} ({count:,})" for status, count in tally.most_common() if status != "ok")
        _say(
            f"Read {counted(len(document.items), self.subject)}{source and ' from '}{source}."
            + (f" To look at: {others}." if others else ""),
            *document.notes,
            *(f"Saved {path}" for path in (self.output, self.qmatrix) if path),
        )
