"""What each opcode means, as LLVM IR. Host code, Thumb-2 and the interpreter come from here."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from plcc.backend.builder import Value, constant, zero
from plcc.backend.processor import Processor
from plcc.binary.opcodes import Opcode
from plcc.binary.program import Fault
from plcc.binary.words import Step
from plcc.il.types import BOOL, DINT, LINT, UDINT, ULINT, Elementary, Kind

Meaning = Callable[[Processor, Step], None]
Binary = Callable[[Processor, Value, Value], Value]


def _binary(compute: Binary) -> Meaning:
    def meaning(cpu: Processor, step: Step) -> None:
        cpu.result = compute(cpu, *cpu.operands(step))

    return meaning


def _unary(compute: Callable[[Processor, Value], Value]) -> Meaning:
    def meaning(cpu: Processor, step: Step) -> None:
        cpu.result = compute(cpu, cpu.current(step.type))

    return meaning


def _invert(cpu: Processor, a: Value) -> Value:
    return cpu.binary("xor", a, constant(a.type, 1 if a.type is BOOL else -1))


def _logic(name: str, negated: bool = False) -> Meaning:
    return _binary(lambda cpu, a, b: cpu.binary(name, a, _invert(cpu, b) if negated else b))


def _arithmetic(name: str) -> Meaning:
    """Integers wrap."""
    return _binary(lambda cpu, a, b: cpu.binary("f" * (a.type.kind is Kind.REAL) + name, a, b))


def _divide(cpu: Processor, a: Value, b: Value) -> Value:
    cpu.fault_if(cpu.compare("eq", b, zero(b.type)), Fault.DIVISION_BY_ZERO)
    if not a.type.signed:
        return cpu.binary("fdiv" if a.type.kind is Kind.REAL else "udiv", a, b)
    # The most negative value over -1 wraps, as negation does. LLVM leaves it undefined.
    negates = cpu.compare("eq", b, constant(b.type, -1))
    quotient = cpu.binary("sdiv", a, cpu.select(negates, constant(b.type, 1), b))
    return cpu.select(negates, cpu.binary("sub", zero(a.type), a), quotient)


def _remainder(cpu: Processor, a: Value, b: Value) -> Value:
    """The standard defines x MOD 0 as 0. Dividing by 1 gives that, and does for -1 too."""
    one = constant(b.type, 1)
    if a.type.signed:
        b = cpu.select(cpu.compare("eq", b, constant(b.type, -1)), one, b)
    divisor = cpu.select(cpu.compare("eq", b, zero(b.type)), one, b)
    return cpu.binary("srem" if a.type.signed else "urem", a, divisor)


def _comparison(relation: str) -> Meaning:
    return _binary(lambda cpu, a, b: cpu.boolean(cpu.compare(relation, a, b)))


def _extreme(relation: str) -> Meaning:
    return _binary(lambda cpu, a, b: cpu.select(cpu.compare(relation, b, a), b, a))


def _shift(name: str, cpu: Processor, a: Value, count: Value) -> Value:
    """A count that is negative, or not below the width, shifts every bit out."""
    count = Value(ULINT, _resize(cpu, count, LINT).text)
    in_range = cpu.compare("lt", count, constant(ULINT, 8 * a.type.size))
    return cpu.select(in_range, cpu.binary(name, a, _resize(cpu, count, a.type)), zero(a.type))


def _rotate(name: str, cpu: Processor, a: Value, count: Value) -> Value:
    return cpu.intrinsic(name, a.type, a, a, _resize(cpu, count, a.type))


def _magnitude(cpu: Processor, a: Value) -> Value:
    if a.type.kind is Kind.REAL:
        return cpu.intrinsic("fabs", a.type, a)
    return cpu.select(cpu.compare("lt", a, zero(a.type)), cpu.binary("sub", zero(a.type), a), a)


def _resize(cpu: Processor, a: Value, target: Elementary) -> Value:
    if a.type.size == target.size:
        return Value(target, a.text)
    if a.type.kind is Kind.REAL:
        return cpu.cast("fpext" if target.size > a.type.size else "fptrunc", a, target)
    widen = "sext" if a.type.signed else "zext"
    return cpu.cast(widen if target.size > a.type.size else "trunc", a, target)


def _convert(cpu: Processor, step: Step) -> None:
    """Integers wrap. Reals become integers by dropping the fraction, and stop at the limits."""
    a, target = cpu.current(step.type), step.other
    if target is BOOL:
        cpu.result = cpu.boolean(cpu.compare("ne", a, zero(a.type)))
    elif (a.type.kind is Kind.REAL) == (target.kind is Kind.REAL):
        cpu.result = _resize(cpu, a, target)
    elif target.kind is Kind.REAL:
        cpu.result = cpu.cast("sitofp" if a.type.signed else "uitofp", a, target)
    else:
        cpu.result = cpu.intrinsic("fptosi.sat" if target.signed else "fptoui.sat", target, a)


def _cast(cpu: Processor, step: Step) -> None:
    cpu.result = cpu.cast("bitcast", cpu.current(step.type), step.other)


def _choose(cpu: Processor, step: Step) -> None:
    count, chosen = step.immediates[0], cpu.current(step.type)
    earlier = [cpu.pop(step.type) for _ in range(count - 1)]
    selector = cpu.pop(step.other)
    position = _position(cpu, selector, zero(DINT), constant(UDINT, count))
    for number, choice in enumerate(reversed(earlier)):
        chosen = cpu.select(cpu.compare("eq", position, constant(DINT, number)), choice, chosen)
    cpu.result = chosen


def _position(cpu: Processor, index: Value, low: Value, length: Value) -> Value:
    """How far `index` is past `low`. It faults unless that is from 0 to below `length`."""
    if index.type.size == 8 and not index.type.signed:
        cpu.fault_if(cpu.compare("gt", index, constant(ULINT, LINT.limits[1])), Fault.INDEX)
    # Both ends of a range are DINTs, so no other DINT can wrap round into it.
    width = UDINT if DINT.holds(index.type.limits[1]) else ULINT
    position = cpu.binary("sub", _resize(cpu, index, width), _resize(cpu, low, width))
    cpu.fault_if(cpu.compare("ge", position, _resize(cpu, length, width)), Fault.INDEX)
    return _resize(cpu, position, DINT)


def _index(cpu: Processor, step: Step) -> None:
    low, length, stride = (cpu.immediate(step, number) for number in range(3))
    position = _position(cpu, cpu.read(step), Value(DINT, low.text), length)
    cpu.pointer = cpu.displace(cpu.pointer, cpu.binary("mul", position, stride).text)


def _load(cpu: Processor, step: Step) -> None:
    cpu.result = cpu.read(step)


def _load_inverted(cpu: Processor, step: Step) -> None:
    cpu.result = _invert(cpu, cpu.read(step))


def _latch(value: bool, cpu: Processor, step: Step) -> None:
    with cpu.only_if(cpu.is_true(cpu.current(BOOL))):
        cpu.write(step, constant(BOOL, value))


def _jump_if(value: bool, cpu: Processor, step: Step) -> None:
    cpu.jump(step, cpu.compare("eq", cpu.current(BOOL), constant(BOOL, value)))


def _address(cpu: Processor, step: Step) -> None:
    cpu.result = Value(step.type, cpu.address(step))


def _point(cpu: Processor, step: Step) -> None:
    cpu.pointer = cpu.address(step)


def _follow(cpu: Processor, step: Step) -> None:
    cpu.pointer = cpu.read(step).text


def _copy(cpu: Processor, step: Step) -> None:
    cpu.copy(cpu.address(step), cpu.current(step.type).text, cpu.immediate(step, 0))


def _initialise(cpu: Processor, step: Step) -> None:
    address, size = cpu.address(step), cpu.immediate(step, 0)
    data, length = cpu.data(step)
    cpu.clear(address, size)
    cpu.copy(address, data, cpu.select(cpu.compare("lt", length, size), length, size))


MEANINGS: dict[Opcode, Meaning] = {
    Opcode.LD: _load,
    Opcode.LDN: _load_inverted,
    Opcode.ST: lambda cpu, step: cpu.write(step, cpu.current(step.type)),
    Opcode.STN: lambda cpu, step: cpu.write(step, _invert(cpu, cpu.current(step.type))),
    Opcode.S: partial(_latch, True),
    Opcode.R: partial(_latch, False),
    Opcode.PUSH: lambda cpu, step: cpu.push(),
    Opcode.AND: _logic("and"),
    Opcode.ANDN: _logic("and", negated=True),
    Opcode.OR: _logic("or"),
    Opcode.ORN: _logic("or", negated=True),
    Opcode.XOR: _logic("xor"),
    Opcode.XORN: _logic("xor", negated=True),
    Opcode.NOT: _unary(_invert),
    Opcode.ADD: _arithmetic("add"),
    Opcode.SUB: _arithmetic("sub"),
    Opcode.MUL: _arithmetic("mul"),
    Opcode.DIV: _binary(_divide),
    Opcode.MOD: _binary(_remainder),
    Opcode.GT: _comparison("gt"),
    Opcode.GE: _comparison("ge"),
    Opcode.EQ: _comparison("eq"),
    Opcode.NE: _comparison("ne"),
    Opcode.LE: _comparison("le"),
    Opcode.LT: _comparison("lt"),
    Opcode.MIN: _extreme("lt"),
    Opcode.MAX: _extreme("gt"),
    Opcode.SHL: _binary(partial(_shift, "shl")),
    Opcode.SHR: _binary(partial(_shift, "lshr")),
    Opcode.ROL: _binary(partial(_rotate, "fshl")),
    Opcode.ROR: _binary(partial(_rotate, "fshr")),
    Opcode.ABS: _unary(_magnitude),
    Opcode.SQRT: _unary(lambda cpu, a: cpu.intrinsic("sqrt", a.type, a)),
    Opcode.CONVERT: _convert,
    Opcode.CAST: _cast,
    Opcode.MUX: _choose,
    Opcode.JMP: lambda cpu, step: cpu.jump(step, "true"),
    Opcode.JMPC: partial(_jump_if, True),
    Opcode.JMPCN: partial(_jump_if, False),
    Opcode.CAL: lambda cpu, step: cpu.call(step),
    Opcode.RET: lambda cpu, step: cpu.leave(),
    Opcode.ADR: _address,
    Opcode.COPY: _copy,
    Opcode.INIT: _initialise,
    Opcode.POINT: _point,
    Opcode.FOLLOW: _follow,
    Opcode.INDEX: _index,
}
