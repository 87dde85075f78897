"""Why a PLC has stopped, in words."""

from plcc.backend.firmware import StopReason
from plcc.backend.firmware.tables import MAX_SCAN_US
from plcc.binary.program import Program
from plcc.diagnostics import Code, Diagnostic, Place
from plcc.link.status import Status
from plcc.machine import Machine

OUR_FAULT = "report this as a fault in plcc"
CRYSTAL = "check the board's crystal, and that crystal_mhz in its board file is right"
STOPPED = Diagnostic(
    Code.STOPPED, Place(), "the PLC was told to stop; the outputs are off", "restart it"
)


def explain_stop(
    reason: StopReason, site: int, program: Program, machine: Machine, detail: object = None
) -> Diagnostic:
    board = f"{machine.board.name} at {machine.clock_hz // 1_000_000} MHz"
    code, remedy = Code.CPU_FAULT, OUR_FAULT
    match reason:
        case StopReason.PLC_FAULT | StopReason.SERVO_FAULT:
            return program.fault(site)
        case StopReason.SCAN_OVERRUN:
            allowed = f"its period of {program.period_us / 1000:g} ms"
            remedy = "look for a loop that does not end, or lengthen the task's interval"
            if program.axes and program.period_us > MAX_SCAN_US:
                allowed = f"the {MAX_SCAN_US // 1000} ms that a program with axes may take"
                remedy = "look for a loop that does not end, or spread the work over scans"
            code, cause = Code.OVERRUN, f"a scan overran {allowed} on {board}"
        case StopReason.TICK_OVERRUN:
            code, cause = Code.OVERRUN, f"the servo loop overran its 1 ms tick on {board}"
            remedy = "raise clock_mhz in machine.toml, or use fewer axes"
        case StopReason.CLOCK:
            code, cause, remedy = Code.CLOCK, f"the crystal or the PLL failed on {board}", CRYSTAL
        case StopReason.COMMAND:
            return STOPPED
        case StopReason.ABANDONED:
            code, cause = (
                Code.STOPPED,
                "the PLC was left paused for 10 s with no word from its host",
            )
            remedy = "restart it, and resume it before you leave it"
        case StopReason.ANALOG:
            cause = f"the analogue converter gave no result on {board}"
            remedy = "check the chip's VDDA supply; QEMU has no converter"
        case StopReason.WATCHDOG:
            cause = f"the firmware hung on {board}, and the watchdog reset it"
            remedy = f"unless a test injected firmware_hung, {OUR_FAULT}"
        case StopReason.CPU_FAULT:
            cause = f"the processor faulted{f': {detail}' if detail else ''}"
        case StopReason.NONE:
            cause = f"the firmware did not reach its first scan on {board}"
    return Diagnostic(code, Place(), f"{cause}; the outputs are off", remedy)


def notices(status: Status) -> list[Diagnostic]:
    """What is amiss, though it does not stop the PLC."""
    slow = "the crystal did not start, so the chip runs at 8 MHz from its own oscillator, "
    slow += "and timers may be 2.5% out"
    worn = "the flash did not take the latest RETAIN values"
    lost = "the latest changes to RETAIN variables are not saved, and a restart will lose them"
    amiss = (
        (status.crystal_dead and status.reason != StopReason.CLOCK, Code.CLOCK, slow, CRYSTAL),
        (status.flash_failed, Code.RETAIN, worn, "if this stays, replace the board"),
        (status.safe and status.unsaved, Code.RETAIN, lost, "read them, and write them afterwards"),
    )
    return [
        Diagnostic(code, Place(), why, fix, "warning") for holds, code, why, fix in amiss if holds
    ]
