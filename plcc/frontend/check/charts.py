"""Sequential function charts to IL. What steps and qualifiers do is in library/charts.st."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from plcc.diagnostics import Code, suggest
from plcc.frontend import syntax as s
from plcc.frontend.check.calls import Argument, Bound, call
from plcc.frontend.check.expressions import check, find_action, member, reference
from plcc.frontend.check.operators import binary, plain, unary
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.values import Checked, Value, coerce, of, truth
from plcc.frontend.report import already_reported, problem
from plcc.il.code import Access, Jump, Label, Mark, Routine
from plcc.il.types import BOOL

_STARTS_ACTIVE = s.StructValue([(name, s.TRUE) for name in ("X", "_X", "Fresh")])
_STORING = ("S", "R", "SL", "SD", "DS")


def private_name(action: str, step: s.Step) -> str:
    """For a step in an action's chart, when another chart of the POU has one of that name."""
    return f"_{action}_{step.name}"


def chart_variables(chart: s.Chart, action: str, declared: set[str]) -> Iterator[s.Declaration]:
    """Each step is a variable, and so is each flag that the POU does not declare itself."""
    for step in chart.steps:
        name = private_name(action, step) if action and step.name.upper() in declared else step.name
        yield s.Declaration(step.line, name, "SFC_STEP", _STARTS_ACTIVE if step.initial else None)
    declared.update(step.name.upper() for step in chart.steps)
    for flag in chart.flags:
        if flag.upper() not in declared:
            declared.add(flag.upper())
            yield s.Declaration(
                chart.steps[0].line if chart.steps else 0, flag, "BOOL", s.Constant(0)
            )


@dataclass
class _Action:
    target: Bound | Value  # code, or a BOOL variable
    control: Value  # its SFC_ACTION
    line: int
    stores: bool = False  # whether a qualifier of it outlasts its step


def compile_chart(scope: Scope, chart: s.Chart) -> None:
    if not any(step.initial for step in chart.steps):
        raise problem(
            Code.CHART, "the chart has no initial step", "mark the step that it starts in"
        )
    entered = {name.upper() for each in chart.transitions for name in each.targets}
    for step in chart.steps:
        if not step.initial and step.name.upper() not in entered:
            place = scope.report.place._replace(line=step.line)
            cause = f"no transition leads to step {step.name}"
            scope.report.warn(Code.NO_EFFECT, cause, "join it to the chart or delete it", place)
    _Compiler(scope, chart).run()


