# The checks, in both widths, and the SPU program that they run.
set(programs ${CMAKE_CURRENT_BINARY_DIR}/libspe/spe)
spu_program(libspe/spe/servant.c)
file(GLOB checks CONFIGURE_DEPENDS libspe/ppe/*.c)
foreach(width 32 64)
    add_custom_command(OUTPUT ${programs}/checks${width}
        COMMAND ${PROJECT_BINARY_DIR}/bin/ppu-gcc -m${width} -O1 -g -Wall -Werror -rdynamic ${checks} -lspe2
                -o ${programs}/checks${width}
        DEPENDS ${checks} libspe/ppe/checks.h libspe/spe/orders.h ../sdk/ppu/include/cbe_mfc.h ppu_libspe2
        VERBATIM)
endforeach()
add_custom_target(libspe_checks DEPENDS ${programs}/checks32 ${programs}/checks64)

add_dependencies(libspe_test cellar libspe_checks servant_elf ppu_tools)
target_compile_definitions(libspe_test PRIVATE PROGRAMS="${programs}")
