// The first page of flash, the same in every build. It starts an image only if that is whole.
// Otherwise it starts ST's bootloader, so a board needs no jumper after a failed download.
#include "firmware.h"

enum { ROM_BOOTLOADER = 0x1FFFF000, LOADER_STACK = 0x20000400 };

extern const uint32_t image_start[], flash_end[];

// The image's last word, which is the checksum of the others.
extern const uint32_t *const image_seal;

INLINE bool image_is_whole(void) {
    const uint32_t *word = image_start;
    uint32_t sum = CHECKSUM_START;
    if (image_seal >= flash_end)
        return false;
    while (word < image_seal)
        sum = checksum_add(sum, *word++);
    return sum == *word;
}

__attribute__((section(".loader"))) _Noreturn void loader_reset(void) {
    const uint32_t *vectors = image_start;
    if (WISH == WISH_BOOTLOADER || !image_is_whole()) {
        WISH = WISH_NONE;
        vectors = (const uint32_t *)ROM_BOOTLOADER;
    }
    __asm__ volatile("mov sp, %0; bx %1" : : "r"(vectors[0]), "r"(vectors[1]) : "memory");
    __builtin_unreachable();
}

__attribute__((section(".loader.vectors"), used)) static const void *const vectors[] = {
    (void *)LOADER_STACK,
    loader_reset,
};
