# The PPE's commands in bin, and the folder cell-sdk, which is laid out as IBM's SDK was.

set(top ${PROJECT_BINARY_DIR})
foreach(name ppu-tool cellar-run cellar-setup)
    configure_file(bin/${name} ${top}/lib/cellar/${name} COPYONLY)
endforeach()
foreach(tool gcc g++ cc c++ cpp as ld ar ranlib nm objdump objcopy readelf size strip embedspu)
    foreach(prefix ppu ppu32)
        file(CREATE_LINK ../lib/cellar/ppu-tool ${top}/bin/${prefix}-${tool} SYMBOLIC)
    endforeach()
endforeach()

configure_file(lenience.specs ${top}/ppu/lenience.specs COPYONLY)
foreach(name make.footer make.env)
    configure_file(../make/${name} ${top}/cell-sdk/buildutils/${name} COPYONLY)
endforeach()
file(CREATE_LINK make.env ${top}/cell-sdk/buildutils/make.header SYMBOLIC)
configure_file(../make/Cell.cmake ${top}/cell-sdk/Cell.cmake COPYONLY)
file(MAKE_DIRECTORY ${top}/cell-sdk/usr ${top}/lib/cellar/embedspu)
foreach(name make.footer make.env make.header)
    file(CREATE_LINK buildutils/${name} ${top}/cell-sdk/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ../../spu ${top}/cell-sdk/usr/spu SYMBOLIC)
foreach(name include lib lib64)
    file(CREATE_LINK ../../ppu/${name} ${top}/cell-sdk/usr/${name} SYMBOLIC)
endforeach()

# GNU's script for embedding looks for these two beside itself.
foreach(tool gcc readelf)
    file(CREATE_LINK ../../../bin/ppu-${tool} ${top}/lib/cellar/embedspu/${tool} SYMBOLIC)
endforeach()
file(GLOB archive /usr/src/binutils/binutils-*.tar.xz)
set(embedder ${top}/lib/cellar/embedspu/ppu-embedspu)
add_custom_command(OUTPUT ${embedder}
    COMMAND tar -xOf ${archive} --wildcards */binutils/embedspu.sh > ${embedder}
    COMMAND chmod +x ${embedder}
    VERBATIM)
add_custom_target(ppu_tools ALL DEPENDS ${embedder})

add_subdirectory(libspe2)
