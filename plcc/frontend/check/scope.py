"""What a body can name, and the temporaries, memories and labels that it makes."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING

from plcc.diagnostics import Code
from plcc.frontend.check.values import Checked, Fragment, Value, coerce, describe, of
from plcc.frontend.report import already_reported, problem
from plcc.il.code import Access, Literal, Operand, Operation, Routine, access
from plcc.il.types import Area, Elementary, Scalar, Section, Type, Variable

if TYPE_CHECKING:
    from plcc.frontend.check.namespace import Namespace


class Scope:
    def __init__(
        self, names: Namespace, routine: Routine, generics: dict[str, Elementary] | None = None
    ) -> None:
        self.names, self.routine = names, routine
        self.memory, self.report = names.memory, names.report
        self.generics = generics or {}  # what ANY_INT and its kin stand for in a library block
        self.failed: set[str] = set()  # variables whose declarations have errors
        self._numbers = count(1)

    def variable(self, name: str) -> Variable | None:
        if name.upper() in self.failed:
            raise already_reported()
        return self.routine.members.get(name.upper()) or self.names.variable(name)

    def label(self) -> str:
        return f"_L{next(self._numbers)}"

    def temporary(self, type: Type) -> Access:
        offset = self.routine.frame.allocate(type.initial, type.alignment)
        return self._hidden("_T", type, Area.LOCAL, offset, Section.TEMP)

    def remembered(self, type: Type) -> Access:
        """A variable that keeps its value from one call to the next."""
        if self.routine.kind == "FUNCTION":
            cause = "a function has no memory for an edge or a feedback wire"
            raise problem(Code.TYPE, cause, "make it a function block")
        offset = self.routine.allocate(type.initial, type.alignment)
        return self._hidden("_M", type, Area.INSTANCE, offset, Section.VAR)

    def _hidden(self, prefix: str, type: Type, area: Area, offset: int, section: Section) -> Access:
        names = (f"{prefix}{number}" for number in self._numbers)
        name = next(name for name in names if name not in self.routine.members)
        variable = Variable(name, type, area, offset, section, type.initial, hidden=True)
        self.routine.members[name] = variable
        return access(variable)

    def operand(self, value: Value, code: Fragment) -> Operand:
        """Work out `value` now, into `code`, so that a single operand names it."""
        if value.operand is None:
            return self.snapshot(value, code)
        code += value.code
        return value.operand

    def snapshot(self, value: Value, code: Fragment) -> Operand:
        """Like `operand`, but later writes cannot change it."""
        source = value.operand
        if isinstance(source, Literal) or (
            source and source.root.hidden and source.root.area is Area.LOCAL
        ):
            return self.operand(value, code)
        temporary = self.temporary(value.type)
        code += self.assign(of(temporary), value)
        return temporary

    def writable(self, target: Checked) -> Access:
        if not isinstance(target, Value) or not isinstance(target.operand, Access):
            cause = f"cannot write to a constant or an expression of {describe(target)}"
            raise problem(Code.READ_ONLY, cause, "name a variable")
        if target.operand.read_only:
            cause = f"cannot write to {target.operand.text}: {target.operand.read_only}"
            raise problem(Code.READ_ONLY, cause, "write to another variable")
        self.memory.writes_inputs |= target.operand.root.area is Area.INPUT
        return target.operand

    def assign(self, target: Checked, value: Checked, operator: str = "ST") -> Fragment:
        """Code that stores `value`, and leaves it as the current result."""
        variable = self.writable(target)
        assert isinstance(target, Value)
        value = coerce(value, variable.type)
        if target.code:  # working out an index would overwrite the current result
            code: Fragment = []
            held = (
                self.snapshot(value, code)
                if isinstance(value.type, Scalar)
                else self.operand(value, code)
            )
            value = Value(value.type, code + target.code, held)
        code = value.load()
        code.append(Operation(operator, variable.type, variable))
        return code
