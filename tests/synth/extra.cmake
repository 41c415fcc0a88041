target_link_libraries(synth_test PRIVATE cellar_synth)
# The sanitizers run only the tests that need no compiler.
if(NOT CELLAR_SANITIZE)
    add_dependencies(synth_test cellar spu_sdk ppu_tools ppu_libspe2)
endif()
