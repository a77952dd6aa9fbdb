"""Everything that a school gives, into one bundle."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from chalknote.annotator import Annotator
from chalknote.bundle import DEFAULT_BUNDLE, GRAPH, MANIFEST, SKILLS_GRAPH, SKILLS_TOKENIZER, write_manifest
from chalknote.errors import ChalknoteError, InputError
from chalknote.files.documents import counted
from chalknote.files.saving import same_file, saving
from chalknote_distill.adapt.corrections import correct, disputed
from chalknote_distill.adapt.questions import Question, SkillFinder, distinct
from chalknote_distill.adapt.reader import Reader
from chalknote_distill.adapt.sheet import SheetSkill
from chalknote_distill.adapt.teaching import teach, with_skills
from chalknote_distill.card import CARD
from chalknote_distill.corpus import fingerprint
from chalknote_distill.rows import Row, parse_row, read_objects

_CORRECTIONS_FORMAT = 1


@dataclass
class School:
    name: str
    skills: Sequence[SheetSkill] = ()
    questions: list[Question] = field(default_factory=list)
    #: By fingerprint, so that the later of two corrections of a text is the one that counts.
    corrections: dict[str, Row] = field(default_factory=dict)

    def add_corrections(self, path: Path, base: Annotator) -> None:
        """Read rows saved from the page. Those that name skills are labelled questions too."""
        find = SkillFinder(self.skills)
        for place, fields in read_objects(path):
            if fields.get("format", _CORRECTIONS_FORMAT) != _CORRECTIONS_FORMAT:
                raise ChalknoteError(f"{place}: these corrections have a newer format. Update Chalknote.")
            row = parse_row({"id": place} | fields, place, labelled=True)
            try:
                readable = base.annotate(row.text, "goal" if row.kind == "goal" else "question", row.choices)
            except InputError as error:
                raise ChalknoteError(f"{place}: {error}") from error
            if readable["kind"] == "other":
                raise ChalknoteError(f"{place}: the text is empty")
            self.corrections[fingerprint(row)] = row
            if self.skills and row.is_question:
                self.questions.append(Question(row.text, row.choices, find(fields.get("skills"), place)))


def check_output(output: Path, base: Path) -> None:
    if any(same_file(output, kept) for kept in (base, DEFAULT_BUNDLE)):
        raise ChalknoteError(f"{output} is the model being adapted. Choose another folder.")
    if output.is_dir() and any(output.iterdir()) and not (output / GRAPH).exists():
        raise ChalknoteError(
            f"{output} holds other files. Choose a new folder, or an earlier bundle to replace."
        )


def _deliver(built: Path, output: Path) -> None:
    """The manifest goes last, so a bundle that is cut short is refused rather than misread."""
    output.mkdir(parents=True, exist_ok=True)
    for path in sorted(built.iterdir(), key=lambda path: path.name == MANIFEST):
        with saving(output / path.name) as file:
            file.write(path.read_bytes())
    for name in (SKILLS_GRAPH, SKILLS_TOKENIZER):
        if not (built / name).exists():
            (output / name).unlink(missing_ok=True)


def _write_card(folder: Path, base: Annotator, name: str, findings: str) -> None:
    source = base.bundle.folder / CARD
    inherited = source.read_text(encoding="utf-8") if source.exists() else ""
    origin = (
        f"Adapted from {base.manifest.name} (`{base.bundle.hash[:12]}`), whose own card follows this one."
    )
    card = f"# Model card: {name}\n\n{origin}\n\n{findings}\n\n{inherited}"
    (folder / CARD).write_text(card, encoding="utf-8", newline="\n")


def adapt(base: Annotator, school: School, encoder: str, output: Path) -> str:
    """Write the adapted bundle, and return what was found, in Markdown."""
    manifest, findings = replace(base.manifest, name=school.name), []
    questions, rows = distinct(school.questions), list(school.corrections.values())
    disputes = [row for row in rows if disputed(base, row)]
    with TemporaryDirectory() as scratch:
        built = Path(scratch) / "bundle"
        built.mkdir()
        for name in manifest.files:
            shutil.copyfile(base.bundle.folder / name, built / name)
        if school.skills:
            manifest = with_skills(manifest, school.name, school.skills)
            labelled = sum(question.skills is not None for question in questions)
            findings += [
                f"{counted(len(school.skills), 'skill')}, learnt from their descriptions, "
                f"{counted(labelled, 'labelled question')} and {len(questions) - labelled:,} unlabelled, "
                f"with the encoder {Path(encoder).name}.",
                teach(Reader(encoder, Path(scratch)), school.skills, questions, built),
            ]
        if disputes:
            correct(base, rows, built / GRAPH)
        write_manifest(built, manifest)
        adapted = Annotator(built)
        if rows:
            left = sum(bool(disputed(adapted, row)) for row in rows)
            findings.append(
                f"Corrections: {len(rows):,}. Of those, {len(disputes):,} differed from the default labels, "
                f"and {left:,} still do."
            )
        _write_card(built, base, school.name, "\n\n".join(findings))
        try:
            _deliver(built, output)
        except OSError as error:
            raise ChalknoteError(f"Cannot write to {output}: {error.strerror}.") from error
    return "\n\n".join(findings)
