// The one path to safe outputs. Only a reset leaves it.
#include "firmware.h"

// For a debugger or the simulator to read.
volatile struct {
    uint32_t reason, site;
} stop_record;

void stop(enum stop_reason reason, uint32_t site) {
    interrupts_off();
    pins_all_off(); // first, because it trusts nothing in RAM
    SYSTICK->CTRL = 0;
    SCB->ICSR = SCB_ICSR_PENDSTCLR;
    if (stop_record.reason == STOP_NONE) { // a fault on the way down does not hide the first
        stop_record.reason = reason;
        stop_record.site = site;
        plc_stop();
    }
    for (;;)
        wait_for_interrupt();
}
