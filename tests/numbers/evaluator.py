"""Runs a program's tree directly. It shares nothing with the compiler."""

import math
from contextlib import nullcontext, suppress
from functools import reduce
from itertools import pairwise

from tests.numbers import scalars as n
from tests.numbers import syntax as s
from tests.numbers.scalars import OPERATORS, TIME, Scalar, Stop, fit


class Exit(Exception): ...


class Continue(Exception): ...


class Return(Exception): ...


def leaves(path, type, initial=None):
    """The path, type and initial value of each elementary part of a variable."""
    if isinstance(type, Scalar):
        yield path, type, fit(initial.value if initial else 0, type)
    elif isinstance(type, s.Array):
        for index in type.indexes:
            yield from leaves(f"{path}[{index}]", type.element)
    else:
        for member in type.variables:
            if member.section not in ("VAR_IN_OUT", "VAR_TEMP"):
                yield from leaves(f"{path}.{member.name}", member.type, member.initial)


def operate(name, type, a, b):
    """One operator, on operands already widened."""
    if type is TIME and (isinstance(a, float) or isinstance(b, float)):
        return n.whole(OPERATORS[name](float(a), float(b)), TIME)
    return fit(OPERATORS[name](a, b), type)


def standard(name, type, pins, values):
    first, *others = values
    match name:
        case _ if name in n.COMPARISONS:
            return all(OPERATORS[name](a, b) for a, b in pairwise(values))
        case _ if name in OPERATORS:
            return reduce(lambda a, b: operate(name, type, a, b), values)
        case _ if name in n.SHIFTS:
            return n.shift(name, *values, type)
        case "LIMIT":
            return min(max(first, others[0]), others[1])
        case "SEL" | "MUX":
            if not 0 <= first < len(others):
                raise Stop
            return others[first]
        case "ABS":
            return abs(first)
        case "SQRT":
            return math.sqrt(first) if first >= 0 else math.nan
        case "MOVE":
            return first
        case _ if "TRUNC" in name:
            return n.whole(first, type, math.trunc)
        case _:
            assert "TO_" in name
            return n.convert(first, pins[0], type)


class Frame:
    """One call. `memory` maps paths such as "Run.V1[2].M0" to numbers; `paths`, names to paths."""

    def __init__(self, memory, paths):
        self.memory, self.paths = memory, paths

    def path(self, node):
        match node:
            case s.Name(_, name):
                return self.paths.get(name, name)
            case s.Member(_, whole, name):
                return f"{self.path(whole)}.{name}"
            case s.Element(_, whole, index):
                if (position := self.value(index)) not in whole.type.indexes:
                    raise Stop
                return f"{self.path(whole)}[{position}]"

    def read(self, path, type):
        values = [self.memory[leaf] for leaf, _, _ in leaves(path, type)]
        return values[0] if isinstance(type, Scalar) else values

    def write(self, path, type, value):
        values = [value] if isinstance(type, Scalar) else value
        for (leaf, own, _), number in zip(leaves(path, type), values, strict=True):
            self.memory[leaf] = fit(number, own)

    def store(self, target, value):
        if isinstance(target, s.Bit):
            others = self.value(target.whole) & ~(1 << target.number)
            self.store(target.whole, others | value << target.number)
        else:
            self.write(self.path(target), target.type, value)

    def passed(self, node, type=None):
        return fit(self.value(node), type or node.type)

    def value(self, node):
        """Infix arithmetic on small integers may give more than their type holds."""
        match node:
            case s.Literal(_, value):
                return value
            case s.Bit(_, whole, number):
                return self.value(whole) >> number & 1
            case s.Prefix(type, "NOT", operand):
                return fit(~self.value(operand), type)
            case s.Prefix(type, "-", operand):
                return fit(-self.value(operand), n.working(type))
            case s.Infix(type, name, common, left, right):
                if type is TIME:
                    return operate(name, TIME, self.value(left), self.value(right))
                if name in n.ARITHMETIC or name in n.COMPARISONS:
                    common = n.working(common)
                a, b = self.passed(left, common), self.passed(right, common)
                return operate(name, type if name in n.COMPARISONS else common, a, b)
            case s.Standard(type, name, pins, arguments):
                values = list(map(self.passed, arguments, pins))
                return fit(standard(name, type, pins, values), type)
            case s.Call():
                return self.call(node)
            case _:
                return self.read(self.path(node), node.type)

    def call(self, node):
        pou = node.pou
        home = self.path(node.instance) if node.instance else pou.name
        paths = {name: f"{home}.{name}" for name in (pou.name, *(v.name for v in pou.variables))}
        inputs = [(pin, self.value(v)) for pin, v in node.arguments if pin.section == "VAR_INPUT"]
        paths |= {p.name: self.path(v) for p, v in node.arguments if p.section == "VAR_IN_OUT"}
        fresh = pou.pins("VAR_TEMP")
        if pou.kind == "FUNCTION":
            fresh += [*pou.pins("VAR", "VAR_INPUT", "VAR_OUTPUT"), s.Variable(pou.name, pou.result)]
        for variable in fresh:
            for leaf, _, initial in leaves(paths[variable.name], variable.type, variable.initial):
                self.memory[leaf] = initial
        for pin, value in inputs:
            self.write(paths[pin.name], pin.type, value)
        with suppress(Return):
            Frame(self.memory, paths).run(pou.body)
        result = pou.result and self.read(paths[pou.name], pou.result)
        outputs = [(pin, target) for pin, target in node.arguments if pin.section == "VAR_OUTPUT"]
        for target, value in [(t, self.read(paths[pin.name], pin.type)) for pin, t in outputs]:
            self.store(target, value)
        return result

    def run(self, statements):
        for statement in statements:
            is_loop = isinstance(statement, s.For | s.While | s.Repeat)
            with suppress(Exit) if is_loop else nullcontext():
                self.execute(statement)

    def round_of(self, body):
        with suppress(Continue):
            self.run(body)

    def execute(self, statement):
        match statement:
            case s.Assignment(target, value):
                self.store(target, self.value(value))
            case s.Call():
                self.call(statement)
            case s.If(branches, otherwise):
                self.run(next((body for test, body in branches if self.value(test)), otherwise))
            case s.Case(selector, choices, otherwise):
                key = self.passed(selector)
                chosen = (body for spans, body in choices for a, b in spans if a <= key <= b)
                self.run(next(chosen, otherwise))
            case s.For(counter):
                self.count(counter, statement)
            case s.While(condition, body):
                while self.value(condition):
                    self.round_of(body)
            case s.Repeat(condition, body):
                self.round_of(body)
                while not self.value(condition):
                    self.round_of(body)
            case s.Leave(keyword):
                raise {"EXIT": Exit, "CONTINUE": Continue, "RETURN": Return}[keyword]

    def count(self, counter, loop):
        """The end and step are worked out once. A loop to the type's limit ends too."""
        start, end, step = (self.passed(e, counter.type) for e in (loop.start, loop.end, loop.step))
        self.store(counter, start)
        for value in range(start, end + (1 if step > 0 else -1), step):
            self.round_of(loop.body)
            self.store(counter, value + step)


class Evaluator:
    def __init__(self, program):
        self.main = program.pous[-1]
        found = [*leaves("Run", self.main)]
        found += (leaf for v in program.globals for leaf in leaves(v.name, v.type, v.initial))
        self.types = {path: type for path, type, _ in found}
        self.memory = {path: initial for path, _, initial in found}

    def scan(self):
        Frame(self.memory, {}).call(s.Call(None, self.main, s.Name(self.main, "Run"), []))
