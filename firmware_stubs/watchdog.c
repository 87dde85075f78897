// The independent watchdog. If the tick stops coming it resets the chip, which frees every pin.
#include "firmware.h"

enum { START = 0xCCCC, UNLOCK = 0x5555, DIVIDE_BY_16 = 2 };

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
