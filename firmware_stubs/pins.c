// Moves levels between pins and PLC memory.
#include "firmware.h"

enum { SWD_WITHOUT_JTAG = 2 };

void pins_set(struct pin pin, bool high) {
    pin.port->BSRR = 1u << (pin.number + (high ? 0 : 16));
}

void pins_configure(struct pin pin, enum pin_mode mode) {
    static const uint8_t codes[] = {
        [PIN_PULL_DOWN] = 0x8,
        [PIN_PULL_UP] = 0x8,
        [PIN_OUTPUT_LOW] = 0x2, // push-pull, with the slowest edges
        [PIN_PERIPHERAL] = 0xA, // the same, driven by a peripheral
        [PIN_ANALOG] = 0x0,
    };
    clock_enable(pin.port);
    pins_set(pin, mode == PIN_PULL_UP); // on an input, the output bit chooses the pull
    volatile uint32_t *modes = pin.number < 8 ? &pin.port->CRL : &pin.port->CRH;
    uint32_t shift = pin.number % 8 * 4;
    *modes = (*modes & ~(0xFu << shift)) | (uint32_t)codes[mode] << shift;
}

// Sets each pin's mode afresh, so it works at any moment and whatever a timer is doing.
void pins_all_off(void) {
    FOR_EACH(wire, axis_outputs) pins_configure(wire->pin, PIN_OUTPUT_LOW);
    FOR_EACH(pwm, pwms) pins_configure(pwm->output.pin, PIN_OUTPUT_LOW);
    FOR_EACH(stepper, steppers) pins_configure(stepper->output.pin, PIN_OUTPUT_LOW);
    FOR_EACH(wire, scan_outputs) pins_configure(wire->pin, PIN_OUTPUT_LOW);
}

void pins_start(void) {
    pins_all_off();
    clock_enable(AFIO);
    AFIO->MAPR = AFIO_MAPR_SWJ_CFG(SWD_WITHOUT_JTAG); // frees PA15, PB3 and PB4
    // Pulled down, so that a cut wire reads FALSE.
    FOR_EACH(wire, scan_inputs) pins_configure(wire->pin, PIN_PULL_DOWN);
    FOR_EACH(wire, axis_inputs) pins_configure(wire->pin, PIN_PULL_DOWN);
    // For open collectors, and so that a cut wire reads as a drive's alarm.
    FOR_EACH(pin, pull_ups) pins_configure(*pin, PIN_PULL_UP);
}

void pins_read(const struct wire *wire, const struct wire *end) {
    for (; wire < end; wire++)
        *wire->cell = wire->pin.port->IDR >> wire->pin.number & 1;
}

void pins_write(const struct wire *wire, const struct wire *end) {
    for (; wire < end; wire++)
        pins_set(wire->pin, *wire->cell);
}
