"""The table and the plot of ``docs/papers.md``."""

import re
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from chalknote.annotator import Annotator
from chalknote_distill.card import cell, markdown_table
from chalknote_distill.papers.measuring import SHIPPED, Result, results
from chalknote_distill.papers.study import Study

PAGE, PLOT = "papers.md", "papers.svg"
_START, _END = "<!-- table -->", "<!-- /table -->"
_COLUMNS = ("Specific F1", "Measurable F1", "Time-bound F1", "Topic accuracy", "Concept macro-F1")


def _short(value: float) -> str:
    return f"{value:.3f}".removeprefix("0")


def _cell(result: Result, name: str) -> str:
    if not (figures := result.figures(name)):
        return ""
    values = [figure.value for figure in figures]
    spread = f"{_short(result.mean(name))} ±{_short((max(values) - min(values)) / 2)}"
    paper = f" · *{_short(result.paper[name])}*" if name in result.paper else ""
    return (spread if len(figures) > 1 else cell(figures[0])) + paper


def _table(lines: Sequence[tuple[str, Result]]) -> str:
    rows = [
        [
            f"**{result.name}**, {subject}" if result.name == SHIPPED else result.name,
            len(result.seeds),
            *(_cell(result, name) for name in _COLUMNS),
            f"{result.megabytes:,.1f}",
            f"{result.milliseconds:.2f}",
        ]
        for subject, result in lines
    ]
    return markdown_table(["System", "Seeds", *_COLUMNS, "MB", "ms a text"], rows)


def _plot(goals: Sequence[Result], questions: Sequence[Result], path: Path) -> None:
    figure = Figure(figsize=(11, 5.2), layout="constrained")
    left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=[1, 2])[0]
    for part, systems, subject, names in (
        (left, goals, "Goals", ["All three right"]),
        (right, questions, "Questions", _COLUMNS[3:]),
    ):
        for name, axes in zip(names, part.subplots(1, len(names), squeeze=False)[0], strict=True):
            for index, (result, marker) in enumerate(zip(systems, cycle("osD^v<>PXh"))):
                if result.figures(name):
                    shape, colour, size = (
                        ("*", "black", 220) if result.name == SHIPPED else (marker, f"C{index}", 50)
                    )
                    axes.scatter(
                        result.milliseconds, result.mean(name), size, colour, marker=shape, label=result.name
                    )
            axes.set(
                xscale="log", xlabel="Milliseconds a text", title=f"{subject}: {name[0].lower()}{name[1:]}"
            )
            axes.xaxis.set_major_locator(LogLocator(subs=[1, 3]))
            axes.xaxis.set_major_formatter("{x:g}")
            axes.tick_params(which="minor", labelbottom=False)
            axes.margins(0.12)
            axes.grid(alpha=0.3)
        part.legend(
            *axes.get_legend_handles_labels(), loc="outside lower center", ncols=len(names), frameon=False
        )
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "papers"}):
        figure.savefig(path, metadata={"Date": None})


def write_page(study: Study, annotator: Annotator, folder: Path) -> Path:
    """Put a fresh table between the page's markers, and leave the words around it."""
    goals = list(results(study, study.recipe.rao.systems, study.goals, annotator))
    questions = list(results(study, study.recipe.nadeem.systems, study.questions, annotator))
    table = _table(
        [*(("goals", result) for result in goals), *(("questions", result) for result in questions)]
    )
    vectors = f"from `{study.glove.name}`" if study.glove else "trained on the corpus"
    block = (
        f"{_START}\n{table}\n\nScored on {len(study.goals)} real goals and {len(study.questions)} "
        f"real questions. The word vectors were {vectors}. "
        f"The shipped student is the bundle `{annotator.bundle.hash[:12]}`.\n\n"
        f"![Each system's accuracy against its time for a text]({PLOT})\n{_END}"
    )
    folder.mkdir(parents=True, exist_ok=True)
    _plot(goals, questions, folder / PLOT)
    page = folder / PAGE
    before = page.read_text(encoding="utf-8") if page.exists() else ""
    after, found = re.subn(f"{_START}.*{_END}", lambda _: block, before, flags=re.DOTALL)
    page.write_text(after if found else f"{before}{block}\n", encoding="utf-8", newline="\n")
    return page
