// Modbus RTU frames on USART1. The interrupt moves bytes, and requests are answered between scans.
#include "firmware.h"

enum { BROADCAST = 0, EXCEPTION = 0x80, CRC_START = 0xFFFF, CRC_BYTES = 2, SHORTEST = 4 };
enum { LISTENING = USART_CR1_UE | USART_CR1_TE | USART_CR1_RE | USART_CR1_RXNEIE };
// Silence ends a frame: 3.5 characters, or this at least. USB adapters leave gaps within a
// frame, so a request that is plainly not whole yet is given longer.
enum { SILENT_BITS = 39, LEAST_SILENCE_US = 1750, PATIENCE_US = 20000 };

static uint8_t request[MAX_FRAME], reply[MAX_FRAME];
static volatile struct {
    uint32_t received, crc;
    uint32_t sent, to_send; // the reply's bytes, without the CRC
    bool answering;
} line;

static void add_to_crc(uint32_t byte) {
    uint32_t low = (line.crc ^ byte) & 0xFF, parity = low ^ low >> 4;
    parity ^= parity >> 2;
    parity ^= parity >> 1;
    line.crc = line.crc >> 8 ^ low << 6 ^ low << 7 ^ (parity & 1 ? 0xC001 : 0);
}

static void listen(void) {
    line.received = line.sent = line.to_send = 0;
    line.crc = CRC_START;
    line.answering = false;
    USART1->CR1 = LISTENING;
}

static bool is_ours(void) { return request[0] == settings.unit || request[0] == BROADCAST; }

static void receive(uint32_t flags, uint8_t byte) {
    if (flags & USART_SR_IDLE && !is_ours()) // others' frames may pass during a long scan
        listen();
    if (line.received < MAX_FRAME)
        request[line.received] = byte;
    line.received++;
    add_to_crc(byte);
    if (flags & (USART_SR_FE | USART_SR_ORE))
        line.received += MAX_FRAME; // no frame is so long
}

static void send(uint32_t flags) {
    uint32_t sent = line.sent;
    if (sent < line.to_send + CRC_BYTES) {
        uint8_t byte = sent < line.to_send ? reply[sent] : (uint8_t)line.crc;
        USART1->DR = byte;
        add_to_crc(byte); // which, given the CRC's low byte, leaves its high one
        line.sent = sent + 1;
    } else if (flags & USART_SR_TC) {
        listen();
    } else {
        USART1->CR1 = LISTENING | USART_CR1_TCIE;
    }
}

void serial_interrupt(void) {
    uint32_t stolen = scan_stolen_cycles - DWT->CYCCNT, flags = USART1->SR;
    if (flags & (USART_SR_RXNE | USART_SR_ORE)) {
        uint8_t byte = (uint8_t)USART1->DR;
        if (!line.answering) // an RS-485 transceiver may echo the reply
            receive(flags, byte);
    }
    if (line.to_send && flags & USART_SR_TXE)
        send(flags);
    scan_stolen_cycles = stolen + DWT->CYCCNT;
}

void serial_start(void) {
    clock_enable(USART1);
    USART1->BRR = (clock_mhz() * 1000000 + settings.baud / 2) / settings.baud;
    USART1->CR2 = USART1->CR3 = 0;
    listen();
    pins_configure((struct pin){GPIOA, 10}, PIN_PULL_UP);
    pins_configure((struct pin){GPIOA, 9}, PIN_PERIPHERAL);
    NVIC_ISER[USART1_IRQ / 32] = 1u << USART1_IRQ % 32;
}

// Of the whole frame, by what has come of it. 0 where the function is unknown.
static uint32_t expected_length(uint32_t received) {
    uint32_t function = request[1];
    if (received < SHORTEST)
        return SHORTEST;
    if (function == ONLINE_FUNCTION)
        return 5u + request[2];
    if (function == 15 || function == 16)
        return 9u + (received > 6 ? request[6] : 0);
    return function >= 1 && function <= 6 ? 8 : 0;
}

// Time that passes between calls may be counted short, but never long.
static bool has_ended(uint32_t received) {
    static uint32_t seen, count_then, quiet_cycles;
    uint32_t count = SYSTICK->VAL;
    quiet_cycles += count_then - count + (count > count_then ? SYSTICK->LOAD + 1 : 0);
    if (received != seen)
        quiet_cycles = 0;
    count_then = count;

    uint32_t needed_us = SILENT_BITS * 1000000 / settings.baud;
    needed_us = needed_us > LEAST_SILENCE_US ? needed_us : LEAST_SILENCE_US;
    if (is_ours() && received < expected_length(received))
        needed_us += PATIENCE_US;
    bool ended = quiet_cycles > needed_us * clock_mhz();
    seen = ended ? 0 : received;
    return ended;
}

// Returns the length of the reply, or 0 if there is to be none.
static uint32_t answer(uint32_t received) {
    uint8_t function = request[1];
    uint32_t expected = expected_length(received);
    // A frame that has lost a last byte of 0 still passes its CRC.
    if (line.crc || received < expected || received > MAX_FRAME || !is_ours() ||
        function & EXCEPTION || (function == ONLINE_FUNCTION && request[0] == BROADCAST))
        return 0;
    int32_t length = !expected                     ? BAD_FUNCTION
                     : received != expected        ? BAD_VALUE
                     : function == ONLINE_FUNCTION ? online_answer(request + 1, reply + 1)
                                                   : modbus_answer(request + 1, reply + 1);
    reply[0] = request[0];
    reply[1] = function;
    if (length < 0) {
        reply[1] |= EXCEPTION;
        reply[2] = (uint8_t)-length;
        length = 2;
    }
    return request[0] == BROADCAST ? 0 : 1 + (uint32_t)length;
}

// A fault's handler cannot be interrupted, and QEMU has no interrupt for sending. So it polls too.
void serial_serve(void) {
    interrupts_off();
    serial_interrupt();
    uint32_t received = line.received;
    bool ended = received && !line.answering && has_ended(received);
    line.answering |= ended;
    interrupts_on();
    if (!received)
        online_obey();
    if (ended) {
        uint32_t length = answer(received);
        interrupts_off();
        line.crc = CRC_START;
        line.to_send = length;
        if (length)
            USART1->CR1 = LISTENING | USART_CR1_TXEIE;
        else
            listen();
        interrupts_on();
    }
}

bool serial_is_idle(void) { return !line.received; }
