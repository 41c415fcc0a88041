file(GLOB sources CONFIGURE_DEPENDS *.cpp linux/*.cpp libspe/*.cpp lv2/*.cpp)

# The names and numbers of Linux's system calls on PowerPC, as {width, "name", number}.
set(calls "")
foreach(width 32 64)
    file(STRINGS /usr/powerpc64-linux-gnu/include/asm/unistd_${width}.h lines REGEX "^#define __NR_")
    list(TRANSFORM lines REPLACE "#define __NR_([a-z0-9_]+) ([0-9]+)" "{${width}, \"\\1\", \\2},\n")
    string(APPEND calls ${lines})
endforeach()
file(CONFIGURE OUTPUT linux_calls.inc CONTENT "${calls}")

cellar_library(system ${sources} USES cellar_machine LLVM Support)
target_include_directories(cellar_system PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# The guest's headers give libspe2's constants. They come last, as they share names with the host's.
target_compile_options(cellar_system PRIVATE -idirafter${PROJECT_SOURCE_DIR}/sdk/ppu/include)
