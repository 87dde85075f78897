// Keeps RETAIN variables in two banks at the end of flash. docs/online.md gives the format.
//
// A bank is a header, which lists the variables, and then records of their values, each with a
// checksum that is written last. The bank with the newest whole record is never erased.
#include "firmware.h"

enum { FORMAT = 0x31544552, BLANK = 0xFFFFFFFF }; // "RET1"

struct header {
    uint32_t format, record_words, count;
    struct retained variables[];
};

extern const struct header retain_header;
extern const uint32_t flash_end[];
extern uint32_t retain_record[]; // a sequence number, the values after some scan, a checksum

static const uint32_t *kept;             // the bank with the newest record
static const uint32_t *next, *next_bank; // where the next record goes
static const uint32_t *erased_to;        // in the other bank than `kept`
static const uint16_t *from, *from_end, *to; // what is being written
static uint64_t credit_us;
static bool changed;

static uint32_t bank_words(void) { return settings.bank_bytes / 4; }

static const uint32_t *other(const uint32_t *bank) {
    return flash_end - bank_words() * (bank + bank_words() == flash_end ? 2 : 1);
}

static const uint32_t *after(const struct header *header) {
    return (const uint32_t *)(header->variables + header->count);
}

static uint32_t checksum(uint32_t sum, const void *start, const void *end) {
    for (const uint32_t *word = start; word < (const uint32_t *)end;)
        sum = checksum_add(sum, *word++);
    return sum;
}

// A record's checksum goes on from its header's, so it vouches for both.
static uint32_t seed(const void *header) { return checksum(CHECKSUM_START, header, after(header)); }

static bool is_whole(const uint32_t *record, uint32_t words, uint32_t sum) {
    const uint32_t *last = record + words - 1;
    return *last != BLANK && *last == checksum(sum, record, last);
}

static bool is_blank(const uint32_t *word, uint32_t count) {
    while (count && *word++ == BLANK)
        count--;
    return !count;
}

static void take_values(const struct header *header, const uint32_t *record) {
    const uint8_t *value = (const uint8_t *)(record + 1);
    for (const struct retained *old = header->variables; old < header->variables + header->count;
         value += old++->span.size)
        for (uint32_t n = 0; n < retain_header.count; n++) {
            const struct retained *own = &retain_header.variables[n];
            if (own->key == old->key && own->span.size == old->span.size)
                bytes_copy(plc_memory + own->span.offset, value, own->span.size);
        }
}

// Returns the bank's newest whole record, if it is newer than `newest`.
static const uint32_t *search(const uint32_t *bank, const uint32_t *newest) {
    const struct header *header = (const void *)bank;
    uint32_t words = header->record_words;
    if (header->format != FORMAT || header->count > bank_words() / 2 - 2 ||
        words - 2 > bank_words())
        return newest;
    const uint32_t *unused = after(header);
    uint32_t sum = seed(header);
    for (const uint32_t *record = unused; record + words <= bank + bank_words(); record += words) {
        if (!is_blank(record, words))
            unused = record + words;
        if (is_whole(record, words, sum) && (!newest || record[0] > newest[0])) {
            newest = record;
            kept = bank;
        }
    }
    if (kept == bank) // another build's bank counts as full
        next = sum == seed(&retain_header) ? unused : bank + bank_words();
    return newest;
}

// The clock is kept for the sake of retained timers, but its passing is no reason to save.
static void note_values(void) {
    if (from)
        return;
    uint8_t *copy = (uint8_t *)(retain_record + 1);
    for (uint32_t n = 0; n < retain_header.count; n++) {
        struct span span = retain_header.variables[n].span;
        const uint8_t *value = plc_memory + span.offset;
        uint32_t difference = 0;
        for (const uint8_t *byte = value; byte < value + span.size; *copy++ = *byte++)
            difference |= *copy ^ *byte;
        changed |= difference && value != (const uint8_t *)settings.clock;
    }
    status.unsaved = changed;
}

