// The tick, which runs the servo loop and releases scans, and the loop that runs them.
#include "firmware.h"

static volatile bool scan_due; // from a scan's release until its outputs are written
static uint64_t us_since_release;

static void stop_on_fault(enum stop_reason reason, uint32_t site) {
    if (site)
        stop(reason, site);
}

void scan_tick(void) {
    uint64_t period_us = (uint64_t)settings.period_us_high << 32 | settings.period_us_low;
    us_since_release += settings.tick_us;
    bool release = us_since_release >= period_us;
    if (scan_due && (release || us_since_release >= settings.max_scan_us))
        stop(STOP_SCAN_OVERRUN, 0);
    if (release) {
        us_since_release -= period_us;
        scan_due = true;
    }
    watchdog_feed();
    stop_on_fault(STOP_SERVO_FAULT, axes_tick(release));
    if (SCB->ICSR & SCB_ICSR_PENDSTSET)
        stop(STOP_TICK_OVERRUN, 0);
}

// The simulator stops at these two, so they are never inlined.
__attribute__((noinline)) void scan_start_ticks(void) {
    SYSTICK->LOAD = settings.tick_us * settings.clock_mhz - 1;
    SYSTICK->VAL = 0;
    SYSTICK->CTRL = SYSTICK_CTRL_CLKSOURCE | SYSTICK_CTRL_TICKINT | SYSTICK_CTRL_ENABLE;
}

__attribute__((noinline)) void scan_once(void) {
    pins_read(scan_inputs, scan_inputs_end);
    stop_on_fault(STOP_PLC_FAULT, plc_scan());
    pins_write(scan_outputs, scan_outputs_end);
    scan_due = false;
}

// A tick between the test and the sleep would be slept through, were interrupts on.
static void sleep_until_due(void) {
    while (!scan_due) {
        interrupts_off();
        if (!scan_due)
            wait_for_interrupt();
        interrupts_on();
    }
}

void scan_forever(void) {
    stop_on_fault(STOP_SERVO_FAULT, axes_tick(true));
    scan_due = true;
    scan_start_ticks();
    for (;;) {
        scan_once();
        sleep_until_due();
    }
}
