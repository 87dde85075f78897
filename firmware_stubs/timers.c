// Quadrature counters that capture their count at an index or probe pulse.
#include "firmware.h"

enum { OWN_PIN = 1, EIGHT_SAMPLES = 3, COUNT_EVERY_EDGE = 3 };
enum { CHANNEL_INPUT = TIM_CCMR1_CC1S(OWN_PIN) | TIM_CCMR1_IC1F(EIGHT_SAMPLES) };

static void set_mode(struct timer *timer, uint32_t channel, uint32_t mode) {
    volatile uint32_t *modes = channel < 2 ? &timer->CCMR1 : &timer->CCMR2;
    *modes |= mode << channel % 2 * 8;
}

// Turns on the channel's output, or its capture.
void timers_start_channel(struct timer *timer, uint32_t channel, uint32_t mode) {
    set_mode(timer, channel, mode);
    timer->CCER |= TIM_CCER_CC1E << channel * 4;
}

static void start_encoder(const struct encoder *encoder) {
    struct timer *timer = encoder->timer;
    clock_enable(timer);
    timer->ARR = UINT16_MAX;
    set_mode(timer, 0, CHANNEL_INPUT);
    set_mode(timer, 1, CHANNEL_INPUT);
    timer->SMCR = TIM_SMCR_SMS(COUNT_EVERY_EDGE);
    timer->CR1 = TIM_CR1_CEN;
}

void timers_start(void) {
    FOR_EACH(encoder, encoders) start_encoder(encoder);
    FOR_EACH(capture, captures)
        timers_start_channel(capture->timer, capture->channel, CHANNEL_INPUT);
}

void timers_read_encoders(void) {
    FOR_EACH(capture, captures) {
        bool seen = capture->timer->SR & TIM_SR_CC1IF << capture->channel;
        if (seen) // reading the capture clears its flag
            *capture->count = (uint16_t)*timers_channel_value(capture->timer, capture->channel);
        *capture->seen = seen;
    }
    FOR_EACH(encoder, encoders) *encoder->count = (uint16_t)encoder->timer->CNT;
}
