// The STM32F1 and Cortex-M3 registers that the firmware uses, under ST's names.
#pragma once
#include <stdint.h>

struct rcc {
    volatile uint32_t CR, CFGR, CIR, APB2RSTR, APB1RSTR, AHBENR, APB2ENR, APB1ENR, BDCR, CSR;
};
#define RCC ((struct rcc *)0x40021000)
#define RCC_CR_HSION (1u << 0)
#define RCC_CR_HSEON (1u << 16)
#define RCC_CR_HSERDY (1u << 17)
#define RCC_CR_CSSON (1u << 19)
#define RCC_CR_PLLON (1u << 24)
#define RCC_CR_PLLRDY (1u << 25)
#define RCC_CFGR_SW(source) ((source) << 0)
#define RCC_CFGR_SWS(source) ((source) << 2)
#define RCC_CFGR_PPRE1(code) ((code) << 8)
#define RCC_CFGR_ADCPRE(code) ((code) << 14)
#define RCC_CFGR_PLLSRC (1u << 16)
#define RCC_CFGR_PLLMUL(code) ((code) << 18)
#define RCC_CSR_RMVF (1u << 24)
#define RCC_CSR_IWDGRSTF (1u << 29)

struct flash {
    volatile uint32_t ACR, KEYR, OPTKEYR, SR, CR, AR;
};
#define FLASH ((struct flash *)0x40022000)
#define FLASH_ACR_LATENCY(wait_states) ((wait_states) << 0)
#define FLASH_ACR_PRFTBE (1u << 4)
#define FLASH_SR_BSY (1u << 0)
#define FLASH_CR_PG (1u << 0)
#define FLASH_CR_PER (1u << 1)
#define FLASH_CR_STRT (1u << 6)
#define FLASH_CR_LOCK (1u << 7)

struct usart {
    volatile uint32_t SR, DR, BRR, CR1, CR2, CR3;
};
#define USART1 ((struct usart *)0x40013800)
#define USART_SR_FE (1u << 1)
#define USART_SR_ORE (1u << 3)
#define USART_SR_IDLE (1u << 4)
#define USART_SR_RXNE (1u << 5)
#define USART_SR_TC (1u << 6)
#define USART_SR_TXE (1u << 7)
#define USART_CR1_RE (1u << 2)
#define USART_CR1_TE (1u << 3)
#define USART_CR1_RXNEIE (1u << 5)
#define USART_CR1_TCIE (1u << 6)
#define USART_CR1_TXEIE (1u << 7)
#define USART_CR1_UE (1u << 13)
#define USART1_IRQ 37

struct adc {
    volatile uint32_t SR, CR1, CR2, SMPR1, SMPR2, JOFR1, JOFR2, JOFR3, JOFR4, HTR, LTR;
    volatile uint32_t SQR1, SQR2, SQR3, JSQR, JDR1, JDR2, JDR3, JDR4, DR;
};
#define ADC1 ((struct adc *)0x40012400)
#define ADC_SR_EOC (1u << 1)
#define ADC_CR2_ADON (1u << 0)
#define ADC_CR2_CAL (1u << 2)
#define ADC_CR2_EXTSEL(trigger) ((trigger) << 17)
#define ADC_CR2_EXTTRIG (1u << 20)
#define ADC_CR2_SWSTART (1u << 22)

struct afio {
    volatile uint32_t EVCR, MAPR;
};
#define AFIO ((struct afio *)0x40010000)
#define AFIO_MAPR_SWJ_CFG(code) ((code) << 24)

struct gpio {
    volatile uint32_t CRL, CRH, IDR, ODR, BSRR, BRR;
};
#define GPIOA ((struct gpio *)0x40010800)

