"""Warnings that need the whole project's IL."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from plcc.diagnostics import Code, Place
from plcc.frontend.check.namespace import Namespace
from plcc.frontend.check.skipping import harm_of_skipping
from plcc.il import code as il
from plcc.il.types import Area, Scalar, Section, Variable

_TIMERS = ("TON", "TOF", "TP")
_STORES = ("ST", "STN", "S", "R")

Identity = tuple[il.Routine | None, Area, int]


def warn_of_unwritten(names: Namespace) -> None:
    """A variable that is read, but has no address, no initial value and nothing to write it."""
    uses: dict[bool, set[Identity]] = {False: set(), True: set()}
    for routine in _routines(names):
        for writes, operand in (use for each in routine.code for use in _uses(each)):
            if isinstance(operand, il.Access):
                uses[writes].add(_identity(routine.owner or routine, operand.root))
                if writes and isinstance(operand.root.type, il.Routine):  # as in `Block.Count := 0`
                    uses[writes].add((operand.root.type, Area.INSTANCE, operand.displacement))
    unwritten = uses[False] - uses[True]
    tables = [(None, names.globals), *((s.routine, s.variables) for s in names.scopes.values())]
    for owner, table in tables:
        for key, variable in table.checked.items():
            place, declaration = table.declared[key]
            plain = variable.section in (Section.VAR, Section.GLOBAL, Section.TEMP)
            given = (
                declaration.address or declaration.initial or variable.constant or variable.hidden
            )
            if (
                plain
                and not given
                and isinstance(variable.type, Scalar)
                and _identity(owner, variable) in unwritten
            ):
                cause = f"{variable.name} is read but never written"
                remedy = "write it, or give it an address, or an initial value if a host sets it"
                names.report.warn(Code.NEVER_WRITTEN, cause, remedy, place)


def warn_of_timers_called_twice(names: Namespace) -> None:
    """In text, where both calls always run. Diagrams report their own."""
    for routine in _routines(names):
        first: dict[str, Place] = {}
        for place, timer, name, skippable in _block_calls(routine):
            always = timer.name in _TIMERS and not (skippable or place.rung)
            if always and first.setdefault(name, place) != place:
                cause = f"{name} is also called at line {first[name].line}, in every scan"
                remedy = "call it once, or give each use its own instance"
                names.report.warn(Code.CALLED_TWICE, cause, remedy, place)


def warn_of_skipped_blocks(names: Namespace) -> None:
    """An instance that is called in several places may be called in one of them in every scan."""
    calls = [
        (routine.owner or routine, call)
        for routine in _routines(names)
        for call in _block_calls(routine)
    ]
    counts = Counter((owner, call.instance) for owner, call in calls)
    for owner, (place, block, name, skippable) in calls:
        if skippable and counts[owner, name] == 1 and (harm := harm_of_skipping(block)):
            cause = f"{name} does not run in every scan: {harm.result}"
            remedy = f"call it in every scan, and put the condition on {harm.pin}"
            names.report.warn(Code.SKIPPED_BLOCK, cause, remedy, place)


class _BlockCall(NamedTuple):
    place: Place
    block: il.Routine
    instance: str
    skippable: bool  # a jump leads past it


def _block_calls(routine: il.Routine) -> Iterator[_BlockCall]:
    place, aimed_at, passed = Place(), set[str](), set[str]()
    for instruction in routine.code:
        match instruction:
            case il.Mark(at):
                place = at
            case il.Jump(_, str(label)) if label not in passed:
                aimed_at.add(label)
            case il.Label(label):
                aimed_at.discard(label)
                passed.add(label)
            case il.Call(block, il.Access(name, subscripts=())):
                yield _BlockCall(place, block, name, bool(aimed_at))


def _routines(names: Namespace) -> Iterator[il.Routine]:
    for routine in names.pous.checked.values():
        yield from (routine, *routine.actions.values())


def _identity(routine: il.Routine | None, variable: Variable) -> Identity:
    own = variable.area in (Area.INSTANCE, Area.LOCAL)
    return routine if own else None, variable.area, variable.offset


def _uses(instruction: il.Instruction) -> Iterator[tuple[bool, il.Operand | None]]:
    """Each operand, and whether it may be written."""
    match instruction:
        case il.Operation(operator, _, operand):
            yield operator in _STORES, operand
        case il.Select(choices=choices):
            yield from ((False, choice) for choice in choices)
        case il.Call(arguments=arguments):
            yield from ((pin.section is not Section.INPUT, value) for pin, value in arguments)
