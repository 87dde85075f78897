"""From a program's words to one optimised LLVM module."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import llvmlite.binding as llvm

from plcc.backend.builder import METADATA, byte_array
from plcc.backend.meanings import MEANINGS
from plcc.backend.processor import LOOP_BUDGET, MEMORY, Processor, function_name, slot_of
from plcc.binary.opcodes import JUMPS, Opcode
from plcc.binary.program import Program, Section
from plcc.binary.words import MalformedError, Step, decode
from plcc.diagnostics import Code, Place, error
from plcc.il.code import ENTRIES
from plcc.il.types import Area

Steps = list[tuple[int, Step]]

# LLVM's time grows faster than a function's length, so long sections are cut at about this.
STEPS_IN_A_PART = 300


def compile_module(program: Program, target: Any, extra: str = "", loop_limit: int = 0) -> Any:
    """`loop_limit` is how many loop turns make a scan an overrun, where no timer can tell."""
    try:
        module = llvm.parse_assembly(_module(program, loop_limit) + extra)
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


def _module(program: Program, loop_limit: int) -> str:
    globals = {MEMORY: f"{MEMORY} = dso_local global {byte_array(program.image)}, align 8"}
    refill = ""
    if loop_limit:
        globals[LOOP_BUDGET] = f"{LOOP_BUDGET} = internal global i32 0"
        refill = f"store i32 {loop_limit}, ptr {LOOP_BUDGET}"
    functions = [
        f"define i32 @{entry}() nounwind {{\n{refill}\n"
        f"%site = call i32 {function_name(program, number)}(ptr null)\nret i32 %site\n}}"
        for number, entry in enumerate(ENTRIES)
    ]
    starts = {position for position, _ in program.marks}
    for number, section in enumerate(program.sections):
        name = function_name(program, number)
        functions += _section(name, program, section, starts, globals)
    return "\n".join([*globals.values(), *functions, METADATA, ""])


def _section(
    name: str, program: Program, section: Section, starts: set[int], globals: dict[str, str]
) -> Iterator[str]:
    steps = list(decode(program.words, section.start, section.end))
    parts = list(_parts(section, steps, starts))
    whole = Processor(globals, program, section)
    if len(parts) == 1:
        _translate(whole, steps)
    else:
        for number, part in enumerate(parts):
            cpu = Processor(globals, program, section)
            _translate(cpu, part)
            yield _function(f"{name}.{number}", cpu, "noinline")
            whole.call_function(f"{name}.{number}", "%instance")
    yield _function(name, whole)


def _translate(cpu: Processor, steps: Steps) -> None:
    targets = {step.immediates[0] for _, step in steps if step.opcode in JUMPS}
    for cpu.position, step in steps:
        if cpu.position in targets:
            cpu.label(f"word{cpu.position}")
            cpu.result, cpu.pointer = None, ""
        MEANINGS[step.opcode](cpu, step)


def _function(name: str, cpu: Processor, attribute: str = "") -> str:
    head = f"define internal i32 {name}(ptr %instance) nounwind {attribute} {{"
    return "\n".join([head, *cpu.slots.values(), *cpu.lines, "ret i32 0", "}"])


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
        depth += _stack_growth(step)
    yield steps[begin:]


def _stack_growth(step: Step) -> int:
    if step.opcode is Opcode.MUX:
        return -step.immediates[0]
    pops = step.parameter is not None and step.parameter.area is Area.STACK
    return (step.opcode is Opcode.PUSH) - pops
