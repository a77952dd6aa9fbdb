"""Figures with their confidence intervals. Each is a function of counts summed over rows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
_RESAMPLES = 1000
_BINS = 10
_Z = 1.96


class Figure(NamedTuple):
    value: float
    low: float
    high: float
    rows: int


def _bootstrap(counts: ArrayLike, statistic: Callable[[Floats], Floats]) -> Figure:
    """A statistic of the rows' summed counts, and its 95% interval over resampled rows."""
    table = np.asarray(counts, dtype=float)
    rows = len(table)
    draws = np.random.default_rng(0).multinomial(rows, np.full(rows, 1 / rows), _RESAMPLES)
    low, high = np.percentile(statistic(np.tensordot(draws, table, 1)), [2.5, 97.5])
    return Figure(float(statistic(table.sum(0)[None])[0]), float(low), float(high), rows)


def share(hits: Sequence[bool]) -> Figure | None:
    """With Wilson's interval, which unlike resampling stays honest at 0% and 100%."""
    if not (rows := len(hits)):
        return None
    value, pull = sum(hits) / rows, _Z**2 / rows
    middle = (value + pull / 2) / (1 + pull)
    reach = _Z * (value * (1 - value) / rows + pull / (4 * rows)) ** 0.5 / (1 + pull)
    return Figure(value, max(0.0, middle - reach), min(1.0, middle + reach), rows)


def f1_of_counts(counts: Sequence[Sequence[Sequence[int]]]) -> Figure | None:
    """Macro-F1 from each row's (right, predicted, true) counts for each label."""

    def statistic(total: Floats) -> Floats:
        seen = total[..., 1] + total[..., 2]
        mean: Floats = (2 * total[..., 0] / np.maximum(seen, 1)).sum(1) / np.maximum((seen > 0).sum(1), 1)
        return mean

    return _bootstrap(counts, statistic) if counts else None


def macro_f1(predicted: Sequence[Sequence[bool]], truth: Sequence[Sequence[bool]]) -> Figure | None:
    rows = [zip(*pair, strict=True) for pair in zip(predicted, truth, strict=True)]
    return f1_of_counts([[(said and true, said, true) for said, true in row] for row in rows])


def calibration_error(rows: Sequence[Sequence[tuple[float, bool]]]) -> Figure | None:
    """Expected calibration error over ten equal bins, from each row's (probability, outcome) pairs."""
    counts = np.zeros((len(rows), 2, _BINS))
    for index, pairs in enumerate(rows):
        for probability, outcome in pairs:
            counts[index, :, min(int(probability * _BINS), _BINS - 1)] += probability - outcome, 1
    return _bootstrap(counts, lambda t: np.abs(t[:, 0]).sum(1) / t[:, 1].sum(1)) if rows else None
