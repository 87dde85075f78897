"""Checks that a loaded program's tables agree with each other and with its words."""

from __future__ import annotations

from plcc.binary.opcodes import JUMPS, Opcode
from plcc.binary.program import Program, Section
from plcc.binary.words import MAX_OFFSET, MalformedError, Step, decode
from plcc.il.code import ENTRIES
from plcc.il.types import STATIC_AREAS, Area


def verify(program: Program) -> None:
    size = len(program.image)
    _require(0 < size <= 4 * MAX_OFFSET and program.period_us > 0, "its header makes no sense")
    _require(len(program.sections) >= len(ENTRIES), "an entry is missing")
    for symbol in program.symbols:
        _require(symbol.offset + symbol.type.size <= size, f"{symbol.name} lies outside memory")
    for _, offset, length in program.retained:
        _require(offset + length <= size, "a retained variable lies outside memory")
    for section in program.sections:
        _verify_section(program, section)


def _verify_section(program: Program, section: Section) -> None:
    slots = list(section.locals)
    _require(bool(slots) and slots == sorted(slots), f"{section.name} has disordered locals")
    _require(section.end <= len(program.words), f"{section.name} is cut short")
    room = {area: len(program.image) - program.bases[area] for area in STATIC_AREAS}
    room |= {Area.INSTANCE: section.instance_size, Area.LOCAL: slots[-1]}
    steps = dict(decode(program.words, section.start, section.end))
    last = steps.get(section.end - 1)
    _require(last is not None and last.opcode is Opcode.RET, f"{section.name} does not return")
    for position, step in steps.items():
        if step.opcode in JUMPS:
            _require(step.immediates[0] in steps, f"word {position} jumps nowhere")
        if step.parameter and step.parameter.area in room:
            fits = step.parameter.offset + _reach(program, step) <= room[step.parameter.area]
            _require(fits, f"word {position} reaches outside memory")


def _reach(program: Program, step: Step) -> int:
    """How many bytes of its operand an instruction uses."""
    if step.opcode is Opcode.CAL:
        return program.sections[step.immediates[0]].instance_size
    if step.opcode in (Opcode.COPY, Opcode.INIT):
        return step.immediates[0]
    return 0 if step.opcode in (Opcode.ADR, Opcode.POINT) else step.other.size


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise MalformedError(otherwise)
