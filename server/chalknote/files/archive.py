"""Zip files, read in memory and never unpacked to disk."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator

from chalknote.files.documents import damaged
from chalknote.files.limits import MEGABYTE, MOST_UNZIPPED_BYTES, too_large
from chalknote.files.safe_xml import chunks_of

# A password or an unknown compression is a RuntimeError.
_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)


class Archive:
    def __init__(self, data: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _FAULTS:
            raise damaged("its end", "the zip's list of contents is missing. Download it again") from None
        # zipfile stops at the size that an entry declares, so these sizes can be trusted.
        if sum(entry.file_size for entry in self._zip.infolist()) > MOST_UNZIPPED_BYTES:
            raise too_large(f"{MOST_UNZIPPED_BYTES // MEGABYTE} MB when unzipped")
        self.names = list(dict.fromkeys(self._zip.namelist()))

    def chunks(self, name: str) -> Iterator[bytes]:
        """A part, a little at a time: a sheet's XML is ten times the size of its zip."""
        try:
            with self._zip.open(name) as part:
                yield from chunks_of(part)
        except (KeyError, *_FAULTS):
            raise damaged(name, "that part of the zip is missing, locked or unreadable") from None

    def read(self, name: str) -> bytes:
        return b"".join(self.chunks(name))
