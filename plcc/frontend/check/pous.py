"""Checks a program, block, function or action: its variables, then its body in any language."""

from __future__ import annotations

from typing import TYPE_CHECKING, assert_never

from plcc.diagnostics import Code, Place
from plcc.frontend import syntax as s
from plcc.frontend.check.charts import chart_variables, compile_chart, private_name
from plcc.frontend.check.instructions import compile_instructions
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.statements import compile_statements
from plcc.frontend.check.values import coerce, of
from plcc.frontend.ladder.diagram import Diagram, Pin
from plcc.frontend.ladder.emitter import Emitter
from plcc.frontend.ladder.rungs import compile_diagram
from plcc.frontend.report import already_reported, problem
from plcc.il.code import Jump, Routine, access
from plcc.il.types import BOOL, Section

if TYPE_CHECKING:
    from plcc.frontend.check.namespace import Namespace


def open_scope(names: Namespace, place: Place, pou: s.Pou) -> Scope:
    """Lists what the POU declares. A function's result comes last."""
    scope, declarations = names.scope(pou.name, pou.kind), list(pou.variables)
    declared = {each.name.upper() for each in declarations}
    if "ENO" in declared and scope.dialect("DECLARED_EN_CONTROLS"):
        declarations = [
            each._replace(initial=each.initial or s.TRUE) if each.name.upper() == "EN" else each
            for each in declarations
        ]
    for name, body in (("", pou.body), *((action.name, action.body) for action in pou.actions)):
        if isinstance(body, s.Chart):
            declarations += chart_variables(body, name, declared)
    if pou.kind == "FUNCTION" and pou.result:
        declarations.append(s.Declaration(pou.line, pou.name, pou.result, section=Section.OUTPUT))
    for declaration in declarations:
        scope.variables.add(place._replace(line=declaration.line), declaration)
    for action in pou.actions:
        own_name = not action.name.startswith("_")  # a reader makes up the others
        where = f"{pou.name}.{action.name}" if own_name else pou.name
        scope.actions.add(place._replace(line=action.line, pou=where), action)
    return scope


def check_pou(scope: Scope, pou: s.Pou) -> Routine:
    routine = scope.routine
    if pou.kind == "FUNCTION" and (pou.actions or isinstance(pou.body, s.Chart)):
        cause = "a function has no memory for steps or actions"
        raise problem(Code.TYPE, cause, "make it a function block")
    sound = _declare_all(scope)
    if sound and pou.kind == "FUNCTION" and pou.result:
        routine.result = next(reversed(routine.members.values()))
    _sense_edges(scope, pou)
    _compile_body(scope, pou.body)
    scope.actions.check_all()
    if "ENO" in scope.variables.declared and scope.dialect("DECLARED_EN_CONTROLS"):
        _obey_en(scope)
    routine.actions = scope.actions.checked
    if not sound:
        raise already_reported()
    return routine


def _sense_edges(scope: Scope, pou: s.Pou) -> None:
    """In its block, an R_EDGE or F_EDGE input stands for the edge."""
    for declaration in pou.variables:
        if declaration.edge and (variable := scope.variables.checked.get(declaration.name.upper())):
            emitter, edge = Emitter(scope), scope.remembered(BOOL)
            sensed = emitter.edge(Pin(edge=declaration.edge), coerce(of(access(variable)), BOOL))
            emitter.emit(scope.assign(of(edge), sensed))
            emitter.finish()
            scope.aliases[declaration.name.upper()] = edge.text


def _obey_en(scope: Scope) -> None:
    """A POU that declares EN and ENO, or names its ENO, does nothing while EN is FALSE."""
    _declare_all(scope)
    if scope.routine.is_controlled:
        enabled, done = (of(access(scope.routine.members[name])) for name in ("EN", "ENO"))
        scope.routine.code[:0] = (*scope.assign(done, enabled), Jump("JMPCN", None))


def check_action(owner: Scope, action: s.Action) -> Routine:
    in_library = owner.routine.in_library
    routine = Routine(name=action.name, kind="ACTION", in_library=in_library, owner=owner.routine)
    scope = Scope(owner.names, routine, owner)
    if isinstance(action.body, s.Chart):
        names = {step.name.upper(): private_name(action.name, step) for step in action.body.steps}
        scope.aliases = {k: v for k, v in names.items() if v.upper() in owner.variables.declared}
    for declaration in action.variables:
        if declaration.section is not Section.TEMP:
            raise problem(Code.SYNTAX, "an action has only VAR_TEMP", "declare it in the POU")
        scope.variables.add(scope.report.place._replace(line=declaration.line), declaration)
    _declare_all(scope)
    _compile_body(scope, action.body)
    return routine


def _declare_all(scope: Scope) -> bool:
    table = scope.variables
    sound = table.check_all()
    scope.routine.members |= {
        key: table.checked[key] for key in table.declared if key in table.checked
    }
    return sound


def _compile_body(scope: Scope, body: s.Body) -> None:
    match body:
        case s.Statements():
            compile_statements(scope, body, scope.routine.code)
        case s.Instructions():
            compile_instructions(scope, body)
        case Diagram():
            compile_diagram(scope, body)
        case s.Chart():
            compile_chart(scope, body)
        case _:
            assert_never(body)
