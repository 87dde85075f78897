"""What a body can name, and the temporaries, memories and labels that it makes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

from plcc.diagnostics import Code
from plcc.frontend.check.table import Table
from plcc.frontend.check.values import (
    Checked,
    Fragment,
    Value,
    coerce,
    describe,
    loosened,
    of,
    truth,
)
from plcc.frontend.report import problem
from plcc.frontend.syntax import TRUE, Action, Declaration
from plcc.il.code import Access, Jump, Label, Literal, Operand, Operation, Routine, access
from plcc.il.types import BOOL, Area, Elementary, Number, Scalar, Section, String, Type, Variable

if TYPE_CHECKING:
    from plcc.frontend.check.namespace import Namespace


class Scope:
    """An action's scope has an `owner`, whose variables it shares."""

    def __init__(self, names: Namespace, routine: Routine, owner: Scope | None = None) -> None:
        self.names, self.routine, self.owner = names, routine, owner or self
        self.memory, self.report = names.memory, names.report
        self.generics: dict[str, Type] = {}  # what ANY_INT and its kin stand for in the library
        self.aliases: dict[str, str] = {}  # names that stand for other variables
        self.is_static = False  # a program with one instance keeps its variables with the globals
        self.variables: Table[Declaration, Variable] = Table(self.report, self._declare)
        self.actions: Table[Action, Routine] = Table(self.report, self._check_action)
        self._blanks: dict[Type, Access] = {}
        self._numbers: Iterator[int] = owner._numbers if owner else count(1)

    def _declare(self, declaration: Declaration) -> Variable:
        return self.names.declare(self, declaration)

    def _check_action(self, action: Action) -> Routine:
        return self.names.check_action(self, action)

    def variable(self, name: str) -> Variable | None:
        if alias := self.aliases.get(name.upper()) or self.owner.aliases.get(name.upper()):
            return self.owner.variables.get(alias) or self.owner.routine.members[alias]
        if name.upper() == "ENO" and self.routine.kind.startswith("FUNCTION"):
            self._declare_control()
        if found := self.variables.get(name):
            return found
        found = self.owner.variables.get(name) or self.names.variable(name)
        if found and found.area is Area.LOCAL:
            cause = f"an action cannot use {name}, which is a VAR_TEMP of {self.owner.routine.name}"
            raise problem(Code.UNSUPPORTED, cause, "declare it as a VAR")
        return found

    def _declare_control(self) -> None:
        """EN and ENO need no declaring."""
        has_own = self.variables.declared.keys() & {"EN", "ENO"}
        if not has_own and self.dialect("DECLARED_EN_CONTROLS"):
            for name, section in (("EN", Section.INPUT), ("ENO", Section.OUTPUT)):
                pin = Declaration(self.report.place.line, name, "BOOL", TRUE, section=section)
                self.variables.add(self.report.place, pin)

    def variable_names(self) -> Iterator[str]:
        for table in (self.variables, self.owner.variables, self.names.globals):
            yield from (node.name for _, node in table.declared.values() if not node.hidden)

    def dialect(self, setting: str) -> Number:
        """One of the constants in the dialect's library file."""
        found = self.names.library.variable(f"DIALECT_{setting}")
        assert found and isinstance(found.type, Elementary)
        return found.type.unpack(found.initial)

    @cached_property
    def converts_loosely(self) -> bool:
        return not self.routine.in_library and bool(self.dialect("CONVERTS_LOOSELY"))

    def fitted(self, value: Checked, type: Type) -> Value:
        """`value`, made ready to be stored as `type`."""
        exact = isinstance(value, Value) and value.type is type
        loose = not exact and self.converts_loosely and loosened(value, type)
        if not loose:
            if isinstance(type, String):
                _check_length(value, type)
            return coerce(value, type)
        if (
            isinstance(value, Value)
            and isinstance(value.type, Elementary)
            and isinstance(type, Elementary)
        ):
            cause = f"{value.type.name} is stored as {type.name}, which cannot hold all its values"
            self.report.warn(Code.NARROWING, cause, f"write {value.type.name}_TO_{type.name}")
        return loose

    def label(self) -> str:
        return f"_L{next(self._numbers)}"

    def temporary(self, type: Type) -> Access:
        offset = self.routine.frame.allocate(type.initial, type.alignment)
        return self._hidden("_T", type, Area.LOCAL, offset, Section.TEMP)

    def blank(self, type: Type) -> Access:
        """A structure, array or string that keeps its initial value."""
        if type not in self._blanks:  # only declared locals are initialised
            variable = replace(self.temporary(type).root, hidden=False)
            self.routine.members[variable.name] = variable
            self._blanks[type] = access(variable)
        return self._blanks[type]

    def remembered(self, type: Type) -> Access:
        """A variable that keeps its value from one call to the next."""
        if self.owner is not self:
            return self.owner.remembered(type)
        if self.routine.kind == "FUNCTION":
            cause = "a function has no memory for an edge or a feedback wire"
            raise problem(Code.TYPE, cause, "make it a function block")
        offset = self.routine.allocate(type.initial, type.alignment)
        return self._hidden("_M", type, Area.INSTANCE, offset, Section.VAR)

    def _hidden(self, prefix: str, type: Type, area: Area, offset: int, section: Section) -> Access:
        tables = (self.variables, self.owner.variables)
        names = (f"{prefix}{number}" for number in self._numbers)
        name = next(name for name in names if not any(name in t.declared for t in tables))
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
        if target.operand.type is not target.operand.root.type:  # a whole axis goes to its blocks
            self._refuse_axis(target.operand)
        self.memory.writes_inputs |= target.operand.root.area is Area.INPUT
        return target.operand

    def _refuse_axis(self, target: Access) -> None:
        """A program that set `X.Homed` could move at full speed with no soft limits."""
        reference = self.names.library.types.checked.get("AXIS_REF")
        if reference and target.root.type is reference.type and not self.routine.in_library:
            cause = f"cannot write to {target.text}: only the motion blocks change an axis"
            remedy = "call a block such as MC_Home, MC_SetPosition or MC_Reset"
            raise problem(Code.READ_ONLY, cause, remedy)

    def assign(self, target: Checked, value: Checked, operator: str = "ST") -> Fragment:
        """Code that stores `value`, and leaves it as the current result."""
        variable = self.writable(target)
        if not (isinstance(value, Value) and value.operand == variable):  # as a drawn in-out does
            self._refuse_axis(variable)
        assert isinstance(target, Value)
        if operator in ("S", "R"):
            coerce(target, BOOL)
            if variable.subscripts:
                return self._latch_element(target, value, truth(operator == "S"))
        value = self.fitted(value, variable.type)
        if target.code:  # working out an index would overwrite the current result
            code: Fragment = []
            held = (
                self.snapshot(value, code)
                if isinstance(value.type, Scalar)
                else self.operand(value, code)
            )
            value = Value(value.type, code + target.code, held)
        code = value.load()
        code.append(Operation(operator, value.type, variable))
        return code

    def _latch_element(self, target: Value, value: Checked, level: Value) -> Fragment:
        """Its index need be in range only while there is power."""
        power, skip = of(self.temporary(BOOL)), self.label()
        code = [*self.assign(power, value), Jump("JMPCN", skip), *self.assign(target, level)]
        return [*code, Label(skip), *power.load()]


def _check_length(value: Checked, type: String) -> None:
    text = value.operand if isinstance(value, Value) else None
    if (
        isinstance(text, Access)
        and text.root.hidden
        and text.root.constant
        and text.type.size > type.size
    ):
        raise problem(Code.RANGE, f"{text.text} is too long for {type.name}", "declare it longer")
