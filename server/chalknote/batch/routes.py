"""The routes behind the page's file drop.

The helper keeps nothing between requests. The page has a file read, has its items judged a few at a time,
and sends the file again, with the corrected answers, for each download.
"""

import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from typing import IO, Annotated

import msgspec
from flask import Blueprint, Response, abort, request

from chalknote.annotator import Annotator
from chalknote.batch import uploads
from chalknote.batch.judging import judge_each
from chalknote.errors import InputError
from chalknote.files.documents import Item, Subject

_MOST_BODY_BYTES = 62 * 1024 * 1024
_MOST_BATCH_BYTES = 2 * 1024 * 1024
_CHUNK_BYTES = 32 * 1024
#: Waitress has four threads. Files may hold two, so that someone who is typing always finds one.
_MOST_AT_ONCE = 2


class _Batch(msgspec.Struct):
    subject: Subject
    items: Annotated[list[Item], msgspec.Meta(max_length=100)]


def _body(most_bytes: int) -> IO[bytes]:
    if not request.is_json:
        abort(415, "The body must be JSON.")
    if (request.content_length or 0) > most_bytes:
        raise InputError("too_long", f"The body is too long: the limit is {most_bytes:,} bytes.")
    request.max_content_length = most_bytes
    return request.stream


def _in_own_process(task: str, model: str) -> Iterator[bytes]:
    """Parsing here would hold the interpreter lock against typists, and the memory long afterwards."""
    body = _body(_MOST_BODY_BYTES)
    # -P keeps a stray csv.py in the teacher's folder from being imported. A traceback could quote a pupil.
    command = [sys.executable, "-P", "-m", uploads.__name__, task, model]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
        assert process.stdin and process.stdout
        with suppress(OSError), process.stdin:
            shutil.copyfileobj(body, process.stdin, _CHUNK_BYTES)
        outcome = process.stdout.read(1)
        if outcome == uploads.REFUSED:
            raise InputError(*msgspec.json.decode(process.stdout.read()))
        if outcome != uploads.ANSWERED:
            raise InputError("unreadable", "The file could not be read. It may be damaged, or too large.")
        while chunk := process.stdout.read(_CHUNK_BYTES):
            yield chunk


def file_routes(annotator: Annotator) -> Blueprint:
    routes = Blueprint("files", __name__, "../samples", "/samples", url_prefix="/v1/files")
    turns = threading.BoundedSemaphore(_MOST_AT_ONCE)

    @contextmanager
    def turn() -> Iterator[None]:
        if not turns.acquire(blocking=False):
            abort(429, "The helper is busy with other files. Try again in a moment.")
        try:
            yield
        finally:
            turns.release()

    @routes.post("/<any(read, write):task>")
    def read_or_write(task: str) -> Response:
        reply = _in_own_process(task, str(annotator.bundle.folder))
        with turn():
            first = next(reply)  # By then the work is done, and any refusal has been raised.
        return Response(chain([first], reply), mimetype="application/json")

    @routes.post("/judge")
    def judge() -> Response:
        batch = uploads.decode(_body(_MOST_BATCH_BYTES).read(), _Batch)
        with turn():
            answers = judge_each(annotator, batch.subject, batch.items)
        return Response(msgspec.json.encode(answers), mimetype="application/json")

    return routes
