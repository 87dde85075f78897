// PWM and step pulses. At the end of each period, DMA gives the timer what the next one needs.
#include "firmware.h"

enum { HIGH_BELOW_COMPARE = 6, LOW_BELOW_COMPARE = 7, BYTES = 0, HALFWORDS = 1, WORDS = 2 };
enum { FIRST_COMPARE = __builtin_offsetof(struct timer, CCR1) / sizeof(uint32_t) };
enum { TO_TIMER = DMA_CCR1_DIR | DMA_CCR1_MINC | DMA_CCR1_PSIZE(WORDS) | DMA_CCR1_EN };

// What a timer's CR1 is given for each pulse of a train, which uses the tail of this. So it stops
// by itself after the last pulse, whatever the processor is doing.
// It is in RAM, because DMA would have to wait while flash is being written.
uint8_t pulses_script[MAX_STEPS + 1] = {
    [0 ... MAX_STEPS - 2] = TIM_CR1_CEN,
    [MAX_STEPS - 1] = TIM_CR1_CEN | TIM_CR1_OPM,
    [MAX_STEPS] = 0,
};

static void prepare(const struct output *output, uint32_t mode, uint32_t compare) {
    struct timer *timer = output->timer;
    clock_enable(timer);
    clock_enable(output->dma);
    *timers_channel_value(timer, output->channel) = compare;
    timers_start_channel(timer, output->channel, mode);
    if (timer == TIM1 || timer == TIM8)
        timer->BDTR = TIM_BDTR_MOE;
}

// Each period takes all four compare values from the next row of the timer's pattern.
static void prepare_pwm(const struct pwm *pwm) {
    struct timer *timer = pwm->output.timer;
    struct dma_channel *dma = pwm->output.dma;
    prepare(&pwm->output, TIM_CCMR1_OC1M(HIGH_BELOW_COMPARE) | TIM_CCMR1_OC1PE, 0);
    timer->ARR = settings.pwm_period - 1;
    timer->EGR = TIM_EGR_UG;
    timer->DCR = TIM_DCR_DBA(FIRST_COMPARE) | TIM_DCR_DBL(CHANNELS - 1);
    dma->CPAR = (uint32_t)&timer->DMAR;
    dma->CMAR = (uint32_t)pwm->pattern;
    dma->CNDTR = PERIODS_PER_TICK * CHANNELS;
    dma->CCR = TO_TIMER | DMA_CCR1_MSIZE(HALFWORDS) | DMA_CCR1_CIRC;
}

static void connect(const struct output *output) {
    output->timer->DIER = TIM_DIER_UDE;
    pins_configure(output->pin, PIN_PERIPHERAL);
}

void pulses_start(void) {
    FOR_EACH(pwm, pwms) prepare_pwm(pwm); // all of them, before a shared timer runs
    FOR_EACH(pwm, pwms) {
        connect(&pwm->output);
        pwm->output.timer->CR1 = TIM_CR1_CEN;
    }
    FOR_EACH(stepper, steppers) {
        prepare(&stepper->output, TIM_CCMR1_OC1M(LOW_BELOW_COMPARE), UINT16_MAX);
        stepper->output.dma->CPAR = (uint32_t)&stepper->output.timer->CR1;
        connect(&stepper->output);
    }
}

// A duty is for a whole tick. What rounding takes from one period goes to the next.
void pulses_write_duties(void) {
    FOR_EACH(pwm, pwms) {
        uint32_t duty = *pwm->duty, owed = 0;
        volatile uint16_t *high = &pwm->pattern[0][pwm->output.channel];
        for (uint32_t period = 0; period < PERIODS_PER_TICK; period++, high += CHANNELS) {
            owed += duty;
            *high = (uint16_t)(owed / PERIODS_PER_TICK);
            owed %= PERIODS_PER_TICK;
        }
    }
}

// Spreads the pulses over the tick. Each is low first, which is the direction's set-up time.
static void send_train(const struct stepper *stepper, uint32_t pulses) {
    struct timer *timer = stepper->output.timer;
    struct dma_channel *dma = stepper->output.dma;
    uint32_t period = settings.train_cycles / pulses;
    period = period < UINT16_MAX ? period : UINT16_MAX;
    timer->ARR = period - 1;
    *timers_channel_value(timer, stepper->output.channel) = period / 2;
    const uint8_t *script = stepper->script + MAX_STEPS - pulses;
    dma->CCR = 0;
    dma->CMAR = (uint32_t)(script + 1);
    dma->CNDTR = pulses;
    dma->CCR = TO_TIMER | DMA_CCR1_MSIZE(BYTES);
    timer->CR1 = *script;
}

// After a late tick the last train may still be running. The steps then stay owed.
void pulses_send_steps(void) {
    FOR_EACH(stepper, steppers) {
        int32_t steps = *stepper->steps;
        if (!steps || stepper->output.timer->CR1 & TIM_CR1_CEN)
            continue;
        *stepper->steps = 0;
        *stepper->direction.cell = steps < 0;
        pins_set(stepper->direction.pin, steps < 0);
        send_train(stepper, (uint32_t)(steps < 0 ? -steps : steps));
    }
}
