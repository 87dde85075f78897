"""Checks IL text, following the type of the current result from line to line."""

from __future__ import annotations

from dataclasses import dataclass, field

from plcc.diagnostics import Code, suggest
from plcc.frontend import syntax as s
from plcc.frontend.check.calls import Argument, block, call, find_callee, has_result
from plcc.frontend.check.expressions import check, check_arguments, check_callee, reference
from plcc.frontend.check.operators import COMPARISONS, plain, unary
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.values import Checked, Fragment, Untyped, Value, coerce, of, preceded
from plcc.frontend.report import already_reported, problem
from plcc.il.code import Access, Jump, Label, Mark, Routine
from plcc.il.types import BOOL

_NEGATED = {"LDN": "LD", "STN": "ST", "ANDN": "AND", "ORN": "OR", "XORN": "XOR"}
_JUMPS = ("JMP", "JMPC", "JMPCN", "RET", "RETC", "RETCN")
_BLOCK_INPUTS = ("S", "R", "S1", "R1", "CLK", "CU", "CD", "PV", "IN", "PT")
_SAME_TYPE = ("ST", "STN", "ADD", "SUB", "MUL", "DIV", "MOD", "AND", "OR", "XOR", *COMPARISONS)
_IGNORE_CURRENT_RESULT = ("LD", "LDN", "CAL", "RET", "()")


@dataclass
class _Level:
    """The body, or one parenthesis in it."""

    code: Fragment = field(default_factory=list)
    current: Checked | None = None
    opened_by: str = ""


@dataclass
class _Target:
    name: str
    needs_result: bool = False  # if so, the current result gets there through `result`
    first_use: s.Line | None = None  # which gives a literal its type
    result: Access | None = None
    level: _Level | None = None


def compile_instructions(scope: Scope, body: s.Instructions) -> None:
    compiler, report = _Compiler(scope, body.items), scope.report
    for line in body.items:
        errors = report.errors
        with report.at(report.place._replace(line=line.line + body.line_offset)):
            compiler.line(line)
        compiler.lost |= report.errors > errors
    compiler.finish()


