"""Finding the takes in a folder that has a folder for each move."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from plcc.diagnostics import Code, Place, error
from plcc.models.checks import bad_data

TABLES = {".csv", ".tsv", ".txt"}
VIDEOS = {".mp4", ".m4v", ".mov", ".mkv", ".avi", ".webm", ".mpg", ".wmv", ".mts", ".flv"}


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEOS


def listed(sources: Iterable[Path]) -> tuple[list[tuple[Path, str | None]], list[Path]]:
    """Each take with the move that its folder names, if any; and the files that are no takes."""
    takes: list[tuple[Path, str | None]] = []
    others = []
    for source in sources:
        if not source.is_dir():
            takes.append((source, None))
            continue
        entries, before = _entries(source), len(takes)
        inner = [(path, move.name) for move in entries if move.is_dir() for path in _entries(move)]
        # Beside the moves' folders lie notes and pictures of the scene, not takes.
        others += [path for path in entries if inner and not path.is_dir()]
        for path, label in (dict(inner) if inner else dict.fromkeys(entries)).items():
            if path.suffix.lower() in TABLES | VIDEOS:
                takes.append((path, label))
            else:
                others.append(path)
        if len(takes) == before:
            remedy = "put CSV files or videos in a folder for each move, like takes/jab/1.csv"
            raise bad_data("the folder holds no takes", remedy, Place(str(source)))
    return takes, others


def _entries(folder: Path) -> list[Path]:
    """Without the files that desktops, archivers and office programs leave."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as problem:
        cause = f"cannot read the folder: {problem.strerror}"
        raise error(Code.FILE, Place(str(folder)), cause, "check its rights") from None
    return [path for path in paths if not path.name.startswith((".", "~$", "__MACOSX", "Thumbs."))]
