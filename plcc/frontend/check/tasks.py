"""Schedules the programs, and writes the entries that engines and firmware call."""

from __future__ import annotations

import math

from plcc.diagnostics import Code, Place, suggest
from plcc.frontend import syntax as s
from plcc.frontend.check.calls import clear
from plcc.frontend.check.expressions import constant
from plcc.frontend.check.invoke import call_library
from plcc.frontend.check.namespace import Namespace
from plcc.frontend.check.operators import binary
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.values import Value, literal, of, untyped
from plcc.frontend.report import problem
from plcc.il.code import ENTRIES, Call, Jump, Label, Routine, Task, access
from plcc.il.printer import show_time
from plcc.il.types import TIME, UDINT, UINT, Area, Variable

DEFAULT_INTERVAL_US = 10_000
MIN_PERIOD_US = 100
MAX_INTERVAL_US = 86_400 * 10**6
SERVO_PERIOD_US = 1000


def schedule(names: Namespace, sources: list[s.Source]) -> tuple[Task, ...]:
    """The tasks in the order in which they run within a scan."""
    report = names.report
    tasks: dict[str, Task] = {}
    for file, node in ((source.file, node) for source in sources for node in source.tasks):
        with report.at(Place(file, node.line)):
            if node.name.upper() in tasks:
                raise problem(Code.DUPLICATE, f"there are two tasks {node.name}", "rename one")
            tasks[node.name.upper()] = Task(node.name, DEFAULT_INTERVAL_US, 0, ())
            tasks[node.name.upper()] = _task(names.scope(), node)
    # Programs with no task run last, in every scan.
    tasks[""] = Task("_Scan", period(tuple(tasks.values())), int(UINT.limits[1]), ())
    taken = {name.upper() for name in names.variable_names()}
    instances = [(source.file, node) for source in sources for node in source.instances]
    for file, instance in instances or _lone_program(names, sources):
        with report.at(Place(file, instance.line)):
            if instance.name.upper() in taken:
                cause = f"{instance.name} already names a global or another program instance"
                raise problem(Code.DUPLICATE, cause, "rename one")
            taken.add(instance.name.upper())
            if (task := tasks.get(instance.task.upper())) is None:
                remedy = suggest(instance.task, (t.name for t in tasks.values()), "declare it")
                raise problem(Code.TASK, f"there is no task {instance.task}", remedy)
            programs = (*task.programs, _instantiate(names, instance))
            tasks[instance.task.upper()] = task._replace(programs=programs)
    running = {instance.program.upper() for _, instance in instances}
    for place, pou in names.pous.declared.values():
        if instances and pou.kind == "PROGRAM" and pou.name.upper() not in running:
            report.warn(Code.NO_EFFECT, f"program {pou.name} never runs", "add it to a task", place)
    if not tasks[""].programs:
        del tasks[""]
    return tuple(sorted(tasks.values(), key=lambda task: task.priority))


def period(tasks: tuple[Task, ...]) -> int:
    """A scan is one common tick of the tasks."""
    return math.gcd(*(task.interval_us for task in tasks)) or DEFAULT_INTERVAL_US


def check_period(period_us: int, has_axes: bool) -> None:
    cause = f"the tasks' intervals have a common tick of {show_time(period_us)}"
    if period_us < MIN_PERIOD_US:
        remedy = f"make them all multiples of one tick of {show_time(MIN_PERIOD_US)} or more"
        raise problem(Code.TASK, cause, remedy)
    if has_axes and period_us % SERVO_PERIOD_US:
        raise problem(Code.TASK, f"{cause}, but axes run every ms", "use whole milliseconds")


def _task(scope: Scope, node: s.Task) -> Task:
    if other := node.settings.keys() - {"INTERVAL", "PRIORITY"}:
        cause = f"task {node.name} has {min(other)}, which is not supported"
        raise problem(Code.UNSUPPORTED, cause, "give it an INTERVAL, and test the event in it")
    interval = constant(scope, node.settings.get("INTERVAL", s.Constant(0, "TIME")), TIME)
    if not MIN_PERIOD_US <= interval <= MAX_INTERVAL_US:
        cause = f"task {node.name} has an interval of {show_time(int(interval))}"
        raise problem(Code.TASK, cause, "give it one from T#100us to T#1d")
    priority = constant(scope, node.settings.get("PRIORITY", s.Constant(0)), UINT)
    return Task(node.name, int(interval), int(priority), ())


def _lone_program(names: Namespace, sources: list[s.Source]) -> list[tuple[str, s.Instance]]:
    programs = [(at, pou) for at, pou in names.pous.declared.values() if pou.kind == "PROGRAM"]
    tasks = [task.name for source in sources for task in source.tasks]
    if len(programs) == 1 and len(tasks) <= 1:
        ((place, pou),) = programs
        return [(place.file, s.Instance(pou.line, pou.name, pou.name, "".join(tasks)))]
    with names.report.at(Place(sources[0].file)):
        if programs:
            cause = f"nothing says when to run {', '.join(pou.name for _, pou in programs)}"
            raise problem(Code.NO_PROGRAM, cause, "add a configuration that gives each a task")
        raise problem(Code.NO_PROGRAM, "the project has no PROGRAM", "add one")
    return []


def _instantiate(names: Namespace, instance: s.Instance) -> Variable:
    program = names.own_routine(instance.program)
    if program is None or program.kind != "PROGRAM":
        remedy = suggest(instance.program, names.pous.names(), "name one of the project's programs")
        raise problem(Code.NO_PROGRAM, f"there is no program {instance.program}", remedy)
    offset = names.memory.allocate(program.initial, program.alignment)
    return Variable(instance.name, program, Area.GLOBAL, offset)


def entries(
    library: Namespace, tasks: tuple[Task, ...], axes: list[Variable]
) -> tuple[Routine, ...]:
    scan, servo, exchange, stop = scopes = [library.scope(name) for name in ENTRIES]
    for output in library.memory.located.values():
        if output.area is Area.OUTPUT:
            stop.routine.code += clear(stop, of(access(output)))
    for scope, hook in (
        (servo, "AXIS_SERVO"),
        (exchange, "AXIS_EXCHANGE"),
        (stop, "AXIS_SHUTDOWN"),
    ):
        for axis in axes:
            scope.routine.code += call_library(scope, hook, of(access(axis))).code
    tick = period(tasks)
    for task in tasks:
        _dispatch(scan, task, task.interval_us // tick)
    if clock := library.globals.checked.get("PLC_TIME"):  # only if some block reads it
        now = of(access(clock))
        scan.routine.code += scan.assign(now, binary(scan, "ADD", now, literal(TIME, tick)))
    return tuple(scope.routine for scope in scopes)


def _dispatch(scope: Scope, task: Task, ticks: int) -> None:
    """A task runs in scan 0, and then every `ticks` scans."""
    code, calls = scope.routine.code, []
    for program in task.programs:
        assert isinstance(program.type, Routine)
        calls.append(Call(program.type, access(program), ()))
    if ticks == 1 or not calls:
        code += calls
        return
    offset = scope.memory.allocate(UDINT.initial, UDINT.size)
    wait, skip = of(access(Variable("wait", UDINT, Area.GLOBAL, offset))), scope.label()
    waiting = binary(scope, "NE", wait, untyped(0))
    assert isinstance(waiting, Value)
    code += (*waiting.load(), Jump("JMPC", skip), *calls, *scope.assign(wait, untyped(ticks)))
    code += (Label(skip), *scope.assign(wait, binary(scope, "SUB", wait, untyped(1))))
