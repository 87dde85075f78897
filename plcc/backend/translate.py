"""From a program's words to one optimised LLVM module."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import llvmlite.binding as llvm

from plcc.backend.arrays import Arrays
from plcc.backend.builder import METADATA, byte_array, constant
from plcc.backend.lines import LineTables
from plcc.backend.meanings import MEANINGS
from plcc.backend.native import LOOP_BUDGET, NativeProcessor, slot_of
from plcc.backend.processor import MEMORY, function_name
from plcc.binary.opcodes import JUMPS, Opcode
from plcc.binary.program import Program, Section
from plcc.binary.words import MalformedError, Step
from plcc.diagnostics import Code, Place, error
from plcc.il.code import ENTRIES
from plcc.il.types import UDINT, Area

Steps = list[tuple[int, Step]]

# LLVM's time grows faster than a function's length, so long sections are cut at about this.
STEPS_IN_A_PART = 300
STEPS_IN_A_SHORT_ACTION = 9
FLASH_LINE_BYTES = 8  # a function that starts on a line is fetched sooner


def compile_module(
    program: Program, target: Any, extra: str = "", loop_limit: int = 0, interpreted: bool = False
) -> Any:
    """For the host, where no timer can tell, `loop_limit` turns make a scan an overrun."""
    try:
        module = llvm.parse_assembly(_Module(program, loop_limit).text(interpreted) + extra)
        module.verify()
    except (MalformedError, RuntimeError) as problem:
        cause = f"the program's words make no sense: {str(problem).strip()}"
        raise error(Code.DAMAGED_BINARY, Place(), cause, "run plcc build again") from None
    module.triple, module.data_layout = target.triple, str(target.target_data)
    # O2 takes twice as long, mostly in GVN, and its scans take no fewer cycles.
    tuning = llvm.create_pipeline_tuning_options(speed_level=1)
    tuning.loop_unrolling = tuning.loop_vectorization = tuning.slp_vectorization = False
    passes = llvm.create_pass_builder(target, tuning)
    passes.getModulePassManager().run(module, passes)
    return module


class _Module:
    def __init__(self, program: Program, loop_limit: int) -> None:
        self.program, self.loop_limit = program, loop_limit
        self.globals = {MEMORY: f"{MEMORY} = dso_local global {byte_array(program.image)}, align 8"}
        if loop_limit:
            self.globals[LOOP_BUDGET] = f"{LOOP_BUDGET} = internal global i32 0"
        self.tables = None if loop_limit else LineTables()
        self.starts = {position for position, _ in program.marks}
        self.functions: list[str] = []

    def text(self, interpreted: bool) -> str:
        program = self.program
        names = [function_name(program, number) for number in range(len(program.sections))]
        for number, name in enumerate(names):
            self.section(number, name)
        if interpreted:
            from plcc.backend.interpreter import INTERPRETER, interpreter

            self.functions.append(interpreter(program, self.globals))
            names[0] = INTERPRETER
        for entry, name, section in zip(ENTRIES, names, program.sections, strict=False):
            cpu = NativeProcessor(self.globals, program, section)
            if self.loop_limit:
                cpu.store(constant(UDINT, self.loop_limit), LOOP_BUDGET)
            cpu.call_function(name, "null")
            self.function(f"define i32 @{entry}()", cpu, {0: section.start})
        tables = self.tables.text() if self.tables else ""
        return "\n".join([*self.globals.values(), *self.functions, METADATA, tables, ""])

    def section(self, number: int, name: str) -> None:
        program, section = self.program, self.program.sections[number]
        steps = list(program.steps[number].items())
        # Library code has lines only to name its loops, and then must not mix with the user's.
        has_loops = any(map(_jumps_back, steps))
        has_lines = not section.in_library or number < len(ENTRIES) or has_loops
        # With several tasks, the calls that stay in plc_scan tell whose time it is.
        is_task = len(program.tasks) > 1 and number in program.callees[0]
        # Charts call so many actions that inlining any but the shortest would fill flash.
        is_action = "." in section.name and len(steps) > STEPS_IN_A_SHORT_ACTION
        apart = "noinline" if is_task or (section.in_library and (has_loops or is_action)) else ""

        head = "define internal i32 {}(ptr %instance) {}"
        indexes = any(step.opcode is Opcode.INDEX for _, step in steps)
        arrays = Arrays(program, section, steps) if indexes else None
        whole = NativeProcessor(self.globals, program, section, arrays)
        parts = list(_parts(section, steps, self.starts))
        if len(parts) == 1:
            lines = self.translate(whole, steps)
        else:
            lines = {}
            for index, part in enumerate(parts):
                cpu = NativeProcessor(self.globals, program, section, arrays)
                own = self.translate(cpu, part)
                self.function(head.format(f"{name}.{index}", "noinline"), cpu, own, has_lines)
                lines[len(whole.lines)] = part[0][0]
                whole.call_function(f"{name}.{index}", "%instance")
        self.function(head.format(name, apart), whole, lines, has_lines)

    def translate(self, cpu: NativeProcessor, steps: Steps) -> dict[int, int]:
        """Returns the position that each run of `cpu.lines` comes from, by its first index."""
        targets = {step.immediates[0] for _, step in steps if step.opcode in JUMPS}
        lines = {0: steps[0][0]}
        for position, step in steps:
            cpu.position = position
            if position in self.starts or step.opcode in _WITH_OWN_LINE:
                lines[len(cpu.lines)] = position
            if position in targets:
                cpu.label(f"word{position}")
                cpu.result, cpu.pointer = None, ""
            MEANINGS[step.opcode](cpu, step)
        return lines

    def function(
        self, head: str, cpu: NativeProcessor, positions: dict[int, int], has_lines: bool = True
    ) -> None:
        lines, attributes = [*cpu.lines, "ret i32 0"], f"nounwind align {FLASH_LINE_BYTES}"
        if self.tables and has_lines:
            scope = self.tables.function(positions[0])
            attributes += f" !dbg {scope}"
            for start, end in zip(positions, [*positions, len(lines)][1:], strict=True):
                lines[start:end] = self.tables.locate(lines[start:end], scope, positions[start])
        body = [*cpu.slots.values(), *lines]
        self.functions.append("\n".join([f"{head} {attributes} {{", *body, "}"]))


_WITH_OWN_LINE = (*JUMPS, Opcode.CAL)


def _jumps_back(placed: tuple[int, Step]) -> bool:
    position, step = placed
    return step.opcode in JUMPS and step.immediates[0] <= position


def _parts(section: Section, steps: Steps, starts: set[int]) -> Iterator[Steps]:
    """Cuts between rungs or statements, where no jump, local or pending value crosses."""
    reach: dict[int, int] = {}  # from a position to the last one that must stay with it
    first_use: dict[int, int] = {}
    for position, step in steps:
        if step.opcode in JUMPS:
            first, last = sorted((position, step.immediates[0]))
        elif step.parameter and step.parameter.area is Area.LOCAL:
            slot = slot_of(section, step.parameter.offset)
            first, last = first_use.setdefault(slot, position), position
        else:
            continue
        reach[first] = max(last, reach.get(first, 0))
    begin = tied_until = depth = 0
    for index, (position, step) in enumerate(steps):
        fresh = position in starts and step.opcode in (Opcode.LD, Opcode.LDN) and not depth
        if fresh and position > tied_until and index - begin >= STEPS_IN_A_PART:
            yield steps[begin:index]
            begin = index
        tied_until = max(tied_until, reach.get(position, 0))
        depth += step.pushes
    yield steps[begin:]
