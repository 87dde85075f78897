// What the link step supplies: the compiled program, and tables that describe the machine.
// plcc/backend/firmware/tables.py writes the tables. Every member is one 32-bit word.
#pragma once
#include "stm32f1.h"

// Each returns 0, or the site of a fault.
uint32_t plc_scan(void), plc_servo(void), plc_exchange(void), plc_stop(void);

extern const struct settings {
    uint32_t clock_mhz;
    uint32_t crystal_mhz;
    uint32_t tick_us;
    uint32_t period_us_low, period_us_high;
    uint32_t pwm_period;
} settings;

struct pin {
    struct gpio *port;
    uint32_t number;
};

// A pin and the BOOL that it reads into or is written from.
struct wire {
    struct pin pin;
    uint8_t *cell;
};

struct pwm {
    struct timer *timer;
    uint32_t channel; // from 0
    struct pin pin;
    uint16_t *duty;
};

struct encoder {
    struct timer *timer;
    uint16_t *count;
};

// An index or probe input, whose rising edge makes an encoder's timer note its count.
struct capture {
    struct timer *timer;
    uint32_t channel; // from 0
    uint16_t *count;
    uint8_t *seen;
};

#define TABLE(type, name) extern const struct type name[], name##_end[]
#define FOR_EACH(row, name) for (__auto_type row = name; row < name##_end; row++)

TABLE(wire, scan_inputs);
TABLE(wire, scan_outputs);
TABLE(wire, axis_inputs);
TABLE(wire, axis_outputs);
TABLE(pwm, pwms);
TABLE(encoder, encoders);
TABLE(capture, captures);
TABLE(pin, pull_ups);
