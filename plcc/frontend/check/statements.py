"""Structured text to IL."""

from __future__ import annotations

from contextlib import AbstractContextManager
from itertools import pairwise
from typing import NamedTuple, assert_never

from plcc.diagnostics import Code
from plcc.frontend import syntax as s
from plcc.frontend.check.calls import call
from plcc.frontend.check.expressions import (
    check,
    check_arguments,
    check_callee,
    constant,
    reference,
)
from plcc.frontend.check.functions import STANDARD
from plcc.frontend.check.operators import binary, plain
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.values import (
    Checked,
    Fragment,
    Value,
    coerce,
    describe,
    kind_of,
    of,
    untyped,
)
from plcc.frontend.report import problem
from plcc.il.code import Access, Jump, Label, Literal, Mark
from plcc.il.types import BOOL, Elementary, Enumeration, Kind, Number, Scalar


class _Loop(NamedTuple):
    again: str
    done: str


def compile_statements(scope: Scope, body: s.Statements, code: Fragment) -> None:
    _Compiler(scope, body.line_offset, code).block(body.items, None)


class _Compiler:
    def __init__(self, scope: Scope, line_offset: int, code: Fragment) -> None:
        self.scope, self.line_offset = scope, line_offset
        self.code, self.report = code, scope.report

    def block(self, statements: list[s.Statement], loop: _Loop | None) -> None:
        with self.report.nested():
            for statement in statements:
                with self.at(statement.line):
                    self.statement(statement, loop)

    def at(self, line: int) -> AbstractContextManager[None]:
        place = self.report.place._replace(line=line + self.line_offset)
        self.code.append(Mark(place))
        return self.report.at(place)

    def statement(self, node: s.Statement, loop: _Loop | None) -> None:
        scope = self.scope
        match node:
            case s.Assignment(_, target, value, operator):
                if isinstance(value, s.Assignment):
                    with self.report.nested():
                        self.statement(value, loop)
                    value = value.target
                self.code += scope.assign(reference(scope, target), check(scope, value), operator)
            case s.Invocation():
                callee = check_callee(scope, node.callee)
                self.code += plain(call(scope, callee, check_arguments(scope, node))).code
            case s.If(_, [s.Branch(_, s.Invocation(_, s.Name("USES"), wanted), body)], []) if (
                scope.routine.in_library
            ):
                if any(self.is_used(each.value) for each in wanted):
                    self.block(body, loop)
            case s.If():
                self.conditional(node, loop)
            case s.Case():
                self.case(node, loop)
            case s.For():
                self.counted_loop(node)
            case s.Loop():
                self.tested_loop(node)
            case s.Leave(_, "RETURN"):
                self.code.append(Jump("JMP", None))
            case s.Leave(_, keyword):
                if loop is None:
                    raise problem(Code.SYNTAX, f"{keyword} is outside any loop", "use RETURN")
                self.code.append(Jump("JMP", loop.done if keyword == "EXIT" else loop.again))
            case _:
                assert_never(node)

    def is_used(self, routine: s.Expression) -> bool:
        """For `IF USES(...)`, in library code that is checked after the whole project."""
        assert isinstance(routine, s.Name)
        assert routine.text.upper() in self.scope.names.pous.declared
        return routine.text.upper() in self.scope.names.pous.checked

    def jump(self, operator: str, condition: Checked, label: str) -> None:
        self.code += (*coerce(condition, BOOL).load(), Jump(operator, label))

    def conditional(self, node: s.If, loop: _Loop | None) -> None:
        done = self.scope.label()
        for branch in node.branches:
            last = branch is node.branches[-1] and not node.otherwise
            following = done if last else self.scope.label()
            with self.at(branch.line):
                self.jump("JMPCN", check(self.scope, branch.condition), following)
            self.block(branch.body, loop)
            if not last:
                self.code += (Jump("JMP", done), Label(following))
        self.block(node.otherwise, loop)
        self.code.append(Label(done))

    def case(self, node: s.Case, loop: _Loop | None) -> None:
        scope, done = self.scope, self.scope.label()
        selector = of(scope.operand(plain(check(scope, node.selector)), self.code))
        if not isinstance(selector.type, Enumeration) and kind_of(selector) not in Kind.INTEGER:
            cause = f"CASE cannot choose by {describe(selector)}"
            raise problem(Code.TYPE, cause, "use an integer or an enumeration")
        targets = [scope.label() for _ in node.choices]
        taken: list[tuple[Number, Number]] = []
        for choice, target in zip(node.choices, targets, strict=True):
            with self.at(choice.line):
                for label in choice.labels:
                    taken.append(self.case_label(selector, label, target))
        self.block(node.otherwise, loop)
        for choice, target in zip(node.choices, targets, strict=True):
            self.code += (Jump("JMP", done), Label(target))
            self.block(choice.body, loop)
        self.code.append(Label(done))
        for (_, end), (start, _) in pairwise(sorted(taken)):
            if start <= end:
                raise problem(
                    Code.DUPLICATE, f"this CASE has two choices for {start}", "remove one"
                )

    def case_label(
        self, selector: Value, label: s.Expression | s.Range, target: str
    ) -> tuple[Number, Number]:
        scope, type = self.scope, selector.type
        assert isinstance(type, Scalar)
        ends = label if isinstance(label, s.Range) else (label, label)
        low, high = (constant(scope, end, type) for end in ends)
        if low > high:
            raise problem(Code.RANGE, f"the range {low}..{high} is empty", "put the low end first")
        first, last = of(Literal(type, low)), of(Literal(type, high))
        if low == high:
            self.jump("JMPC", binary(scope, "EQ", selector, first), target)
        else:
            self.jump("JMPC", STANDARD["LE"].build(scope, [first, selector, last]), target)
        return low, high

    def tested_loop(self, node: s.Loop) -> None:
        top, loop = self.scope.label(), _Loop(self.scope.label(), self.scope.label())
        if not node.tests_last:
            self.code.append(Jump("JMP", loop.again))
        self.code.append(Label(top))
        self.block(node.body, loop)
        self.code.append(Label(loop.again))
        with self.at(node.line):
            self.jump(
                "JMPCN" if node.tests_last else "JMPC", check(self.scope, node.condition), top
            )
        self.code.append(Label(loop.done))

    def counted_loop(self, node: s.For) -> None:
        scope = self.scope
        counter = plain(reference(scope, node.counter))
        type = counter.type
        if (
            counter.code
            or not isinstance(counter.operand, Access)
            or not (isinstance(type, Elementary) and type.kind in Kind.INTEGER)
        ):
            raise problem(Code.TYPE, f"FOR cannot count in {describe(counter)}", "use an integer")
        counter = of(counter.operand._replace(type=type))  # a subrange is passed at the end
        stride = check(scope, node.step)
        descends = not type.signed and (stride.constant or 0) < 0  # as a UINT BY -1
        stride = untyped(-(stride.constant or 0)) if descends else stride
        end = scope.fitted(check(scope, node.end), type)
        if scope.routine.in_library or not scope.dialect("LOOPS_REREAD_THEIR_END"):
            end = of(scope.snapshot(end, self.code))
        step = of(scope.snapshot(scope.fitted(stride, type), self.code))
        if step.constant == 0:
            raise problem(Code.RANGE, "this loop never ends: it steps by 0", "step BY 1")
        self.code += scope.assign(counter, check(scope, node.start))

        def past(value: Value, limit: Value) -> Checked:
            """In the direction of the step."""
            if step.constant is not None:
                return binary(scope, "LT" if descends or step.constant < 0 else "GT", value, limit)
            limit = of(scope.operand(limit, self.code))
            above, below = (binary(scope, name, value, limit) for name in ("GT", "LT"))
            return STANDARD["SEL"].build(
                scope, [binary(scope, "LT", step, untyped(0)), above, below]
            )

        top, finished, loop = scope.label(), scope.label(), _Loop(scope.label(), scope.label())
        last = of(scope.temporary(type))
        self.code += scope.assign(last, counter)
        self.code.append(Label(top))
        self.jump("JMPC", past(counter, end), finished)
        self.block(node.body, loop)
        self.code.append(Label(loop.again))
        with self.at(node.line):
            self.code += scope.assign(last, counter)
            self.code += scope.assign(
                counter, binary(scope, "SUB" if descends else "ADD", counter, step)
            )
            fixed = end.constant is not None and step.constant is not None and not descends
            if not (fixed and type.holds((end.constant or 0) + (step.constant or 0))):
                self.jump("JMPC", past(last, counter), finished)  # the counter wrapped
            self.code += (Jump("JMP", top), Label(finished))
            if scope.dialect("LOOPS_KEEP_LAST_VALUE") and not scope.routine.in_library:
                self.code += scope.assign(counter, last)
            self.code.append(Label(loop.done))
