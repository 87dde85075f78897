"""Turns the grammar's rules for declarations and charts into syntax nodes, one method a rule."""

from __future__ import annotations

from typing import Any

from lark import Token, v_args

from plcc.diagnostics import Code, Place, error
from plcc.frontend import syntax as s
from plcc.frontend.text.code import CodeBuilder, line_of
from plcc.il.types import STRINGS, Section

Declarations = list[s.Declaration]


def _head_name(head: Token) -> str:
    """From `STEP Filling:`."""
    return head[:-1].split()[1]


@v_args(inline=True)
class Builder(CodeBuilder):
    def file(self, *parts: Any) -> s.Source:
        source = s.Source("")
        for item in self.configuration(None, *parts):
            match item:
                case s.Pou():
                    source.pous.append(item)
                case s.Task():
                    source.add_task(item)
                case s.Instance():
                    source.instances.append(item)
                case s.StructOf(types):
                    source.types += types
                case _ if item.section is Section.GLOBAL:
                    source.globals.append(item)
                case _:
                    cause = f"{item.section.value} stands outside any program, block or function"
                    raise error(Code.SYNTAX, Place(line=item.line), cause, "write VAR_GLOBAL")
        return source

    def configuration(self, _name: Token | None, *parts: Any) -> list[Any]:
        return self.joined(*(part if isinstance(part, list) else [part] for part in parts))

    def resource(self, name: Token, _cpu: Token, *parts: Any) -> Any:
        return self.configuration(name, *parts)

    def task(self, name: Token, *settings: tuple[str, s.Expression]) -> s.Task:
        return s.Task(line_of(name), str(name), {key.upper(): value for key, value in settings})

    def instance(
        self, name: Token, task: Token | None, program: Token, *pins: s.Argument
    ) -> s.Instance:
        return s.Instance(line_of(name), str(name), str(program), str(task or ""), pins)

    def pou(self, kind: Token, *rest: Any) -> s.Pou:
        name = next(token for token in rest if token.type == "NAME")
        *_, result, variables, body, parts, _end = rest
        actions = [part for part in parts if isinstance(part, s.Action)]
        steps = [part for part in parts if isinstance(part, s.Step)]
        transitions = [part for part in parts if isinstance(part, s.Transition)]
        if steps or transitions:
            if body.items:
                cause, remedy = f"{name} has both statements and steps", "move them into an ACTION"
                raise error(Code.SYNTAX, Place(line=line_of(name)), cause, remedy)
            body = s.Chart(steps, transitions, [action.name for action in actions])
        return s.Pou(line_of(name), str(name), kind.upper(), result, variables, body, actions)

    def action(self, head: Token, variables: Declarations, body: s.Body) -> s.Action:
        return s.Action(line_of(head), _head_name(head), body, variables)

    def step(self, head: Token, *associations: s.Association) -> s.Step:
        initial = head.upper().startswith("INITIAL")
        return s.Step(line_of(head), _head_name(head), initial, list(associations))

    def association(
        self, action: s.Expression, open: Token, qualifier: Token | None, *more: s.Expression
    ) -> s.Association:
        letters = (qualifier or "N").upper()
        if len(more) > (letters in s.TIMED_QUALIFIERS):
            cause, remedy = "indicator variables are not supported", "use an action for it"
            raise error(Code.UNSUPPORTED, Place(line=line_of(open)), cause, remedy)
        return s.Association(line_of(open), action, letters, *more)

    def transition(
        self, head: Token, _name: Token | None, setting: Any, *rest: Any
    ) -> s.Transition:
        sources, targets, condition = rest
        match setting:
            case None:
                priority = None
            case (key, s.Constant(int(priority))) if key.upper() == "PRIORITY":
                pass
            case _:
                cause, remedy = "a transition takes only a priority", "write (PRIORITY := 1)"
                raise error(Code.SYNTAX, Place(line=line_of(head)), cause, remedy)
        names = ([str(step) for step in steps] for steps in (sources, targets))
        return s.Transition(line_of(head), next(names), next(names), condition, priority)

    def namespace(self, name: Token, *groups: Declarations) -> Declarations:
        return [each._replace(name=f"{name}.{each.name}") for group in groups for each in group]

    def section(self, keyword: Token) -> Section:
        return Section(keyword.upper())

    def qualifiers(self, *keywords: Token) -> dict[str, bool | None]:
        given = {keyword.upper() for keyword in keywords}
        retain = bool(given & {"RETAIN", "PERSISTENT"})
        said = retain or "NON_RETAIN" in given
        return {"constant": "CONSTANT" in given, "retain": retain if said else None}

    def variables(
        self, section: Section, flags: dict[str, Any], *groups: Declarations
    ) -> Declarations:
        return [each._replace(section=section, **flags) for group in groups for each in group]

    def declaration(self, names: list[Token], address: Token | None, *rest: Any) -> Declarations:
        type, initial, edge = rest
        edge = edge and {"R": "rising", "F": "falling"}[edge[0].upper()]
        common = s.Declaration(0, "", type, initial, str(address or ""), edge=edge or "")
        return [common._replace(line=line_of(name), name=str(name)) for name in names]

    def nameless(self, at: Token, type: s.TypeSpec, initial: s.Initial | None) -> Declarations:
        address = at.split()[1]
        name = address.replace("%", "_").replace(".", "_")
        return [s.Declaration(line_of(at), name, type, initial, address, hidden=True)]

    def type_name(self, *parts: Token) -> str:
        return ".".join(parts)

    def string_of(self, family: Token, capacity: s.Expression) -> s.StringOf:
        return s.StringOf(family.upper(), capacity)

    def pointer(self, kind: Token, _target: s.TypeSpec) -> s.Unsupported:
        return s.Unsupported(f"{kind.upper()} TO")

    def subrange(self, base: Token, bounds: s.Range) -> s.SubrangeOf:
        return s.SubrangeOf(str(base), bounds)

    def array_of(self, *parts: Any) -> s.ArrayOf:
        return s.ArrayOf(list(parts[:-1]), parts[-1])

    def struct_of(self, *groups: Declarations) -> s.StructOf:
        return s.StructOf(self.joined(*groups))

    types = struct_of

    def enumeration_of(self, base: Token | None, *parts: Any) -> s.TypeSpec:
        *values, base_after = parts
        if base and base.upper() in STRINGS and len(values) == 1:
            return self.string_of(base, values[0][0])
        if not all(isinstance(name, s.Name) for name, _ in values):
            return s.Unsupported("an enumeration value that is not a name")
        return s.EnumerationOf(
            str(base or base_after or "INT"), [(name.text, value) for name, value in values]
        )

    def range(self, low: s.Expression, high: s.Expression) -> s.Range:
        return s.Range(low, high)

    def array_value(self, *runs: Any) -> s.ArrayValue:
        return s.ArrayValue(list(runs))

    def run(self, *parts: Any) -> tuple[s.Expression, s.Initial | None]:
        return self.literal(parts[0]) if len(parts) == 2 else s.Constant(1), parts[-1]

    def struct_value(self, *members: Any) -> s.StructValue:
        return s.StructValue(list(members))
