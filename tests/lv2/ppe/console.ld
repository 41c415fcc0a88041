/* Lays a program out as a console's linker does. */
ENTRY(entry)
PHDRS {
    code PT_LOAD;
    data PT_LOAD;
    variables PT_TLS;
    process 0x60000001;
    modules 0x60000002;
}
SECTIONS {
    . = 0x11000;
    .text : { *(.text*) *(.sfpr) *(.rodata*) } :code
    .process : { *(.process) } :code :process
    .modules : { *(.modules) } :code :modules
    . = ALIGN(0x10000);
    .tdata : { *(.tdata*) } :data :variables
    .tbss : { *(.tbss*) } :data :variables
    .opd : { *(.opd) } :data
    .got : ALIGN(256) { *(.got .toc) }
    .data : { *(.data*) }
    .bss : { *(.bss* COMMON) }
    /DISCARD/ : { *(.note* .eh_frame) }
}
