"""Small firmware that logs what ran, on the core and on QEMU's STM32F100."""

import contextlib
import subprocess

import numpy as np

from simulator.cortexm import FLASH, SRAM, CoreError, Stop
from tests.cortexm.tools import assemble, core_with, run_to

QEMU = "qemu-system-arm"
STACK = SRAM + 8 * 1024
DONE = FLASH + 0x100
VECTORS = {"hard": 3, "memory": 4, "bus": 5, "usage": 6, "svc": 11, "pendsv": 14, "systick": 15}
VECTORS |= {"irq0": 16, "irq1": 17, "usart1": 53}
PRELUDE = r"""
.equ CSR, 0xE000E010; .equ RVR, 0xE000E014; .equ CVR, 0xE000E018
.equ ISER, 0xE000E100; .equ ICER, 0xE000E180; .equ ISPR, 0xE000E200; .equ IPR, 0xE000E400
.equ ICSR, 0xE000ED04; .equ VTOR, 0xE000ED08; .equ AIRCR, 0xE000ED0C; .equ CCR, 0xE000ED14
.equ SHPR, 0xE000ED18; .equ SHCSR, 0xE000ED24; .equ CFSR, 0xE000ED28; .equ HFSR, 0xE000ED2C
.equ BFAR, 0xE000ED38
.macro put address, value
    ldr r0, =\address; ldr r1, =\value; str r1, [r0]; isb
.endm
.macro log value
    mov r0, \value; str r0, [r11], #4
.endm
.macro log_from address
    ldr r0, =\address; ldr r0, [r0]; log r0
.endm
"""
# Only QEMU gets this far: it prints the log a byte at a time, and exits, by semihosting.
PRINT_LOG = f"""done: mov r4, #{SRAM}; b 2f; 1: movs r0, #3; mov r1, r4; bkpt 0xAB; adds r4, #1
    2: cmp r4, r11; bne 1b; movs r0, #0x18; ldr r1, =0x20026; bkpt 0xAB"""


def image(main, **handlers):
    """r11 points at the log, and r10 at the cycle counter."""
    table = [f".org 4 * {VECTORS[x]}; .word {x} + 1" for x in sorted(handlers, key=VECTORS.get)]
    bodies = [f".balign 4; {name}: {body}; bx lr" for name, body in handlers.items()]
    start = f"main: mov r11, #{SRAM}; ldr r10, =0xE0001004; {main}; b done"
    code = [f".org {DONE - FLASH}", PRINT_LOG, start, *bodies]
    return assemble("\n".join([PRELUDE, f".word {STACK}, main + 1", *table, *code]))


def firmware(main, **handlers):
    """A core just out of reset."""
    cpu = core_with(image(main, **handlers))
    cpu.reset()
    return cpu


def logged_so_far(cpu):
    return np.frombuffer(cpu.read(SRAM, cpu.regs["r11"] - SRAM), "<u4").tolist()


def log_of(cpu):
    return logged_so_far(run_to(cpu, DONE))


def logged_on_core(main, **handlers):
    """Faults go to their handlers."""
    cpu = firmware(main, **handlers)
    for _ in range(3):
        with contextlib.suppress(CoreError):
            assert cpu.run(until=DONE, max_cycles=10_000) == Stop.ADDRESS
        cpu.take_fault()
    return log_of(cpu)


def logged_on_qemu(file, main, **handlers):
    file.write_bytes(image(main, **handlers))
    options = "-M stm32vldiscovery -nodefaults -display none -chardev stdio,id=log"
    semihosting = "-semihosting-config enable=on,target=native,chardev=log"
    command = [QEMU, *options.split(), *semihosting.split(), "-kernel", file]
    result = subprocess.run(command, input=b"", capture_output=True, timeout=20, check=True)
    return np.frombuffer(result.stdout, "<u4").tolist()
