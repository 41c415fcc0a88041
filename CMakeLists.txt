cmake_minimum_required(VERSION 3.25)
project(Cellar VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang OR NOT CMAKE_CXX_COMPILER_VERSION MATCHES "^19\\.")
    message(FATAL_ERROR "Cellar is built with Clang 19, whose bitcode its JIT reads. Run `make`, or use a preset.")
endif()

option(CELLAR_TESTS "Build the tests" ON)
set(CELLAR_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

include(cmake/Settings.cmake)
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
    enable_testing()
    add_subdirectory(tests)
endif()
