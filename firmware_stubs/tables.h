// What the link step supplies: the compiled program, and tables that describe the machine.
// plcc/backend/firmware/tables.py writes the tables. They are made of 32-bit words.
#pragma once
#include "stm32f1.h"

// Each returns 0, or the site of a fault.
uint32_t plc_scan(void), plc_servo(void), plc_exchange(void), plc_stop(void);
extern uint8_t plc_memory[];

enum { CHANNELS = 4, PERIODS_PER_TICK = 20, MAX_STEPS = 500 };

extern const struct settings {
    uint32_t clock_mhz;
    uint32_t crystal_mhz;
    uint32_t tick_us;
    uint32_t period_us_low, period_us_high;
    uint32_t max_scan_us;
    uint32_t watchdog_counts;
    uint32_t pwm_period;
    uint32_t train_cycles; // over which a tick's steps are spread
    uint32_t build;
    uint32_t memory_size;
    uint64_t *clock; // the time that timers read, if there are any
    uint32_t unit, baud;
    uint32_t page_bytes;
    uint32_t bank_bytes; // of each of the two that hold retained values
    uint32_t save_word_ms, save_burst, save_reserve, save_most_words; // see store.py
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

struct axis {
    uint8_t *halt, *enable;
    uint32_t *duty, *ticks_in_position, *ticks_still, *ticks_until_stuck;
};

struct analog {
    struct pin pin;
    uint32_t channel;
    uint16_t *cell;
};

// Some bytes of PLC memory.
struct span {
    uint32_t offset : 17, size : 15;
};

// A retained variable. Its key stands for its name and type.
struct retained {
    uint32_t key;
    struct span span;
};

// What starts a bank of retained values.
extern const struct header {
    uint32_t format, record_words, count;
    struct retained variables[];
} retain_header;
extern uint32_t retain_record[]; // a sequence number, the values after some scan, a checksum
extern uint8_t ration_heat[];    // one for each retained variable

// Coils or registers with consecutive numbers, whose cells lie side by side.
struct run {
    uint16_t first, count;
    uint32_t offset : 24, cell_size : 4, table : 4;
};

// A pin that a timer drives, and the DMA channel that serves that timer.
struct output {
    struct timer *timer;
    uint32_t channel; // from 0
    struct pin pin;
    struct dma_channel *dma;
};

struct pwm {
    struct output output;
    uint16_t (*pattern)[CHANNELS]; // its timer's, with a row for each period of a tick
    uint32_t *duty;
};

struct stepper {
    struct output output;
    struct wire direction;
    const uint8_t *script; // pulses_script, which only a machine with steppers links
    int16_t *steps;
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
#define ANY(name) (&name[0] < &name##_end[0])

TABLE(wire, scan_inputs);
TABLE(wire, scan_outputs);
TABLE(wire, axis_inputs);
TABLE(wire, axis_outputs);
TABLE(pwm, pwms);
TABLE(stepper, steppers);
TABLE(axis, axes);
TABLE(encoder, encoders);
TABLE(capture, captures);
TABLE(pin, pull_ups);
TABLE(analog, analog_inputs);
TABLE(run, runs);
