"""Traverses a binary AND/OR tree to emit standard IL, without recursion."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from plcc.frontend.check.values import Fragment, Value
from plcc.frontend.ladder.fold import Fork
from plcc.il.code import Close, Open, Operation
from plcc.il.types import BOOL

A = TypeVar("A")
B = TypeVar("B")


class Term(NamedTuple):
    """A leaf: a BOOL, perhaps negated."""

    value: Value
    negated: bool = False


Tree = Fork[Term] | Term


def map_leaves(tree: Fork[A] | A, change: Callable[[A], B]) -> Fork[B] | B:
    """The same tree with other leaves, which are made from left to right."""
    pending: list[Fork[A] | A | str] = [tree]
    done: list[Fork[B] | B] = []
    while pending:
        node = pending.pop()
        if isinstance(node, Fork):
            pending += (node.operator, node.second, node.first)
        elif isinstance(node, str):
            second = done.pop()
            done.append(Fork(node, done.pop(), second))
        else:
            done.append(change(node))
    return done[0]


def traverse(tree: Tree) -> Value:
    """Each node is visited with the operator that joins it to the current result."""
    code: Fragment = []
    pending: list[tuple[str, Tree] | Close] = [("LD", tree)]
    while pending:
        item = pending.pop()
        if isinstance(item, Close):
            code.append(item)
            continue
        operator, node = item
        if isinstance(node, Fork) and operator in ("LD", node.operator):
            pending += ((node.operator, node.second), (operator, node.first))
        elif (
            isinstance(node, Term)
            and node.value.operand
            and (operator == "LD" or not node.value.code)
        ):
            code += (
                *node.value.code,
                Operation(operator + "N" * node.negated, BOOL, node.value.operand),
            )
        elif isinstance(node, Term) and operator == "LD":
            code += (*node.value.code, *[Operation("NOT", BOOL)] * node.negated)
        else:
            code.append(Open(operator))
            pending += (Close(operator, BOOL, BOOL), ("LD", node))
    return Value(BOOL, code)
