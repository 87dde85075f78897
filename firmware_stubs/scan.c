// The tick, which runs the servo loop and releases scans, and the loop that runs them.
#include "firmware.h"

// How long the host may be silent while it presses a button, or holds the outputs in a pause.
enum { PRESS_US = 1000000, PAUSE_US = 10000000 };
enum { MAX_LOST_US = 100000 };

volatile uint32_t scan_stolen_cycles;
static volatile bool scan_due;     // from a scan's release until its outputs are written
static volatile bool serving;      // the serial port or the flash, which may hold a scan up
static volatile bool began_late;   // and so may end after the next is due, which is then left out
static volatile uint32_t lost_us;  // which the PLC's clock has yet to be told of
static volatile uint32_t pause_at; // scans
static uint64_t us_since_release;

static void stop_on_fault(enum stop_reason reason, uint32_t site) {
    if (site)
        stop(reason, site);
}

static bool release_scan(void) {
    us_since_release += settings.tick_us;
    bool time_is_up = us_since_release >= scan_period_us();
    if (scan_due && (time_is_up ? !began_late || lost_us > MAX_LOST_US
                                : us_since_release >= settings.max_scan_us))
        stop(STOP_SCAN_OVERRUN, 0);
    if (!time_is_up)
        return false;
    us_since_release -= scan_period_us();
    began_late = serving || !DWT->CYCCNT; // QEMU counts no cycles, and its ticks come in bursts
    if (scan_due) {
        lost_us += settings.period_us_low;
        return false;
    }
    return scan_due = !status.paused || (int32_t)(pause_at - (uint32_t)status.scans) > 0;
}

void scan_tick(void) {
    uint32_t stolen = scan_stolen_cycles - DWT->CYCCNT;
    bool released = release_scan();
    watchdog_feed();
    stop_on_fault(STOP_SERVO_FAULT, axes_tick(released));
    if (SCB->ICSR & SCB_ICSR_PENDSTSET && ANY(axes))
        stop(STOP_TICK_OVERRUN, 0);
    if (online_silent_us < PAUSE_US)
        online_silent_us += settings.tick_us;
    scan_stolen_cycles = stolen + DWT->CYCCNT;
}

void scan_pause_at(uint32_t scans) {
    pause_at = scans;
    status.paused = true;
}

void scan_lose_ticks(uint32_t ticks) { lost_us += ticks * settings.tick_us; }

// The simulator stops at these two, so they are never inlined.
__attribute__((noinline)) void scan_start_ticks(void) {
    SCB->SHPR3 = SCB_SHPR3_SYSTICK(TICK_PRIORITY);
    SYSTICK->LOAD = settings.tick_us * clock_mhz() - 1;
    SYSTICK->VAL = 0;
    SYSTICK->CTRL = SYSTICK_CTRL_CLKSOURCE | SYSTICK_CTRL_TICKINT | SYSTICK_CTRL_ENABLE;
}

INLINE uint32_t own_cycles(void) {
    interrupts_off();
    uint32_t cycles = DWT->CYCCNT - scan_stolen_cycles;
    interrupts_on();
    return cycles;
}

__attribute__((noinline)) void scan_once(void) {
    pins_read(scan_inputs, scan_inputs_end);
    analog_read();
    forces_apply();
    uint32_t start = own_cycles(), site = plc_scan(), cycles = own_cycles() - start;
    stop_on_fault(STOP_PLC_FAULT, site);
    forces_apply();
    pins_write(scan_outputs, scan_outputs_end);
    status.total_cycles += cycles;
    status.most_cycles = cycles > status.most_cycles ? cycles : status.most_cycles;
    status.scans++;
    serving = true;
    scan_due = false;
}

static void catch_up(void) {
    interrupts_off();
    if (settings.clock && !status.paused)
        *settings.clock += lost_us;
    lost_us = 0;
    interrupts_on();
}

// A tick between the test and the sleep would be slept through, were interrupts on.
static void serve_until_due(void) {
    do {
        serving = true;
        serial_serve();
        bool busy = retain_serve();
        serving = false;
        if (online_stop_asked)
            stop(STOP_COMMAND, 0);
        if (status.paused && online_silent_us >= PAUSE_US)
            stop(STOP_ABANDONED, 0);
        if (online_silent_us >= PRESS_US)
            forces_lapse();
        interrupts_off();
        if (!scan_due && !busy && serial_is_idle())
            wait_for_interrupt();
        interrupts_on();
    } while (!scan_due);
    if (lost_us)
        catch_up();
}

void scan_forever(void) {
    DEMCR |= DEMCR_TRCENA;
    DWT->CTRL |= DWT_CTRL_CYCCNTENA;
    stop_on_fault(STOP_SERVO_FAULT, axes_tick(true));
    scan_due = !status.paused;
    scan_start_ticks();
    for (;;) {
        if (scan_due) {
            scan_once();
            retain_after_scan();
        }
        serve_until_due();
    }
}
