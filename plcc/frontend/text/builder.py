"""Turns the grammar's rules into syntax nodes, one method a rule."""

from __future__ import annotations

from functools import reduce
from typing import Any

from lark import Token, Transformer, v_args

from plcc.diagnostics import Code, Place, PlccError, error
from plcc.frontend import syntax as s
from plcc.frontend.text.literals import parse_literal
from plcc.il.types import Section

_OPERATORS = {"+": "ADD", "-": "SUB", "*": "MUL", "/": "DIV", "**": "EXPT", "&": "AND"}
_OPERATORS |= {"=": "EQ", "<>": "NE", "<": "LT", ">": "GT", "<=": "LE", ">=": "GE"}

Block = list[s.Statement]
Declarations = list[s.Declaration]


def _line(token: Token) -> int:
    return token.line or 0


@v_args(inline=True)
class Builder(Transformer[Token, Any]):
    def listed(self, *items: Any) -> list[Any]:
        return list(items)

    def joined(self, *lists: list[Any]) -> list[Any]:
        return [item for items in lists for item in items]

    def text(self, token: Token) -> str:
        return str(token)

    def pair(self, name: Token, value: Any) -> tuple[str, Any]:
        return str(name), value

    # Declarations

    def file(self, *parts: Any) -> s.Source:
        source = s.Source("")
        for item in self.configuration(None, *parts):
            match item:
                case s.Pou():
                    source.pous.append(item)
                case s.Task():
                    source.tasks.append(item)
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
        return s.Task(_line(name), str(name), {key.upper(): value for key, value in settings})

    def instance(self, name: Token, task: Token | None, program: Token) -> s.Instance:
        return s.Instance(_line(name), str(name), str(program), str(task or ""))

    def pou(self, kind: Token, name: Token, *rest: Any) -> s.Pou:
        *_, result, variables, body, _end = rest
        return s.Pou(_line(name), str(name), kind.upper(), result, variables, body)

    def section(self, keyword: Token) -> Section:
        return Section(keyword.upper())

    def qualifiers(self, *keywords: Token) -> dict[str, bool]:
        given = {keyword.upper() for keyword in keywords}
        return {"constant": "CONSTANT" in given, "retain": bool(given & {"RETAIN", "PERSISTENT"})}

    def variables(
        self, section: Section, flags: dict[str, Any], *groups: Declarations
    ) -> Declarations:
        return [each._replace(section=section, **flags) for group in groups for each in group]

    def declaration(
        self, names: list[Token], address: Token | None, type: s.TypeSpec, initial: s.Initial | None
    ) -> Declarations:
        return [s.Declaration(_line(n), str(n), type, initial, str(address or "")) for n in names]

    def sized_type(self, name: Token, _length: s.Expression) -> s.Unsupported:
        return s.Unsupported(f"{name} with a length")

    def subrange(self, _name: Token, _range: s.Range) -> s.Unsupported:
        return s.Unsupported("a subrange")

    def array_of(self, *parts: Any) -> s.ArrayOf:
        return s.ArrayOf(list(parts[:-1]), parts[-1])

    def struct_of(self, *groups: Declarations) -> s.StructOf:
        return s.StructOf(self.joined(*groups))

    types = struct_of

    def enumeration_of(self, base: Token | None, *values: Any) -> s.EnumerationOf:
        return s.EnumerationOf(str(base or "INT"), list(values))

    def range(self, low: s.Expression, high: s.Expression) -> s.Range:
        return s.Range(low, high)

    def array_value(self, *runs: Any) -> s.ArrayValue:
        return s.ArrayValue(list(runs))

    def run(self, *parts: Any) -> tuple[s.Expression, s.Initial | None]:
        return self.literal(parts[0]) if len(parts) == 2 else s.Constant(1), parts[-1]

    def struct_value(self, *members: Any) -> s.StructValue:
        return s.StructValue(list(members))

    # Expressions

    def binary(self, left: s.Expression, operator: Token, right: s.Expression) -> s.Binary:
        return s.Binary(_OPERATORS.get(operator, operator.upper()), left, right)

    def unary(self, operator: Token, operand: s.Expression) -> s.Expression:
        return operand if operator == "+" else s.Unary(operator.upper(), operand)

    def literal(self, token: Token) -> s.Constant:
        try:
            return parse_literal(str(token))
        except PlccError as failure:
            found = failure.diagnostics[0]
            raise error(found.code, Place(line=_line(token)), found.cause, found.remedy) from None

    def name(self, token: Token) -> s.Name:
        return s.Name(str(token))

    def member(self, whole: s.Expression, part: Token) -> s.Member:
        return s.Member(whole, int(part[:9]) if part.type == "BIT" else str(part))

    def element(self, array: s.Expression, *positions: s.Expression) -> s.Expression:
        return reduce(s.Element, positions, array)

    def invocation(self, callee: s.Expression, open: Token, *arguments: s.Argument) -> s.Invocation:
        return s.Invocation(_line(open), callee, list(arguments))

    def positional(self, value: s.Expression) -> s.Argument:
        return s.Argument("", value)

    def input_argument(self, name: Token, value: s.Expression) -> s.Argument:
        return s.Argument(str(name), value)

    def output_argument(self, name: Token, target: s.Expression) -> s.Argument:
        return s.Argument(str(name), target, is_output=True)

    # Structured text

    def statements(self, block: Block) -> s.Statements:
        return s.Statements(block)

    def assignment(
        self, target: s.Expression, sign: Token, value: s.Expression, _: Token
    ) -> s.Assignment:
        return s.Assignment(_line(sign), target, value)

    def branch(self, keyword: Token, condition: s.Expression, _: Token, body: Block) -> s.Branch:
        return s.Branch(_line(keyword), condition, body)

    def if_statement(self, *parts: Any) -> s.If:
        return s.If(parts[0].line, list(parts[:-1]), parts[-1] or [])

    def case_statement(self, keyword: Token, selector: s.Expression, *rest: Any) -> s.Case:
        return s.Case(_line(keyword), selector, rest[1], rest[-2] or [])

    def labels(self, *parts: Any) -> s.Choice:
        return s.Choice(_line(parts[-1]), list(parts[:-1]), [])

    def choices(self, *items: s.Choice | s.Statement) -> list[s.Choice]:
        choices: list[s.Choice] = []
        for item in items:
            if isinstance(item, s.Choice):
                choices.append(item)
            else:
                choices[-1].body.append(item)
        return choices

    def for_loop(self, keyword: Token, *parts: Any) -> s.For:
        counter, _, start, _, end, *_, step, _, body, _ = parts
        return s.For(_line(keyword), counter, start, end, step or s.Constant(1), body)

    def while_loop(self, keyword: Token, condition: s.Expression, *rest: Any) -> s.Loop:
        return s.Loop(_line(keyword), condition, rest[1], tests_last=False)

    def repeat_loop(self, _: Token, body: Block, until: Token, *rest: Any) -> s.Loop:
        return s.Loop(_line(until), rest[0], body, tests_last=True)

    def leave(self, keyword: Token, _: Token) -> s.Leave:
        return s.Leave(_line(keyword), keyword.upper())

    # Instruction list

    def instructions(self, *lines: s.Line) -> s.Instructions:
        return s.Instructions(list(lines))

    def label(self, name: Token) -> s.Line:
        return s.Line(_line(name), ":", [s.Name(str(name))])

    def instruction(self, operator: Token | s.Line, *operands: s.Expression) -> s.Line:
        if isinstance(operator, s.Line):
            return operator
        spelled = "".join(operator.upper().replace("&", "AND").split())
        return s.Line(_line(operator), spelled, list(operands))

    def invocation_line(self, name: Token, *rest: Any) -> s.Line:
        return s.Line(_line(name), "()", [self.invocation(s.Name(str(name)), *rest)])
