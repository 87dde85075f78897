// Writes and erases flash. Meanwhile nothing can be fetched from it.
#include "firmware.h"

enum { KEY1 = 0x45670123, KEY2 = 0xCDEF89AB };

static void unlock(uint32_t operation) {
    if (FLASH->CR & FLASH_CR_LOCK) { // a second unlocking would be a bus fault
        FLASH->KEYR = KEY1;
        FLASH->KEYR = KEY2;
    }
    FLASH->CR = operation;
}

// Takes up to 70 us. The caller checks the outcome by reading.
void flash_write(const uint16_t *place, uint16_t value) {
    unlock(FLASH_CR_PG);
    *(volatile uint16_t *)place = value;
    finish_writes();
    while (FLASH->SR & FLASH_SR_BSY) {
    }
    FLASH->CR = FLASH_CR_LOCK;
}

// Runs from RAM, to feed the watchdog. Returns how many ticks have passed.
__attribute__((section(".in_ram"), noinline)) static uint32_t erase_in_ram(void) {
    uint32_t ticks = 0;
    FLASH->CR = FLASH_CR_PER | FLASH_CR_STRT;
    (void)FLASH->CR; // BSY rises a cycle late
    do {
        watchdog_feed();
        if (SCB->ICSR & SCB_ICSR_PENDSTSET) {
            SCB->ICSR = SCB_ICSR_PENDSTCLR;
            ticks++;
        }
    } while (FLASH->SR & FLASH_SR_BSY);
    return ticks;
}

// Takes up to 40 ms, and is called with interrupts off.
void flash_erase(const void *page) {
    uint32_t (*volatile far_away)(void) = erase_in_ram;
    unlock(FLASH_CR_PER);
    FLASH->AR = (uint32_t)page;
    scan_lose_ticks(far_away());
    FLASH->CR = FLASH_CR_LOCK;
}
