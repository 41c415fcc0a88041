# The C interface comes from libcellar.so. The examples in the docs are compiled as a user would compile them.
target_link_libraries(api_test PRIVATE cellar_shared)
add_dependencies(api_test cellar spu_sdk ppu_tools ppu_libspe2)
target_compile_definitions(api_test PRIVATE
    C_COMPILER="${CMAKE_C_COMPILER}" CXX_COMPILER="${CMAKE_CXX_COMPILER}" SANITIZERS="${CELLAR_SANITIZE}")
