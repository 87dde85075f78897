"""Compiles a project with other toolchains, which environment variables point to.

PLCC_MATIEC    a matiec folder, with iec2c and lib
PLCC_STRUCPP   a STruC++ folder, with dist and src
PLCC_BEREMIZ   a Beremiz folder, which turns XML into the ST that both of them read

Each program gets the same harness: `setup()`, `set_clock(number)`, `scan(number)`, `run(count)`,
and `cells`, the addresses of the variables that were asked for.
"""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from plcc.il.code import Unit

TO_ST = """
import sys, types, fake_wx
sys.modules["graphics.GraphicCommons"] = types.ModuleType("drawing, which needs a screen")
from PLCControler import PLCControler
project = PLCControler()
project.OpenXMLFile(sys.argv[1])
sys.exit("; ".join(map(str, project.GenerateProgram(sys.argv[2])[1])) or None)
"""
HARNESS = """
void set_clock(unsigned long number) {{ long long now = number * {period_ns}LL; {set_clock} }}
void run(int count) {{
    static unsigned long number;
    while (count--) {{ set_clock(number); scan(number++); }}
}}
"""
LAYOUT = """SECTIONS {
    .text 0x08000000 : { *(.text .text.* .rodata .rodata.* .ARM.ex*) }
    .init_array : { constructors = .; KEEP(*(.init_array*)) constructors_end = .; }
    .data 0x20000000 : { *(.data .data.* .bss .bss.* COMMON) end = .; }
}"""
CHIP_FLAGS = (
    *("-mcpu=cortex-m3", "-mthumb", "-ffunction-sections", "-nostartfiles", "--specs=nosys.specs"),
    *("-Wl,--gc-sections,--nmagic,-e,setup,-u,set_clock,-u,scan,-u,cells", "-T", "layout.ld"),
)
HOST_FLAGS = ("-shared", "-fPIC", "-fno-semantic-interposition", "-Wl,-Bsymbolic")


class Unavailable(Exception):
    """A peer is absent, or refuses a project."""


class Sources(NamedTuple):
    folder: Path
    compiler: str
    arguments: tuple[str | Path, ...]

    def for_chip(self) -> Path:
        (self.folder / "layout.ld").write_text(LAYOUT)
        return self._compile("arm-none-eabi-", CHIP_FLAGS, "chip.elf")

    def for_host(self) -> Path:
        return self._compile("", HOST_FLAGS, "host.so")

    def _compile(self, prefix: str, flags: Sequence[str], output: str) -> Path:
        if not (self.folder / output).exists():
            options = ("-O2", "-w", *flags, *self.arguments, "-lm", "-o", output)
            _run(prefix + self.compiler, *options, folder=self.folder)
        return self.folder / output


def structured_text(source: Path, folder: Path) -> Path:
    if source.suffix == ".st":
        return source.absolute()
    if not (text := folder / "project.st").exists():
        _run(sys.executable, "-c", TO_ST, source.absolute(), text, folder=_home("PLCC_BEREMIZ"))
    return text


