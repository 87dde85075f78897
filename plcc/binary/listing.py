"""A readable listing of a program's words."""

from __future__ import annotations

from collections.abc import Iterator

from plcc.binary.opcodes import JUMPS, Opcode, Takes
from plcc.binary.program import Program
from plcc.binary.words import Step, decode
from plcc.il.code import Literal
from plcc.il.printer import show_operand
from plcc.il.types import REFERENCE, STATIC_AREAS, Area


def list_words(program: Program) -> str:
    return "\n".join(_lines(program)) + "\n"


def _lines(program: Program) -> Iterator[str]:
    names = {symbol.offset: symbol.name for symbol in reversed(program.symbols)}
    marks = {position: place for position, place in program.marks if place.file}
    yield f"; {len(program.words)} words, {len(program.image)} bytes of memory"
    for section in program.sections:
        yield f"\n{section.name}:"
        steps = list(decode(program.words, section.start, section.end))
        ends = [position for position, _ in steps[1:]] + [section.end]
        for (position, step), end in zip(steps, ends, strict=True):
            if position in marks:
                yield f"; {marks[position]}"
            words = " ".join(f"{word:08X}" for word in program.words[position:end])
            types = " ".join(t.name for t in {step.type: 0, step.other: 0} if t is not REFERENCE)
            operands = ", ".join(_operands(program, step, names))
            yield f"{position:6}  {words:26}  {step.opcode.name:7} {types:11} {operands}".rstrip()


def _operands(program: Program, step: Step, names: dict[int, str]) -> Iterator[str]:
    if step.parameter:
        area, offset, bit = step.parameter
        text = "stack" if area is Area.STACK else f"{area.name.lower()}+{offset}"
        text += "" if bit is None else f".{bit}"
        name = area in STATIC_AREAS and names.get(program.bases[area] + offset)
        yield f"{text} ({name})" if name and step.opcode is not Opcode.CAL else text
    if step.opcode is Opcode.CAL:
        yield program.sections[step.immediates[0]].name
    elif step.opcode in JUMPS:
        yield f"to {step.immediates[0]}"
    elif step.opcode.takes is Takes.VALUE and not step.parameter:
        yield show_operand(Literal(step.other, step.literal))
    else:
        yield from map(str, step.immediates)
