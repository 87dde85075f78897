"""Follows a drawing's wires, and links each input to the outputs that feed it.

As in the standard, power goes from left to right, and a vertical link gives everything on its right
the OR of everything on its left.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from plcc.diagnostics import Code
from plcc.frontend.drawing.sheet import Cell, Sheet
from plcc.frontend.drawing.symbols import Kind, Token
from plcc.frontend.ladder.diagram import Link, Pin, Shape

MAX_CONNECTIONS = 2_000_000
RAIL = Link("rail")

_NEAR = 3  # columns within which a stray + or | was probably meant to meet a junction
_UPRIGHT = (Kind.PLUS, Kind.BAR)


@dataclass(eq=False)
class Vertical:
    """A column of + and |."""

    tokens: list[Token] = field(default_factory=list)
    is_right_rail: bool = True  # nothing lies to the right of it
    feeds: list[Link | Vertical] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)


def connect(sheet: Sheet, rows: list[list[Token]]) -> None:
    wiring = _Wiring(sheet, rows)
    for vertical in wiring.verticals:
        wiring.check(vertical)
    sheet.raise_faults()
    for row in wiring.rows:
        wiring.follow(row)
    sheet.raise_faults()
    wiring.link()
    sheet.raise_faults()


class _Wiring:
    def __init__(self, sheet: Sheet, rows: list[list[Token]]) -> None:
        self.sheet, self.rows = sheet, [row for row in rows if row]
        self.rail = min(
            (row[0].at.column for row in self.rows if row[0].kind in _UPRIGHT), default=-1
        )
        self.verticals: list[Vertical] = []
        self.through: dict[Cell, Vertical] = {}
        self.inputs: list[tuple[Pin, Link | Vertical, Cell]] = []
        self.ends: list[tuple[Link | Vertical, Cell]] = []  # wires that feed nothing
        self.may_end: set[str] = set()  # coils and blocks, which need not feed anything
        self.connections = 0
        self.unbranched = set(self.find_unbranched(rows))
        for row in self.rows:
            if row[0].at.column < self.rail:
                self.fault(row[0].at, "something lies left of the rail", "start the line with |")
            for token in row:
                if token.kind in _UPRIGHT and token.at.column != self.rail:
                    self.extend(token, is_last=token is row[-1])

    def fault(self, at: Cell, cause: str, remedy: str) -> None:
        self.sheet.fault(at, cause, remedy, Code.WIRE)

    def find_unbranched(self, rows: list[list[Token]]) -> Iterator[int]:
        """Rows whose + cannot have missed another, as no other has one up to the empty lines."""
        for _, paragraph in groupby(rows, bool):
            pluses = (token.at for row in paragraph for token in row if token.kind is Kind.PLUS)
            branching = {at.row for at in pluses if at.column != self.rail}
            if len(branching) == 1:
                yield from branching

    def extend(self, token: Token, is_last: bool) -> None:
        vertical = self.through.get(Cell(token.at.row - 1, token.at.column))
        if vertical is None:
            self.verticals.append(vertical := Vertical())
        vertical.tokens.append(token)
        vertical.is_right_rail &= is_last
        self.through[token.at] = vertical

    def sides(self, token: Token) -> tuple[bool, bool]:
        row, column = token.at
        return self.sheet.at(row, column - 1) == "-", self.sheet.at(row, column + 1) == "-"

    def check(self, vertical: Vertical) -> None:
        tokens = vertical.tokens
        if vertical.is_right_rail:
            return self.check_right_rail(tokens)
        first = tokens[0]
        is_alone = len(tokens) == 1 and first.at.row in self.unbranched
        if is_alone and first.kind is Kind.PLUS and all(self.sides(first)):
            return  # it is just a piece of wire
        for token in tokens:
            left, right = self.sides(token)
            if token.kind is Kind.BAR and left != right:
                remedy = (
                    "write + for a junction and --| X |-- for a contact, and keep rails straight"
                )
                return self.fault(token.at, "a wire meets a | that is no rail or contact", remedy)
        for end in (tokens[0], tokens[-1]):
            if len(tokens) == 1 or end.kind is Kind.BAR or not any(self.sides(end)):
                cause = f"a {end.text} leads to no junction above or below it"
                return self.fault(end.at, cause, "put each + and | of a branch in one column")
        joints = [token for token in tokens if token.kind is Kind.PLUS]
        if not all(map(any, zip(*map(self.sides, joints), strict=True))):
            remedy = "power goes from left to right; to go back, use a variable or a >Connector>"
            return self.fault(tokens[0].at, "a vertical link has wires on one side only", remedy)
        for upper, lower in pairwise(joints[1:-1]):
            if upper.at.row + 1 == lower.at.row and all(self.sides(lower)):
                cause = "this + may start a new rung, or carry on the branch above it"
                remedy = "put a line between them: empty to part them, or with a | to join them"
                return self.fault(lower.at, cause, remedy)

    def check_right_rail(self, tokens: list[Token]) -> None:
        """A piece of a branch that slipped sideways must not pass for the right rail."""
        fed = [token.kind for token in tokens if self.sides(token)[0]]
        if Kind.BAR in fed:
            return
        for end, step in ((tokens[0], -1), (tokens[-1], 1)):
            for column in range(end.at.column - _NEAR, end.at.column + _NEAR + 1):
                near = self.through.get(Cell(end.at.row + step, column))
                if near and not near.is_right_rail:
                    cause = f"a {end.text} misses the branch in the next or the previous line"
                    return self.fault(end.at, cause, "put each + and | of a branch in one column")

    def follow(self, row: list[Token]) -> None:
        """Carries power along a row, from each thing that gives it to the next that takes it."""
        power: Link | Vertical | None = None
        for before, token in pairwise([None, *row, None]):
            touches = before and token and before.end == token.at.column
            if touches and before and token and Kind.DASHES not in (before.kind, token.kind):
                return self.fault(token.at, "two symbols touch", "put a - between them")
            if before and not touches:
                if power:
                    self.end(power, before, token)
                power = None
            if token is None:
                return
            if power is None and (token.kind is Kind.DASHES or self.must_be_fed(token)):
                remedy = "join it to the rail, a symbol or a variable, with no gap"
                return self.fault(token.at, "a wire starts from nothing", remedy)
            power = self.carry(token, power)

    def must_be_fed(self, token: Token) -> bool:
        return bool(token.input and token.element and token.element.shape is not Shape.BLOCK)

    def end(self, power: Link | Vertical, last: Token, following: Token | None) -> None:
        """Power stops after `last`. That may be meant, unless it nearly reaches something."""
        at, is_wire = Cell(last.at.row, last.end - 1), last.kind is Kind.DASHES
        could_take = following and (following.kind is Kind.PLUS or following.input)
        if following and could_take and (is_wire or following.at.column == last.end + 1):
            cause = f"a wire stops short of the {following.element or 'junction'}"
            self.fault(at, cause, "close the gap, or else delete the wire and leave two spaces")
        elif is_wire or last.element:
            self.ends.append((power, at))

    def carry(self, token: Token, power: Link | Vertical | None) -> Link | Vertical | None:
        """The power on the right of `token`."""
        if element := token.element:
            if element.shape in (Shape.COIL, Shape.BLOCK):
                self.may_end.add(element.id)
            if power and token.input:
                self.inputs.append((token.input, power, token.at))
            elif power:
                cause = f"a wire runs into the {element} where it has no input"
                self.fault(token.at, cause, "move the wire to an input")
            return Link(element.id, token.output.name) if token.output else None
        if token.kind is Kind.DASHES:
            return power
        if token.at.column == self.rail:
            return RAIL
        vertical = self.through[token.at]
        if power and vertical.is_right_rail:
            self.ends.append((power, token.at))
        if token.kind is Kind.BAR:
            return power  # a crossing
        vertical.feeds += filter(None, [power])
        return vertical

    def link(self) -> None:
        for vertical in sorted(self.verticals, key=lambda each: each.tokens[0].at.column):
            at = vertical.tokens[0].at
            links = (link for feed in vertical.feeds for link in self.links(feed, at))
            vertical.links = list(dict.fromkeys(links))
        for pin, power, at in self.inputs:
            pin.links = self.links(power, at)
        for power, at in self.ends:
            if any(link.element not in self.may_end for link in self.links(power, at)):
                remedy = "join it to a junction with +, or end it with a coil"
                self.fault(at, "a wire leads to no coil, box or variable", remedy)

    def links(self, power: Link | Vertical, at: Cell) -> list[Link]:
        links = power.links if isinstance(power, Vertical) else [power]
        self.connections += len(links)
        if self.connections > MAX_CONNECTIONS:
            cause = f"a drawing makes more than {MAX_CONNECTIONS:,} connections"
            self.sheet.fault(at, cause, "pass wide branches through a coil", Code.LIMIT)
            self.sheet.raise_faults()
        return links
