"""Runs a program on each engine, as printed IL, and in the evaluator, and compares them."""

import plcc
from plcc.diagnostics import Code
from plcc.il.printer import print_unit
from plcc.runtime import ENGINES
from plcc.runtime.plc import Plc
from plcc.toolchain import open_project
from tests.numbers.evaluator import Evaluator
from tests.numbers.random_expressions import any_value
from tests.numbers.scalars import Stop, fit


def load_everywhere(source):
    project = open_project([source], board="stm32f103vc")
    printed = source.with_suffix(".il")
    printed.write_text(print_unit(project.unit))
    return {engine: Plc(project, engine) for engine in ENGINES} | {"il": plcc.load(printed)}


def stops(scan):
    try:
        scan()
    except Stop:
        return True
    except plcc.PlccError as failure:
        if failure.diagnostics[0].code not in (Code.DIVISION_BY_ZERO, Code.INDEX):
            raise
        return True
    return False


def assert_same_behaviour(program, source, random, scans=12):
    """Between scans, most variables get new values."""
    source.write_text(str(program))
    plcs, evaluator = load_everywhere(source), Evaluator(program)
    cells = {
        name: {path: plc.program.cell(path) for path in evaluator.types}
        for name, plc in plcs.items()
    }
    for scan in range(scans):
        stopped = stops(evaluator.scan)
        for name, plc in plcs.items():
            assert stops(plc.scan) == stopped, f"{name}, scan {scan}"
            for path, type in evaluator.types.items():
                if stopped and ".In" in path:
                    continue  # a call that stops may have stored some of its inputs
                # As text, NaN equals NaN and -0.0 differs from 0.0.
                found = repr(fit(cells[name][path].unpack(plc.engine.memory), type))
                assert found == repr(evaluator.memory[path]), f"{path} on {name}, scan {scan}"
        if stopped:
            return
        for path, type in evaluator.types.items():
            if random.random() < 0.7:
                value = evaluator.memory[path] = any_value(random, type)
                for name, plc in plcs.items():
                    plc.write(cells[name][path], cells[name][path].type.pack(value))
