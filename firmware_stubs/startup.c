// The vector table, and the way from reset to the scan loop.
#include "firmware.h"

extern uint32_t stack_top[], data_image[], data_start[], data_end[], bss_end[];

void startup_reset(void);

// The stack may be what failed, so these take a fresh one before they touch it.
#define STOP_ON_FRESH_STACK(reason)                                                                \
    __asm__ volatile("ldr r0, =stack_top; mov sp, r0; movs r0, %0; movs r1, #0; b stop"            \
                     :                                                                             \
                     : "i"(reason))

__attribute__((naked)) static void on_cpu_fault(void) { STOP_ON_FRESH_STACK(STOP_CPU_FAULT); }

// The clock security system is the only source of the non-maskable interrupt.
__attribute__((naked)) static void on_crystal_lost(void) { STOP_ON_FRESH_STACK(STOP_CLOCK); }

// The serial port's is the only peripheral interrupt that is enabled.
__attribute__((section(".vectors"), used)) static const void *const vectors[] = {
    [0] = stack_top,
    [1] = startup_reset,
    [2] = on_crystal_lost,
    [3 ... 14] = on_cpu_fault,
    [15] = scan_tick,
    [16 + USART1_IRQ] = serial_interrupt,
};

// The simulator lets a test write variables when it arrives here, so it is never inlined.
__attribute__((noinline)) _Noreturn void startup_memory_ready(void) {
    pins_start();
    clock_start();
    serial_start();
    watchdog_check();
    if (status.crystal_dead && ANY(axes)) // the servo loop needs the whole speed
        stop(STOP_CLOCK, 0);
    retain_start();
    analog_start();
    watchdog_start();
    timers_start();
    pulses_start();
    scan_forever();
}

void startup_reset(void) {
    SCB->VTOR = (uint32_t)vectors; // a bootloader that jumps here leaves its own table in place
    uint32_t *word = data_start;
    for (const uint32_t *initial = data_image; word < data_end;)
        *word++ = *initial++;
    while (word < bss_end)
        *word++ = 0;
    status.build = settings.build;
    status.paused = WISH == WISH_PAUSED;
    WISH = WISH_NONE;
    retain_restore();
    startup_memory_ready();
}

void startup_again(enum wish wish) {
    WISH = wish;
    finish_writes();
    SCB->AIRCR = SCB_AIRCR_RESET;
    for (;;)
        finish_writes();
}
