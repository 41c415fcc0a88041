# What SPU programs compile against, built into spu/include and spu/lib by Cellar's own compiler.

set(scripts ${PROJECT_SOURCE_DIR}/scripts)

set(headers ${PROJECT_BINARY_DIR}/spu/include/intrinsics/specific.h)
file(GLOB_RECURSE own_headers CONFIGURE_DEPENDS spu/include/*)
add_custom_command(OUTPUT ${headers}
    COMMAND ${scripts}/gather-spu-headers ${PROJECT_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/include/c++/v1
    DEPENDS ${scripts}/gather-spu-headers ${scripts}/unpack-newlib ${own_headers}
            ${PROJECT_SOURCE_DIR}/src/isa/spu/instructions.def
    COMMENT "Gathering the SPU's headers"
    VERBATIM)
add_custom_target(spu_headers ALL DEPENDS ${headers})

set(libraries crt1.o crt2.o crti.o crtn.o crtbegin.o crtend.o libgcc.a libgloss.a libc.a libm.a libstdc++.a)
list(TRANSFORM libraries PREPEND ${PROJECT_BINARY_DIR}/spu/lib/)
file(GLOB sources CONFIGURE_DEPENDS spu/start/* spu/lib*/*)
add_custom_command(OUTPUT ${libraries}
    COMMAND ${scripts}/build-spu-libraries ${PROJECT_BINARY_DIR}
    DEPENDS ${scripts}/build-spu-libraries ${sources} ${headers} cellar-cc ${PROJECT_BINARY_DIR}/bin/spu-as
    COMMENT "Building the SPU's libraries"
    USES_TERMINAL VERBATIM)
add_custom_target(spu_sdk ALL DEPENDS ${libraries})
add_dependencies(spu_sdk spu_headers binutils)

# The libraries that both processors have.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS both/*)
set(spu_needs ${libraries} ${headers})
foreach(pair spu=spu/lib ppu32=ppu/lib ppu=ppu/lib64)
    string(REGEX MATCH "(.+)=(.+)" pair ${pair})
    set(library ${PROJECT_BINARY_DIR}/${CMAKE_MATCH_2}/libsync.a)
    add_custom_command(OUTPUT ${library}
        COMMAND ${scripts}/build-cell-libraries ${PROJECT_BINARY_DIR} ${CMAKE_MATCH_1}
        DEPENDS ${scripts}/build-cell-libraries ${sources} ${${CMAKE_MATCH_1}_needs}
        VERBATIM)
    list(APPEND shared_libraries ${library})
endforeach()
add_custom_target(cell_sdk ALL DEPENDS ${shared_libraries})
add_dependencies(cell_sdk spu_sdk ppu_tools ppu_libspe2)

add_subdirectory(ps3)
