// Values that are written over their variables before and after each scan.
#include "firmware.h"

enum { MAX_FORCES = 32, MAX_FORCED_BYTES = 8 };

// The first status.forces of them are in use. The arm engine writes them too.
struct force {
    struct span span;
    uint8_t value[MAX_FORCED_BYTES];
    bool pressed; // it lasts only while the host is there, and then gives way to `unpressed`
    uint8_t unpressed;
} forces[MAX_FORCES];

static void drop(struct force *force) {
    if (force->pressed)
        plc_memory[force->span.offset] = force->unpressed;
    bytes_copy(force, &forces[--status.forces], sizeof *force);
}

void forces_release(struct span span) {
    for (struct force *force = forces + status.forces; force-- > forces;)
        if ((uint32_t)force->span.offset - span.offset < (uint32_t)span.size)
            drop(force);
}

void forces_lapse(void) {
    for (struct force *force = forces + status.forces; force-- > forces;)
        if (force->pressed)
            drop(force);
}

bool forces_set(struct span span, const uint8_t *value, bool pressed) {
    forces_release(span);
    if (status.forces == MAX_FORCES || !span.size || span.size > MAX_FORCED_BYTES)
        return false;
    struct force *force = &forces[status.forces++];
    force->span = span;
    force->pressed = pressed;
    force->unpressed = plc_memory[span.offset];
    bytes_copy(force->value, value, span.size);
    return true;
}

void forces_apply(void) {
    for (const struct force *force = forces; force < forces + status.forces; force++)
        bytes_copy(plc_memory + force->span.offset, force->value, force->span.size);
}

// Returns how many bytes it has written.
uint32_t forces_list(uint8_t *spans) {
    for (uint32_t n = 0; n < status.forces; n++)
        bytes_copy(spans + n * sizeof(struct span), &forces[n].span, sizeof(struct span));
    return status.forces * sizeof(struct span);
}
