"""From a sheet of skills and a school's questions to a bundle's second graph."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from chalknote.bundle import SKILLS_GRAPH, SKILLS_TOKENIZER
from chalknote.manifest import Manifest, SkillLabel, SkillReading
from chalknote_distill.adapt.checking import held_out_choices, report
from chalknote_distill.adapt.head import Likeness, learn, targets, write_graph
from chalknote_distill.adapt.questions import Question
from chalknote_distill.adapt.reader import WINDOWS, Reader
from chalknote_distill.adapt.sheet import SheetSkill

_ALSO = 0.33


def teach(reader: Reader, skills: Sequence[SheetSkill], questions: Sequence[Question], folder: Path) -> str:
    """Write the second graph and its tokenizer into ``folder``, and say how accurate it is."""
    likeness = Likeness(reader, skills)
    if unlabelled := [question for question in questions if question.skills is None]:
        likeness.settle(reader.read(unlabelled).meaning)
    features = reader.read([question for question in questions if question.skills is not None])
    prior = likeness.logits(features)
    wanted = targets([question.skills for question in questions if question.skills is not None], len(skills))
    write_graph(reader, likeness, learn(features, prior, wanted), folder / SKILLS_GRAPH)
    reader.tokenizer.save(str(folder / SKILLS_TOKENIZER), pretty=False)
    return report(skills, wanted, held_out_choices(features, prior, wanted))


def with_skills(manifest: Manifest, scheme: str, skills: Sequence[SheetSkill]) -> Manifest:
    labels = replace(manifest.labels, skills=[SkillLabel(skill.code, skill.name, scheme) for skill in skills])
    return replace(manifest, labels=labels, skills=SkillReading(WINDOWS, _ALSO))
