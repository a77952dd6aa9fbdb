"""What every request to the helper passes through: who may ask, and how a refusal is worded."""

import logging

from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from chalknote.errors import InputError

_EXTENSION_SCHEMES = ("chrome-extension://", "moz-extension://")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _refusal(status: int, code: str, message: str) -> tuple[Response, int]:
    return jsonify(error={"code": code, "message": message}), status


def install_guards(app: Flask) -> None:
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]

    @app.before_request
    def refuse_other_pages() -> None:
        own_origin = f"http://{request.host}"
        origin = request.headers.get("Origin")
        if origin is not None and origin != own_origin and not origin.startswith(_EXTENSION_SCHEMES):
            abort(403, "Only the helper's own page and the extension may call the helper.")
        # An image or script tag sends no Origin. A link to the page is harmless.
        from_elsewhere = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if origin is None and from_elsewhere and request.path != "/":
            abort(403, "Other web pages may not call the helper.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(InputError)
    def refuse_input(error: InputError) -> tuple[Response, int]:
        return _refusal(413 if error.code == "too_long" else 400, error.code, str(error))

    @app.errorhandler(HTTPException)
    def refuse_request(error: HTTPException) -> tuple[Response, int]:
        return _refusal(error.code or 400, error.name.lower().replace(" ", "_"), error.description or "")

    @app.errorhandler(Exception)
    def hide_fault(error: Exception) -> tuple[Response, int]:
        # Flask would log the exception's message, which may quote a child's text.
        logging.getLogger("chalknote").error("A request failed with %s.", type(error).__name__)
        return _refusal(500, "internal", "The helper could not answer. Restart it and try again.")
