// zig's division truncates a subnormal quotient, where IEEE 754 and the host round it.
// The linker sends divisions through here, so that board and host agree to the last bit.
// With soft floating point, a real is passed as its bits.
#include <stdint.h>

uint32_t __real___aeabi_fdiv(uint32_t a, uint32_t b);
uint64_t __real___aeabi_ddiv(uint64_t a, uint64_t b);

// a / b, both positive and finite, rounded to a multiple of the smallest subnormal.
static uint64_t tiny_quotient(uint64_t a, uint64_t b, int fraction_bits, int bias) {
    int a_scale = (int)(a >> fraction_bits), b_scale = (int)(b >> fraction_bits);
    a_scale -= a_scale > 0; // what stays behind is the implicit bit
    b_scale -= b_scale > 0;
    a -= (uint64_t)a_scale << fraction_bits;
    b -= (uint64_t)b_scale << fraction_bits;

    int digits = a_scale - b_scale + bias + fraction_bits - 1;
    for (; b <= a; b *= 2)
        digits++;
    if (digits < 0)
        return 0;
    uint64_t quotient = 0;
    while (digits--) {
        a *= 2;
        quotient = 2 * quotient + (a >= b);
        if (a >= b)
            a -= b;
    }
    return quotient + (2 * a + (quotient & 1) > b); // a tie goes to the even one
}

uint32_t __wrap___aeabi_fdiv(uint32_t a, uint32_t b) {
    const uint32_t size = INT32_MAX, smallest_normal = 1 << 23, infinity = 0xFF << 23;
    uint32_t quotient = __real___aeabi_fdiv(a, b);
    if ((quotient & size) > smallest_normal || !(a & size) || (b & size) == infinity)
        return quotient;
    return (quotient & ~size) | (uint32_t)tiny_quotient(a & size, b & size, 23, 127);
}

uint64_t __wrap___aeabi_ddiv(uint64_t a, uint64_t b) {
    const uint64_t size = INT64_MAX, smallest_normal = 1ull << 52, infinity = 0x7FFull << 52;
    uint64_t quotient = __real___aeabi_ddiv(a, b);
    if ((quotient & size) > smallest_normal || !(a & size) || (b & size) == infinity)
        return quotient;
    return (quotient & ~size) | tiny_quotient(a & size, b & size, 52, 1023);
}
