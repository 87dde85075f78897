"""The ST library, parsed once and kept in the cache."""

from __future__ import annotations

import pickle
from functools import cache
from pathlib import Path

from plcc.cache import cached
from plcc.diagnostics import Code, Place, error, suggest
from plcc.frontend import DIALECTS
from plcc.frontend import syntax as s
from plcc.frontend.text.parser import parse_source

_FRONTEND = Path(__file__).parent
_LIBRARY = _FRONTEND.parent / "library"


@cache
def library_sources(dialect: str) -> list[s.Source]:
    """A dialect is one file: constants that the blocks read, and blocks that replace others."""
    if dialect not in DIALECTS:
        remedy = suggest(dialect, DIALECTS, f"use one of {', '.join(DIALECTS)}")
        raise error(Code.UNSUPPORTED, Place(), f"there is no dialect {dialect!r}", remedy)
    files = sorted(path for path in _LIBRARY.rglob("*.st") if path.parent.name != "dialects")
    files.append(_LIBRARY / "dialects" / f"{dialect}.st")
    parser = [_FRONTEND / "syntax.py", *sorted(_FRONTEND.glob("text/*.*"))]

    def parse(target: Path) -> None:
        sources = [parse_source(f.read_text("utf-8"), f"library/{f.name}", "st") for f in files]
        replaced = {pou.name for pou in sources[-1].pous}
        for source in sources[:-1]:
            source.pous = [pou for pou in source.pous if pou.name not in replaced]
        target.write_bytes(pickle.dumps(sources))

    stored = cached("library.pickle", (path.read_bytes() for path in files + parser), parse)
    sources: list[s.Source] = pickle.loads(stored.read_bytes())
    return sources
