"""The helper's routes."""

import mimetypes
import re
from importlib.metadata import version
from typing import Any

import msgspec
from flask import Flask, Response, request
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge

from chalknote.annotator import Annotator
from chalknote.batch.routes import file_routes
from chalknote.errors import InputError
from chalknote.guards import install_guards
from chalknote.pairing import prove

# Room for the longest text even when every character is sent as an escaped surrogate pair.
MAX_BODY_BYTES = 256 * 1024


def _json_body() -> dict[str, Any]:
    try:
        body = request.get_json()
    except (BadRequest, RecursionError):
        raise InputError("bad_json", "The body is not valid JSON.") from None
    except RequestEntityTooLarge:
        raise InputError(
            "too_long", f"The body is too long: the limit is {MAX_BODY_BYTES:,} bytes."
        ) from None
    if not isinstance(body, dict):
        raise InputError("bad_json", 'The body must be a JSON object, such as {"text": "…"}.')
    return body


def create_app(annotator: Annotator, *, port: int, secret: str) -> Flask:
    # Some Windows registries call scripts plain text, which a browser told not to sniff won't run.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    install_guards(app)
    app.register_blueprint(file_routes(annotator))
    identity = {
        "status": "ok",
        "version": version("chalknote"),
        "model": {"name": annotator.manifest.name, "hash": annotator.bundle.hash},
    }

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/v1/health")
    def health() -> dict[str, Any]:
        challenge = request.args.get("challenge")
        if challenge is None:
            return identity
        if not re.fullmatch(r"[\w-]{16,128}", challenge, re.ASCII):
            raise InputError("bad_challenge", "A challenge is 16 to 128 letters, digits, - or _.")
        return {**identity, "proof": prove(secret, port, challenge)}

    @app.get("/v1/labels")
    def labels() -> Response:
        return Response(msgspec.json.encode(annotator.manifest.labels), mimetype="application/json")

    @app.post("/v1/annotate")
    def annotate() -> dict[str, Any]:
        body = _json_body()
        given = {name: body[name] for name in ("mode", "choices") if body.get(name) is not None}
        if "text" not in body:
            raise InputError("bad_text", 'The body needs a "text".')
        return dict(annotator.annotate(body["text"], **given))

    return app
