"""plcc drive."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from plcc import models
from plcc.cli.options import FILE, open_and_warn, seconds_of
from plcc.cli.outputs import check_outputs
from plcc.cli.view import announce, listen_option
from plcc.diagnostics import PlccError
from plcc.files import replacing

if TYPE_CHECKING:
    from plcc.controllers import Controller, Display, Rig


def _positive(_context: click.Context, _option: click.Parameter, value: Any) -> Any:
    if value is not None and not value > 0:
        raise click.BadParameter("give a number above 0")
    return value


def _write_samples(context: click.Context, _option: click.Parameter, folder: Path | None) -> None:
    if folder:
        with models.needing_extra():
            from plcc.controllers.samples.files import write_samples

        write_samples(folder)
        print(f"wrote synthetic samples to {folder}")
        context.exit()


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("words", nargs=-1, type=click.UNPROCESSED, metavar="CONTROLLER [ITS OPTIONS]")
@click.option("--view", is_flag=True, help="Serve the page that shows ladder, rig and scope.")
@listen_option
@click.option(
    "--port", metavar="SERIALPORT", help="The serial port of a board that runs the rig's program."
)
@click.option(
    "--engine",
    type=click.Choice(["fast", "arm"]),
    help="Without --port: this computer's own code (default), or the simulated chip.",
)
@click.option("--program", type=FILE, multiple=True, help="Default: the example rig's.")
@click.option("--machine", type=FILE, help="Default: machine.toml beside the program.")
@click.option(
    "--speed",
    type=float,
    callback=_positive,
    help="Simulated seconds a second. Default: 1; inf is as fast as it goes.",
)
@click.option(
    "--for", "duration", metavar="TIME", help="End the controller after this long, like 30s."
)
@click.option("--repeat", is_flag=True, help="Start it again whenever it is done, until Ctrl-C.")
@click.option(
    "--patience",
    type=float,
    callback=_positive,
    help="Seconds after which a step has hung. Default: 2, or what the controller asks for.",
)
@click.option("--trace", type=FILE, help="Record the time and the pose of each scan in a CSV file.")
@click.option(
    "--samples",
    type=FILE,
    metavar="FOLDER",
    callback=_write_samples,
    expose_value=False,
    help="Only write the synthetic sample data as files, in a new folder.",
)
@click.option("-h", "--help", "wants_help", is_flag=True, help="Show this, and a controller's.")
@click.pass_context
def drive(
    context: click.Context, /, words: tuple[str, ...], wants_help: bool, **given: Any
) -> None:
    """Home the rig, and let a controller move it.

    CONTROLLER is moves, silhouettes, tracker, mixture, an installed plug-in, or file.py:Class.
    """
    from plcc.controllers import rig_program
    from plcc.controllers.finding import find_controller, installed
    from plcc.controllers.options import command_of
    from plcc.controllers.worker import blaming

    if not words or words[0].startswith("-"):
        names = ", ".join(entry.name for entry in installed())
        if not wants_help:
            raise click.UsageError(f"name a controller first: {names}, or file.py:Class")
        print(f"{context.get_help()}\n\nControllers: {names}\nThe example rig: {rig_program()}")
        return
    if given["port"] and (given["engine"] or given["speed"]):
        raise click.UsageError("--engine and --speed are for a simulator, not for --port")
    kind = find_controller(words[0])
    own = command_of(kind, [flag for each in drive.params for flag in each.opts])
    name = f"{context.command_path} {words[0]}"
    if wants_help:
        print(own.get_help(click.Context(own, info_name=name, max_content_width=100)))
        print(f"\nIt also takes the options in `{context.command_path} --help`.")
        return
    settings = own.make_context(name, list(words[1:])).params
    given["program"] = given["program"] or (rig_program(),)
    files = [each for each in settings.values() if isinstance(each, Path)]
    check_outputs([given["trace"]], [*given["program"], given["machine"], *files])

    def make() -> Controller:
        with blaming(kind):
            return kind(**settings)

    _run(make, **given)


def _run(
    make: Callable[[], Controller],
    view: bool,
    listen: tuple[str, int],
    port: str | None,
    engine: str | None,
    program: tuple[Path, ...],
    machine: Path | None,
    speed: float | None,
    duration: str | None,
    repeat: bool,
    patience: float | None,
    trace: Path | None,
) -> None:
    import plcc
    from plcc import controllers
    from plcc.runtime.pace import Pace
    from plcc.runtime.plc import Plc
    from plcc.toolchain import open_project

    seconds = seconds_of(duration) if duration else math.inf
    project = open_and_warn(program, None, machine, None)
    probed = open_project(program, None, machine, probed=True) if view else project
    first = make()

    def runs() -> Generator[Display, None, None]:
        for controller in chain([first], iter(make, None) if repeat else ()):
            yield from controllers.drive(
                plc, controller, seconds, patience, watch=watch, last_resort=True
            )

    with ExitStack() as stack:
        if port:
            plc = stack.enter_context(plcc.connect(port, *program, machine=machine))
        else:
            plc = Plc(project, engine) if engine == "arm" else Plc(probed)
        watch = stack.enter_context(_tracing(trace))
        if view:
            from plcc.view import serving

            page = stack.enter_context(serving(plc, probed, listen))
            announce(page)
        steps = _announced(stack.enter_context(closing(runs())), view)
        if view:
            page.run(steps, speed or 1)
            sys.exit(1 if page.controller.failed else 0)
        pace = Pace(plc, speed or 1)
        for _ in steps:
            pace.wait()


@contextmanager
def _tracing(path: Path | None) -> Iterator[Callable[[Rig], object]]:
    """The file is kept however the run ends."""
    if not path:
        yield lambda rig: None
        return
    with closing(ExitStack()) as stack:
        file = stack.enter_context(stack.enter_context(replacing(path)).open("w"))
        print("time,x,y,z,pan,tilt", file=file)
        yield lambda rig: print(*(f"{n:.3f}" for n in (rig.time, *rig.pose)), sep=",", file=file)


def _announced(displays: Iterable[Display], goes_on: bool) -> Iterator[Display]:
    """If the command `goes_on` after a failure, that is printed as it happens too."""
    status = ""
    try:
        for display in displays:
            if display.status and display.status != status:
                print(status := display.status, flush=True)
            yield display
    except PlccError as failure:
        if goes_on:
            print(failure, file=sys.stderr)
        raise
