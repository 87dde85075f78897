// The system clock: the speed that the PLC was built for, or else the internal oscillator.
#include "firmware.h"

enum { SOURCE_INTERNAL, SOURCE_CRYSTAL, SOURCE_PLL, SOURCE_MASK, HALF_SPEED };
enum { INTERNAL_MHZ = 8, MHZ_PER_WAIT_STATE = 24, APB1_MAX_MHZ = 36 };
enum { MAX_POLLS = 200000 }; // over 100 ms on the internal oscillator
enum { APB1 = 0x40000000, APB2 = 0x40010000, AHB = 0x40020000, PERIPHERAL_SIZE = 0x400 };

static bool wait_for(volatile uint32_t *flags, uint32_t mask, uint32_t wanted) {
    for (uint32_t polls = 0; polls < MAX_POLLS; polls++)
        if ((*flags & mask) == wanted)
            return true;
    return false;
}

static bool switch_to(uint32_t source) {
    RCC->CFGR = (RCC->CFGR & ~RCC_CFGR_SW(SOURCE_MASK)) | RCC_CFGR_SW(source);
    return wait_for(&RCC->CFGR, RCC_CFGR_SWS(SOURCE_MASK), RCC_CFGR_SWS(source));
}

// A PLL that a bootloader or debugger left running would ignore new settings.
static bool use_internal(void) {
    RCC->CR |= RCC_CR_HSION;
    switch_to(SOURCE_INTERNAL);
    RCC->CR &= ~RCC_CR_PLLON;
    bool free = wait_for(&RCC->CR, RCC_CR_PLLRDY, 0);
    RCC->CFGR = 0;
    return free;
}

static bool use_crystal(void) {
    uint32_t mhz = settings.clock_mhz, multiplier = mhz / settings.crystal_mhz;

    RCC->CR |= RCC_CR_HSEON;
    if (!wait_for(&RCC->CR, RCC_CR_HSERDY, RCC_CR_HSERDY))
        return false;
    RCC->CR |= RCC_CR_CSSON;
    if (multiplier == 1)
        return switch_to(SOURCE_CRYSTAL);

    // Timers on a halved bus get twice its clock, so every timer counts at the core's speed.
    RCC->CFGR = RCC_CFGR_PLLSRC | RCC_CFGR_PLLMUL(multiplier - 2) |
                RCC_CFGR_PPRE1(mhz > APB1_MAX_MHZ ? HALF_SPEED : 0);
    uint32_t wait_states = (mhz - 1) / MHZ_PER_WAIT_STATE;
    if (wait_states)
        FLASH->ACR = FLASH_ACR_PRFTBE | FLASH_ACR_LATENCY(wait_states);
    RCC->CR |= RCC_CR_PLLON;
    return wait_for(&RCC->CR, RCC_CR_PLLRDY, RCC_CR_PLLRDY) && switch_to(SOURCE_PLL);
}

void clock_start(void) {
    status.crystal_dead = !(use_internal() && use_crystal());
    if (status.crystal_dead)
        use_internal();
}

uint32_t clock_mhz(void) { return status.crystal_dead ? INTERNAL_MHZ : settings.clock_mhz; }

// A peripheral's enable bit is its position on its bus.
void clock_enable(const void *peripheral) {
    uint32_t address = (uint32_t)peripheral;
    uint32_t bus = address >= AHB ? AHB : address >= APB2 ? APB2 : APB1;
    volatile uint32_t *enables =
        bus == AHB ? &RCC->AHBENR : bus == APB2 ? &RCC->APB2ENR : &RCC->APB1ENR;
    *enables |= 1u << (address - bus) / PERIPHERAL_SIZE;
    (void)*enables; // the write lands before the peripheral is touched
}
