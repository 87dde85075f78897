"""Schedules the programs, and writes the entries that engines and firmware call."""

from __future__ import annotations

import math
from dataclasses import replace

from plcc.diagnostics import Code, Place, suggest
from plcc.frontend import syntax as s
from plcc.frontend.check.calls import block, call, clear
from plcc.frontend.check.expressions import check_arguments, constant, reference
from plcc.frontend.check.functions import STANDARD
from plcc.frontend.check.invoke import call_library
from plcc.frontend.check.namespace import Namespace
from plcc.frontend.check.operators import binary, plain, unary
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.values import Checked, Value, coerce, literal, of, truth, untyped
from plcc.frontend.report import already_reported, problem
from plcc.il.code import ENTRIES, Access, Call, Jump, Label, Routine, Task, access
from plcc.il.spelling import spell_time
from plcc.il.types import BOOL, TIME, UDINT, UINT, Area, Elementary, Variable

DEFAULT_INTERVAL_US = 10_000
MIN_PERIOD_US = 100
MAX_INTERVAL_US = 86_400 * 10**6
SERVO_PERIOD_US = 1000
_AXIS_HOOKS = ("AXES_PLAN", "AXES_SERVO", "AXES_EXCHANGE", "AXES_SHUTDOWN")  # as ENTRIES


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
    taken = {name.upper() for name in names.globals.names()}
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
            program = _instantiate(names, instance)
            connections = (*task.connections, *_connect(names.scope(), program, instance))
            programs = (*task.programs, program)
            tasks[instance.task.upper()] = task._replace(programs=programs, connections=connections)
    for place, pou in _idle_programs(names):
        if not report.errors:
            report.warn(Code.NO_EFFECT, f"program {pou.name} never runs", "add it to a task", place)
    if not tasks[""].programs:
        del tasks[""]
    return tuple(sorted(tasks.values(), key=lambda task: task.priority))


def period(tasks: tuple[Task, ...]) -> int:
    """A scan is one common tick of the tasks."""
    return math.gcd(*(task.interval_us for task in tasks)) or DEFAULT_INTERVAL_US


def check_period(period_us: int, has_axes: bool) -> None:
    cause = f"the tasks' intervals have a common tick of {spell_time(period_us)}"
    if period_us < MIN_PERIOD_US:
        remedy = f"make them all multiples of one tick of {spell_time(MIN_PERIOD_US)} or more"
        raise problem(Code.TASK, cause, remedy)
    if has_axes and period_us % SERVO_PERIOD_US:
        raise problem(Code.TASK, f"{cause}, but axes run every ms", "use whole milliseconds")


def _task(scope: Scope, node: s.Task) -> Task:
    if other := node.settings.keys() - {"INTERVAL", "PRIORITY", "SINGLE"}:
        cause = f"a task has no setting {min(other)}"
        raise problem(Code.TASK, cause, "give it INTERVAL or SINGLE, and PRIORITY")
    event: Access | None = None
    if "SINGLE" in node.settings:
        value = coerce(reference(scope, node.settings["SINGLE"]), BOOL)
        if value.code or not isinstance(value.operand, Access):
            raise problem(
                Code.TASK, f"task {node.name} starts on no variable", "name a global BOOL"
            )
        event = value.operand
    interval = int(constant(scope, node.settings.get("INTERVAL", s.Constant(0, "TIME")), TIME))
    if not (MIN_PERIOD_US <= interval <= MAX_INTERVAL_US or not interval):
        cause = f"task {node.name} has an interval of {spell_time(interval)}"
        raise problem(Code.TASK, cause, "give it one from T#100us to T#1d")
    priority = int(constant(scope, node.settings.get("PRIORITY", s.Constant(0)), UINT))
    return Task(node.name, interval, priority, (), event)


def _idle_programs(names: Namespace) -> list[tuple[Place, s.Pou]]:
    """Those that no task runs so far, and that no other program calls."""
    running = {program.name for program in names.instances}
    pous = names.pous.declared.values()
    return [(at, pou) for at, pou in pous if pou.kind == "PROGRAM" and pou.name not in running]


