# A console's executable with all the checks, and the SPU program that it holds.
set(programs ${CMAKE_CURRENT_BINARY_DIR}/lv2/spe)
spu_program(lv2/spe/thread_servant.c)
file(GLOB checks CONFIGURE_DEPENDS lv2/ppe/*.c)
add_custom_command(OUTPUT ${programs}/checks.elf
    COMMAND powerpc64-linux-gnu-gcc-12 -mcpu=cell -O1 -g -Wall -Wextra -Werror -ffreestanding -fno-pie -static -nostdlib
            -T ${CMAKE_CURRENT_LIST_DIR}/ppe/console.ld -Wl,--build-id=none ${checks} -o checks.elf
    # The header's eighth byte names the system.
    COMMAND sh -c "printf f | dd of=checks.elf bs=1 seek=7 conv=notrunc status=none"
    DEPENDS ${checks} lv2/ppe/console.h lv2/ppe/console.ld lv2/ppe/imports.def ${programs}/thread_servant.elf
    WORKING_DIRECTORY ${programs}
    VERBATIM)
add_custom_target(lv2_checks DEPENDS ${programs}/checks.elf)
add_dependencies(lv2_checks thread_servant_elf)

add_dependencies(lv2_test cellar lv2_checks)
target_compile_definitions(lv2_test PRIVATE CHECKS="${programs}/checks.elf")
