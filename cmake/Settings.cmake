# Compiler settings, dependencies, and the helper that declares each folder's library.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# The build folder has the installed layout.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers -march=x86-64-v3 -ffunction-sections
                    -fdata-sections)
add_link_options(-fuse-ld=lld-19 -Wl,--gc-sections,--as-needed)
if(CELLAR_SANITIZE)
    add_compile_options(-fsanitize=${CELLAR_SANITIZE} -fno-sanitize-recover=all -O1 -gline-tables-only)
    add_link_options(-fsanitize=${CELLAR_SANITIZE})
endif()

# With relative paths, the compiler's cache also serves a copy of the sources, such as pip makes.
foreach(language C CXX)
    if(CMAKE_${language}_COMPILER_LAUNCHER)
        list(PREPEND CMAKE_${language}_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR})
    endif()
endforeach()

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)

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
