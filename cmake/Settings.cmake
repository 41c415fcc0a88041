# Compiler settings, dependencies, and the helper that declares each folder's library.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# The build folder has the installed layout.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_link_options(-Wl,--gc-sections,--as-needed)
# The runtime alone is built by compilers whose warnings nobody has seen.
if(NOT CELLAR_OFFLOAD_ONLY)
    set(strictness -Werror)
    add_link_options(-fuse-ld=lld-19)
endif()
if(CELLAR_SANITIZE)
    set(sanitizing -fsanitize=${CELLAR_SANITIZE} -fno-sanitize-recover=all -O1
                   $<IF:$<CXX_COMPILER_ID:Clang>,-gline-tables-only,-g1>)
    add_link_options(-fsanitize=${CELLAR_SANITIZE})
endif()

# For the folders that are added after it, with any flags that name a processor.
function(cellar_compile_for)
    set_property(DIRECTORY PROPERTY COMPILE_OPTIONS -Wall -Wextra ${strictness} -Wno-missing-field-initializers ${ARGN}
                 -ffunction-sections -fdata-sections ${sanitizing})
endfunction()
cellar_compile_for()

# With relative paths, the compiler's cache also serves a copy of the sources, such as pip makes.
foreach(language C CXX)
    if(CMAKE_${language}_COMPILER_LAUNCHER)
        list(PREPEND CMAKE_${language}_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR})
    endif()
endforeach()

find_package(Threads REQUIRED)

# For the folders that are added after it. The offload runtime comes before, and runs on any x86-64.
macro(cellar_require_llvm)
    cellar_compile_for(-march=x86-64-v3)
    find_package(fmt REQUIRED)
    find_package(CLI11 REQUIRED)
    find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
endmacro()

# cellar_library(NAME SOURCES... [USES targets...] [LLVM components...]) declares the library cellar_NAME.
# LLVM is linked statically, which starts five times as fast as loading it.
function(cellar_library name)
    cmake_parse_arguments(ARG "" "" "USES;LLVM" ${ARGN})
    add_library(cellar_${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
    target_include_directories(cellar_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(cellar_${name} PUBLIC ${ARG_USES} fmt::fmt Threads::Threads)
    if(ARG_LLVM)
        llvm_map_components_to_libnames(libraries ${ARG_LLVM})
        target_include_directories(cellar_${name} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
        # LLVM's headers must see the layout of Debian's build, which has no assertions.
        target_compile_definitions(cellar_${name} PRIVATE NDEBUG)
        target_link_libraries(cellar_${name} PRIVATE ${libraries})
    endif()
endfunction()
