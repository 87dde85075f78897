"""The types, POUs and globals of the project, or of the library."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from plcc.diagnostics import Code, Place
from plcc.frontend import syntax as s
from plcc.frontend.check import pous
from plcc.frontend.check.declarations import DataType, declare, declared_type
from plcc.frontend.check.memory import Memory
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.table import Table
from plcc.frontend.ladder.probes import Probes
from plcc.frontend.report import Report, problem
from plcc.il.code import Literal, Routine
from plcc.il.types import ELEMENTARY, STRINGS, Area, Enumeration, Kind, Section, Type, Variable

_STANDARD_LIBRARY = re.compile(r"^(Tc2_)?Standard\.", re.IGNORECASE)
_NOT_SUPPORTED = ("CHAR", "WCHAR", "POINTER", "LDATE", "LTOD", "LDT")
_NUMBERS: dict[str, tuple[str, Type]] = {
    name: (family, type)
    for family, kinds in (("ANY_INT", Kind.INTEGER), ("ANY_REAL", Kind.REAL))
    for name, type in ELEMENTARY.items()
    if type.kind in kinds
}
_FAMILIES = _NUMBERS | {name: ("ANY_STRING", type) for name, type in STRINGS.items()}


class Namespace:
    """The project's names hide the library's. The library sees only its own."""

    declare = staticmethod(declare)
    check_action = staticmethod(pous.check_action)

    def __init__(
        self,
        sources: list[s.Source],
        memory: Memory,
        report: Report,
        library: Namespace | None = None,
        probes: Probes | None = None,
    ) -> None:
        self.memory, self.report, self.library = memory, report, library or self
        self.probes = probes
        self.types: Table[s.Declaration, DataType] = Table(report, self._check_type)
        self.globals: Table[s.Declaration, Variable] = Table(report, self._check_global)
        self.pous: Table[s.Pou, Routine] = Table(report, self._check_pou)
        self.scopes: dict[str, Scope] = {}  # of the POUs
        self.instances: dict[Routine, Variable] = {}  # of the programs that have just one
        self._scheduled = Counter(i.program.upper() for each in sources for i in each.instances)
        self._in_lists: dict[str, str] = {}  # from `LIST.NAME` to a global's name
        self._enumerators: dict[str, list[str]] = {}  # the types that have a value of each name
        self._lists = {
            (each.group or each.name.rpartition(".")[0]).upper()
            for source in sources
            for each in source.globals
        }
        for source in sources:
            for declaration in source.types:
                self._add_type(source.file, declaration)
            in_pous = (
                v for pou in source.pous for v in pou.variables if v.section is Section.GLOBAL
            )
            for declaration in (*source.globals, *in_pous):
                declaration = self._with_named_type(source.file, "", declaration)
                self.globals.add(Place(source.file, declaration.line), declaration)
                self._in_lists[f"{declaration.group}.{declaration.name}".upper()] = declaration.name
            for pou in source.pous:
                own = (each for each in pou.variables if each.section is not Section.GLOBAL)
                variables = [self._with_named_type(source.file, pou.name, each) for each in own]
                self.pous.add(
                    Place(source.file, pou.line, pou.name), pou._replace(variables=variables)
                )

    def _add_type(self, file: str, declaration: s.Declaration) -> None:
        self.types.add(Place(file, declaration.line), declaration)
        if isinstance(declaration.type, s.EnumerationOf):
            for value, _ in declaration.type.values:
                self._enumerators.setdefault(value.upper(), []).append(declaration.name)

    def _with_named_type(self, file: str, pou: str, variable: s.Declaration) -> s.Declaration:
        """In POU Main, `State : (Idle, Run)` also declares the type Main_State."""
        if not isinstance(variable.type, s.EnumerationOf):
            return variable
        name = f"{pou or 'Global'}_{variable.name.replace('.', '_')}"
        self._add_type(file, s.Declaration(variable.line, name, variable.type))
        return variable._replace(type=name)

    def check_all(self) -> None:
        for table in (self.types, self.globals, self.pous):
            table.check_all()

    def scope(self, name: str = "", kind: str = "PROGRAM") -> Scope:
        return Scope(self, Routine(name=name, kind=kind, in_library=self is self.library))

    def variable(self, name: str) -> Variable | None:
        """Of the library's globals, a project sees only the constants."""
        if (found := self.globals.get(name)) or self is self.library:
            return found
        _, declaration = self.library.globals.declared.get(name.upper(), (None, None))
        return self.library.variable(name) if declaration and declaration.constant else None

    def qualified(self, holder: str, name: str) -> Variable | None:
        """`List.Global`, or `Program.Variable` of a program that has one instance."""
        full = f"{holder}.{name}"
        if found := self.globals.get(self._in_lists.get(full.upper(), full)):
            return found
        _, pou = self.pous.declared.get(holder.upper(), (None, None))
        if pou and (scope := self._scope_of(pou)).is_static:
            found = scope.variables.get(name)
        return found if found and found.area is not Area.LOCAL else None

    def is_holder(self, name: str) -> bool:
        """Whether `name` is a list of globals or a program."""
        _, pou = self.pous.declared.get(name.upper(), (None, None))
        return pou.kind == "PROGRAM" if pou else name.upper() in self._lists

    def instance(self, program: Routine) -> Variable:
        """The same one each time, unless tasks run several instances of the program."""
        if program not in self.instances or self._scheduled[program.name.upper()] > 1:
            offset = self.memory.allocate(program.initial, program.alignment)
            self.instances[program] = Variable(program.name, program, Area.GLOBAL, offset)
        return self.instances[program]

    def routine(self, name: str) -> Routine | None:
        name = _STANDARD_LIBRARY.sub("", name)
        if self is self.library:
            self._specialise(name.upper())
            return self.pous.get(name)
        return self.pous.get(name) or (
            None if "ANY_" in name.upper() else self.library.routine(name)
        )

    def routine_names(self) -> Iterator[str]:
        """Those worth suggesting. The library's functions are mostly its own helpers."""
        yield from self.pous.names()
        for _, pou in self.library.pous.declared.values():
            if pou.kind == "FUNCTION_BLOCK":
                yield pou.name.removesuffix("_ANY_INT")

    def data_type(self, name: str) -> DataType:
        name = _STANDARD_LIBRARY.sub("", name)
        if found := self.types.get(name):
            return found
        routine = self.pous.get(name)
        if found := None if routine else self.library.types.get(name):
            return found
        if (routine := routine or self.routine(name)) and routine.kind == "FUNCTION_BLOCK":
            return DataType(routine, routine.initial)
        if routine:
            cause = f"{name} is a {routine.kind.lower()}, not a type"
            raise problem(Code.TYPE, cause, "only a function block has instances")
        if name.upper() in _NOT_SUPPORTED:
            raise problem(Code.UNSUPPORTED, f"{name} is not supported", "use another type")
        known = (*ELEMENTARY, *STRINGS, *self.types.names(), *self.routine_names())
        otherwise = "define it in the project; an editor's or a vendor's own library cannot be run"
        remedy = self.report.suggest(name, (*known, *self.library.types.names()), otherwise)
        raise problem(Code.UNKNOWN_TYPE, f"there is no type or block named {name}", remedy)

    def has_type(self, name: str) -> bool:
        return any(name.upper() in space.types.declared for space in (self, self.library))

    def enumeration_values(self, name: str) -> list[Literal]:
        space = self if name.upper() in self._enumerators else self.library
        types = (space.data_type(each).type for each in space._enumerators.get(name.upper(), ()))
        return [
            Literal(type, number)
            for type in types
            if isinstance(type, Enumeration)
            for value, number in type.values.items()
            if value.upper() == name.upper()
        ]

    def _specialise(self, name: str) -> None:
        """CTU_DINT is the library's CTU_ANY_INT, with ANY_INT standing for DINT. CTU is for INT."""
        for spelled, families in ((name, _FAMILIES), (name, _NUMBERS), (f"{name}_INT", _NUMBERS)):
            words = [families.get(word, (word, None)) for word in spelled.split("_")]
            found = self.pous.declared.get("_".join(family for family, _ in words))
            if found and name not in self.pous.declared:
                place, generic = found
                self.pous.add(place, generic._replace(name=name))
                scope = self.scopes[name] = pous.open_scope(self, place, generic)
                scope.routine.name = name
                scope.generics = {family: type for family, type in words if type}

    def _scope_of(self, pou: s.Pou) -> Scope:
        key = pou.name.upper()
        if key not in self.scopes:
            scope = self.scopes[key] = pous.open_scope(self, self.pous.declared[key][0], pou)
            scope.is_static = pou.kind == "PROGRAM" and self._scheduled[key] <= 1
        return self.scopes[key]

    def _check_type(self, declaration: s.Declaration) -> DataType:
        return declared_type(self.scope(), declaration, declaration.name)

    def _check_global(self, declaration: s.Declaration) -> Variable:
        return declare(self.scope(), declaration)

    def _check_pou(self, pou: s.Pou) -> Routine:
        return pous.check_pou(self._scope_of(pou), pou)
