# GNU binutils for the SPU, built into bin/.

add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/bin/spu-as
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/build-binutils ${PROJECT_BINARY_DIR}
    DEPENDS ${PROJECT_SOURCE_DIR}/scripts/build-binutils
    USES_TERMINAL)
add_custom_target(binutils ALL DEPENDS ${PROJECT_BINARY_DIR}/bin/spu-as)

add_custom_target(spu_programs ALL)

# spu_program(SOURCE) assembles and links FOLDER/NAME.s, with line numbers, into FOLDER/NAME.elf in the build folder.
function(spu_program source)
    cmake_path(GET source STEM name)
    cmake_path(REMOVE_EXTENSION source OUTPUT_VARIABLE stem)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${stem})
    cmake_path(GET output PARENT_PATH folder)
    file(MAKE_DIRECTORY ${folder})
    add_custom_command(OUTPUT ${output}.elf BYPRODUCTS ${output}.o
        COMMAND ${PROJECT_BINARY_DIR}/bin/spu-as -g --fatal-warnings -o ${output}.o ${source}
        COMMAND ${PROJECT_BINARY_DIR}/bin/spu-ld -o ${output}.elf ${output}.o
        DEPENDS ${source} binutils
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        VERBATIM)
    add_custom_target(${name}_elf DEPENDS ${output}.elf)
    add_dependencies(spu_programs ${name}_elf)
endfunction()
