"""The routes behind the page's file drop.

The helper keeps nothing between requests. The page has a file read, has its items judged a few at a time,
and sends the file again, with the corrected answers, for each download.
"""

import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from typing import Any

import msgspec
from flask import Blueprint, Response, abort, request
from werkzeug.exceptions import RequestEntityTooLarge

from chalknote.annotator import Annotator
from chalknote.batch import uploads
from chalknote.batch.judging import judge_each
from chalknote.batch.workers import worker_pool
from chalknote.errors import InputError
from chalknote.manifest import Manifest

_MOST_BODY_BYTES = 62 * 1024 * 1024
_MOST_BATCH_BYTES = 2 * 1024 * 1024
#: Waitress has four threads. Files may hold two, so that someone who is typing always finds one.
_MOST_AT_ONCE = 2


def _body(most_bytes: int) -> bytes:
    if not request.is_json:
        abort(415, "The body must be JSON.")
    request.max_content_length = most_bytes
    try:
        return request.get_data(cache=False)
    except RequestEntityTooLarge:
        raise InputError("too_long", f"The body is too long: the limit is {most_bytes:,} bytes.") from None


def _json(body: bytes) -> Response:
    return Response(body, mimetype="application/json")


def file_routes(annotator: Annotator) -> Blueprint:
    routes = Blueprint("files", __name__, "../samples", "/samples", url_prefix="/v1/files")
    turns = threading.BoundedSemaphore(_MOST_AT_ONCE)

    def in_turn(work: Callable[[], bytes]) -> Response:
        if not turns.acquire(blocking=False):
            abort(429, "The helper is busy with other files. Try again in a moment.")
        try:
            return _json(work())
        finally:
            turns.release()

    def apart(task: Callable[[bytes, Manifest], Any]) -> bytes:
        """Parsing would hold this process's interpreter lock, and its memory long afterwards."""
        body = _body(_MOST_BODY_BYTES)
        try:
            with worker_pool(1) as pool:
                return pool.submit(uploads.answer, task, body, annotator.manifest).result()
        except BrokenExecutor:
            raise InputError("damaged", "The file could not be read: it is damaged, or too large.") from None

    @routes.post("/read")
    def read() -> Response:
        return in_turn(lambda: apart(uploads.read))

    @routes.post("/write")
    def write() -> Response:
        return in_turn(lambda: apart(uploads.write))

    @routes.post("/judge")
    def judge() -> Response:
        batch = uploads.decode(_body(_MOST_BATCH_BYTES), uploads.Batch)
        return in_turn(lambda: msgspec.json.encode(judge_each(annotator, batch.subject, batch.items)))

    return routes
