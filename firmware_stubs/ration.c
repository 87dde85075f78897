// How often retained values may be saved, so that the flash lasts.
//
// Time earns words of flash, up to a burst. The last few are a reserve for variables that seldom
// change, so that a total which changes at every scan does not keep a new setting waiting.
#include "firmware.h"

// A change warms a variable, and time cools it. One cooling leaves the hottest still busy.
enum { BUSY = 5, HOTTEST = BUSY + 1, WORDS_PER_COOLING = 6 };

static int32_t credit;  // words; a large save leaves a debt
static uint32_t earned; // since the last save
static bool urgent;     // the next save may come out of the reserve
static bool is_free;    // the first save of a new build

void ration_start(void) {
    credit = (int32_t)settings.save_burst;
    is_free = status.unsaved;
}

void ration_note_change(uint32_t variable) {
    uint8_t *heat = &ration_heat[variable];
    urgent |= *heat < BUSY;
    *heat += *heat < HOTTEST;
}

// Called after each scan.
void ration_earn(void) {
    static uint64_t waited_us;
    static uint32_t words;
    uint64_t word_us = (uint64_t)settings.save_word_ms * 1000;
    for (waited_us += scan_period_us(); waited_us >= word_us; waited_us -= word_us) {
        credit += credit < (int32_t)settings.save_burst;
        earned++;
        if (++words % WORDS_PER_COOLING == 0)
            for (uint32_t n = 0; n < retain_header.count; n++)
                ration_heat[n] -= ration_heat[n] > 0;
    }
}

// While the reserve fills again, busy variables are saved half as often.
bool ration_take(uint32_t words) {
    words = words < settings.save_most_words ? words : settings.save_most_words;
    if (credit <= (urgent || earned >= 2 * words ? 0 : (int32_t)settings.save_reserve))
        return false;
    credit -= is_free ? 0 : (int32_t)words;
    earned = urgent = is_free = 0;
    return true;
}
