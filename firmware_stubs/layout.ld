/* Where everything goes. The link step writes sizes.ld and tables.ld.

   The stack has all the RAM that the variables leave, and lies below them. It grows away from
   them, so an overflow runs off the bottom of RAM and faults instead of changing PLC memory. */
ENTRY(loader_reset)
INCLUDE sizes.ld

SECTIONS {
    .text 0x08000000 : {
        KEEP(*(.loader.vectors))
        *(.loader)
        . = ALIGN(page_size);
        image_start = .;
        KEEP(*(.vectors))
        image_seal = .;
        LONG(image_checksum)
        INCLUDE tables.ld
        *(.text .text.*)
        "$end" = .;
        *(.rodata .rodata.*)
        . = ALIGN(16);
    } =0xFFFFFFFF
    data_image = .;

    /* Variables that are too big start at the bottom, and the link step refuses them. */
    variables_size = SIZEOF(.data) + SIZEOF(.bss);
    stack_top = 0x20000000 + ram_size - MIN(variables_size, ram_size);

    .data stack_top : AT(data_image) {
        data_start = .;
        *(.in_ram .data .data.*)
        . = ALIGN(. + 4, 16) - 4;
        LONG(0) /* the link step puts the image's checksum here */
        data_end = .;
    }
    .bss (NOLOAD) : {
        *(.bss .bss.*)
        . = ALIGN(4);
        patterns = .;
        . += patterns_size;
        retain_record = .;
        . += record_size;
        ration_heat = .;
        . += retained_count;
        . = ALIGN(16);
        bss_end = .;
    }
    image_checksum = data_image + SIZEOF(.data) - 4;
    /DISCARD/ : { *(.ARM.exidx* .ARM.extab* .comment) }
}