def _lone_program(names: Namespace, sources: list[s.Source]) -> list[tuple[str, s.Instance]]:
    programs = _idle_programs(names)
    tasks = [task.name for source in sources for task in source.tasks]
    if len(programs) == 1 and len(tasks) <= 1:
        ((place, pou),) = programs
        return [(place.file, s.Instance(pou.line, pou.name, pou.name, "".join(tasks)))]
    with names.report.at(Place(sources[0].file)):
        if names.report.errors:  # a call that would have run one of them may have been lost
            raise already_reported()
        if programs:
            cause = f"nothing says when to run {', '.join(pou.name for _, pou in programs)}"
            raise problem(Code.NO_PROGRAM, cause, "add a configuration that gives each a task")
        raise problem(Code.NO_PROGRAM, "the project has no PROGRAM", "add one")
    return []


def _instantiate(names: Namespace, instance: s.Instance) -> Variable:
    program = names.pous.get(instance.program)
    if program is None or program.kind != "PROGRAM":
        remedy = suggest(instance.program, names.pous.names(), "name one of the project's programs")
        raise problem(Code.NO_PROGRAM, f"there is no program {instance.program}", remedy)
    return replace(names.instance(program), name=instance.name)


def _connect(scope: Scope, program: Variable, instance: s.Instance) -> list[Call]:
    if not instance.arguments:
        return []
    node = s.Invocation(instance.line, s.Name(instance.name), list(instance.arguments))
    code = plain(call(scope, block(of(access(program))), check_arguments(scope, node))).code
    if len(code) != 1 or not isinstance(code[0], Call):
        cause = f"a pin of {instance.name} is wired to an expression, or to another type"
        raise problem(Code.TYPE, cause, "wire it to a global, an address or a literal of its type")
    return [code[0]]


def entries(library: Namespace, tasks: tuple[Task, ...], has_axes: bool) -> tuple[Routine, ...]:
    scan, _, _, stop = scopes = [library.scope(name) for name in ENTRIES]
    for output in library.memory.located.values():
        if output.area is Area.OUTPUT:
            stop.routine.code += clear(stop, of(access(output)))
    tick = period(tasks)
    scans = library.globals.checked.get("TASK_SCANS")  # only if some block reads it
    for task in tasks:
        ticks = task.interval_us // tick
        if scans and len(tasks) > 1:
            scan.routine.code += scan.assign(of(access(scans)), literal(UDINT, max(ticks, 1)))
        _dispatch(scan, task, ticks)
    if has_axes:
        for scope, hook in zip(scopes, _AXIS_HOOKS, strict=True):
            scope.routine.code += call_library(scope, hook).code
    if clock := library.globals.checked.get("PLC_TIME"):  # only if some block reads it
        now = of(access(clock))
        scan.routine.code += scan.assign(now, binary(scan, "ADD", now, literal(TIME, tick)))
    return tuple(scope.routine for scope in scopes)


def _dispatch(scope: Scope, task: Task, ticks: int) -> None:
    """A task runs in scan 0 and then every `ticks` scans, and when its event rises."""
    code, calls = scope.routine.code, []
    for program in task.programs:
        assert isinstance(program.type, Routine)
        wired = (each for each in task.connections if each.instance == access(program))
        calls.append(next(wired, Call(program.type, access(program), ())))
    if not calls or (ticks <= 1 and not task.event):
        code += calls
        return
    due: Checked = truth(False)
    if ticks:
        wait = _static(scope, UDINT)
        due = of(scope.snapshot(plain(binary(scope, "EQ", wait, untyped(0))), code))
        following = [due, binary(scope, "SUB", wait, untyped(1)), literal(UDINT, ticks - 1)]
        code += scope.assign(wait, STANDARD["SEL"].build(scope, following))
    if task.event:  # while it stays TRUE, the interval does not start the task
        was, event = _static(scope, BOOL), of(task.event)
        starts = STANDARD["SEL"].build(scope, [event, due, unary("NOT", was)])
        due = of(scope.snapshot(plain(starts), code))
        code += scope.assign(was, event)
    skip = scope.label()
    code += (*plain(due).load(), Jump("JMPCN", skip), *calls, Label(skip))


def _static(scope: Scope, type: Elementary) -> Value:
    offset = scope.memory.allocate(type.initial, type.size)
    return of(access(Variable("", type, Area.GLOBAL, offset)))
