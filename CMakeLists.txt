cmake_minimum_required(VERSION 3.25)
project(Cellar VERSION 0.1.0 LANGUAGES C CXX)

option(CELLAR_OFFLOAD_ONLY "Build only the offload runtime, which needs no LLVM and takes GCC or Clang" OFF)
if(CELLAR_OFFLOAD_ONLY)
    option(CELLAR_TESTS "Build the tests" OFF)
elseif(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang OR NOT CMAKE_CXX_COMPILER_VERSION MATCHES "^19\\.")
    message(FATAL_ERROR "Cellar is built with Clang 19, whose bitcode its JIT reads. Run `make`, or use a preset. "
                        "For the offload runtime alone, with any compiler, add -DCELLAR_OFFLOAD_ONLY=ON.")
endif()

option(CELLAR_TESTS "Build the tests" ON)
set(CELLAR_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")
if(CELLAR_TESTS)
    enable_testing()
endif()

include(cmake/Settings.cmake)
include(cmake/Offload.cmake)
if(CELLAR_OFFLOAD_ONLY)
    if(CELLAR_TESTS)
        add_subdirectory(tests)
    endif()
    return()
endif()

cellar_require_llvm()
include(cmake/SpuPrograms.cmake)

foreach(folder isa engine machine system synth compiler api cli)
    add_subdirectory(src/${folder})
endforeach()

add_subdirectory(sdk)
add_subdirectory(sdk/ppu)
add_subdirectory(python)

spu_program(examples/mandelbrot/mandelbrot.c)
spu_program(benchmarks/trivial.c)
add_subdirectory(examples/mandelbrot)
add_subdirectory(benchmarks/synth)

if(CELLAR_TESTS)
    add_subdirectory(tests)
endif()
