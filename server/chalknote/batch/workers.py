"""Judging many items on several cores, in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import cache
from pathlib import Path

from chalknote.annotator import Annotator
from chalknote.batch.judging import Judged, judge_each
from chalknote.errors import ChalknoteError
from chalknote.files.documents import Item, Subject

_CHUNK = 32
#: With fewer items than this, the work is done before another process has started.
_WORTH_A_WORKER = 1_000
#: How many chunks may be finished out of turn, as they are while a worker starts.
_MOST_WAITING = 64
_QUEUED_A_WORKER = 3


def default_jobs() -> int:
    """Two at most, since each process holds its own copy of the model."""
    affinity: Callable[[int], set[int]] | None = getattr(os, "sched_getaffinity", None)
    return min(2, len(affinity(0)) if affinity else os.cpu_count() or 1)


def _follow_parent() -> None:
    """Leave Ctrl+C to the parent, and never outlive it."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


_annotator_in = cache(Annotator)


def _judge_in_worker(model: Path, subject: Subject, items: Sequence[Item]) -> list[Judged]:
    return judge_each(_annotator_in(model), subject, items)


def judge_all(
    annotator: Annotator, subject: Subject, items: Sequence[Item], jobs: int
) -> Generator[Judged, None, None]:
    """This process is one of the ``jobs``: it takes a chunk itself whenever the workers have enough."""
    chunks = (items[start : start + _CHUNK] for start in range(0, len(items), _CHUNK))
    if jobs == 1 or len(items) < _WORTH_A_WORKER:
        for chunk in chunks:
            yield from judge_each(annotator, subject, chunk)
        return

    waiting: deque[Future[list[Judged]]] = deque()
    # Spawning is all that Windows has, and a forked onnxruntime can hang.
    pool = ProcessPoolExecutor(jobs - 1, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        for chunk in chunks:
            if sum(not future.done() for future in waiting) < _QUEUED_A_WORKER * (jobs - 1):
                waiting.append(pool.submit(_judge_in_worker, annotator.bundle.folder, subject, chunk))
            else:
                waiting.append(Future())
                waiting[-1].set_result(judge_each(annotator, subject, chunk))
            while waiting and (waiting[0].done() or len(waiting) > _MOST_WAITING * jobs):
                yield from waiting.popleft().result()
        for future in waiting:
            yield from future.result()
    except BrokenExecutor:
        raise ChalknoteError(
            "A worker stopped, perhaps for lack of memory. Try again with --jobs 1."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)
