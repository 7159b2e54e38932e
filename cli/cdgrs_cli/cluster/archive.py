"""A backup file: gzip of a signature line, then each BackupPart behind its length."""

import gzip
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from google.protobuf.message import DecodeError

from cdgrs import limits
from cdgrs.errors import invalid
from cdgrs.v1.admin_service_pb2 import BackupPart

_SIGNATURE = b"cdgrs backup 1\n"
_LENGTH_BYTES = 4


def write_archive(file: Path, parts: Iterable[BackupPart]) -> None:
    """Write a file that only its owner can read. An earlier one stays until the new one is whole on disk."""
    target = file.resolve()
    if not target.parent.is_dir() or (target.exists() and not target.is_file()):
        raise invalid(str(file), "a backup must be a regular file in a folder that exists")
    with tempfile.TemporaryDirectory(prefix=".cdgrs-backup-", dir=target.parent) as folder:
        draft = Path(folder, "draft")
        draft.touch(0o600)
        with draft.open("wb") as raw:
            with gzip.GzipFile("", "wb", compresslevel=1, fileobj=raw) as output:
                output.write(_SIGNATURE)
                for part in parts:
                    data = part.SerializeToString()
                    output.write(len(data).to_bytes(_LENGTH_BYTES) + data)
                output.write(bytes(_LENGTH_BYTES))
            raw.flush()
            os.fsync(raw.fileno())
        draft.replace(target)


def read_archive(file: Path) -> Iterator[BackupPart]:
    """Yield the parts. Damage may show only after the last one, where the checksum is."""
    try:
        with gzip.open(file) as source:
            if source.read(len(_SIGNATURE)) != _SIGNATURE:
                raise invalid(str(file), "not a CDGRS backup that this version reads")
            while (length := source.read(_LENGTH_BYTES)) != bytes(_LENGTH_BYTES):
                if not 0 < int.from_bytes(length) <= limits.MESSAGE_BYTES:
                    raise EOFError
                yield BackupPart.FromString(source.read(int.from_bytes(length)))
            if source.read(1):
                raise EOFError
    except (gzip.BadGzipFile, EOFError, zlib.error, DecodeError):
        raise invalid(str(file), "damaged, cut short or not a CDGRS backup") from None
