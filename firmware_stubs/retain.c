// Keeps RETAIN variables in two banks at the end of flash. docs/online.md gives the format.
//
// A bank is a header, which lists the variables, and then records of their values, each with a
// checksum that is written last. The bank with the newest whole record is never erased.
#include "firmware.h"

enum { FORMAT = 0x31544552, BLANK = 0xFFFFFFFF }; // "RET1"

extern const uint32_t flash_end[];

static const uint32_t *kept;                 // the bank with the newest record
static const uint32_t *next, *next_bank;     // where the next record goes
static const uint32_t *erased_to;            // in the other bank than `kept`
static const uint16_t *from, *from_end, *to; // what is being written
static volatile bool noting;                 // retain_record is part one scan's, part the next's
static bool may_erase;                       // a scan has run since the last erase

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

// Finds where the next record goes, from the flash alone. Returns the newest, if there is one.
static const uint32_t *survey(void) {
    const uint32_t *last = kept = flash_end - bank_words();
    const uint32_t *newest = search(other(last), search(last, 0));
    retain_record[0] = newest ? newest[0] : 0;
    next = newest ? next : flash_end;
    next_bank = kept;
    erased_to = other(kept);
    from = 0;
    return newest;
}

// Returns whether the copy was different.
static bool update(uint8_t *copy, const uint8_t *value, uint32_t size) {
    typedef uint32_t __attribute__((aligned(1), may_alias)) word;
    uint32_t difference = 0;
    for (; size >= 4; size -= 4, copy += 4, value += 4) {
        uint32_t now = *(const word *)value;
        difference |= *(word *)copy ^ now;
        *(word *)copy = now;
    }
    for (; size; size--, *copy++ = *value++)
        difference |= *copy ^ *value;
    return difference;
}

// The clock is kept for the sake of retained timers, but its passing is no reason to save.
static void note_values(void) {
    uint8_t *copy = (uint8_t *)(retain_record + 1);
    noting = true;
    for (uint32_t n = 0; n < retain_header.count; n++) {
        struct span span = retain_header.variables[n].span;
        const uint8_t *value = plc_memory + span.offset;
        if (update(copy, value, span.size) && value != (const uint8_t *)settings.clock) {
            status.unsaved = true;
            ration_note_change(n);
        }
        copy += span.size;
    }
    noting = false;
}

void retain_restore(void) {
    const uint32_t *newest = survey();
    if (newest)
        take_values((const void *)kept, newest);
    note_values();
    status.unsaved = !newest || seed(kept) != seed(&retain_header);
    ration_start();
}

static bool spare_is_erased(void) { return erased_to == other(kept) + bank_words(); }

// Passes one page of the spare bank, and erases it unless it is blank.
static void erase_a_page(bool stopped) {
    uint32_t words = settings.page_bytes / 4;
    bool blank = is_blank(erased_to, words);
    interrupts_off();
    if (blank || stopped || axes_at_rest()) {
        may_erase = false;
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
    begin_writing(retain_record, last + 1);
}

static void end_writing(void) {
    uint32_t words = retain_header.record_words;
    if (from_end == (const uint16_t *)after(&retain_header))
        return begin_record();
    from = 0;
    const uint32_t *records = next_bank + (after(&retain_header) - &retain_header.format);
    uint32_t sum = checksum(CHECKSUM_START, next_bank, records);
    status.unsaved = status.flash_failed = !is_whole(next - words, words, sum);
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
    bool early = !stopped && next_bank == kept && room < bank_words() / 2;
    if (!spare_is_erased() && (full || early)) {
        if (stopped || may_erase)
            erase_a_page(stopped);
        if (full)
            return false;
    }
    if (!status.unsaved || !(stopped || ration_take()))
        return false;
    if (full) {
        erased_to = next = next_bank = other(kept);
        begin_writing(&retain_header, after(&retain_header));
    } else {
        begin_record();
    }
    return true;
}

void retain_after_scan(void) {
    may_erase = true;
    ration_earn();
    if (!from)
        note_values();
}

bool retain_serve(void) { return step(false); }

// A stop may have cut into any of the above, so this starts over as after a power cut.
// In the middle of a scan the variables may not agree, so then the last scan's values are saved.
void retain_flush(bool between_scans) {
    watchdog_relax();
    status.unsaved |= noting;
    if (between_scans || noting)
        note_values();
    survey();
    status.flash_failed = false;
    while (status.unsaved && !status.flash_failed) {
        watchdog_feed();
        step(true);
    }
}

// For a program that retains nothing, the link step puts this in the place of the others.
bool retain_nothing(void) { return false; }
