"""Running a bundle's graph over each window of a text."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chalknote.bundle import GRAPH, Bundle, damaged
from chalknote.runtime import open_session

Array = NDArray[np.float32]


class Scores(NamedTuple):
    """The graph's outputs for one window, by name. All but the embedding are calibrated probabilities."""

    kind: Array
    facets: Array
    care: Array
    #: One row a token, without ``[CLS]`` and the closing ``[SEP]``; one column a role.
    evidence: Array
    topic: Array
    idea: Array
    standard: Array
    concepts: Array
    embedding: Array


class Window(NamedTuple):
    start: int
    scores: Scores


#: Scores the token ids of one window.
Model = Callable[[list[int]], Scores]


def load_graph(path: Path, outputs: Sequence[str]) -> Callable[[list[int]], list[Array]]:
    try:
        session = open_session(path)
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise damaged(path.parent, f"onnxruntime cannot load {path.name}") from error
    # One unpadded text a run: int8 scales are taken per tensor, so companions would change the answer.
    return lambda ids: session.run(outputs, {"input_ids": np.array([ids], dtype=np.int64)})


def load_model(bundle: Bundle) -> Model:
    run = load_graph(bundle.folder / GRAPH, Scores._fields)
    return lambda ids: Scores(*run(ids))
