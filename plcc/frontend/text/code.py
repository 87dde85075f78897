"""Turns the grammar's rules for expressions, ST and IL into syntax nodes, one method a rule."""

from __future__ import annotations

from functools import reduce
from typing import Any

from lark import Token, Transformer, v_args

from plcc.diagnostics import Place, PlccError, error
from plcc.frontend import syntax as s
from plcc.frontend.text.literals import parse_literal

_OPERATORS = {"+": "ADD", "-": "SUB", "*": "MUL", "/": "DIV", "**": "EXPT", "&": "AND"}
_OPERATORS |= {"=": "EQ", "<>": "NE", "<": "LT", ">": "GT", "<=": "LE", ">=": "GE"}

Block = list[s.Statement]


def line_of(token: Token) -> int:
    return token.line or 0


@v_args(inline=True)
class CodeBuilder(Transformer[Token, Any]):
    def listed(self, *items: Any) -> list[Any]:
        return list(items)

    def joined(self, *lists: list[Any]) -> list[Any]:
        return [item for items in lists for item in items]

    def pair(self, name: Token, value: Any) -> tuple[str, Any]:
        return str(name), value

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
            raise error(found.code, Place(line=line_of(token)), found.cause, found.remedy) from None

    def name(self, token: Token) -> s.Name:
        return s.Name(str(token))

    def member(self, whole: s.Expression, part: Token) -> s.Member:
        return s.Member(
            whole, int(part.upper().removeprefix("%X")[:9]) if part.type == "BIT" else str(part)
        )

    def element(self, array: s.Expression, *positions: s.Expression) -> s.Expression:
        return reduce(s.Element, positions, array)

    def invocation(self, callee: s.Expression, open: Token, *arguments: s.Argument) -> s.Invocation:
        return s.Invocation(line_of(open), callee, [each for each in arguments if each.value])

    def positional(self, value: s.Expression) -> s.Argument:
        return s.Argument("", value)

    def input_argument(self, name: Token, value: s.Expression) -> s.Argument:
        return s.Argument(str(name), value)

    def output_argument(self, name: Token, target: s.Expression) -> s.Argument:
        return s.Argument(str(name), target, is_output=True)

    # Structured text

    def statements(self, block: Block) -> s.Statements:
        return s.Statements(block)

    def assignment(self, target: s.Expression, sign: Token, *rest: Any) -> s.Assignment:
        value = self.assignment(*rest) if len(rest) > 2 else rest[0]
        return s.Assignment(line_of(sign), target, value, "ST" if sign == ":=" else sign[0].upper())

    def branch(self, keyword: Token, condition: s.Expression, _: Token, body: Block) -> s.Branch:
        return s.Branch(line_of(keyword), condition, body)

    def if_statement(self, *parts: Any) -> s.If:
        return s.If(parts[0].line, list(parts[:-1]), parts[-1] or [])

    def case_statement(self, keyword: Token, selector: s.Expression, *rest: Any) -> s.Case:
        return s.Case(line_of(keyword), selector, rest[1], rest[-2] or [])

    def labels(self, *parts: Any) -> s.Choice:
        return s.Choice(line_of(parts[-1]), list(parts[:-1]), [])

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
        return s.For(line_of(keyword), counter, start, end, step or s.Constant(1), body)

    def while_loop(self, keyword: Token, condition: s.Expression, *rest: Any) -> s.Loop:
        return s.Loop(line_of(keyword), condition, rest[1], tests_last=False)

    def repeat_loop(self, _: Token, body: Block, until: Token, *rest: Any) -> s.Loop:
        return s.Loop(line_of(until), rest[0], body, tests_last=True)

    def leave(self, keyword: Token, _: Token) -> s.Leave:
        return s.Leave(line_of(keyword), keyword.upper())

    # Instruction list

    def instructions(self, *lines: s.Line) -> s.Instructions:
        return s.Instructions(list(lines))

    def label(self, name: Token) -> s.Line:
        return s.Line(line_of(name), ":", [s.Name(str(name))])

    def instruction(self, operator: Token | s.Line, *operands: s.Expression) -> s.Line:
        if isinstance(operator, s.Line):
            return operator
        spelled = "".join(operator.upper().replace("&", "AND").split())
        return s.Line(line_of(operator), spelled, list(operands))

    def invocation_line(self, name: Token, *rest: Any) -> s.Line:
        return s.Line(line_of(name), "()", [self.invocation(s.Name(str(name)), *rest)])
