// What each file of the firmware offers the others. A name starts with its file's.
#pragma once
#include <stdbool.h>

#include "tables.h"

enum { TICK_PRIORITY = 0x80 }; // below the serial port's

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
    STOP_COMMAND,
    STOP_ABANDONED,
    STOP_ANALOG,
};
_Noreturn void stop(enum stop_reason reason, uint32_t site);

// What the host is told: Status in plcc/link/status.py.
extern volatile struct status {
    uint32_t reason, site, build, most_cycles;
    uint64_t scans, total_cycles;
    bool safe, paused, crystal_dead, unsaved, flash_failed, greeted;
    uint8_t forces;
} status;

// The checksum of an image or of retained values. plcc/backend/firmware/image.py has it too.
enum { CHECKSUM_START = 0x706C6363 };
INLINE uint32_t checksum_add(uint32_t sum, uint32_t word) {
    sum = (sum ^ word) * 0x9E3779B1u;
    return sum << 13 | sum >> 19;
}

// What the firmware asks of its next start. It outlasts a reset, at the bottom of RAM.
enum wish { WISH_NONE, WISH_BOOTLOADER = 0x0B0071AD, WISH_PAUSED = 0x7A05ED5C };
#define WISH (*(volatile uint32_t *)0x20000000)
_Noreturn void startup_again(enum wish wish);

void clock_start(void);
uint32_t clock_mhz(void);
void clock_enable(const void *peripheral);

enum pin_mode { PIN_PULL_DOWN, PIN_PULL_UP, PIN_OUTPUT_LOW, PIN_PERIPHERAL, PIN_ANALOG };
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
bool axes_at_rest(void);

void analog_start(void);
void analog_read(void);

void watchdog_check(void);
void watchdog_start(void);
void watchdog_relax(void);
INLINE void watchdog_feed(void) { IWDG->KR = 0xAAAA; }

_Noreturn void scan_forever(void);
void scan_start_ticks(void);
void scan_tick(void);
INLINE uint64_t scan_period_us(void) {
    return (uint64_t)settings.period_us_high << 32 | settings.period_us_low;
}
void scan_pause_at(uint32_t scans);
void scan_lose_ticks(uint32_t ticks);
extern volatile uint32_t scan_stolen_cycles; // by interrupts

enum { MAX_FRAME = 256 };
void serial_start(void);
void serial_interrupt(void);
void serial_serve(void);
bool serial_is_idle(void);

// A request and its reply start at the function code, and have no CRC. Each returns the length of
// the reply, or an exception's code, negated.
enum exception { BAD_FUNCTION = -1, BAD_ADDRESS = -2, BAD_VALUE = -3, BAD_STATE = -4 };
enum { ONLINE_FUNCTION = 65 };
int32_t modbus_answer(const uint8_t *request, uint8_t *reply);
int32_t online_answer(const uint8_t *request, uint8_t *reply);
void online_obey(void); // restarts the chip, if the request just answered asked for that
extern volatile bool online_stop_asked;
extern volatile uint32_t online_silent_us;

bool forces_set(struct span span, const uint8_t *value, bool pressed);
void forces_lapse(void);
void forces_release(struct span span);
void forces_apply(void);
uint32_t forces_list(uint8_t *spans);

void flash_write(const uint16_t *place, uint16_t value);
void flash_erase(const void *page);

void retain_restore(void);
void retain_start(void);
void retain_after_scan(void);
bool retain_serve(void); // returns whether it has to be called again soon
void retain_flush(bool between_scans);

void ration_start(void);
void ration_note_change(uint32_t variable);
void ration_earn(void);
bool ration_take(uint32_t words); // returns whether they may be written now

void bytes_copy(void *to, const void *from, uint32_t size);
