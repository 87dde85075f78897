// Reads the analogue inputs, one conversion each, before a scan.
#include "firmware.h"

enum { DIVIDE_BY_6 = 2, BY_SOFTWARE = 7, SAMPLE_28_CYCLES = 3, SAMPLE_BITS = 3 };
enum { ON = ADC_CR2_ADON | ADC_CR2_EXTTRIG | ADC_CR2_EXTSEL(BY_SOFTWARE) };
enum { MAX_POLLS = 100 }; // a conversion takes 246 of the core's cycles, and a poll at least 5
enum { SETTLING_POLLS = 1000 }; // longer than it takes to power up, or to calibrate

static void settle(void) {
    for (uint32_t polls = 0; polls < SETTLING_POLLS; polls++)
        (void)ADC1->SR;
}

void analog_start(void) {
    if (!ANY(analog_inputs))
        return;
    RCC->CFGR |= RCC_CFGR_ADCPRE(DIVIDE_BY_6);
    clock_enable(ADC1);
    FOR_EACH(input, analog_inputs) {
        pins_configure(input->pin, PIN_ANALOG);
        volatile uint32_t *times = input->channel < 10 ? &ADC1->SMPR2 : &ADC1->SMPR1;
        *times |= SAMPLE_28_CYCLES << input->channel % 10 * SAMPLE_BITS;
    }
    ADC1->CR2 = ON;
    settle();
    ADC1->CR2 = ON | ADC_CR2_CAL;
    settle();
}

void analog_read(void) {
    FOR_EACH(input, analog_inputs) {
        ADC1->SQR3 = input->channel;
        ADC1->CR2 = ON | ADC_CR2_SWSTART;
        for (uint32_t polls = 0; !(ADC1->SR & ADC_SR_EOC); polls++)
            if (polls == MAX_POLLS)
                stop(STOP_ANALOG, 0);
        *input->cell = (uint16_t)ADC1->DR;
    }
}
