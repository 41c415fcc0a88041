# The demo, built as its users would build it.
set(tools ${PROJECT_BINARY_DIR}/bin)
set(flags -O3 -g -Wall -Wextra -Werror)
file(GLOB sources CONFIGURE_DEPENDS *.c *.h)
add_custom_command(OUTPUT cell
    COMMAND ${tools}/spu-gcc ${flags} ${CMAKE_CURRENT_SOURCE_DIR}/rows.c -lsync -o rows
    COMMAND ${tools}/ppu-embedspu rows rows rows.o
    COMMAND ${tools}/ppu-gcc ${flags} ${CMAKE_CURRENT_SOURCE_DIR}/cell.c rows.o -lspe2 -o cell
    DEPENDS ${sources} cell_sdk ${PROJECT_BINARY_DIR}/spu/lib/libsync.a
    VERBATIM)
add_custom_target(demo_program DEPENDS cell)
add_dependencies(spu_programs demo_program)