class _Compiler:
    def __init__(self, scope: Scope, lines: list[s.Line]) -> None:
        self.scope = scope
        self.levels = [_Level(scope.routine.code)]
        self.lost = False  # an error hid the current result, until the next load
        self.reachable = True
        self.placed: set[str] = set()
        self.targets: dict[str, _Target] = {}
        needed, following = False, None
        for line in reversed(lines):
            if line.operator == ":":
                self.targets[_label(line).upper()] = _Target(scope.label(), needed, following)
            elif line.operator == "JMP":
                onward = self.targets.get(_label(line).upper())
                needed = bool(onward and onward.needs_result)
                following = onward.first_use if onward else None
            else:
                needed, following = line.operator not in _IGNORE_CURRENT_RESULT, line

    def finish(self) -> None:
        if len(self.levels) > 1:
            raise problem(Code.SYNTAX, f"{self.levels[-1].opened_by}( is never closed", "add )")
        self.replace(None)

    def take(self) -> Checked:
        level = self.levels[-1]
        value, level.current = level.current, None
        if value is None:
            cause = "there is no current result here"
            raise already_reported() if self.lost else problem(Code.TYPE, cause, "LD one first")
        return value

    def replace(self, value: Checked | None) -> None:
        """Finish with the current result, keeping what it did on the way."""
        level = self.levels[-1]
        if level.current and level.current.constant is None:
            level.code += plain(level.current).code
        level.current, self.lost = value, False

    def line(self, line: s.Line) -> None:
        scope, operator, operands = self.scope, line.operator, line.operands
        level, was_reachable, self.reachable = self.levels[-1], self.reachable, True
        if operator == ":":
            self.label(_label(line), was_reachable)
        elif operator in ("LD", "LDN"):
            self.replace(None)
            level.code.append(Mark(scope.report.place))
            level.current = self.modified(operator, check(scope, _only(line)))
        elif operator in _JUMPS:
            self.jump(line)
        elif operator.startswith("CAL") and operator[3:] in ("", "C", "CN"):
            self.call_block(operator, _only(line))
        elif operator == "()":
            self.call_block("CAL", _only(line))
        elif operator in ("ST", "STN", *_BLOCK_INPUTS):
            self.store(operator, reference(scope, _only(line)))
        elif operator.endswith("("):
            inner = check(scope, operands[0]) if operands else None
            self.levels.append(_Level(current=inner, opened_by=operator[:-1]))
        elif operator == ")":
            self.close()
        else:
            self.apply(operator, [check(scope, operand) for operand in operands])

    def modified(self, operator: str, value: Checked) -> Checked:
        return unary("NOT", value) if operator in _NEGATED else value

    def apply(self, operator: str, operands: list[Checked]) -> None:
        values = [self.take(), *(self.modified(operator, value) for value in operands)]
        callee = find_callee(self.scope, _NEGATED.get(operator, operator))
        result = call(self.scope, callee, [Argument("", value) for value in values])
        self.set(result, has_result(callee))

    def set(self, result: Checked, has_value: bool) -> None:
        self.replace(result)
        if not has_value:
            self.replace(None)

    def close(self) -> None:
        if len(self.levels) == 1:
            raise problem(Code.SYNTAX, "this ) closes nothing", "remove it")
        try:
            inner = self.take()
        finally:
            level = self.levels.pop()
        code: Fragment = [each for each in level.code if not isinstance(each, Mark)]
        if code:
            inner = preceded(code, inner)
        self.apply(level.opened_by, [inner])

    def store(self, operator: str, target: Checked) -> None:
        scope, value = self.scope, self.take()
        if (
            isinstance(target, Value)
            and isinstance(target.type, Routine)
            and operator in _BLOCK_INPUTS
        ):
            return self.set(
                call(scope, block(target), [Argument(operator, value)]), has_value=False
            )
        type = scope.writable(target).type
        if operator not in ("ST", "STN", "S", "R"):
            raise problem(Code.TYPE, f"{operator} sets an input of a block", "name an instance")
        if operator == "STN":
            unary("NOT", Value(type, []))
        level = self.levels[-1]
        if isinstance(value, Untyped) and value.constant is None:
            value = coerce(value, type)
        if isinstance(value, Value) and value.type == type:
            level.current = Value(type, scope.assign(target, value, operator))
        else:  # storing converts it, and the next line needs it as it was
            kept = value if isinstance(value, Untyped) else of(scope.snapshot(value, level.code))
            level.code += scope.assign(target, kept, operator)
            level.current = kept

    def jump(self, line: s.Line) -> None:
        operator = line.operator.replace("RET", "JMP")
        target = self.target(_label(line)) if line.operator in _JUMPS[:3] else None
        if target is None and len(self.levels) > 1:
            raise problem(Code.SYNTAX, "cannot return from inside a parenthesis", "close it first")
        if target:
            self.pass_result(target)
        jump = Jump(operator, target.name if target else None)
        if operator == "JMP":
            self.replace(None)
            self.levels[-1].code.append(jump)
            self.reachable = False
        else:
            self.levels[-1].current = Value(BOOL, [*coerce(self.take(), BOOL).load(), jump])

    def label(self, name: str, falls_in: bool) -> None:
        if name.upper() in self.placed:
            raise problem(Code.DUPLICATE, f"there are two labels {name}", "rename one")
        self.placed.add(name.upper())
        target = self.target(name)
        if falls_in:
            self.pass_result(target)
        self.replace(target.result and of(target.result))
        self.levels[-1].code.append(Label(target.name))

    def target(self, name: str) -> _Target:
        if (target := self.targets.get(name.upper())) is None:
            remedy = suggest(name, self.targets, "add the label")
            raise problem(Code.UNKNOWN_NAME, f"there is no label {name}", remedy)
        target.level = target.level or self.levels[-1]
        if target.level is not self.levels[-1]:
            raise problem(
                Code.SYNTAX, f"the jump to {name} crosses a parenthesis", "close it first"
            )
        return target

    def pass_result(self, target: _Target) -> None:
        if target.needs_result:
            value, use = self.take(), target.first_use
            if isinstance(value, Untyped) and use and use.operands and use.operator in _SAME_TYPE:
                other = check(self.scope, use.operands[0])
                value = coerce(value, other.type) if isinstance(other, Value) else value
            value = coerce(value, target.result.type) if target.result else plain(value)
            target.result = target.result or self.scope.temporary(value.type)
            self.levels[-1].current = Value(value.type, self.scope.assign(of(target.result), value))

    def call_block(self, operator: str, node: s.Expression) -> None:
        scope, code = self.scope, self.levels[-1].code
        invocation = node if isinstance(node, s.Invocation) else s.Invocation(0, node, [])
        callee, arguments = (
            check_callee(scope, invocation.callee),
            check_arguments(scope, invocation),
        )
        if operator == "CAL":
            self.replace(None)
            code.append(Mark(scope.report.place))
            return self.set(call(scope, callee, arguments), has_result(callee))
        condition, skip = of(scope.snapshot(coerce(self.take(), BOOL), code)), scope.label()
        code += (*condition.load(), Jump("JMPCN" if operator == "CALC" else "JMPC", skip))
        code += (*plain(call(scope, callee, arguments)).code, Label(skip))
        self.levels[-1].current = condition


def _only(line: s.Line) -> s.Expression:
    if len(line.operands) != 1:
        raise problem(Code.ARGUMENTS, f"{line.operator} takes one operand", "give it exactly one")
    return line.operands[0]


def _label(line: s.Line) -> str:
    return line.operands[0].text if line.operands and isinstance(line.operands[0], s.Name) else ""
