// The system clock. The PLC runs at the speed that it was built for, or not at all.
#include "firmware.h"

enum { SOURCE_CRYSTAL = 1, SOURCE_PLL = 2, SOURCE_MASK = 3, HALF_SPEED = 4 };
enum { MHZ_PER_WAIT_STATE = 24, APB1_MAX_MHZ = 36 };
enum { MAX_POLLS = 200000 }; // over 100 ms on the internal 8 MHz oscillator
enum { APB1 = 0x40000000, APB2 = 0x40010000, AHB = 0x40020000, PERIPHERAL_SIZE = 0x400 };

static void wait_for(volatile uint32_t *status, uint32_t mask, uint32_t wanted) {
    for (uint32_t polls = 0; (*status & mask) != wanted; polls++)
        if (polls == MAX_POLLS)
            stop(STOP_CLOCK, 0);
}

static void switch_to(uint32_t source) {
    RCC->CFGR |= RCC_CFGR_SW(source);
    wait_for(&RCC->CFGR, RCC_CFGR_SWS(SOURCE_MASK), RCC_CFGR_SWS(source));
}

// Read back, because a PLL that a bootloader or debugger left running ignores new settings.
static void configure(uint32_t value) {
    RCC->CFGR = value;
    wait_for(&RCC->CFGR, UINT32_MAX, value);
}

void clock_start(void) {
    uint32_t mhz = settings.clock_mhz, multiplier = mhz / settings.crystal_mhz;

    RCC->CR |= RCC_CR_HSEON;
    wait_for(&RCC->CR, RCC_CR_HSERDY, RCC_CR_HSERDY);
    RCC->CR |= RCC_CR_CSSON;
    if (multiplier == 1) {
        configure(0);
        switch_to(SOURCE_CRYSTAL);
        return;
    }

    // Timers on a halved bus get twice its clock, so every timer counts at the core's speed.
    configure(RCC_CFGR_PLLSRC | RCC_CFGR_PLLMUL(multiplier - 2) |
              RCC_CFGR_PPRE1(mhz > APB1_MAX_MHZ ? HALF_SPEED : 0));
    uint32_t wait_states = (mhz - 1) / MHZ_PER_WAIT_STATE;
    if (wait_states)
        FLASH->ACR = FLASH_ACR_PRFTBE | FLASH_ACR_LATENCY(wait_states);
    RCC->CR |= RCC_CR_PLLON;
    wait_for(&RCC->CR, RCC_CR_PLLRDY, RCC_CR_PLLRDY);
    switch_to(SOURCE_PLL);
}

// A peripheral's enable bit is its position on its bus.
void clock_enable(const void *peripheral) {
    uint32_t address = (uint32_t)peripheral;
    uint32_t bus = address >= AHB ? AHB : address >= APB2 ? APB2 : APB1;
    volatile uint32_t *enables =
        bus == AHB ? &RCC->AHBENR : bus == APB2 ? &RCC->APB2ENR : &RCC->APB1ENR;
    *enables |= 1u << (address - bus) / PERIPHERAL_SIZE;
    (void)*enables; // the write lands before the peripheral is touched
}
