# libspe2, static and shared, in ppu/lib and ppu/lib64, and its headers in ppu/include.

set(outputs)
foreach(name libspe2.h libspe2-types.h cbea_map.h cbe_mfc.h)
    configure_file(../include/${name} ${PROJECT_BINARY_DIR}/ppu/include/${name} COPYONLY)
    list(APPEND headers ${CMAKE_CURRENT_SOURCE_DIR}/../include/${name})
endforeach()

function(build_libspe2 triple folder)
    set(compile ${CMAKE_C_COMPILER} --target=${triple} -mcpu=970 -fPIC ${ARGN})
    set(folder ${PROJECT_BINARY_DIR}/ppu/${folder})
    file(MAKE_DIRECTORY ${folder})
    foreach(name calls contexts errands run)
        set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}-${triple}.o)
        # A cancelled thread unwinds through these functions.
        add_custom_command(OUTPUT ${object}
            COMMAND ${compile} -O2 -fasynchronous-unwind-tables -D_FILE_OFFSET_BITS=64 -Wall -Wextra -Werror
                    -I../include -I${PROJECT_SOURCE_DIR}/src -c ${name}.c -o ${object}
            DEPENDS ${name}.c host.h ${headers} ${PROJECT_SOURCE_DIR}/src/system/libspe/protocol.h
            WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
            VERBATIM)
        list(APPEND objects ${object})
    endforeach()
    # IBM's library has no symbol versions, so executables ask for none.
    set(libraries ${folder}/libspe2.a ${folder}/libspe2.so.2 ${folder}/libspe2.so)
    add_custom_command(OUTPUT ${libraries}
        COMMAND rm -f libspe2.a
        COMMAND powerpc64-linux-gnu-ar rcsD libspe2.a ${objects}
        COMMAND ${compile} --ld-path=powerpc64-linux-gnu-ld -shared -static-libgcc -Wl,-soname,libspe2.so.2,-z,defs
                ${objects} -o libspe2.so.2
        COMMAND ln -sf libspe2.so.2 libspe2.so
        DEPENDS ${objects}
        WORKING_DIRECTORY ${folder}
        VERBATIM)
    set(outputs ${outputs} ${libraries} PARENT_SCOPE)
endfunction()

build_libspe2(powerpc-linux-gnu lib -msecure-plt)
build_libspe2(powerpc64-linux-gnu lib64)
add_custom_target(ppu_libspe2 ALL DEPENDS ${outputs})
