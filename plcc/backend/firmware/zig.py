"""The C compiler, linker and arithmetic routines of the ziglang wheel."""

from __future__ import annotations

import os
import subprocess
import tempfile
from pathlib import Path

import ziglang

from plcc.cache import cached, first_use
from plcc.diagnostics import Code, Place, error

STUBS = Path(__file__).parents[3] / "firmware_stubs"
ZIG_FOLDER = Path(ziglang.__file__).parent
ZIG = ZIG_FOLDER / ("zig.exe" if os.name == "nt" else "zig")

C_FLAGS = (
    *("-target", "thumbv7m-unknown-none-eabi", "-mcpu=cortex-m3", "-mfloat-abi=soft"),
    *("-std=gnu11", "-Oz", "-mno-outline", "-Wall", "-Wextra", "-Werror", "-ffreestanding"),
    *("-ffunction-sections", "-fdata-sections", "-fno-unwind-tables", "-fomit-frame-pointer"),
    *("-nostdinc", "-isystem", str(ZIG_FOLDER / "lib" / "include")),
)
ROUTINE_FLAGS = (
    *("-target", "thumb-freestanding-eabi", "-mcpu", "cortex_m3", "-O", "ReleaseFast"),
    *("-ffunction-sections", "-fdata-sections", "-fstrip", "-fno-builtin", "-fno-unwind-tables"),
    *("-fomit-frame-pointer", "--cache-dir", "cache", "--global-cache-dir", "cache"),
)


def run_zig(*arguments: str | Path, folder: Path) -> None:
    remedy = "reinstall it with `pip install --force-reinstall ziglang`"
    try:
        subprocess.run([ZIG, *arguments], cwd=folder, capture_output=True, check=True)
    except OSError as problem:
        cause = f"cannot start zig: {problem.strerror}"
        raise error(Code.TOOLCHAIN, Place(str(ZIG)), cause, remedy) from None
    except subprocess.CalledProcessError as problem:
        cause = f"zig {arguments[0]} failed: {problem.stderr.decode(errors='replace').strip()}"
        remedy = "check that the disk has room; if it has, report this as a fault in plcc"
        raise error(Code.TOOLCHAIN, Place(), cause, remedy) from None


def support_object() -> Path:
    """The stubs and zig's routines as one object. It is the same for every board and program."""
    sources = [path.read_bytes() for path in sorted(STUBS.glob("*.[ch]"))]
    recipe = f"{ZIG.stat().st_size} {C_FLAGS} {ROUTINE_FLAGS}".encode()
    return cached("firmware.o", [recipe, *sources], _compile_support).absolute()


def _compile_support(output: Path) -> None:
    with first_use("Compiling the firmware"), tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run_zig("clang", *C_FLAGS, "-c", *sorted(STUBS.glob("*.c")), folder=folder)
        run_zig("build-obj", ZIG_FOLDER / "lib" / "compiler_rt.zig", *ROUTINE_FLAGS, folder=folder)
        objects = sorted(folder.glob("*.o"))
        run_zig("ld.lld", "--relocatable", *objects, "-o", output.absolute(), folder=folder)
