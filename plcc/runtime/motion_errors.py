"""The motion library's ErrorIDs, in words."""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files

_CONSTANT = re.compile(r"MC_(\w+) *: *WORD *:= *16#(\w+);(?: *// *(.*))?")


@cache
def _errors() -> dict[int, str]:
    source = files("plcc").joinpath("library/motion/errors.st").read_text("utf-8")
    return {
        int(number, 16): ". ".join(filter(None, (name.replace("_", " ").lower(), comment)))
        for name, number, comment in _CONSTANT.findall(source)
    }


def error_in_words(error_id: int) -> str:
    words = _errors().get(error_id)
    return f"16#{error_id:04X}" + (f", {words}" if words else "")
