// The independent watchdog. If the tick stops coming it resets the chip, which frees every pin.
#include "firmware.h"

enum { START = 0xCCCC, UNLOCK = 0x5555, DIVIDE_BY_16 = 2, MOST_COUNTS = 4096 };
enum { FEEDS_PER_MHZ = 64 }; // they outlast the 5 beats at 30 kHz that a new count takes to arrive

// A machine whose firmware has hung must not start again by itself.
void watchdog_check(void) {
    if (RCC->CSR & RCC_CSR_IWDGRSTF) {
        RCC->CSR |= RCC_CSR_RMVF;
        stop(STOP_WATCHDOG, 0);
    }
}

void watchdog_start(void) {
    IWDG->KR = START;
    IWDG->KR = UNLOCK;
    IWDG->PR = DIVIDE_BY_16;
    IWDG->RLR = settings.watchdog_counts - 1;
    watchdog_feed();
}

// To over a second, once the outputs are off and there is slow work to do.
void watchdog_relax(void) {
    IWDG->KR = UNLOCK;
    IWDG->RLR = MOST_COUNTS - 1;
    for (uint32_t feeds = FEEDS_PER_MHZ * clock_mhz(); feeds; feeds--)
        watchdog_feed();
}
