# For a project that builds a Cell program with CMake. Name this file as the toolchain:
#
#   cmake -B build --toolchain "$CELL_TOP/Cell.cmake"
#
# The project's own targets are then 64-bit PPE code, or 32-bit with -DCELL_BITS=32.
get_filename_component(cell_tools ${CMAKE_CURRENT_LIST_DIR} REALPATH)
get_filename_component(cell_tools ${cell_tools}/../bin ABSOLUTE)
set(CELL_BITS 64 CACHE STRING "The width of PPE programs, 32 or 64")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CELL_BITS)
if(CELL_BITS EQUAL 32)
    set(cell_ppu ${cell_tools}/ppu32)
else()
    set(cell_ppu ${cell_tools}/ppu)
endif()

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ppc64)
set(CMAKE_C_COMPILER ${cell_ppu}-gcc)
set(CMAKE_CXX_COMPILER ${cell_ppu}-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR ${cell_tools}/cellar run)

# cell_spu_program(NAME SOURCES... [OPTIONS flags...] [LIBRARIES names...]) builds NAME.elf for the SPU.
function(cell_spu_program name)
    cmake_parse_arguments(ARG "" "" "OPTIONS;LIBRARIES" ${ARGN})
    set(objects)
    foreach(source ${ARG_UNPARSED_ARGUMENTS})
        get_filename_component(source ${source} ABSOLUTE)
        list(LENGTH objects number)
        set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}-${number}.o)
        add_custom_command(OUTPUT ${object}
            COMMAND ${cell_tools}/spu-gcc -O3 -g ${ARG_OPTIONS} -MD -MF ${object}.d -c ${source} -o ${object}
            DEPENDS ${source} DEPFILE ${object}.d VERBATIM)
        list(APPEND objects ${object})
    endforeach()
    list(TRANSFORM ARG_LIBRARIES PREPEND -l)
    set(program ${CMAKE_CURRENT_BINARY_DIR}/${name}.elf)
    add_custom_command(OUTPUT ${program}
        COMMAND ${cell_tools}/spu-g++ ${ARG_OPTIONS} ${objects} ${ARG_LIBRARIES} -o ${program}
        DEPENDS ${objects} VERBATIM)
    add_custom_target(${name} ALL DEPENDS ${program})
    set_target_properties(${name} PROPERTIES CELL_PROGRAM ${program})
endfunction()

# cell_embed(TARGET NAME) gives a PPE target that program, as `extern spe_program_handle_t NAME`, and libspe2.
function(cell_embed target name)
    get_target_property(program ${name} CELL_PROGRAM)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${target}-${name}.o)
    add_custom_command(OUTPUT ${object} COMMAND ${cell_ppu}-embedspu -fPIC ${name} ${program} ${object}
        DEPENDS ${name} ${program} VERBATIM)
    target_sources(${target} PRIVATE ${object})
    target_link_libraries(${target} PRIVATE spe2 pthread)
endfunction()
