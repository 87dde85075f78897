// plcc's own Modbus function: status, variables, forces, stop and restart. docs/online.md has it.
#include "firmware.h"

// The same as Command in plcc/link/online.py.
enum { STATUS, STOP, RESTART, RESTART_PAUSED, BOOTLOADER, READ, FORCES };
enum { WRITE = FORCES + 1, FORCE, PRESS, RELEASE, PAUSE_AT, RESUME, GREET }; // only while it runs
enum { OTHER_BUILD = -32, TOO_MANY_FORCES = -33, MAX_REPLY = 250 };

struct __attribute__((packed)) request {
    uint8_t function, length, tag, command;
    uint32_t build;
    uint8_t data[];
};
enum { HEAD = sizeof(struct request) - 2 }; // what `length` counts before the data

volatile bool online_stop_asked;
volatile uint32_t online_silent_us;
static uint8_t restart_command;
static uint32_t last_mark;

// Tells a request that comes again, because its reply was lost, from another with the same tag.
static uint32_t mark(const struct request *request) {
    const uint8_t *crc = request->data + request->length - HEAD;
    return (uint32_t)(request->tag << 16 | crc[0] << 8 | crc[1]);
}

// The data are spans, each with its bytes if it is to be set. Only checks them unless `really`.
static int32_t visit(const struct request *request, uint8_t *reply, bool really) {
    uint32_t command = request->command, length = 0;
    const uint8_t *next = request->data, *end = next + request->length - HEAD;
    while (next < end) {
        struct span span;
        bytes_copy(&span, next, sizeof span);
        const uint8_t *value = next + sizeof span;
        next = value + (command == READ || command == RELEASE ? 0 : span.size);
        length += command == READ ? span.size : 0;
        if (next > end || length > MAX_REPLY)
            return BAD_VALUE;
        if ((uint32_t)span.offset + span.size > settings.memory_size)
            return BAD_ADDRESS;
        if (!really)
            continue;
        if (command == READ)
            bytes_copy(reply + length - span.size, plc_memory + span.offset, span.size);
        else if (command == WRITE)
            bytes_copy(plc_memory + span.offset, value, span.size);
        else if (command == RELEASE)
            forces_release(span);
        else if (!forces_set(span, value, command == PRESS))
            return TOO_MANY_FORCES;
    }
    return (int32_t)length;
}

// The servo tick must not see, or make, half a value.
static int32_t access(const struct request *request, uint8_t *reply) {
    int32_t length = visit(request, reply, false);
    if (length >= 0) {
        interrupts_off();
        length = visit(request, reply, true);
        forces_apply();
        interrupts_on();
    }
    return length;
}

static int32_t carry_out(const struct request *request, uint8_t *reply) {
    uint32_t command = request->command, scans;
    if (command > STOP && request->build != settings.build)
        return OTHER_BUILD;
    if (command >= WRITE && status.reason)
        return BAD_STATE;
    switch (command) {
    case STATUS:
        bytes_copy(reply, (const void *)&status, sizeof status);
        return sizeof status;
    case STOP:
        online_stop_asked = true;
        return 0;
    case RESTART ... BOOTLOADER:
        restart_command = status.safe ? (uint8_t)command : 0;
        return status.safe ? 0 : BAD_STATE;
    case FORCES:
        return (int32_t)forces_list(reply);
    case WRITE:
        return mark(request) == last_mark ? 0 : access(request, reply);
    case READ:
    case FORCE ... RELEASE:
        return access(request, reply);
    case PAUSE_AT:
        if (ANY(axes) || request->length != HEAD + sizeof scans)
            return BAD_VALUE;
        bytes_copy(&scans, request->data, sizeof scans);
        scan_pause_at(scans);
        return 0;
    case RESUME:
        status.paused = false;
        return 0;
    case GREET: // a restart undoes it, which is how the host learns of one
        status.greeted = true;
        return 0;
    }
    return BAD_VALUE;
}

int32_t online_answer(const uint8_t *bytes, uint8_t *reply) {
    const struct request *request = (const void *)bytes;
    int32_t length = request->length < HEAD ? BAD_VALUE : carry_out(request, reply + 3);
    if (length < 0)
        return length;
    online_silent_us = 0;
    reply[1] = (uint8_t)(length + 1);
    reply[2] = request->tag;
    last_mark = mark(request);
    return length + 3;
}

void online_obey(void) {
    if (restart_command)
        startup_again(restart_command == BOOTLOADER       ? WISH_BOOTLOADER
                      : restart_command == RESTART_PAUSED ? WISH_PAUSED
                                                          : WISH_NONE);
}
