// The one path to safe outputs. Only a reset leaves it.
#include "firmware.h"

volatile struct status status;

// Only the program has ended, so the servo loop brings the axes to rest. The scan stays where it
// is, because the ticks are now polled.
static void stop_axes(void) {
    while (axes_halt()) {
        while (!(SCB->ICSR & SCB_ICSR_PENDSTSET))
            serial_serve();
        SCB->ICSR = SCB_ICSR_PENDSTCLR;
        watchdog_feed();
        if (axes_tick(false))
            return;
    }
}

// The watchdog cannot be switched off, so the tick still wakes the core, as the serial port does.
// The simulator stops here, so it is never inlined.
__attribute__((noinline)) void stop_idle(void) {
    SCB->ICSR = SCB_ICSR_PENDSTCLR;
    NVIC_ICPR[USART1_IRQ / 32] = 1u << USART1_IRQ % 32;
    watchdog_feed();
    serial_serve();
    if (serial_is_idle())
        wait_for_event();
}

void stop(enum stop_reason reason, uint32_t site) {
    interrupts_off_from(TICK_PRIORITY);
    bool first = status.reason == STOP_NONE; // a fault on the way down does not hide it
    bool between_scans = reason == STOP_COMMAND || reason == STOP_ABANDONED;
    bool controlled = first && (between_scans || reason == STOP_PLC_FAULT ||
                                reason == STOP_SCAN_OVERRUN || reason == STOP_ANALOG);
    if (!controlled)
        pins_all_off(); // at once, because it trusts nothing in RAM
    status.forces = status.paused = 0;
    status.crystal_dead |= reason == STOP_CLOCK;
    if (!controlled)
        serial_start();
    if (first) {
        status.reason = reason;
        status.site = site;
        if (reason == STOP_SCAN_OVERRUN)
            SCB->ICSR = SCB_ICSR_PENDSTSET; // the tick that found it has yet to serve the axes
        if (controlled)
            stop_axes();
        pins_all_off();
    }
    if (first || reason == STOP_CLOCK) { // which comes only once, but may cut into another stop
        if (status.reason != STOP_CPU_FAULT)
            retain_flush(between_scans);
        plc_stop();
    }
    scan_start_ticks(); // afresh, for the clock may have changed
    SCB->SHCSR = 0;     // a tick that is still active would not wake the core
    SCB->SCR = SCB_SCR_SEVONPEND;
    status.safe = true;
    for (;;)
        stop_idle();
}
