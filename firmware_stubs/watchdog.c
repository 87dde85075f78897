// The independent watchdog. If the tick stops coming it resets the chip, which frees every pin.
#include "firmware.h"

enum { START = 0xCCCC, UNLOCK = 0x5555, FEED = 0xAAAA, DIVIDE_BY_16 = 2 };

void watchdog_start(void) {
    // A machine whose firmware has hung must not start again by itself.
    if (RCC->CSR & RCC_CSR_IWDGRSTF) {
        RCC->CSR |= RCC_CSR_RMVF;
        stop(STOP_WATCHDOG, 0);
    }
    IWDG->KR = START;
    IWDG->KR = UNLOCK;
    IWDG->PR = DIVIDE_BY_16;
    IWDG->RLR = settings.watchdog_counts - 1;
    watchdog_feed();
}

void watchdog_feed(void) { IWDG->KR = FEED; }
