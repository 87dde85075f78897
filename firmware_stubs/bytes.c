// A copy that is far smaller than the library's.
#include "firmware.h"

void bytes_copy(void *to, const void *from, uint32_t size) {
    volatile uint8_t *next = to;
    for (const uint8_t *byte = from; size--;)
        *next++ = *byte++;
}
