// The standard Modbus functions, on the map that plcc/binary/registers.py lays out.
#include "firmware.h"

// Each table has the number of the function that reads it.
enum { COILS = 1, DISCRETE_INPUTS, HOLDING_REGISTERS, INPUT_REGISTERS };
enum { WRITE_COIL = 5, WRITE_REGISTER = 6, WRITE_COILS = 15, WRITE_REGISTERS = 16 };
enum { MAX_READ_BYTES = 250, MAX_WRITE_BYTES = 246, COIL_ON = 0xFF00 };
enum action { READ, CHECK, WRITE };

struct range {
    uint32_t table, first, count;
    uint8_t *data;
};

static uint32_t big_endian(const uint8_t *bytes) { return (uint32_t)bytes[0] << 8 | bytes[1]; }

static void move_bit(uint8_t *cell, uint8_t *data, uint32_t index, enum action action) {
    if (action == READ)
        data[index / 8] |= (uint8_t)((*cell & 1) << index % 8);
    if (action == WRITE)
        *cell = data[index / 8] >> index % 8 & 1;
}

static void move_register(uint8_t *cell, uint8_t *data, bool wide, enum action action) {
    if (action == READ) {
        data[0] = wide ? cell[1] : 0;
        data[1] = cell[0];
    }
    if (action == WRITE) {
        cell[0] = data[1];
        if (wide)
            cell[1] = data[0];
    }
}

// Returns how many of the range's items have a variable, or an exception.
static int32_t visit(const struct range *range, enum action action) {
    int32_t mapped = 0;
    FOR_EACH(run, runs) {
        uint32_t from = range->first > run->first ? range->first : run->first;
        uint32_t to = range->first + range->count, end = (uint32_t)run->first + run->count;
        to = to < end ? to : end;
        if (run->table != range->table || from >= to)
            continue;
        bool wide = run->cell_size > 1;
        uint32_t further = wide ? run->cell_size / 2u - 1 : 0; // registers of one variable
        if (action == CHECK && ((from - run->first) | (to - run->first)) & further)
            return BAD_ADDRESS; // a variable is written whole
        for (uint32_t item = from; item < to; item++, mapped++) {
            uint32_t index = item - range->first; // the highest word comes first
            uint8_t *cell = plc_memory + run->offset + (((item - run->first) ^ further) << wide);
            if (range->table <= DISCRETE_INPUTS)
                move_bit(cell, range->data, index, action);
            else if (action == CHECK && !wide && range->data[2 * index])
                return BAD_VALUE;
            else
                move_register(cell, range->data + 2 * index, wide, action);
        }
    }
    return mapped;
}

static uint32_t bytes_of(const struct range *range) {
    return range->table <= DISCRETE_INPUTS ? (range->count + 7) / 8 : 2 * range->count;
}

static int32_t read(struct range *range, uint8_t *reply) {
    uint32_t bytes = bytes_of(range);
    if (!bytes || bytes > MAX_READ_BYTES)
        return BAD_VALUE;
    reply[1] = (uint8_t)bytes;
    range->data = reply + 2;
    for (volatile uint8_t *byte = range->data; byte < range->data + bytes;)
        *byte++ = 0;
    bool exists = range->first + range->count <= 0x10000 && visit(range, READ);
    return exists ? 2 + (int32_t)bytes : BAD_ADDRESS;
}

static int32_t write(const struct range *range, const uint8_t *request, uint8_t *reply) {
    int32_t mapped = visit(range, CHECK);
    if (mapped != (int32_t)range->count)
        return mapped < 0 ? mapped : BAD_ADDRESS;
    if (status.reason) // a restart would undo it
        return BAD_STATE;
    visit(range, WRITE);
    forces_apply();
    bytes_copy(reply, request, 5);
    return 5;
}

int32_t modbus_answer(const uint8_t *request, uint8_t *reply) {
    uint32_t function = request[0], second = big_endian(request + 3);
    struct range range = {function, big_endian(request + 1), second, (uint8_t *)request + 3};
    if (function <= INPUT_REGISTERS)
        return read(&range, reply);
    range.table = function == WRITE_COIL || function == WRITE_COILS ? COILS : HOLDING_REGISTERS;
    if (function == WRITE_COIL && second && second != COIL_ON)
        return BAD_VALUE;
    if (function <= WRITE_REGISTER) {
        range.count = 1;
    } else {
        range.data += 3;
        if (!second || request[5] != bytes_of(&range) || request[5] > MAX_WRITE_BYTES)
            return BAD_VALUE;
    }
    return write(&range, request, reply);
}
