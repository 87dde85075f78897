"""The types, POUs and globals of the project or of the library, each checked when first named."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar, assert_never

from plcc.diagnostics import Code, Place, suggest
from plcc.frontend import syntax as s
from plcc.frontend.check.declarations import DataType, add_member, declare, declared_type
from plcc.frontend.check.instructions import compile_instructions
from plcc.frontend.check.memory import Memory
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.statements import compile_statements
from plcc.frontend.ladder.diagram import Diagram
from plcc.frontend.ladder.rungs import compile_diagram
from plcc.frontend.report import Report, already_reported, problem
from plcc.il.code import Literal, Routine
from plcc.il.types import ELEMENTARY, Elementary, Enumeration, Kind, Section, Variable

Node = TypeVar("Node", s.Declaration, s.Pou)
Result = TypeVar("Result")

_NOT_SUPPORTED = ("STRING", "WSTRING", "CHAR", "DATE", "TOD", "TIME_OF_DAY", "DT", "DATE_AND_TIME")
_FAMILIES = {"ANY_INT": Kind.INTEGER, "ANY_REAL": Kind.REAL}


class _Table(Generic[Node, Result]):
    def __init__(self, report: Report, check: Callable[[Node], Result]) -> None:
        self.report = report
        self.check: Callable[[Node], Result] = check
        self.declared: dict[str, tuple[Place, Node]] = {}
        self.checked: dict[str, Result] = {}  # what each needs comes before it
        self._started: dict[str, bool] = {}  # whether it has also ended

    def add(self, place: Place, node: Node) -> None:
        first, found = self.declared.setdefault(node.name.upper(), (place, node))
        if found is not node:
            with self.report.at(place):
                cause = f"{node.name} is already declared at {first}"
                raise problem(Code.DUPLICATE, cause, "rename one of them")

    def names(self) -> Iterator[str]:
        return (node.name for _, node in self.declared.values())

    def get(self, name: str) -> Result | None:
        key = name.upper()
        if key in self.declared and key not in self._started:
            place, node = self.declared[key]
            self._started[key] = False
            with self.report.at(place), self.report.nested():
                self.checked[key] = self.check(node)
            self._started[key] = True
        if key in self.declared and key not in self.checked:
            if self._started[key]:
                raise already_reported()
            remedy = "break the cycle; the standard allows no recursion"
            raise problem(Code.RECURSION, f"{name} is defined in terms of itself", remedy)
        return self.checked.get(key)


class Namespace:
    """The project's names hide the library's. The library sees only its own."""

    def __init__(
        self,
        sources: list[s.Source],
        memory: Memory,
        report: Report,
        library: Namespace | None = None,
    ) -> None:
        self.memory, self.report, self.library = memory, report, library or self
        self.types: _Table[s.Declaration, DataType] = _Table(report, self._check_type)
        self.globals: _Table[s.Declaration, Variable] = _Table(report, self._check_global)
        self.pous: _Table[s.Pou, Routine] = _Table(report, self._check_pou)
        self._enumerators: dict[str, list[str]] = {}  # the types that have a value of each name
        self._generics: dict[str, dict[str, Elementary]] = {}
        for source in sources:
            for declaration in source.types:
                self.types.add(Place(source.file, declaration.line), declaration)
                if isinstance(declaration.type, s.EnumerationOf):
                    for value, _ in declaration.type.values:
                        self._enumerators.setdefault(value.upper(), []).append(declaration.name)
            for declaration in source.globals:
                self.globals.add(Place(source.file, declaration.line), declaration)
            for pou in source.pous:
                self.pous.add(Place(source.file, pou.line, pou.name), pou)

    def check_all(self) -> None:
        for table in (self.types, self.globals, self.pous):
            for name in list(table.names()):
                with self.report.at(Place()):
                    table.get(name)

    def scope(self, name: str = "", kind: str = "PROGRAM") -> Scope:
        routine = Routine(name=name, kind=kind, in_library=self is self.library)
        return Scope(self, routine, self._generics.get(name))

    def variable(self, name: str) -> Variable | None:
        """Of the library's globals, a project sees only the constants."""
        if (found := self.globals.get(name)) or self is self.library:
            return found
        _, declaration = self.library.globals.declared.get(name.upper(), (None, None))
        return self.library.variable(name) if declaration and declaration.constant else None

    def variable_names(self) -> Iterator[str]:
        return self.globals.names()

    def own_routine(self, name: str) -> Routine | None:
        return self.pous.get(name)

    def routine(self, name: str) -> Routine | None:
        if self is self.library:
            self._specialise(name.upper())
            return self.pous.get(name)
        return self.pous.get(name) or self.library.routine(name)

    def routine_names(self) -> Iterator[str]:
        return (n for space in (self, self.library) for n in space.pous.names() if "ANY_" not in n)

    def data_type(self, name: str) -> DataType:
        if found := self.types.get(name):
            return found
        routine = self.own_routine(name)
        if found := None if routine else self.library.types.get(name):
            return found
        if (routine := routine or self.routine(name)) and routine.kind == "FUNCTION_BLOCK":
            return DataType(routine, routine.initial)
        if routine:
            cause = f"{name} is a {routine.kind.lower()}, not a type"
            raise problem(Code.TYPE, cause, "only a function block has instances")
        if name.upper() in _NOT_SUPPORTED:
            raise problem(Code.UNSUPPORTED, f"{name} is not supported", "use a number or TIME")
        known = (
            *ELEMENTARY,
            *self.types.names(),
            *self.library.types.names(),
            *self.routine_names(),
        )
        remedy = suggest(name, known, "define it in the project, or replace it with a standard one")
        raise problem(Code.UNKNOWN_TYPE, f"there is no type or block named {name}", remedy)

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
        for generic_name, generics in map(_generalise, (name, f"{name}_INT")):
            if name not in self.pous.declared and (found := self.pous.declared.get(generic_name)):
                self._generics[name] = generics
                self.pous.add(found[0], found[1]._replace(name=name))

    def _check_type(self, declaration: s.Declaration) -> DataType:
        return declared_type(self.scope(), declaration, declaration.name)

    def _check_global(self, declaration: s.Declaration) -> Variable:
        return declare(self.scope(), declaration)

    def _check_pou(self, pou: s.Pou) -> Routine:
        scope, report = self.scope(pou.name, pou.kind), self.report
        routine, declarations = scope.routine, pou.variables
        result_name = _generalise(pou.name)[0] if scope.generics else pou.name
        if pou.kind == "FUNCTION" and pou.result:
            result = s.Declaration(pou.line, result_name, pou.result, section=Section.OUTPUT)
            declarations = [*declarations, result]
        for declaration in declarations:
            scope.failed.add(declaration.name.upper())
            with report.at(report.place._replace(line=declaration.line)):
                add_member(routine, declare(scope, declaration))
                scope.failed.remove(declaration.name.upper())
        if pou.kind == "FUNCTION" and pou.result:
            routine.result = routine.members.get(result_name.upper())
        match pou.body:
            case s.Statements():
                compile_statements(scope, pou.body)
            case s.Instructions():
                compile_instructions(scope, pou.body)
            case Diagram():
                compile_diagram(scope, pou.body)
            case _:
                assert_never(pou.body)
        if scope.failed:
            raise already_reported()
        return routine


def _generalise(name: str) -> tuple[str, dict[str, Elementary]]:
    """`name` with each type in it replaced by its family, and what each family stands for."""
    words, generics = name.split("_"), {}
    for index, type in enumerate(map(ELEMENTARY.get, words)):
        for family, kinds in _FAMILIES.items():
            if type and type.kind in kinds:
                words[index], generics[family] = family, type
    return "_".join(words), generics