def matiec(text: Path, unit: Unit, names: Sequence[str], folder: Path) -> Sources:
    """With Beremiz's options, and each C file compiled apart as Beremiz does."""
    home = _home("PLCC_MATIEC")
    _run(home / "iec2c", "-f", "-l", "-p", "-I", home / "lib", text, folder=folder)
    rows = [line.split(";") for line in (folder / "VARIABLES.csv").read_text().splitlines()]
    programs = {row[1].split(".", 1)[1]: row[2] for row in rows if len(row) == 4}
    kinds = {row[2].split(".", 2)[-1]: row[1] for row in rows if len(row) > 4}
    resources = {path.split(".")[1]: path.replace(".", "__") for path in programs}

    def address(name: str) -> str:
        instance, _, member = name.upper().rpartition(".")
        if not instance:
            return f"({{ extern void *__GET_GLOBAL_{member}(void); __GET_GLOBAL_{member}(); }})"
        return f"{'&' * (kinds[name.upper()] == 'VAR')}{resources[instance]}.{member}.value"

    harness = f"""
        #include "iec_std_lib.h"
        #include "accessor.h"
        #include "POUS.h"
        #define __LOCATED_VAR(type, name, ...) type name##_cell, *name = &name##_cell;
        #include "located.h"
        {"".join(f"extern {type} {path.replace('.', '__')};" for path, type in programs.items())}
        TIME __CURRENT_TIME; BOOL __DEBUG; void *cells[{len(names) + 1}];
        void config_init__(void), scan(unsigned long);
        void setup(void) {{ config_init__(); {_fill_cells([address(name) for name in names])} }}
    """
    located = re.findall(r"__LOCATED_VAR.*", (folder / "LOCATED_VARIABLES.h").read_text())
    (folder / "located.h").write_text("\n".join(dict.fromkeys(located)))
    clock = "__CURRENT_TIME = (TIME){now / 1000000000, now % 1000000000};"
    harness += HARNESS.format(period_ns=1000 * unit.period_us, set_clock=clock)
    (folder / "harness.c").write_text(harness)
    files = sorted(path for path in folder.glob("*.c") if path.name != "POUS.c")
    return Sources(folder, "gcc", ("-Dconfig_run__=scan", "-I", home / "lib" / "C", *files))


def strucpp(text: Path, unit: Unit, names: Sequence[str], folder: Path) -> Sources:
    """The harness calls each program directly, which is quicker than STruC++'s task tables."""
    home = _home("PLCC_STRUCPP")
    if not (folder / "program.cpp").exists():
        _run("node", home / "dist/node/cli.js", text, "-o", "program.cpp", folder=folder)
    configuration = re.findall(r"class (Configuration_\w+)", (folder / "program.hpp").read_text())
    calls = "".join(
        f"if (number % {max(task.interval_us // unit.period_us, 1)} == 0) plc.{name.upper()}.run();"
        for task in unit.tasks
        for name in (program.name for program in task.programs)
    )
    cells = [f"plc.{name.upper()}" if "." in name else f"{name.upper()}.value" for name in names]
    harness = f"""
        #include "program.cpp"
        using namespace strucpp;
        void strucpp::iec_runtime_fault(IecFault, const char *) noexcept {{ __builtin_trap(); }}
        {configuration[0]} plc;
        extern "C" {{
        void *cells[{len(names) + 1}], *__dso_handle;
        extern void (*constructors[])(), (*constructors_end[])();
        void scan(unsigned long number) {{ {calls} }}
        void setup() {{
            for (auto each = constructors; each != constructors_end; each++) (*each)();
            {_fill_cells([f"{cell}.raw_ptr()" for cell in cells])}
        }}
        {HARNESS.format(period_ns=1000 * unit.period_us, set_clock="__CURRENT_TIME_NS = now;")} }}
    """
    (folder / "harness.cpp").write_text(harness)
    options = ("-std=gnu++17", "-fno-exceptions", "-fno-rtti", "-I", home / "src/runtime/include")
    return Sources(folder, "g++", (*options, "harness.cpp"))


def _fill_cells(addresses: Sequence[str]) -> str:
    return "".join(f"cells[{n}] = {address};" for n, address in enumerate(addresses))


def _home(variable: str) -> Path:
    if not os.environ.get(variable):
        raise Unavailable(f"{variable} is not set")
    return Path(os.environ[variable]).absolute()


def _run(*command: str | Path, folder: Path) -> None:
    try:
        subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    except FileNotFoundError as problem:
        raise Unavailable(f"{problem.filename} is not there") from None
    except subprocess.CalledProcessError as problem:
        lines = problem.stderr.strip().splitlines() or [f"exit {problem.returncode}"]
        raise Unavailable(next((x for x in lines if "error" in x), lines[-1])[-120:]) from None
