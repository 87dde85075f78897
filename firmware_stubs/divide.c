// zig's division truncates a subnormal quotient, where IEEE 754 and the host round it.
// The linker sends divisions through here, so that board and host agree to the last bit.
// With soft floating point, a real is passed as its bits.
#include <stdbool.h>
#include <stdint.h>

uint32_t __real___aeabi_fdiv(uint32_t a, uint32_t b);
uint64_t __real___aeabi_ddiv(uint64_t a, uint64_t b);

// Whether a / b, both positive and finite, rounds to the subnormal after `truncated`.
// It has no loop, because the slowest path counts in the bound of every division.
static bool rounds_up(uint64_t a, uint64_t b, uint64_t truncated, int fraction_bits, int bias) {
    int a_scale = (int)(a >> fraction_bits), b_scale = (int)(b >> fraction_bits);
    a_scale -= a_scale > 0; // what stays behind is the implicit bit
    b_scale -= b_scale > 0;
    a -= (uint64_t)a_scale << fraction_bits;
    b -= (uint64_t)b_scale << fraction_bits;

    int shift = a_scale - b_scale + bias + fraction_bits;
    if (shift < 0)
        return false;
    // Twice the remainder is small, so the low 64 bits of each term give it exactly.
    int64_t twice = (int64_t)((shift < 64 ? a << shift : 0) - 2 * truncated * b);
    return twice + (int64_t)(truncated & 1) > (int64_t)b; // a tie goes to the even one
}

uint32_t __wrap___aeabi_fdiv(uint32_t a, uint32_t b) {
    const uint32_t size = INT32_MAX, smallest_normal = 1 << 23, infinity = 0xFF << 23;
    uint32_t quotient = __real___aeabi_fdiv(a, b);
    if ((quotient & size) >= smallest_normal || !(a & size) || (b & size) == infinity)
        return quotient;
    return quotient + rounds_up(a & size, b & size, quotient & size, 23, 127);
}

uint64_t __wrap___aeabi_ddiv(uint64_t a, uint64_t b) {
    const uint64_t size = INT64_MAX, smallest_normal = 1ull << 52, infinity = 0x7FFull << 52;
    uint64_t quotient = __real___aeabi_ddiv(a, b);
    if ((quotient & size) >= smallest_normal || !(a & size) || (b & size) == infinity)
        return quotient;
    return quotient + rounds_up(a & size, b & size, quotient & size, 52, 1023);
}
