"""The secret by which the helper proves itself to an extension: any program can listen on a port."""

import hmac
import os
import re
import secrets
from pathlib import Path

from platformdirs import user_config_path

from chalknote.errors import ChalknoteError


def user_secret() -> str:
    """This user's secret, made on first use."""
    folder = os.environ.get("CHALKNOTE_HOME") or user_config_path("chalknote", appauthor=False)
    path = Path(folder) / "secret"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        # Appending lets two programs that start at once agree: both read back the first line.
        with path.open("a+b") as file:
            if not file.tell():
                file.write(secrets.token_hex(16).encode() + b"\n")
        secret = re.match(rb"[0-9a-f]{32}", path.read_bytes())
    except OSError as error:
        raise ChalknoteError(
            f"Cannot keep the connection secret in {path}. Set CHALKNOTE_HOME to a folder you can write to."
        ) from error
    if not secret:
        raise ChalknoteError(f"The secret in {path} is damaged. Delete it, then connect the extension again.")
    return secret[0].decode()


def connection_code(port: int, secret: str) -> str:
    return f"{port}-{secret}"


def prove(secret: str, port: int, challenge: str) -> str:
    """Answer a challenge. The port is signed too, so an impostor can't relay it to the real helper."""
    return hmac.new(secret.encode(), f"chalknote:{port}:{challenge}".encode(), "sha256").hexdigest()
