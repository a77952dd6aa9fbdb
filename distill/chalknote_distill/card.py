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
from chalknote_distill.teacher import SOURCES

CARD = "MODEL_CARD.md"
_HERE = Path(__file__).parent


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


def _credits(counts: Mapping[str, int]) -> str:
    credits = tomllib.loads((_HERE / "credits.toml").read_text(encoding="utf-8"))
    totals: dict[str, int] = {}
    for source, count in counts.items():
        key = "written" if source.startswith("written") else source
        totals[key] = totals.get(key, 0) + count
    rows = [
        [credits.get(key, [key])[0], f"{count:,}", credits.get(key, ["not recorded"])[-1]]
        for key, count in sorted(totals.items(), key=lambda entry: -entry[1])
    ]
    return markdown_table(["Text", "Rows", "Terms of the text"], rows)


def _networks(run: Run, stages: Mapping[str, str]) -> str:
    recipe = run.recipe
    settings = {f"teacher-{t.name}": (t.encoder, t.epochs, t.weight) for t in recipe.teachers}
    student = (recipe.student.encoder, sum(shape.epochs for shape in recipe.student.rounds), "–")
    rows = []
    for name, stage in stages.items():
        encoder, epochs, weight = settings.get(stage, student)
        # A local folder's full path would say more about the machine than about the model.
        origin = Path(encoder).name if Path(encoder).exists() else encoder
        rows.append([name, origin, f"{sum(_sources(run, stage).values()):,}", f"{epochs:g}", weight])
    return markdown_table(["Network", "From", "Rows", "Passes", "Say in the ensemble"], rows)


def write_card(
    run: Run,
    bundle: Path,
    stages: Mapping[str, str],
    compared: Mapping[str, Sequence[Answer]],
    shipped: Sequence[Answer],
) -> Path:
    student, shape = run.recipe.student, run.recipe.student.rounds[-1]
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
        vocabulary=min(student.vocabulary, config["vocab_size"]),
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
        credits=_credits(_sources(run, stages["Student"])),
    )
    (bundle / CARD).write_text(filled, encoding="utf-8", newline="\n")
    return bundle / CARD
