"""Each system's line of the table: its figures for every seed, its size and its time."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from statistics import mean

import msgspec
import torch
from threadpoolctl import threadpool_limits

from chalknote.annotator import Annotator
from chalknote_distill.metrics import Figure
from chalknote_distill.papers.recipe import NadeemSystem, RaoSystem
from chalknote_distill.papers.study import PREDICTIONS, SYSTEM, Study
from chalknote_distill.papers.systems import Predictions, Shipped, System
from chalknote_distill.rows import Row
from chalknote_distill.scoring import Figures

SHIPPED = "Shipped student"
_TIMED_TEXTS = 40


@dataclass
class Result:
    name: str
    seeds: list[Figures]
    paper: Mapping[str, float]
    megabytes: float
    milliseconds: float

    def figures(self, name: str) -> list[Figure]:
        return [figure for figures in self.seeds if (figure := figures.get(name))]

    def mean(self, name: str) -> float:
        return mean(figure.value for figure in self.figures(name))


def milliseconds(system: System, rows: Sequence[Row]) -> float:
    """CPU time from one text to its labels, on one thread. Every system is given the same texts."""
    texts = Random(0).sample(rows, min(_TIMED_TEXTS, len(rows)))
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    with threadpool_limits(1):
        for row in texts[:3]:
            system.predict([row])
        start = time.process_time()
        for row in texts:
            system.predict([row])
        spent = time.process_time() - start
    torch.set_num_threads(threads)
    return 1000 * spent / len(texts)


def results(
    study: Study, systems: Sequence[RaoSystem | NadeemSystem], rows: Sequence[Row], annotator: Annotator
) -> Iterator[Result]:
    """Train what is missing. The shipped student's figures and all times are taken afresh."""
    for system in systems:
        folders = [study.trained(system, seed) for seed in range(system.seeds)]
        answers = [msgspec.json.decode((own / PREDICTIONS).read_bytes(), type=Predictions) for own in folders]
        saved = folders[0] / SYSTEM
        spent = milliseconds(torch.load(saved, weights_only=False), rows)
        figures = [answer.figures(rows) for answer in answers]
        yield Result(system.name, figures, system.paper, saved.stat().st_size / 1e6, spent)
    shipped, bundle = Shipped(annotator), annotator.bundle
    size = sum((bundle.folder / name).stat().st_size for name in bundle.manifest.files)
    yield Result(SHIPPED, [shipped.predict(rows).figures(rows)], {}, size / 1e6, milliseconds(shipped, rows))