struct timer {
    volatile uint32_t CR1, CR2, SMCR, DIER, SR, EGR, CCMR1, CCMR2, CCER, CNT, PSC, ARR, RCR;
    volatile uint32_t CCR1, CCR2, CCR3, CCR4, BDTR, DCR, DMAR;
};
#define TIM1 ((struct timer *)0x40012C00)
#define TIM8 ((struct timer *)0x40013400)
#define TIM_CR1_CEN (1u << 0)
#define TIM_CR1_OPM (1u << 3)
#define TIM_DIER_UDE (1u << 8)
#define TIM_DCR_DBA(first) ((first) << 0)
#define TIM_DCR_DBL(further) ((further) << 8)
#define TIM_SMCR_SMS(mode) ((mode) << 0)
#define TIM_EGR_UG (1u << 0)
#define TIM_BDTR_MOE (1u << 15)
// The fields of channel 1. Those of later channels follow at even steps.
#define TIM_SR_CC1IF (1u << 1)
#define TIM_CCMR1_CC1S(source) ((source) << 0)
#define TIM_CCMR1_OC1PE (1u << 3)
#define TIM_CCMR1_OC1M(mode) ((mode) << 4)
#define TIM_CCMR1_IC1F(filter) ((filter) << 4)
#define TIM_CCER_CC1E (1u << 0)

struct dma_channel {
    volatile uint32_t CCR, CNDTR, CPAR, CMAR;
};
#define DMA_CCR1_EN (1u << 0)
#define DMA_CCR1_DIR (1u << 4)
#define DMA_CCR1_CIRC (1u << 5)
#define DMA_CCR1_MINC (1u << 7)
#define DMA_CCR1_PSIZE(code) ((code) << 8)
#define DMA_CCR1_MSIZE(code) ((code) << 10)

struct iwdg {
    volatile uint32_t KR, PR, RLR;
};
#define IWDG ((struct iwdg *)0x40003000)

struct systick {
    volatile uint32_t CTRL, LOAD, VAL;
};
#define SYSTICK ((struct systick *)0xE000E010)
#define SYSTICK_CTRL_ENABLE (1u << 0)
#define SYSTICK_CTRL_TICKINT (1u << 1)
#define SYSTICK_CTRL_CLKSOURCE (1u << 2)

struct scb {
    volatile uint32_t CPUID, ICSR, VTOR, AIRCR, SCR, CCR, SHPR1, SHPR2, SHPR3, SHCSR;
};
#define SCB ((struct scb *)0xE000ED00)
#define SCB_ICSR_PENDSTCLR (1u << 25)
#define SCB_ICSR_PENDSTSET (1u << 26)
#define SCB_AIRCR_RESET (0x05FAu << 16 | 1u << 2)
#define SCB_SCR_SEVONPEND (1u << 4)
#define SCB_SHPR3_SYSTICK(priority) ((priority) << 24)

#define NVIC_ISER ((volatile uint32_t *)0xE000E100)
#define NVIC_ICPR ((volatile uint32_t *)0xE000E280)
#define DEMCR (*(volatile uint32_t *)0xE000EDFC)
#define DEMCR_TRCENA (1u << 24)

struct dwt {
    volatile uint32_t CTRL, CYCCNT;
};
#define DWT ((struct dwt *)0xE0001000)
#define DWT_CTRL_CYCCNTENA (1u << 0)

#define INLINE static inline __attribute__((always_inline))

INLINE void interrupts_off(void) { __asm__ volatile("cpsid i" ::: "memory"); }
INLINE void interrupts_on(void) { __asm__ volatile("cpsie i" ::: "memory"); }
INLINE void interrupts_off_from(uint32_t priority) {
    __asm__ volatile("msr basepri, %0" : : "r"(priority) : "memory");
}
INLINE void wait_for_interrupt(void) { __asm__ volatile("wfi" ::: "memory"); }
INLINE void wait_for_event(void) { __asm__ volatile("wfe" ::: "memory"); }
INLINE void finish_writes(void) { __asm__ volatile("dsb" ::: "memory"); }
