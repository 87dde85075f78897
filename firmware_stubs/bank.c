// Reads a bank of retained values, which any build may have written.
#include "bank.h"

enum { FORMAT = 0x31544552, BLANK = 0xFFFFFFFF }; // "RET1"

uint32_t bank_checksum(uint32_t sum, const void *start, const void *end) {
    for (const uint32_t *word = start; word < (const uint32_t *)end;)
        sum = checksum_add(sum, *word++);
    return sum;
}

uint32_t bank_seed(const void *header) {
    return bank_checksum(CHECKSUM_START, header, bank_entries(header));
}

bool bank_is_blank(const uint32_t *word, const uint32_t *end) {
    while (word < end && *word == BLANK)
        word++;
    return word == end;
}

// A patch means nothing without the entries before it, so the first that is not whole ends them.
struct contents bank_read(const uint32_t *bank) {
    const struct header *header = (const void *)bank;
    if (header->format != FORMAT || header->count > bank_words() / 2 - 2)
        return (struct contents){0, 0};
    const uint32_t *record = 0, *entry = bank_entries(header);
    uint32_t seed = bank_seed(header);
    while (entry < bank + bank_words()) {
        uint32_t words = *entry & PATCH ? *entry - PATCH : header->record_words;
        if (words < 2 || words > (uint32_t)(bank + bank_words() - entry) ||
            entry[words - 1] != bank_checksum(seed, entry, entry + words - 1))
            break;
        record = *entry & PATCH ? record : entry;
        entry += words;
    }
    return (struct contents){record, entry};
}

// Gives the bytes `first` to `end` of a record's values to the variables that this build has too.
static void take(const struct header *header, uint32_t first, uint32_t end, const void *bytes) {
    uint32_t start = 0;
    for (const struct retained *old = header->variables;
         old < header->variables + header->count && start < end; start += old++->span.size) {
        uint32_t from = first > start ? first : start, to = start + old->span.size;
        to = to < end ? to : end;
        for (uint32_t n = 0; from < to && n < retain_header.count; n++) {
            const struct retained *own = &retain_header.variables[n];
            if (own->key == old->key && own->span.size == old->span.size)
                bytes_copy(plc_memory + own->span.offset + from - start,
                           (const uint8_t *)bytes + from - first, to - from);
        }
    }
}

void bank_take_values(const uint32_t *bank, struct contents contents) {
    const struct header *header = (const void *)bank;
    take(header, 0, settings.bank_bytes, contents.record + 1);
    for (const uint32_t *patch = contents.record + header->record_words; patch < contents.end;) {
        const struct change *change = (const void *)(patch + 1);
        for (patch += *patch - PATCH; &change->word < patch; change++)
            take(header, 4 * change->index, 4 * change->index + 4, &change->word);
    }
}
