# The programs are built by Clang itself, in both widths, so that these tests do not depend on Cellar's compiler.
set(built ${CMAKE_CURRENT_BINARY_DIR}/linux)
file(MAKE_DIRECTORY ${built})

function(linux_program source suffix)
    cmake_path(GET source STEM name)
    set(compiler ${CMAKE_C_COMPILER})
    if(source MATCHES "cpp$")
        set(compiler ${CMAKE_CXX_COMPILER})
    endif()
    foreach(arch powerpc powerpc64)
        set(output ${built}/${name}${suffix}.${arch})
        add_custom_command(OUTPUT ${output}
            COMMAND ${compiler} --target=${arch}-linux-gnu -mcpu=970 -maltivec -g -O1 -Wall -Werror ${ARGN} ${source}
                --ld-path=/usr/bin/powerpc64-linux-gnu-ld -Wl,--no-warn-rwx-segments,--no-warn-search-mismatch -o ${output}
            DEPENDS ${source} linux/programs/check.h
            VERBATIM)
        target_sources(linux_test PRIVATE ${output})
    endforeach()
endfunction()

file(GLOB programs CONFIGURE_DEPENDS linux/programs/*.c linux/programs/*.cpp)
foreach(source ${programs})
    linux_program(${source} "")
endforeach()
foreach(name threads signals)
    linux_program(${CMAKE_CURRENT_LIST_DIR}/programs/${name}.c -static -static)
endforeach()
linux_program(${CMAKE_CURRENT_LIST_DIR}/programs/start.c -fixed -no-pie)

target_compile_definitions(linux_test PRIVATE PROGRAMS="${built}")
add_dependencies(linux_test cellar)
