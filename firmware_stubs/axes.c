// One servo tick: from the axes' pins and timers, through the motion library, and back.
#include "firmware.h"

enum { SETTLED_TICKS = 5 }; // as in servo.st

uint32_t axes_tick(bool exchange) {
    pulses_send_steps(); // first, so that each train has the same time before the next
    timers_read_encoders();
    pins_read(axis_inputs, axis_inputs_end);
    uint32_t site = plc_servo();
    if (exchange && !site)
        site = plc_exchange();
    if (!site) {
        pulses_write_duties();
        pins_write(axis_outputs, axis_outputs_end);
    }
    return site;
}

// Asks every axis to stop and switch off. Returns whether any drive is still on.
bool axes_halt(void) {
    bool driving = false;
    FOR_EACH(axis, axes) {
        *axis->halt = true;
        driving |= *axis->enable;
    }
    return driving;
}

// Whether the servo loop would only go on doing the same, so that the axes can do without it.
bool axes_at_rest(void) {
    FOR_EACH(axis, axes) {
        bool steady = !*axis->duty || *axis->ticks_still >= *axis->ticks_until_stuck;
        if (*axis->enable && (*axis->ticks_in_position < SETTLED_TICKS || !steady))
            return false;
    }
    return true;
}
