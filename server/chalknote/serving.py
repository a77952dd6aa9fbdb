"""Serving the helper on loopback."""

import errno
import logging
import os
import socket

import waitress
from flask import Flask

from chalknote.errors import ChalknoteError

HOST = "127.0.0.1"
#: Waitress reads a whole body before Flask sees it, so this is the most that any route may allow.
MAX_REQUEST_BYTES = 64 * 1024 * 1024


def listen(port: int) -> socket.socket:
    """Claim the port. Binding here, not in Waitress, keeps Windows from sharing a port that is in use."""
    try:
        return socket.create_server((HOST, port), backlog=256)
    except OSError as error:
        cause = (
            "is in use" if error.errno == errno.EADDRINUSE else f"is closed ({os.strerror(error.errno or 0)})"
        )
        raise ChalknoteError(
            f"Port {port} {cause}. If Chalknote is already running, open http://{HOST}:{port}; "
            "if not, choose another with --port."
        ) from error


def serve(app: Flask, listener: socket.socket) -> None:
    """Answer requests until interrupted."""
    # Waitress's messages can hold a request's path, and a short queue is no news.
    logging.getLogger("waitress").setLevel(logging.CRITICAL)
    waitress.serve(
        app,
        sockets=[listener],
        ident="chalknote",
        max_request_body_size=MAX_REQUEST_BYTES,
        # Past these sizes Waitress would spool a body, and so someone's text, to a file.
        inbuf_overflow=MAX_REQUEST_BYTES + 1,
        outbuf_overflow=1 << 40,
    )
