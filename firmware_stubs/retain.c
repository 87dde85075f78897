// Keeps RETAIN variables in two banks at the end of flash.
// The bank with the newest whole record is never erased.
#include "bank.h"

enum { MAX_CHANGES = 31, TOO_MANY = MAX_CHANGES + 1 };

extern const uint32_t flash_end[];

static const uint32_t *kept;                 // the bank with the newest record
static const uint32_t *next, *next_bank;     // where the next entry goes
static const uint32_t *erased_to;            // in the other bank than `kept`
static const uint32_t *entry;                // where the latest one went
static const uint16_t *from, *from_end, *to; // what is being written
static volatile bool noting;                 // retain_record is part one scan's, part the next's
static bool may_erase;                       // a scan has run since the last erase

// The words in which retain_record may differ from what the flash holds.
static uint32_t change_count;
static struct {
    uint32_t head;
    struct change changes[MAX_CHANGES];
    uint32_t room_for_checksum;
} patch;

static const uint32_t *other(const uint32_t *bank) {
    return flash_end - bank_words() * (bank + bank_words() == flash_end ? 2 : 1);
}

// Finds where the next entry goes, from the flash alone. Returns what `kept` holds.
static struct contents survey(void) {
    kept = flash_end - bank_words();
    struct contents found = bank_read(kept), rival = bank_read(other(kept));
    if (rival.record && (!found.record || *rival.record > *found.record)) {
        kept = other(kept);
        found = rival;
    }
    next = kept + bank_words(); // another build's bank counts as full, as does a torn one
    if (found.record && bank_seed(kept) == bank_seed(&retain_header) &&
        bank_is_blank(found.end, next))
        next = found.end;
    retain_record[0] = found.record ? *found.record : 0;
    next_bank = kept;
    erased_to = other(kept);
    from = 0;
    return found;
}

static void note_change(uint32_t index) {
    if (change_count == TOO_MANY)
        return;
    for (uint32_t n = 0; n < change_count; n++)
        if (patch.changes[n].index == index)
            return;
    if (change_count < MAX_CHANGES)
        patch.changes[change_count].index = index;
    change_count++;
}

// Brings the record's copy of a variable up to date. Returns whether it had changed.
static bool update(uint8_t *copy, const uint8_t *value, uint32_t size) {
    typedef const uint32_t __attribute__((aligned(1), may_alias)) word;
    bool changed = false;
    for (uint32_t at = 0; at < size; at++) {
        while (at + 4 <= size && *(word *)(copy + at) == *(word *)(value + at))
            at += 4;
        if (at < size && copy[at] != value[at]) {
            copy[at] = value[at];
            note_change((uint32_t)(copy + at - (uint8_t *)(retain_record + 1)) / 4);
            changed = true;
        }
    }
    return changed;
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
    struct contents found = survey();
    if (found.record)
        bank_take_values(kept, found);
    note_values();
    change_count = 0;
    status.unsaved = !found.record || bank_seed(kept) != bank_seed(&retain_header);
    ration_start();
}

static bool spare_is_erased(void) { return erased_to == other(kept) + bank_words(); }

// Passes one page of the spare bank, and erases it unless it is blank.
static void erase_a_page(bool stopped) {
    const uint32_t *end = erased_to + settings.page_bytes / 4;
    bool blank = bank_is_blank(erased_to, end);
    interrupts_off();
    if (blank || stopped || axes_at_rest()) {
        may_erase = false;
        if (!blank)
            flash_erase(erased_to);
        erased_to = end;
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
    to = (const uint16_t *)(entry = next);
    next += (from_end - from) / 2;
}

// A record, unless a patch would be shorter.
static uint32_t entry_words(void) {
    uint32_t words = 2 + 2 * change_count, whole = retain_header.record_words;
    return change_count < TOO_MANY && words < whole ? words : whole;
}

static void begin_entry(uint32_t words) {
    uint32_t *start = retain_record;
    if (words == retain_header.record_words) {
        retain_record[0]++;
    } else {
        start = (uint32_t *)&patch;
        patch.head = PATCH + words;
        for (uint32_t n = 0; n < change_count; n++)
            patch.changes[n].word = retain_record[1 + patch.changes[n].index];
    }
    start[words - 1] = bank_checksum(bank_seed(&retain_header), start, start + words - 1);
    begin_writing(start, start + words);
}

static void end_writing(void) {
    if (entry == next_bank) // that was the header
        return begin_entry(retain_header.record_words);
    from = 0;
    const uint32_t *entries = next_bank + (bank_entries(&retain_header) - &retain_header.format);
    uint32_t seed = bank_checksum(CHECKSUM_START, next_bank, entries);
    status.unsaved = status.flash_failed = next[-1] != bank_checksum(seed, entry, next - 1);
    if (status.flash_failed) {
        next = next_bank + bank_words();
        return;
    }
    change_count = 0;
    if (kept != next_bank) {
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
    uint32_t words = entry_words(), room = (uint32_t)(next_bank + bank_words() - next);
    bool full = room < words;
    // Erasing starts early, since moving axes may put it off for long.
    if (!spare_is_erased() && (full || (!stopped && room < bank_words() / 2))) {
        if (stopped || may_erase)
            erase_a_page(stopped);
        if (full)
            return false;
    }
    if (!status.unsaved || !(stopped || ration_take(words)))
        return false;
    if (full) {
        erased_to = next = next_bank = other(kept);
        begin_writing(&retain_header, bank_entries(&retain_header));
    } else {
        begin_entry(words);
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
    if (noting) {
        status.unsaved = true;
        change_count = TOO_MANY;
    }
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
