# The folder ps3dev, which is laid out as PSL1GHT and its toolchain are.

set(top ${PROJECT_BINARY_DIR})
set(root ${top}/ps3dev)
file(MAKE_DIRECTORY ${root}/bin ${root}/ppu/bin ${root}/ppu/lib ${root}/spu/bin ${root}/spu/lib)

foreach(name base data ppu spu)
    configure_file(rules/${name}_rules ${root} COPYONLY)
endforeach()
configure_file(ppu/ps3.specs ${root}/ppu/lib COPYONLY)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ppu/include/* spu/include/*)
foreach(header ${headers})
    configure_file(${header} ${root}/${header} COPYONLY)
endforeach()

# Commands.
configure_file(bin/bin2s ${root}/bin COPYONLY)
configure_file(bin/ps3-compiler ${top}/lib/cellar/ps3-compiler COPYONLY)
configure_file(bin/ps3-packager ${top}/lib/cellar/ps3-packager COPYONLY)
file(CREATE_LINK bin2s ${root}/bin/raw2h SYMBOLIC)
foreach(name sprxlinker make_self make_self_npdrm fself fself.py sfo.py pkg.py package_finalize ps3load cgcomp)
    file(CREATE_LINK ../../lib/cellar/ps3-packager ${root}/bin/${name} SYMBOLIC)
endforeach()
file(TOUCH ${root}/bin/ICON0.PNG ${root}/bin/sfo.xml)
foreach(prefix ppu/bin/ppu ppu/bin/powerpc64-ps3-elf spu/bin/spu)
    string(SUBSTRING ${prefix} 0 3 processor)
    foreach(tool gcc g++ c++ cpp)
        file(CREATE_LINK ../../../lib/cellar/ps3-compiler ${root}/${prefix}-${tool} SYMBOLIC)
    endforeach()
    foreach(tool as ld ar ranlib nm objdump objcopy readelf size strip)
        file(CREATE_LINK ../../../bin/${processor}-${tool} ${root}/${prefix}-${tool} SYMBOLIC)
    endforeach()
endforeach()

# The plugins are loaded by Debian's GCC, so they take none of this build's flags.
execute_process(COMMAND powerpc64-linux-gnu-gcc-12 -print-file-name=plugin
    OUTPUT_VARIABLE gcc_plugins OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT EXISTS ${gcc_plugins}/include/gcc-plugin.h)
    message(FATAL_ERROR "The headers for PowerPC GCC's plugins are missing. Run scripts/install-packages build.")
endif()
foreach(name narrow_pointers spin_waits)
    list(APPEND plugins ${top}/lib/cellar/${name}.so)
    add_custom_command(OUTPUT ${top}/lib/cellar/${name}.so
        COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -O1 -Wall -Wextra -Werror -fno-rtti -fPIC -shared
                -isystem ${gcc_plugins}/include plugin/${name}.cpp -o ${top}/lib/cellar/${name}.so
        DEPENDS plugin/${name}.cpp plugin/plugin.h ${gcc_plugins}/include/plugin-version.h
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        VERBATIM)
endforeach()

file(GLOB private_headers CONFIGURE_DEPENDS ppu/lv2/*.h spu/sputhread/*.h)

# Compiles a source with one processor's compiler into `object`, with any further flags.
function(ps3_object processor source object)
    add_custom_command(OUTPUT ${object}
        COMMAND ${root}/${processor}/bin/${processor}-gcc -O2 -Wall -Wextra -Werror -ffunction-sections ${ARGN}
                -c ${source} -o ${object}
        DEPENDS ${source} ${headers} ${private_headers} ${${processor}_compiler} bin/ps3-compiler
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        VERBATIM)
    set_property(DIRECTORY APPEND PROPERTY outputs ${object})
endfunction()

function(ps3_library processor name)
    file(GLOB sources CONFIGURE_DEPENDS ${processor}/${name}/*.c)
    foreach(source ${sources})
        get_filename_component(stem ${source} NAME_WE)
        list(APPEND objects ${CMAKE_CURRENT_BINARY_DIR}/${name}-${stem}.o)
        ps3_object(${processor} ${source} ${CMAKE_CURRENT_BINARY_DIR}/${name}-${stem}.o)
    endforeach()
    set(library ${root}/${processor}/lib/lib${name}.a)
    add_custom_command(OUTPUT ${library}
        COMMAND rm -f ${library}
        COMMAND ${top}/bin/${processor}-ar rcsD ${library} ${objects}
        DEPENDS ${objects}
        VERBATIM)
    set_property(DIRECTORY APPEND PROPERTY outputs ${library})
endfunction()

set(ppu_compiler ${plugins} ppu/ps3.specs)
set(spu_compiler cellar-cc)
ps3_library(ppu lv2)
ps3_library(spu sputhread)
ps3_object(spu spu/start.s ${root}/spu/lib/start.o)

# What these would hold is in liblv2, which every program gets, or inline.
foreach(name rt rsx gcm_sys resc io sysutil sysmodule sysfs lv2dbg audio net netctl http httputil ssl font fontFT
             pngdec jpgdec vdec camera gem usb spurs)
    file(WRITE ${root}/ppu/lib/lib${name}.a "!<arch>\n")
endforeach()
foreach(name spudma spuatomic)
    file(WRITE ${root}/spu/lib/lib${name}.a "!<arch>\n")
endforeach()

get_property(outputs DIRECTORY PROPERTY outputs)
add_custom_target(ps3_sdk ALL DEPENDS ${outputs})
add_dependencies(ps3_sdk cell_sdk)
