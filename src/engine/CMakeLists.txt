file(GLOB_RECURSE everything CONFIGURE_DEPENDS *.h *.cpp CMakeLists.txt ../isa/*)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX routines.cpp)

# The instructions' meanings as bitcode, for each host level that host_supports knows.
set(avx2_flags -march=x86-64-v3)
set(avx512_flags -march=x86-64-v4 -mavx512vbmi -mavx512vbmi2 -mgfni)
# The PPU's routines reach each register singly, so that the JIT can follow it.
set(ppu_flags -fno-slp-vectorize -fno-math-errno)
foreach(name spu_avx2 spu_avx512 ppu_avx2 ppu_avx512)
    string(REGEX MATCH "(.+)_(.+)" name ${name})
    add_custom_command(OUTPUT ${name}.bc ${name}.inc
        COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${CMAKE_CXX_COMPILER} -std=c++20 -O2 ${${CMAKE_MATCH_1}_flags}
            ${${CMAKE_MATCH_2}_flags} -DCELLAR_BITCODE -fPIC -fvisibility=hidden
            -fno-exceptions -fno-asynchronous-unwind-tables -fno-stack-protector -fno-strict-aliasing
            -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/include -MD -MF ${name}.d -MT ${name}.bc
            -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/${CMAKE_MATCH_1}/routines.cpp -o ${name}.bc
        COMMAND ${CMAKE_COMMAND} -DFROM=${name}.bc -DTO=${name}.inc -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
        DEPFILE ${name}.d)
    list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc)
endforeach()

# Cached code is good only for the engine that made it.
add_custom_command(OUTPUT engine_hash.inc
    COMMAND cat ${everything} | sha256sum | sed -E "s/(\\w+).*/\"\\1\"/" > engine_hash.inc
    DEPENDS ${everything} COMMENT "Hashing the engine's sources" VERBATIM)

cellar_library(engine ${sources} ${CMAKE_CURRENT_BINARY_DIR}/engine_hash.inc
    USES cellar_isa LLVM BitReader Passes RuntimeDyld X86CodeGen)
target_include_directories(cellar_engine PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
