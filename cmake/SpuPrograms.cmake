# GNU binutils, built into bin/, and the programs that are compiled for the SPU.

function(cellar_binutils name target assembler)
    add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/bin/${assembler}
        COMMAND ${PROJECT_SOURCE_DIR}/scripts/build-binutils ${PROJECT_BINARY_DIR} ${target}
        DEPENDS ${PROJECT_SOURCE_DIR}/scripts/build-binutils
        USES_TERMINAL)
    add_custom_target(${name} ALL DEPENDS ${PROJECT_BINARY_DIR}/bin/${assembler})
endfunction()
cellar_binutils(binutils spu spu-as)
cellar_binutils(epiphany_binutils epiphany e-as)

add_custom_target(spu_programs ALL)

# spu_program(SOURCE) compiles FOLDER/NAME.c, with line numbers, into FOLDER/NAME.elf in the build folder.
function(spu_program source)
    cmake_path(GET source STEM name)
    cmake_path(REMOVE_EXTENSION source OUTPUT_VARIABLE stem)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${stem})
    cmake_path(GET output PARENT_PATH folder)
    file(MAKE_DIRECTORY ${folder})
    add_custom_command(OUTPUT ${output}.elf
        COMMAND ${PROJECT_BINARY_DIR}/bin/spu-gcc -O3 -g -Wall -Wextra -Werror -MD -MF ${output}.d
                -MT ${output}.elf -o ${output}.elf ${CMAKE_CURRENT_SOURCE_DIR}/${source}
        DEPFILE ${output}.d
        DEPENDS ${source} spu_sdk ${PROJECT_BINARY_DIR}/spu/lib/libc.a
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        VERBATIM)
    add_custom_target(${name}_elf DEPENDS ${output}.elf)
    add_dependencies(spu_programs ${name}_elf)
endfunction()
