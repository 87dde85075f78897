"""Finds a controller's class: by its name, or as `file.py:Class`."""

from __future__ import annotations

import sys
import tomllib
from contextlib import nullcontext
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from plcc.controllers.host import CHECKOUT
from plcc.controllers.interface import Controller
from plcc.controllers.worker import blaming
from plcc.diagnostics import Code, Place, error, suggest
from plcc.files import read_bytes
from plcc.models import needing_extra

GROUP = "plcc.controllers"


def installed() -> list[EntryPoint]:
    found = {(each.name, each.value) for each in entry_points(group=GROUP)}
    if CHECKOUT:  # which need not be installed
        project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
        found |= project["entry-points"][GROUP].items()
    return [EntryPoint(name, value, GROUP) for name, value in sorted(found)]


def find_controller(name: str) -> type[Controller]:
    file, _, member = name.rpartition(":")
    with blaming(None):
        found = _in_file(Path(file), member) if file.lower().endswith(".py") else _named(name)
    if not _is_controller(found):
        cause = f"{name} is not a class with a step method"
        raise error(Code.CONTROLLER, Place(), cause, "give it step(self, rig) -> Decision")
    kind: type[Controller] = found
    return kind


def _is_controller(found: object) -> bool:
    return isinstance(found, type) and callable(getattr(found, "step", None))


def _named(name: str) -> Any:
    entries = installed()
    matches = [entry for entry in entries if entry.name.casefold() == name.casefold()]
    if len(matches) > 1:
        cause = f"several controllers are named {name}: {', '.join(e.value for e in matches)}"
        raise error(Code.CONTROLLER, Place(), cause, "uninstall or rename one of them")
    if not matches:
        names = [entry.name for entry in entries]
        remedy = suggest(name, names, f"use {', '.join(names)}, or file.py:Class")
        if name.lower().endswith(".py"):
            remedy = f"name the class too, as in {name}:MyController"
        raise error(Code.CONTROLLER, Place(), f"there is no controller {name}", remedy)
    with needing_extra() if matches[0].module.startswith("plcc.") else nullcontext():
        return matches[0].load()


def _in_file(path: Path, member: str) -> Any:
    """As when Python runs a script, the file may import those beside it."""
    module = ModuleType(f"plcc_controller_{path.stem}")
    module.__file__ = str(path)
    code = compile(read_bytes(path), path, "exec", dont_inherit=True)
    sys.modules[module.__name__] = module
    sys.path.append(str(path.resolve().parent))
    exec(code, vars(module))
    if member not in vars(module):
        classes = [name for name, value in vars(module).items() if _is_controller(value)]
        remedy = suggest(member, classes, "name a class that has a step method")
        raise error(Code.CONTROLLER, Place(str(path)), f"the file has no {member}", remedy)
    return vars(module)[member]
