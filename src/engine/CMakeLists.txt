file(GLOB_RECURSE everything CONFIGURE_DEPENDS *.h *.cpp CMakeLists.txt ../isa/*)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX routines.cpp)

# The instructions' meanings as bitcode, for each host level that host_supports knows.
set(avx2_flags -march=x86-64-v3)
set(avx512_flags -march=x86-64-v4 -mavx512vbmi -mavx512vbmi2 -mgfni)
foreach(level avx2 avx512)
    add_custom_command(OUTPUT spu_${level}.bc spu_${level}.inc
        COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -O2 ${${level}_flags} -DCELLAR_BITCODE -fPIC -fvisibility=hidden
            -fno-exceptions -fno-asynchronous-unwind-tables -fno-stack-protector -fno-strict-aliasing
            -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/include -MD -MF spu_${level}.d -MT spu_${level}.bc
            -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/spu/routines.cpp -o spu_${level}.bc
        COMMAND ${CMAKE_COMMAND} -DFROM=spu_${level}.bc -DTO=spu_${level}.inc -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
        DEPFILE spu_${level}.d)
    list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/spu_${level}.inc)
endforeach()

# Cached code is good only for the engine that made it.
add_custom_command(OUTPUT engine_hash.inc
    COMMAND cat ${everything} | sha256sum | sed -E "s/(\\w+).*/\"\\1\"/" > engine_hash.inc
    DEPENDS ${everything} COMMENT "Hashing the engine's sources" VERBATIM)

cellar_library(engine ${sources} ${CMAKE_CURRENT_BINARY_DIR}/engine_hash.inc
    USES cellar_isa LLVM BitReader Passes RuntimeDyld X86CodeGen)
target_include_directories(cellar_engine PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