void retain_restore(void) {
    kept = flash_end - bank_words();
    const uint32_t *last = kept, *newest = search(other(last), search(last, 0));
    if (newest) {
        take_values((const void *)kept, newest);
        retain_record[0] = newest[0];
    } else {
        next = flash_end;
    }
    next_bank = kept;
    erased_to = other(kept);
    note_values();
    status.unsaved = changed = !newest || seed(kept) != seed(&retain_header);
    credit_us = (uint64_t)settings.save_interval_ms * settings.save_burst * 1000;
}

static bool spare_is_erased(void) { return erased_to == other(kept) + bank_words(); }

// Passes one page of the spare bank, and erases it unless it is blank.
static void erase_a_page(bool stopped) {
    uint32_t words = settings.page_bytes / 4;
    bool blank = is_blank(erased_to, words);
    interrupts_off();
    if (blank || stopped || axes_at_rest()) {
        if (!blank)
            flash_erase(erased_to);
        erased_to += words;
    }
    interrupts_on();
}

void retain_start(void) {
    while (!spare_is_erased())
        erase_a_page(true);
}

static void begin_writing(const void *start, const void *end) {
    from = start;
    from_end = end;
    to = (const uint16_t *)next;
    next += (from_end - from) / 2;
}

static void begin_record(void) {
    uint32_t *last = retain_record + retain_header.record_words - 1;
    do {
        retain_record[0]++;
        *last = checksum(seed(&retain_header), retain_record, last);
    } while (*last == BLANK);
    changed = false;
    begin_writing(retain_record, last + 1);
}

static void end_writing(void) {
    uint32_t words = retain_header.record_words;
    if (from_end == (const uint16_t *)after(&retain_header))
        return begin_record();
    from = 0;
    const uint32_t *records = next_bank + (after(&retain_header) - &retain_header.format);
    uint32_t sum = checksum(CHECKSUM_START, next_bank, records);
    status.flash_failed = !is_whole(next - words, words, sum);
    changed |= status.flash_failed;
    if (!status.flash_failed && kept != next_bank) {
        erased_to = kept;
        kept = next_bank;
    }
}

// Does a little of the work, and returns whether more is ready to be done.
static bool step(bool stopped) {
    if (from) {
        if (stopped || SYSTICK->VAL > SYSTICK->LOAD / 8) // so as not to hold up the next tick
            flash_write(to++, *from++);
        if (from == from_end)
            end_writing();
        return true;
    }
    uint32_t room = (uint32_t)(next_bank + bank_words() - next);
    bool full = room < retain_header.record_words;
    // Erasing starts early, since moving axes may put it off for long.
    if (!spare_is_erased() && (full || (next_bank == kept && room < bank_words() / 2))) {
        const uint32_t *before = erased_to;
        erase_a_page(stopped);
        if (full || erased_to != before)
            return stopped;
    }
    uint64_t cost_us = (uint64_t)settings.save_interval_ms * 1000;
    if (!changed || (!stopped && credit_us < cost_us))
        return false;
    credit_us -= stopped ? 0 : cost_us;
    if (full) {
        erased_to = next = next_bank = other(kept);
        begin_writing(&retain_header, after(&retain_header));
    } else {
        begin_record();
    }
    return true;
}

// Saves are rationed, so that the flash lasts. Each scan earns a little towards the next.
bool retain_serve(void) {
    static uint64_t scans_paid;
    if (scans_paid != status.scans) {
        uint64_t most_us = (uint64_t)settings.save_interval_ms * settings.save_burst * 1000;
        credit_us += (status.scans - scans_paid) * scan_period_us();
        credit_us = credit_us < most_us ? credit_us : most_us;
        scans_paid = status.scans;
        note_values();
    }
    return step(false);
}

static bool finish_step(void) {
    watchdog_feed();
    return step(true);
}

// In the middle of a scan the variables may not agree, so then the last scan's values are saved.
void retain_flush(bool between_scans) {
    while (from)
        finish_step();
    if (between_scans)
        note_values();
    status.flash_failed = false;
    while (!status.flash_failed && finish_step()) {
    }
    status.unsaved = changed;
}

// For a program that retains nothing, the link step puts this in the place of the others.
bool retain_nothing(void) { return false; }
