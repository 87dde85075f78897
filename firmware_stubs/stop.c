// The one path to safe outputs. Only a reset leaves it.
#include "firmware.h"

// For a debugger or the simulator to read.
volatile struct {
    uint32_t reason, site;
} stop_record;

// Only the program has failed, so the servo loop brings the axes to rest. The scan stays where it
// is, because the ticks are now polled.
static void stop_axes(void) {
    while (axes_halt()) {
        while (!(SCB->ICSR & SCB_ICSR_PENDSTSET)) {
        }
        SCB->ICSR = SCB_ICSR_PENDSTCLR;
        watchdog_feed();
        if (axes_tick(false))
            return;
    }
}

// The watchdog cannot be switched off. The simulator stops here, so it is never inlined.
__attribute__((noinline)) void stop_idle(void) { watchdog_feed(); }

void stop(enum stop_reason reason, uint32_t site) {
    interrupts_off();
    bool first = stop_record.reason == STOP_NONE; // a fault on the way down does not hide it
    bool controlled = first && (reason == STOP_PLC_FAULT || reason == STOP_SCAN_OVERRUN);
    if (!controlled)
        pins_all_off(); // at once, because it trusts nothing in RAM
    if (first) {
        stop_record.reason = reason;
        stop_record.site = site;
        if (reason == STOP_SCAN_OVERRUN)
            SCB->ICSR = SCB_ICSR_PENDSTSET; // the tick that found it has yet to serve the axes
        if (controlled)
            stop_axes();
        pins_all_off();
        plc_stop();
    }
    SYSTICK->CTRL = 0;
    for (;;)
        stop_idle();
}
