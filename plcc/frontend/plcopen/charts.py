"""An SFC body: steps and transitions, joined through divergences, convergences and jumps."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from plcc.frontend import syntax as s
from plcc.frontend.ladder.diagram import Shape
from plcc.frontend.plcopen import xml
from plcc.frontend.plcopen.conditions import Conditions
from plcc.frontend.plcopen.declarations import read_duration
from plcc.frontend.plcopen.diagrams import read_diagram, read_links, read_number
from plcc.frontend.plcopen.xml import Node
from plcc.frontend.text.parser import parse_expression

if TYPE_CHECKING:
    from plcc.frontend.plcopen.pous import PouReader

_AFTER_A_STEP = ("step", "selectionDivergence", "simultaneousConvergence")
_AFTER_A_TRANSITION = ("transition", "selectionConvergence", "simultaneousDivergence")
_MAY_FOLLOW = {
    **dict.fromkeys(("transition", *_AFTER_A_STEP[1:]), _AFTER_A_STEP),
    **dict.fromkeys(("step", "jumpStep", "simultaneousDivergence"), _AFTER_A_TRANSITION),
    "selectionConvergence": (*_AFTER_A_TRANSITION, "jumpStep"),  # CODESYS joins up even a jump
    "actionBlock": ("step",),
}
_FLAGS = ("Init", "Reset", "Pause")
# CODESYS keys a step's properties by GUID. These are their first parts.
_STEP_PROPERTIES = {
    "a6b08bd8": "on_entry",
    "700a583f": "on_active",
    "a2621e18": "on_exit",
    "cacf1a68": "least_time",
}


def read_chart(body: Node, pou: PouReader) -> s.Chart:
    return _Reader(body, pou).chart()


class _Reader:
    def __init__(self, body: Node, pou: PouReader) -> None:
        self.body, self.pou, self.conditions = body, pou, Conditions(pou)
        self.parts = [node for node in body if xml.tag(node) in _MAY_FOLLOW]
        by_id: dict[str, Node] = {}
        for node in self.parts:
            if by_id.setdefault(xml.required(node, "localId"), node) is not node:
                raise xml.malformed(node, "has the localId of another part of the chart")
        self.above: dict[Node, list[Node]] = defaultdict(list)
        self.below: dict[Node, list[Node]] = defaultdict(list)
        for node in self.parts:
            for link in read_links(node):
                if link.element not in by_id:
                    raise xml.malformed(
                        node, f"follows {link.element}, which is no part of the chart"
                    )
                self.above[node].append(by_id[link.element])
                self.below[by_id[link.element]].append(node)
        for node in self.parts:
            self.check_joins(node)
        others = [node for node in body if xml.tag(node) not in _MAY_FOLLOW]
        self.drawn = {each.id: each for each in read_diagram(others, pou.report.place).elements}
        self.inlined: set[str] = set()  # variable boxes that are a whole condition

    def check_joins(self, node: Node) -> None:
        kind = xml.tag(node)
        for before in map(xml.tag, self.above[node]):
            if before not in _MAY_FOLLOW[kind]:
                raise xml.malformed(node, f"cannot follow a <{before}>")
        if not self.above[node] and kind != "step":
            raise xml.malformed(node, "is not joined to the chart")
        if kind == "actionBlock" and xml.flag(node, "negated"):
            raise xml.unsupported(node, "a negated action block")

    def chart(self) -> s.Chart:
        steps = [self.step(node) for node in self.parts if xml.tag(node) == "step"]
        nodes = [node for node in self.parts if xml.tag(node) == "transition"]
        nodes.sort(
            key=lambda node: sum(read_number(at, "x") for at in xml.children(node, "position"))
        )
        transitions = [self.transition(node) for node in nodes]
        linked = {
            link.element
            for each in self.drawn.values()
            for pin in each.inputs
            for link in pin.links
        }
        self.conditions.add_diagram(
            [each for id, each in self.drawn.items() if id in linked or id not in self.inlined]
        )
        if self.pou.is_codesys:
            used = (each.action for step in steps for each in step.associations)
            order = sorted((each.text for each in used if isinstance(each, s.Name)), key=str.upper)
        else:
            steps, order = _as_reached(steps, transitions), []
            for step in steps[:1]:
                step.associations.extend(
                    s.Association(step.line, s.Name(name), "S")
                    for name in self.conditions.with_actions
                )
        return s.Chart(steps, transitions, order, self.conditions.before_transitions, self.flags())

    def step(self, node: Node) -> s.Step:
        blocks = (each for each in self.below[node] if xml.tag(each) == "actionBlock")
        associations = [
            self.association(each) for block in blocks for each in xml.children(block, "action")
        ]
        step = s.Step(
            xml.line(node), xml.required(node, "name"), xml.flag(node, "initialStep"), associations
        )
        for attribute in (each for data in xml.vendor_data(node, "element") for each in data):
            property, text = (
                _STEP_PROPERTIES.get(attribute.get("guid", "")[:8]),
                xml.text(attribute),
            )
            if property and text.strip():
                step = step._replace(**{property: parse_expression(text)})  # type: ignore[arg-type]
        return step

    def association(self, node: Node) -> s.Association:
        if node.get("indicator", "").strip():
            raise xml.unsupported(node, "an indicator variable")
        if (reference := xml.child(node, "reference")) is not None:
            name = xml.required(reference, "name")
        else:
            self.pou.add_action(name := self.pou.fresh_name(), self.pou.language(node, "inline"))
        qualifier, _, duration = (node.get("qualifier") or "N").strip().partition(" ")
        duration = node.get("duration", "").strip() or duration.strip()
        time = read_duration(duration) if duration else None
        return s.Association(xml.line(node), parse_expression(name), qualifier.upper(), time)

    def transition(self, node: Node) -> s.Transition:
        sources, targets = (self.steps_from(node, way) for way in (self.above, self.below))
        priority = int(read_number(node, "priority")) if node.get("priority") else None
        holder = xml.child(node, "condition")
        if holder is None:
            raise xml.malformed(node, "has no condition")
        condition = self.condition(holder)
        negated = s.Unary("NOT", condition) if xml.flag(holder, "negated") else condition
        return s.Transition(xml.line(node), sources, targets, negated, priority)

    def steps_from(self, transition: Node, way: dict[Node, list[Node]]) -> list[str]:
        names, seen, pending = [], set(), way[transition][::-1]
        while pending:
            node = pending.pop()
            if xml.tag(node) in ("step", "jumpStep"):
                names.append(
                    xml.required(node, "name" if xml.tag(node) == "step" else "targetName")
                )
            elif node not in seen:
                seen.add(node)
                pending += way[node][::-1]
        return names

    def condition(self, holder: Node) -> s.Expression:
        if (inline := xml.child(holder, "inline")) is not None:
            return self.pou.condition(
                self.pou.language(inline), inline.get("name", ""), self.conditions
            )
        if (reference := xml.child(holder, "reference")) is not None:
            return self.named_condition(xml.required(reference, "name"))
        links = read_links(holder)
        box = self.drawn.get(links[0].element) if len(links) == 1 else None
        if (
            box
            and box.shape is Shape.VARIABLE
            and not box.inputs
            and not (box.outputs[0].negated or box.outputs[0].edge)
        ):
            self.inlined.add(box.id)
            return self.named_condition(box.text)
        if not links:
            raise xml.malformed(holder, "is empty")
        coil = self.conditions.coil(xml.line(holder), links)
        self.drawn[coil.id] = coil
        return s.Name(coil.text)

    def named_condition(self, text: str) -> s.Expression:
        if (node := self.pou.transitions.get(text.upper())) is None:
            return parse_expression(text)
        return self.pou.condition(self.pou.language(node, "body"), text, self.conditions)

    def flags(self) -> list[str]:
        holder = self.body.getparent()
        holder = None if holder is None else holder.getparent()
        settings = () if holder is None else xml.vendor_data(holder, "sfcsettings")
        flags = (flag for each in settings for flag in xml.children(each, "Flags", "*"))
        used = [flag for flag in flags if xml.flag(flag, "Use")]
        for flag in used:
            if xml.tag(flag) not in _FLAGS:
                raise xml.unsupported(flag, f"the flag SFC{xml.tag(flag).removeprefix('SFC')}")
        return [f"SFC{name}" for name in _FLAGS if name in map(xml.tag, used)]


def _as_reached(steps: list[s.Step], transitions: list[s.Transition]) -> list[s.Step]:
    """OpenPLC takes steps, and so their actions, depth first from the initial one."""
    following: dict[str, list[str]] = defaultdict(list)
    for transition in sorted(transitions, key=lambda each: each.line):
        for source in transition.sources:
            following[source.upper()] += map(str.upper, transition.targets)
    turns: dict[str, int] = {}
    pending = [step.name.upper() for step in reversed(steps) if step.initial]
    while pending:
        if (name := pending.pop()) not in turns:
            turns[name] = len(turns)
            pending += following[name][::-1]
    return sorted(steps, key=lambda step: turns.get(step.name.upper(), len(turns)))
