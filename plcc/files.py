"""Reading and writing the user's files, whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from plcc.diagnostics import Code, Place, error

MAX_FILE_BYTES = 200_000_000


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as problem:
        cause = f"cannot read the file: {problem.strerror}"
        raise error(Code.FILE, Place(str(path)), cause, "check its path and rights") from None
    if len(data) > MAX_FILE_BYTES:
        cause = f"the file is larger than {MAX_FILE_BYTES // 10**6} MB"
        raise error(Code.LIMIT, Place(str(path)), cause, "split it into several files")
    return data


def read_text(path: Path) -> str:
    data = read_bytes(path)
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as problem:
        place = Place(str(path), data.count(b"\n", 0, problem.start) + 1)
        raise error(Code.FILE, place, "the text is not UTF-8", "save it as UTF-8") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, which replaces `path` only if the block succeeds."""
    scratch = path.parent / f".{path.name}.{os.getpid()}.part"
    try:
        if path.is_dir():
            raise IsADirectoryError(0, "it is a folder")
        yield scratch
        scratch.replace(path)
    except OSError as problem:
        cause = f"cannot write the file: {problem.strerror}"
        raise error(Code.FILE, Place(str(path)), cause, "check its folder and rights") from None
    finally:
        with suppress(OSError):
            scratch.unlink()
