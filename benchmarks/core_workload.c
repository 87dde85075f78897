// A branchy integer workload: a bitwise CRC, two sorts and a state machine that reads numbers.
#include <stdint.h>

enum { COUNT = 256 };

static uint32_t next_random(uint32_t *state) {
    *state = *state * 1664525u + 1013904223u;
    return *state >> 8;
}

static uint32_t crc32(uint32_t crc, const uint8_t *bytes, unsigned size) {
    while (size--) {
        crc ^= *bytes++;
        for (int bit = 0; bit < 8; bit++)
            crc = crc & 1 ? crc >> 1 ^ 0xEDB88320u : crc >> 1;
    }
    return crc;
}

static void insertion_sort(uint16_t *values, int count) {
    for (int i = 1; i < count; i++) {
        uint16_t value = values[i];
        int j = i;
        for (; j > 0 && values[j - 1] > value; j--)
            values[j] = values[j - 1];
        values[j] = value;
    }
}

static void quicksort(uint16_t *values, int count) {
    if (count < 12) {
        insertion_sort(values, count);
        return;
    }
    uint16_t pivot = values[count / 2];
    int low = 0, high = count - 1;
    while (low <= high) {
        while (values[low] < pivot) low++;
        while (values[high] > pivot) high--;
        if (low <= high) {
            uint16_t kept = values[low];
            values[low++] = values[high];
            values[high--] = kept;
        }
    }
    quicksort(values, high + 1);
    quicksort(values + low, count - low);
}

static uint32_t sum_numbers(uint32_t *seed, int length) {
    enum { START, SIGN, WHOLE, FRACTION, EXPONENT, INVALID } state = START;
    uint32_t sum = 0, number = 0;
    while (length--) {
        char c = "0123456789,,.-e"[next_random(seed) % 15];
        int digit = c >= '0' && c <= '9';
        if (c == ',') {
            sum += state == INVALID ? 1 : number;
            state = START, number = 0;
            continue;
        }
        switch (state) {
        case START: state = digit ? WHOLE : c == '-' ? SIGN : INVALID; break;
        case SIGN: state = digit ? WHOLE : INVALID; break;
        case WHOLE:
            if (digit) number = number * 10 + (c - '0');
            else state = c == '.' ? FRACTION : INVALID;
            break;
        case FRACTION:
            if (!digit) state = c == 'e' ? EXPONENT : INVALID;
            break;
        case EXPONENT:
            if (digit) number /= c - '0' + 1;
            else state = INVALID;
            break;
        case INVALID: break;
        }
    }
    return sum;
}

__attribute__((section(".text.first"))) uint32_t workload(uint32_t rounds) {
    uint16_t values[COUNT];
    uint32_t seed = 1, check = 0;
    while (rounds--) {
        for (int i = 0; i < COUNT; i++)
            values[i] = next_random(&seed);
        quicksort(values, COUNT);
        check = crc32(check, (const uint8_t *)values, sizeof values);
        check += sum_numbers(&seed, 4 * COUNT);
    }
    return check;
}
