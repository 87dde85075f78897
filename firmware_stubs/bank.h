// A bank of retained values in flash. docs/online.md gives the format.
//
// It is a header, which lists the variables, and then entries, each with a checksum that is
// written last. An entry is a record of all the values, or a patch of some words of the last one.
#pragma once
#include "firmware.h"

// A record starts with its sequence number. A patch starts with this, plus its length in words.
#define PATCH 0x80000000u

struct change {
    uint32_t index, word; // among a record's values
};

struct contents {
    const uint32_t *record; // the last whole one, or 0
    const uint32_t *end;    // of the whole entries
};

INLINE uint32_t bank_words(void) { return settings.bank_bytes / 4; }

INLINE const uint32_t *bank_entries(const struct header *header) {
    return (const uint32_t *)(header->variables + header->count);
}

uint32_t bank_checksum(uint32_t sum, const void *start, const void *end);
uint32_t bank_seed(const void *header); // an entry's checksum goes on from it, so vouches for both
bool bank_is_blank(const uint32_t *word, const uint32_t *end);
struct contents bank_read(const uint32_t *bank);
void bank_take_values(const uint32_t *bank, struct contents contents);
