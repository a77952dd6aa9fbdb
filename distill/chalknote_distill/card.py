"""The model card, filled in from a run."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import msgspec

from chalknote.bundle import GRAPH, read_bundle
from chalknote_distill import scoring
from chalknote_distill.metrics import Figure
from chalknote_distill.run import Run
from chalknote_distill.scoring import Answer, Figures
from chalknote_distill.student import student_stage
from chalknote_distill.teacher import SOURCES

CARD = "MODEL_CARD.md"
_HERE = Path(__file__).parent
_CREDITS = ("Text", "Rows", "Terms of the text")


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    return "\n".join(
        "| " + " | ".join(map(str, row)) + " |" for row in [header, ["---"] * len(header), *rows]
    )


def cell(figure: Figure | None) -> str:
    if figure is None:
        return "–"
    return f"{figure.value:.3f} ({figure.low:.2f}–{figure.high:.2f})".replace("0.", ".")


def _by_figure(columns: Mapping[str, Figures]) -> str:
    last = list(columns.values())[-1]
    rows = [
        [name, figure.rows, *(cell(column[name]) for column in columns.values())]
        for name, figure in last.items()
        if figure
    ]
    return markdown_table(["", "Rows", *columns], rows)


def _by_group(answers: Sequence[Answer], field: str, score: Callable[[Sequence[Answer]], Figures]) -> str:
    groups: dict[str, list[Answer]] = {}
    for answer in answers:
        if name := getattr(answer.row, field):
            groups.setdefault(name, []).append(answer)
    rows = [[name, len(group), *map(cell, score(group).values())] for name, group in sorted(groups.items())]
    return markdown_table([field.capitalize(), "Rows", *score([])], rows)


def _sources(run: Run, stage: str) -> dict[str, int]:
    return msgspec.json.decode((run.folder / stage / SOURCES).read_bytes(), type=dict[str, int])


def _inherited_credits(run: Run) -> list[list[str]]:
    """The text behind the starting bundle, whose terms go with its weights."""
    if not (run.starting_bundle and (run.starting_bundle / CARD).exists()):
        return []
    card = (run.starting_bundle / CARD).read_text(encoding="utf-8")
    table = card.partition(markdown_table(_CREDITS, []))[2].strip().partition("\n\n")[0]
    return [line.strip("| ").split(" | ") for line in table.splitlines()]


def _credits(counts: Mapping[str, int], inherited: Sequence[Sequence[str]]) -> str:
    credits = tomllib.loads((_HERE / "credits.toml").read_text(encoding="utf-8"))
    totals: dict[str, int] = {}
    for source, count in counts.items():
        key = next((family for family in ("written", "recombined") if source.startswith(family)), source)
        totals[key] = totals.get(key, 0) + count
    rows = [
        [credits.get(key, [key])[0], f"{count:,}", credits.get(key, ["not recorded"])[-1]]
        for key, count in sorted(totals.items(), key=lambda entry: -entry[1])
    ]
    named = {row[0] for row in rows}
    return markdown_table(_CREDITS, [*rows, *(row for row in inherited if row[0] not in named)])


def _networks(run: Run, stages: Mapping[str, str]) -> str:
    teachers, student = {t.stage: t for t in run.recipe.teachers}, run.recipe.student
    rows = [["Starting bundle", "–", "–", "–", student.bundle_weight]] if student.bundle_weight else []
    for name, stage in stages.items():
        if teacher := teachers.get(stage):
            encoder, read = teacher.encoder, teacher.rows_read(_sources(run, stage))
            say = "teaches goals" if teacher == run.recipe.goal_teacher else teacher.weight
        else:
            say = "–"
            encoder, taught = student.encoder, stage == student_stage(run)
            if run.starting_bundle:
                encoder = f"the bundle `{read_bundle(run.starting_bundle).hash[:12]}`"
            read = sum(
                shape.rows_read(_sources(run, student_stage(run, taught=taught, number=number)))
                for number, shape in enumerate(student.rounds, 1)
            )
        # A local folder's full path would say more about the machine than about the model.
        origin = Path(encoder).name if Path(encoder).exists() else encoder
        stock = sum(_sources(run, stage).values())
        rows.append([name, origin, f"{stock:,}", f"{read:,.0f}", say])
    return markdown_table(["Network", "From", "Rows", "Rows read, with repeats", "Say in the ensemble"], rows)


def write_card(
    run: Run,
    bundle: Path,
    stages: Mapping[str, str],
    compared: Mapping[str, Sequence[Answer]],
    shipped: Sequence[Answer],
) -> Path:
    shape = run.recipe.student.rounds[-1]
    config = msgspec.json.decode((run.folder / stages["Student"] / "config.json").read_bytes())
    columns = {**compared, "**Student, int8**": shipped}
    real = [answer for answer in shipped if not answer.is_written]
    card = (_HERE / "card_template.md").read_text(encoding="utf-8")
    filled = card.format(
        name=run.recipe.name,
        hash=read_bundle(bundle).hash[:12],
        layers=config["num_hidden_layers"],
        width=config["hidden_size"],
        heads=shape.heads,
        feed_forward=shape.feed_forward,
        vocabulary=config["vocab_size"],
        megabytes=(bundle / GRAPH).stat().st_size / 1e6,
        drift=float((bundle.parent / "drift").read_text()),
        drift_limit=run.recipe.export.drift_limit,
        calibration_rows=len(run.corpus.calibration),
        test_rows=len(run.corpus.test),
        networks=_networks(run, stages),
        headline=_by_figure({name: scoring.headline_figures(answers) for name, answers in columns.items()}),
        goals=_by_group([a for a in real if a.row.kind == "goal"], "source", scoring.goal_figures),
        questions=_by_group([a for a in real if a.question], "source", scoring.question_figures),
        styles=_by_group(shipped, "style", scoring.style_figures),
        concepts=_by_figure({"F1": scoring.concept_figures(shipped)}),
        confidence=_by_figure({"Value": scoring.confidence_figures(shipped)}),
        credits=_credits(_sources(run, stages["Student"]), _inherited_credits(run)),
    )
    (bundle / CARD).write_text(filled, encoding="utf-8", newline="\n")
    return bundle / CARD
