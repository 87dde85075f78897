/* Where everything goes. The link step sets ram_size and writes tables.ld.

   The stack has all the RAM that the variables leave, and lies below them. It grows away from
   them, so an overflow runs off the bottom of RAM and faults instead of changing PLC memory. */
ENTRY(startup_reset)

SECTIONS {
    .text 0x08000000 : {
        KEEP(*(.vectors))
        INCLUDE tables.ld
        *(.text .text.*)
        "$end" = .;
        *(.rodata .rodata.*)
        . = ALIGN(16);
    }
    data_image = .;

    /* Variables that are too big start at the bottom, and the link step refuses them. */
    variables_size = SIZEOF(.data) + SIZEOF(.bss);
    stack_top = 0x20000000 + ram_size - MIN(variables_size, ram_size);

    .data stack_top : AT(data_image) {
        data_start = .;
        *(.data .data.*)
        . = ALIGN(16);
        data_end = .;
    }
    .bss (NOLOAD) : {
        *(.bss .bss.*)
        . = ALIGN(4);
        patterns = .;
        . += patterns_size;
        . = ALIGN(16);
        bss_end = .;
    }
    /DISCARD/ : { *(.ARM.exidx* .ARM.extab* .comment) }
}
