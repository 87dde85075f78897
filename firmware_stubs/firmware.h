// What each file of the firmware offers the others. A name starts with its file's.
#pragma once
#include <stdbool.h>

#include "tables.h"

void clock_start(void);
void clock_enable(const void *peripheral);

enum pin_mode { PIN_PULL_DOWN, PIN_PULL_UP, PIN_OUTPUT_LOW, PIN_TIMER };
void pins_configure(struct pin pin, enum pin_mode mode);
void pins_set(struct pin pin, bool high);
void pins_start(void);
void pins_read(const struct wire *wire, const struct wire *end);
void pins_write(const struct wire *wire, const struct wire *end);
void pins_all_off(void);

void timers_start(void);
void timers_read_encoders(void);
void timers_start_channel(struct timer *timer, uint32_t channel, uint32_t mode);
static inline volatile uint32_t *timers_channel_value(struct timer *timer, uint32_t channel) {
    return &timer->CCR1 + channel;
}

void pulses_start(void);
void pulses_write_duties(void);
void pulses_send_steps(void);

uint32_t axes_tick(bool exchange); // returns 0, or the site of a fault
bool axes_halt(void);

void watchdog_start(void);
void watchdog_feed(void);

_Noreturn void scan_forever(void);
void scan_tick(void);

// The same numbers as StopReason in plcc/backend/firmware/image.py.
enum stop_reason {
    STOP_NONE,
    STOP_PLC_FAULT,
    STOP_SCAN_OVERRUN,
    STOP_TICK_OVERRUN,
    STOP_CPU_FAULT,
    STOP_CLOCK,
    STOP_SERVO_FAULT,
    STOP_WATCHDOG,
};
_Noreturn void stop(enum stop_reason reason, uint32_t site);
