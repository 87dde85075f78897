// How often retained values may be saved, so that the flash lasts.
//
// Time earns saves, up to a burst. The last few are a reserve for variables that seldom change,
// so that a total which changes at every scan does not keep a new setting waiting.
#include "firmware.h"

// A change warms a variable, and each round cools it. One cooling leaves the hottest still busy.
enum { BUSY = 5, HOTTEST = BUSY + 1, INTERVALS_IN_ROUND = 2 };

static uint32_t credit; // saves
static bool urgent;     // the next save may come out of the reserve

void ration_start(void) { credit = settings.save_burst; }

void ration_note_change(uint32_t variable) {
    uint8_t *heat = &ration_heat[variable];
    urgent |= *heat < BUSY;
    *heat += *heat < HOTTEST;
}

// Called after each scan. Even while the reserve fills, no change waits longer than a round.
void ration_earn(void) {
    static uint64_t waited_us;
    static uint32_t intervals;
    waited_us += scan_period_us();
    if (waited_us < (uint64_t)settings.save_interval_ms * 1000)
        return;
    waited_us = 0;
    credit += credit < settings.save_burst;
    if (++intervals % INTERVALS_IN_ROUND)
        return;
    urgent = status.unsaved;
    for (uint32_t n = 0; n < retain_header.count; n++)
        ration_heat[n] -= ration_heat[n] > 0;
}

bool ration_take(void) {
    if (credit <= (urgent ? 0 : settings.save_reserve))
        return false;
    credit--;
    urgent = false;
    return true;
}
