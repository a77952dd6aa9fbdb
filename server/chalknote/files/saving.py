"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from chalknote.errors import ChalknoteError


def same_file(one: Path, other: Path) -> bool:
    """True through links too, and where the file system ignores letter case."""
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


@contextmanager
def saving(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of ``path`` only if the block ends well."""
    target = path.resolve()
    if target.exists() and not target.is_file():
        raise ChalknoteError(f"Cannot write {path}: it is not an ordinary file.")
    if not target.parent.is_dir():
        raise ChalknoteError(f"Cannot write {path}: there is no folder {path.parent}. Make it first.")
    draft = target.with_name(f".chalknote-{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except BrokenPipeError:
        raise  # That is standard output, not this file.
    except OSError as error:
        hint = " If it is open in another program, close it." if isinstance(error, PermissionError) else ""
        raise ChalknoteError(f"Cannot write {path}: {error.strerror}.{hint}") from error
    finally:
        if draft.exists():
            draft.unlink()
