# GNU binutils for the SPU, built into bin/.

add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/bin/spu-as
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/build-binutils ${PROJECT_BINARY_DIR}
    DEPENDS ${PROJECT_SOURCE_DIR}/scripts/build-binutils
    USES_TERMINAL)
add_custom_target(binutils ALL DEPENDS ${PROJECT_BINARY_DIR}/bin/spu-as)