class _Compiler:
    def __init__(self, scope: Scope, chart: s.Chart) -> None:
        self.scope, self.chart, self.code = scope, chart, scope.routine.code
        self.steps = {step.name.upper(): self.named(step.name) for step in chart.steps}
        self.actions: dict[str, _Action] = {}
        self.associations: list[tuple[Value, s.Association, _Action]] = []

    def run(self) -> None:
        step_type = self.scope.names.library.data_type("SFC_STEP").type
        if any(step.type is not step_type for step in self.steps.values()):
            if self.scope.report.errors:  # a step has a variable's name
                raise already_reported()
            raise problem(Code.DUPLICATE, "the type SFC_STEP is needed for steps", "rename yours")
        self.find_actions()
        done = self.scope.label()
        self.obey_flags(done)
        if self.scope.dialect("CHARTS_ACT_FIRST"):
            phases = (self.advance, self.time_steps, self.act, self.test_transitions)
        else:
            phases = (self.time_steps, self.test_transitions, self.advance, self.act)
        for phase in phases:
            phase()
        self.code.append(Label(done))

    def at(self, line: int) -> AbstractContextManager[None]:
        place = self.scope.report.place._replace(line=line)
        self.code.append(Mark(place))
        return self.scope.report.at(place)

    def named(self, name: str) -> Value:
        return plain(reference(self.scope, s.Name(name)))

    def do(self, block: Value, action: str, **inputs: Checked) -> None:
        """Runs an action of an SFC_STEP or SFC_ACTION."""
        assert isinstance(block.type, Routine)
        callee = Bound(block.type.actions[action.upper()], block)
        self.code += plain(
            call(self.scope, callee, [Argument(*each) for each in inputs.items()])
        ).code

    @contextmanager
    def only_if(self, *conditions: Checked) -> Iterator[None]:
        """A condition is worked out only if those before it hold."""
        skip = self.scope.label()
        for condition in conditions:
            self.code += (*coerce(condition, BOOL).load(), Jump("JMPCN", skip))
        yield
        self.code.append(Label(skip))

    def perform(self, node: s.Expression) -> None:
        if not (action := find_action(self.scope, node)):
            reference(self.scope, node)
            raise problem(Code.CHART, "a step names a variable as its own action", "name an action")
        self.code += plain(call(self.scope, action, [])).code

    def find_actions(self) -> None:
        """All associations with one action share one control."""
        scope = self.scope
        for step in self.chart.steps:
            for association in step.associations:
                with scope.report.at(scope.report.place._replace(line=association.line)):
                    _check_qualifier(association)
                    target: Bound | Value | None = find_action(scope, association.action)
                    target = target or coerce(reference(scope, association.action), BOOL)
                    if (key := _name_of(scope, target)) not in self.actions:
                        control = scope.remembered(scope.names.library.data_type("SFC_ACTION").type)
                        self.actions[key] = _Action(target, of(control), association.line)
                    self.actions[key].stores |= association.qualifier in _STORING
                    self.associations.append(
                        (self.steps[step.name.upper()], association, self.actions[key])
                    )
        order = {name.upper(): turn for turn, name in enumerate(self.chart.action_order)}
        self.actions = dict(sorted(self.actions.items(), key=lambda item: order.get(item[0], -1)))

    def obey_flags(self, done: str) -> None:
        """SFCReset starts the chart again. So does SFCInit, which like SFCPause then holds it."""
        for flag in self.chart.flags:
            with self.only_if(self.named(flag)):
                if flag != "SFCPause":
                    for step in self.chart.steps:
                        self.do(self.steps[step.name.upper()], "Start" if step.initial else "Clear")
                    for action in self.actions.values():
                        self.do(action.control, "Clear")
                if flag != "SFCReset":
                    self.code.append(Jump("JMP", done))

    def time_steps(self) -> None:
        for step in self.steps.values():
            self.do(step, "Tick")

    def advance(self) -> None:
        for step in self.steps.values():
            self.do(step, "Advance")

    def test_transitions(self) -> None:
        """Of those that leave one step, the first that is TRUE takes it, if the dialect says so."""
        scope = self.scope
        for name in self.chart.before_transitions:
            self.perform(s.Name(name))
        least = {step.name.upper(): step.least_time for step in self.chart.steps if step.least_time}
        for transition in sorted(self.chart.transitions, key=lambda each: each.priority or 0):
            with self.at(transition.line):
                sources, targets = map(self.steps_named, (transition.sources, transition.targets))
                ready: list[Checked] = [member(step, "X") for step in sources]
                if not scope.dialect("CHARTS_LAST_WORD_WINS"):  # an initial step acts first
                    ready += (unary("NOT", member(step, "Fresh")) for step in sources)
                if transition.priority is not None or not scope.dialect("CHARTS_TAKE_EVERY_BRANCH"):
                    ready += (unary("NOT", member(step, "Leaving")) for step in sources)
                for name in filter(least.__contains__, map(str.upper, transition.sources)):
                    elapsed = member(self.steps[name], "T")
                    ready.append(binary(scope, "GE", elapsed, check(scope, least[name])))
                with self.only_if(*ready, check(scope, transition.condition)):
                    for step in sources:
                        self.do(step, "Leave")
                    for step in targets:
                        self.do(step, "Enter")

    def steps_named(self, names: list[str]) -> list[Value]:
        if not names:
            raise problem(Code.CHART, "a transition lacks a step before or after it", "connect it")
        for name in names:
            if name.upper() not in self.steps:
                remedy = suggest(name, (step.name for step in self.chart.steps), "add the step")
                raise problem(Code.CHART, f"the chart has no step {name}", remedy)
        return [self.steps[name.upper()] for name in names]

    def act(self) -> None:
        for kind, when in (("on_exit", "Left"), ("on_entry", "Entered"), ("on_active", "X")):
            for step in self.chart.steps:
                if action := getattr(step, kind):
                    with (
                        self.at(step.line),
                        self.only_if(member(self.steps[step.name.upper()], when)),
                    ):
                        self.perform(action)
        self.control_actions()
        for when in ("Ending", "Q") if self.scope.dialect("CHARTS_ACT_ONCE_MORE") else ("Q",):
            for each in self.actions.values():
                if isinstance(each.target, Bound):
                    with self.at(each.line), self.only_if(member(each.control, when)):
                        self.code += plain(call(self.scope, each.target, [])).code

    def control_actions(self) -> None:
        scope = self.scope
        for action in self.actions.values():
            if isinstance(action.target, Value) and scope.dialect("CHARTS_LAST_WORD_WINS"):
                self.do(action.control, "Begin", Value=action.target)
            else:
                self.do(action.control, "Begin")
            if action.stores:
                self.do(action.control, "Recall")
        for step, association, action in self.associations:
            with self.at(association.line):
                pins = {"Active": "X", "Entered": "Entered", "Left": "Left"}
                inputs: dict[str, Checked] = {pin: member(step, name) for pin, name in pins.items()}
                if association.duration and association.qualifier in s.TIMED_QUALIFIERS:
                    inputs |= {
                        "Elapsed": member(step, "T"),
                        "Duration": check(scope, association.duration),
                    }
                self.do(action.control, association.qualifier, **inputs)
        for action in self.actions.values():
            if action.stores:
                self.do(action.control, "Store", IsVariable=truth(isinstance(action.target, Value)))
            self.do(action.control, "End")
            if isinstance(action.target, Value):
                self.code += scope.assign(action.target, member(action.control, "Q"))


def _name_of(scope: Scope, target: Bound | Value) -> str:
    if isinstance(target, Bound):
        assert isinstance(target.instance.operand, Access)
        return f"{target.instance.operand.text}.{target.routine.name}".lstrip(".").upper()
    if target.code:
        raise problem(Code.CHART, "an action's variable has a computed index", "name a plain BOOL")
    return scope.writable(target).text.upper()


def _check_qualifier(association: s.Association) -> None:
    qualifier = association.qualifier
    if qualifier not in s.QUALIFIERS:
        remedy = f"use one of {', '.join(s.QUALIFIERS)}"
        raise problem(Code.CHART, f"{qualifier} is not an action qualifier", remedy)
    if qualifier in s.TIMED_QUALIFIERS and not association.duration:
        raise problem(Code.CHART, f"qualifier {qualifier} has no duration", "give it one, as T#2s")
